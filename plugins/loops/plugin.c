// The passes that work on loops.
#include "plugins/loops/passes.h"

static const spvp_option unroll_options[] = {
    {"max-trips", "The most trips that an unrolled loop may have.", SPVP_OPTION_INT, "4096", 0,
     1 << 24},
    {"max-instructions", "How many instructions unrolling may copy in one function.",
     SPVP_OPTION_INT, "200000", 0, 1 << 26},
    {"unmarked", "Also unrolls loops without a hint, where that does not grow the code.",
     SPVP_OPTION_BOOL, "false", 0, 0},
    {"grow", "Unrolls loops marked Unroll even where that grows the code.", SPVP_OPTION_BOOL,
     "true", 0, 0},
};

static const spvp_pass passes[] = {
    {.name = "loop-unroll",
     .summary = "Fully unrolls the loops marked Unroll that end after a constant number of trips.",
     .flags = SPVP_PASS_OPTIMISES,
     .run_function = unroll_loops,
     .options = SPVP_ARRAY(unroll_options)},
    {.name = "loop-invariant-code-motion",
     .summary = "Moves what is the same on every trip to before the loop.",
     .flags = SPVP_PASS_OPTIMISES,
     .run_function = hoist_invariants},
};

SPVP_PLUGIN(.name = "loops", .version = "1.0", .passes = SPVP_ARRAY(passes));
