// The control-flow passes. Each is a choice of rules.
#include "plugins/control-flow/flow.h"

static spvp_status clean_up(spvp_module* m, spvp_function function) {
  return apply_rules(m, function, 0);
}

static spvp_status eliminate_dead_branches(spvp_module* m, spvp_function function) {
  return apply_rules(m, function, FOLD);
}

static spvp_status merge_blocks(spvp_module* m, spvp_function function) {
  return apply_rules(m, function, JOIN);
}

static spvp_status convert_ifs(spvp_module* m, spvp_function function) {
  return apply_rules(m, function, FLATTEN);
}

static spvp_status extract_variant(spvp_module* m, spvp_function function) {
  return apply_rules(m, function, JOIN | FOLD);
}

static spvp_status simplify(spvp_module* m, spvp_function function) {
  bool converts_ifs = spvp_get_option(m, "convert-ifs")->integer;
  return apply_rules(m, function, JOIN | FOLD | RESHAPE | (converts_ifs ? FLATTEN : 0));
}

#define MAX_SPECULATED                                                                     \
  {                                                                                        \
    "max-speculated", "How much work a branch's arms may hold for it to become a select.", \
        SPVP_OPTION_INT, "12", 0, 1000                                                     \
  }

#define MAX_SPECULATED_IN_LOOPS                                                     \
  {                                                                                 \
    "max-speculated-in-loops",                                                      \
        "A further limit on that work, in a loop that could lose its last branch.", \
        SPVP_OPTION_INT, "1000", 0, 1000                                            \
  }

static const spvp_option flatten_options[] = {MAX_SPECULATED, MAX_SPECULATED_IN_LOOPS};

static const spvp_option simplify_options[] = {
    MAX_SPECULATED,
    {"convert-ifs", "Also does what if-conversion does.", SPVP_OPTION_BOOL, "true", 0, 0},
    MAX_SPECULATED_IN_LOOPS,
};

static const spvp_pass passes[] = {
    {.name = "cfg-cleanup",
     .summary = "Removes unreachable blocks, and phis that have only one value.",
     .flags = SPVP_PASS_OPTIMIZES,
     .run_function = clean_up,
     .invalidates = "ssa",
     .preferences =
         SPVP_PREFER({SPVP_AFTER, "ccp", "Constants leave phis that have only one value."})},
    {.name = "eliminate-dead-branches",
     .summary = "Folds branches and switches that can only go one way, and removes what they skip.",
     .flags = SPVP_PASS_OPTIMIZES,
     .run_function = eliminate_dead_branches,
     .invalidates = "ssa",
     .preferences = SPVP_PREFER(
         {SPVP_AFTER, "ccp", "It folds only the conditions that are already constants."})},
    {.name = "extract-variant",
     .summary = "Keeps only the blocks that can run with the module's constants, and joins them.",
     .flags = SPVP_PASS_OPTIMIZES | SPVP_PASS_STARTS_VARIANT,
     .run_function = extract_variant,
     .invalidates = "ssa",
     .preferences = SPVP_PREFER({SPVP_AFTER, "freeze-spec-const fold-spec-const-op-composite",
                                 "It cannot use a value that may still change."})},
    {.name = "merge-blocks",
     .summary = "Joins each block to a successor that has no other predecessor.",
     .flags = SPVP_PASS_OPTIMIZES,
     .run_function = merge_blocks,
     .invalidates = "ssa",
     .preferences = SPVP_PREFER({SPVP_AFTER, "eliminate-dead-branches",
                                 "Folded branches leave blocks that can be joined."})},
    {.name = "if-conversion",
     .summary = "Replaces branches with short, harmless arms by selects and logical operations.",
     .flags = SPVP_PASS_OPTIMIZES,
     .run_function = convert_ifs,
     .options = SPVP_ARRAY(flatten_options),
     .invalidates = "ssa",
     .preferences =
         SPVP_PREFER({SPVP_AFTER, "ssa", "It leaves alone an arm that stores to a variable."})},
    {.name = "simplify-cfg",
     .summary = "Applies every control-flow simplification until none is left.",
     .flags = SPVP_PASS_OPTIMIZES,
     .run_function = simplify,
     .options = SPVP_ARRAY(simplify_options),
     .invalidates = "ssa",
     .preferences =
         SPVP_PREFER({SPVP_AFTER, "ssa ccp", "It goes by phis and by constant conditions."})},
};

SPVP_PLUGIN(.name = "control-flow", .version = "1.0", .passes = SPVP_ARRAY(passes),
            .finished_by = "portable-loops");
