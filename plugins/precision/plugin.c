// The passes that lower the precision of float arithmetic.
#include "plugins/precision/precision.h"

static spvp_status relax_floats(spvp_module* m, spvp_function function) {
  if (!spvp_is_structured(m)) return SPVP_OK;
  spvp_foreach_inst (m, function, inst) {
    if (works_on_singles(m, inst, role_of(m, inst))) {
      spvp_decorate(m, inst, SpvDecorationRelaxedPrecision);
    }
  }
  return SPVP_OK;
}

static const spvp_pass passes[] = {
    {.name = "relax-float-ops",
     .summary = "Marks every operation on 32-bit floats RelaxedPrecision.",
     .flags = SPVP_PASS_CHANGES_RESULTS,
     .run_function = relax_floats,
     .preferences = SPVP_PREFER({SPVP_BEFORE, "convert-relaxed-to-half",
                                 "That pass converts only what is already marked."})},
    {.name = "convert-relaxed-to-half",
     .summary = "Does RelaxedPrecision arithmetic in 16-bit floats, and drops the decoration.",
     .flags = SPVP_PASS_CHANGES_RESULTS,
     .run = convert_to_half,
     .preferences = SPVP_PREFER({SPVP_BEFORE, "redundancy-elimination",
                                 "The conversions that it adds can then be shared."})},
};

SPVP_PLUGIN(.name = "precision", .version = "1.0", .passes = SPVP_ARRAY(passes));
