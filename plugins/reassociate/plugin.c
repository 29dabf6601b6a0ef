// The pass that reorders products.
#include "plugins/reassociate/reassociate.h"

static bool target_has_operations(spvp_module* m) {
  static const SpvOp written[] = {SpvOpCompositeExtract, SpvOpCompositeConstruct,
                                  SpvOpVectorShuffle, SpvOpFMul, SpvOpVectorTimesScalar};
  for (size_t i = 0; i < SPVP_COUNT(written); i++) {
    if (spvp_target_lacks(m, written[i])) return false;
  }
  return true;
}

static spvp_status reassociate(spvp_module* m, spvp_function function) {
  if (!spvp_has_setting(m, SPVP_FLOAT_FAST) || !target_has_operations(m)) return SPVP_OK;
  split_matrix_chains(m, function);
  group_scalars(m, function);
  return SPVP_OK;
}

static const spvp_pass passes[] = {
    {.name = "reassociate",
     .summary =
         "Under `float: fast`, reorders products of matrices, vectors and scalars to save work.",
     .flags = SPVP_PASS_OPTIMIZES,
     .run_function = reassociate,
     .invalidates = "ssa",
     .preferences = SPVP_PREFER({SPVP_AFTER, "ssa", "It follows values, not variables."},
                                {SPVP_AFTER, "loop-invariant-code-motion",
                                 "It would split a product that could leave its loop whole."})},
};

SPVP_PLUGIN(.name = "reassociate", .version = "1.0", .passes = SPVP_ARRAY(passes),
            .finished_by = "portable-loops");
