// The passes that select parts of the walk.
#include "redundancy.h"

static spvp_status run_everywhere(spvp_module* m, spvp_function function) {
  return eliminate(m, function, VALUES | OTHER_MEMORY | ACROSS_BLOCKS);
}

static spvp_status run_in_blocks(spvp_module* m, spvp_function function) {
  return eliminate(m, function, VALUES | OTHER_MEMORY);
}

static spvp_status run_on_locals(spvp_module* m, spvp_function function) {
  return eliminate(m, function, ACROSS_BLOCKS);
}

static spvp_status run_on_locals_in_blocks(spvp_module* m, spvp_function function) {
  return eliminate(m, function, 0);
}

static const spvp_pass passes[] = {
    {
        .name = "redundancy-elimination",
        .summary = "Reuses values that are already computed, loaded or stored, and removes stores "
                   "that change nothing or are overwritten unread.",
        .flags = SPVP_PASS_OPTIMIZES,
        .run_function = run_everywhere,
        .invalidates = "ssa",
        .preferences =
            SPVP_PREFER({SPVP_AFTER, "ssa", "Equal values are easier to find outside variables."}),
    },
    {
        .name = "local-redundancy-elimination",
        .summary = "redundancy-elimination within each block.",
        .flags = SPVP_PASS_OPTIMIZES,
        .run_function = run_in_blocks,
        .invalidates = "ssa",
        .preferences =
            SPVP_PREFER({SPVP_AFTER, "merge-blocks", "It looks at one block at a time."}),
    },
    {
        .name = "eliminate-local-single-store",
        .summary = "Forwards stores and loads of local variables to the loads that they dominate.",
        .flags = SPVP_PASS_OPTIMIZES,
        .run_function = run_on_locals,
        .invalidates = "ssa",
        .preferences =
            SPVP_PREFER({SPVP_AFTER, "inlined", "A call that takes a variable may store to it."}),
    },
    {
        .name = "eliminate-local-single-block",
        .summary = "Forwards stores and loads of local variables within each block.",
        .flags = SPVP_PASS_OPTIMIZES,
        .run_function = run_on_locals_in_blocks,
        .invalidates = "ssa",
        .preferences =
            SPVP_PREFER({SPVP_AFTER, "inlined", "A call that takes a variable may store to it."}),
    },
    {
        .name = "unify-const",
        .summary = "Keeps one of each set of equal constants.",
        .flags = SPVP_PASS_OPTIMIZES,
        .run = unify_constants,
        .preferences = SPVP_PREFER({SPVP_BEFORE, "redundancy-elimination",
                                    "Copies of one constant make equal values look different."}),
    },
};

SPVP_PLUGIN(.name = "redundancy", .version = "1.0", .passes = SPVP_ARRAY(passes),
            .finished_by = "portable-loops");
