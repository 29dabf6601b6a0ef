// The passes that remove what nothing needs.
#include "dead_code.h"

static spvp_status run_aggressive(spvp_module* m) {
  sweep_code(m);
  sweep_globals(m, SWEEP_CONSTANTS | SWEEP_SPEC_IDS | SWEEP_VARIABLES | SWEEP_THE_REST);
  return SPVP_OK;
}

static spvp_status run_functions(spvp_module* m) {
  sweep_functions(m);
  return SPVP_OK;
}

static spvp_status run_variables(spvp_module* m) {
  sweep_globals(m, SWEEP_VARIABLES);
  return SPVP_OK;
}

static spvp_status run_constants(spvp_module* m) {
  bool keeps_spec_ids = spvp_get_option(m, "keep-spec-ids")->integer;
  sweep_globals(m, SWEEP_CONSTANTS | (keeps_spec_ids ? 0 : SWEEP_SPEC_IDS));
  return SPVP_OK;
}

static const spvp_option constant_options[] = {{
    .name = "keep-spec-ids",
    .summary = "Keeps the constants that have a SpecId, which an application may still set.",
    .type = SPVP_OPTION_BOOL,
    .default_value = "false",
}};

static const spvp_pass passes[] = {
    {
        .name = "eliminate-dead-code-aggressive",
        .summary = "Removes all that no output depends on: instructions, stores, selections, "
                   "loops, functions, inputs, resources, constants and types.",
        .flags = SPVP_PASS_OPTIMIZES,
        .run = run_aggressive,
        .invalidates = "ssa",
        .preferences = SPVP_PREFER(
            {SPVP_AFTER, "ssa simplify-instructions", "That pass leaves code that nothing uses."}),
    },
    {
        .name = "eliminate-dead-functions",
        .summary = "Removes functions that no entry point or exported function reaches.",
        .flags = SPVP_PASS_OPTIMIZES,
        .run = run_functions,
        .preferences =
            SPVP_PREFER({SPVP_AFTER, "inlined", "Inlining takes away the calls of functions."}),
    },
    {
        .name = "eliminate-dead-variables",
        .summary = "Removes global variables that no code uses and no entry point lists.",
        .flags = SPVP_PASS_OPTIMIZES,
        .run = run_variables,
        .preferences = SPVP_PREFER({SPVP_AFTER, "eliminate-dead-functions",
                                    "A dead function keeps the variables that it uses."}),
    },
    {
        .name = "eliminate-dead-const",
        .summary = "Removes unused constants and specialisation constants.",
        .flags = SPVP_PASS_OPTIMIZES,
        .run = run_constants,
        .options = SPVP_ARRAY(constant_options),
        .preferences =
            SPVP_PREFER({SPVP_AFTER, "simplify-instructions", "Folding leaves constants unused."}),
    },
};

SPVP_PLUGIN(.name = "dead-code", .version = "1.0", .passes = SPVP_ARRAY(passes),
            .finished_by = "portable-loops");
