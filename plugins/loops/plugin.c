// The passes that work on loops.
#include "plugins/loops/passes.h"

static const spvp_option unroll_options[] = {
    {"max-trips", "The most trips that an unrolled loop may have.", SPVP_OPTION_INT, "4096", 0,
     1 << 24},
    {"max-instructions", "How many instructions unrolling may copy in one function.",
     SPVP_OPTION_INT, "200000", 0, 1 << 26},
    {"max-early-exit-work",
     "How many instructions the trips that may break, return or discard may have in all.",
     SPVP_OPTION_INT, "128", 0, 1 << 26},
    {"unmarked", "Also unrolls loops without a hint, where that does not grow the code.",
     SPVP_OPTION_BOOL, "false", 0, 0},
    {"grow", "Unrolls loops marked Unroll even where that grows the code.", SPVP_OPTION_BOOL,
     "true", 0, 0},
};

static const char budget_summary[] = "How many instructions one run may copy in one function.";

static const spvp_option partial_options[] = {
    {"factor", "How many copies of the body one trip runs.", SPVP_OPTION_INT, "2", 1, 1 << 16},
    {"max-instructions", budget_summary, SPVP_OPTION_INT, "200000", 0, 1 << 26},
};

static const spvp_option peeling_options[] = {
    {"threshold", "How many instructions peeling one loop may add.", SPVP_OPTION_INT, "1000", 0,
     INT32_MAX},
    {"max-instructions", budget_summary, SPVP_OPTION_INT, "20000", 0, 1 << 26},
};

static const spvp_option unswitch_options[] = {
    {"threshold", "How many instructions unswitching one branch may add.", SPVP_OPTION_INT, "1000",
     0, INT32_MAX},
    {"max-instructions", budget_summary, SPVP_OPTION_INT, "5000", 0, 1 << 26},
};

static const spvp_option hoisting_options[] = {
    {"short-loop",
     "Moves no value out of an outermost loop that runs at most this many instructions in all.",
     SPVP_OPTION_INT, "0", 0, 1 << 16},
};

static const spvp_pass passes[] = {
    {.name = "loop-unroll",
     .summary = "Fully unrolls the loops marked Unroll that end after a constant number of trips.",
     .flags = SPVP_PASS_OPTIMIZES,
     .run_function = unroll_loops,
     .options = SPVP_ARRAY(unroll_options),
     .invalidates = "ssa single-return",
     .preferences = SPVP_PREFER(
         {SPVP_AFTER, "ssa", "It counts the trips of a loop only if the counter is a phi."})},
    {.name = "loop-unroll-partial",
     .summary = "Makes each trip of a loop marked Unroll run several copies of its body.",
     .flags = SPVP_PASS_OPTIMIZES,
     .run_function = unroll_partly,
     .options = SPVP_ARRAY(partial_options),
     .invalidates = "ssa single-return",
     .preferences = SPVP_PREFER(
         {SPVP_AFTER, "ssa", "It would copy the loads and stores of the counter too."})},
    {.name = "loop-peeling",
     .summary = "Takes the first or last trips out of a loop, where that decides a branch in it.",
     .flags = SPVP_PASS_OPTIMIZES,
     .run_function = peel_loops,
     .options = SPVP_ARRAY(peeling_options),
     .invalidates = "ssa single-return",
     .preferences = SPVP_PREFER(
         {SPVP_AFTER, "ssa", "It counts the trips of a loop only if the counter is a phi."})},
    {.name = "loop-unswitch",
     .summary = "Copies a loop for each way of a uniform branch that is the same on every trip.",
     .flags = SPVP_PASS_OPTIMIZES,
     .run_function = unswitch_loops,
     .options = SPVP_ARRAY(unswitch_options),
     .invalidates = "ssa single-return",
     .preferences = SPVP_PREFER(
         {SPVP_AFTER, "ssa", "A condition that is loaded in the loop may differ on each trip."})},
    {.name = "loop-invariant-code-motion",
     .summary = "Moves what is the same on every trip to before the loop.",
     .flags = SPVP_PASS_OPTIMIZES,
     .run_function = hoist_invariants,
     .options = SPVP_ARRAY(hoisting_options),
     .invalidates = "ssa",
     .preferences =
         SPVP_PREFER({SPVP_AFTER, "ssa", "It moves values more readily than loads of variables."})},
    {.name = "portable-loops",
     .summary = "Rewrites the loops and other code that SPIRV-Cross or naga would get wrong.",
     .flags = SPVP_PASS_OPTIMIZES,
     .run = make_loops_portable,
     .invalidates = "ssa",
     .preferences = SPVP_PREFER({SPVP_AFTER, "ssa simplify-cfg merge-blocks",
                                 "That pass can make the shapes that it removes."})},
};

SPVP_PLUGIN(.name = "loops", .version = "1.0", .passes = SPVP_ARRAY(passes),
            .finished_by = "portable-loops");
