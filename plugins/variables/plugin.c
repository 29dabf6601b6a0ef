// The plugin's descriptor.
#include "variables.h"

static const spvp_option replacement_options[] = {
    {
        .name = "max-elements",
        .summary = "Larger aggregates that are also loaded or stored whole stay; 0 for no limit.",
        .type = SPVP_OPTION_INT,
        .default_value = "100",
        .max = UINT32_MAX,
    },
    {
        .name = "copies",
        .summary = "Splits those too, if their whole values are only copied between variables that "
                   "can be split.",
        .type = SPVP_OPTION_BOOL,
        .default_value = "false",
    },
};

static const spvp_option reduction_options[] = {{
    .name = "threshold",
    .summary = "A load is narrowed when less than this share of its elements is used.",
    .type = SPVP_OPTION_FLOAT,
    .default_value = "0.9",
}};

static const spvp_pass passes[] = {
    {
        .name = "scalar-replacement",
        .summary = "Splits local structs and arrays that are indexed only by constants into one "
                   "variable for each element.",
        .flags = SPVP_PASS_OPTIMIZES,
        .run_function = replace_aggregates,
        .options = SPVP_ARRAY(replacement_options),
        .invalidates = "ssa",
        .preferences = SPVP_PREFER(
            {SPVP_BEFORE, "ssa", "The elements stay in variables until they are promoted."}),
    },
    {
        .name = "convert-local-access-chains",
        .summary = "Turns accesses to parts of local variables into whole loads and stores with "
                   "extractions and insertions, for ssa-rewrite.",
        .flags = SPVP_PASS_OPTIMIZES,
        .run_function = convert_access_chains,
        .invalidates = "ssa",
        .preferences = SPVP_PREFER(
            {SPVP_BEFORE, "ssa", "Whole loads and stores are worse until they are promoted."}),
    },
    {
        .name = "combine-access-chains",
        .summary = "Joins an access chain to the one that it starts from.",
        .flags = SPVP_PASS_OPTIMIZES,
        .run_function = combine_access_chains,
        .invalidates = "ssa",
        .preferences =
            SPVP_PREFER({SPVP_AFTER, "inlined", "It cannot join a chain to one in the caller."}),
    },
    {
        .name = "copy-propagate-arrays",
        .summary =
            "Reads memory in place instead of from a local copy, and shares constant tables.",
        .flags = SPVP_PASS_OPTIMIZES,
        .run_function = propagate_copies,
        .invalidates = "ssa",
        .preferences = SPVP_PREFER({SPVP_BEFORE, "scalar-replacement",
                                    "It does not recognise a copy that has been split."}),
    },
    {
        .name = "reduce-load-size",
        .summary =
            "Loads only the used elements of a struct or array in a buffer or in read-only memory.",
        .flags = SPVP_PASS_OPTIMIZES,
        .run_function = reduce_loads,
        .options = SPVP_ARRAY(reduction_options),
        .invalidates = "ssa",
        .preferences =
            SPVP_PREFER({SPVP_AFTER, "ssa", "A store to a variable uses every element."}),
    },
    {
        .name = "private-to-local",
        .summary = "Makes local the private variables that only entry points use.",
        .flags = SPVP_PASS_OPTIMIZES,
        .run = localise_privates,
        .invalidates = "ssa",
        .preferences = SPVP_PREFER(
            {SPVP_AFTER, "inlined", "It leaves a variable that a called function uses."},
            {SPVP_BEFORE, "ssa", "Only local variables are promoted."}),
    },
};

SPVP_PLUGIN(.name = "variables", .version = "1.0", .passes = SPVP_ARRAY(passes),
            .finished_by = "portable-loops");
