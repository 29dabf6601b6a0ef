// The passes that change which descriptors a module has, and where they are bound.
#include "plugins/descriptors/descriptors.h"

static const spvp_option combine_options[] = {
    {"bindings", "Pairs of SET:BINDING, separated by spaces.", SPVP_OPTION_STRING, NULL, 0, 0},
};

static const spvp_option switch_options[] = {
    {"sets", "The old and the new set, as FROM:TO.", SPVP_OPTION_STRING, NULL, 0, 0},
};

static const spvp_pass passes[] = {
    {.name = "descriptor-scalar-replacement",
     .summary =
         "Splits arrays and structs of descriptors into variables with consecutive bindings.",
     .flags = SPVP_PASS_CHANGES_RESULTS,
     .run = split_arrays_and_structs,
     .invalidates = "ssa",
     .preferences =
         SPVP_PREFER({SPVP_AFTER, "loop-unroll", "Unrolling turns indices into constants."})},
    {.name = "descriptor-array-scalar-replacement",
     .summary = "Splits arrays of descriptors into variables with consecutive bindings.",
     .flags = SPVP_PASS_CHANGES_RESULTS,
     .run = split_arrays,
     .invalidates = "ssa",
     .preferences =
         SPVP_PREFER({SPVP_AFTER, "loop-unroll", "Unrolling turns indices into constants."})},
    {.name = "descriptor-composite-scalar-replacement",
     .summary = "Splits structs of descriptors, and arrays of such structs, into variables with "
                "consecutive bindings.",
     .flags = SPVP_PASS_CHANGES_RESULTS,
     .run = split_structs,
     .invalidates = "ssa",
     .preferences =
         SPVP_PREFER({SPVP_AFTER, "loop-unroll", "Unrolling turns indices into constants."})},
    {.name = "replace-desc-array-access-using-var-index",
     .summary = "Turns a variable index into an array of descriptors into a switch over constants.",
     .run_function = replace_variable_indices,
     .invalidates = "ssa",
     .preferences = SPVP_PREFER(
         {SPVP_AFTER, "loop-unroll", "An index that becomes a constant needs no switch."})},
    {.name = "convert-to-sampled-image",
     .summary = "Makes the image and the sampler at each given binding one combined image sampler.",
     .flags = SPVP_PASS_CHANGES_RESULTS,
     .run = combine_images_and_samplers,
     .options = SPVP_ARRAY(combine_options),
     .invalidates = "ssa",
     .preferences = SPVP_PREFER(
         {SPVP_AFTER, "inlined", "It then sees each image where it meets its sampler."})},
    {.name = "split-combined-image-sampler",
     .summary = "Splits combined image samplers into an image and a sampler at the same binding.",
     .flags = SPVP_PASS_CHANGES_RESULTS,
     .run = split_combined_samplers,
     .invalidates = "ssa",
     .preferences = SPVP_PREFER(
         {SPVP_BEFORE, "redundancy-elimination", "The loads that it adds can then be shared."})},
    {.name = "resolve-binding-conflicts",
     .summary = "Raises bindings until no entry point uses one twice. An image stays below its "
                "sampler.",
     .flags = SPVP_PASS_CHANGES_RESULTS,
     .run = resolve_binding_conflicts,
     .preferences = SPVP_PREFER({SPVP_AFTER, "split-combined-image-sampler",
                                 "Splitting leaves two descriptors at one binding."})},
    {.name = "switch-descriptorset",
     .summary = "Moves the descriptors of one set to another.",
     .flags = SPVP_PASS_CHANGES_RESULTS,
     .run = switch_descriptor_set,
     .options = SPVP_ARRAY(switch_options),
     .preferences = SPVP_PREFER({SPVP_BEFORE, "resolve-binding-conflicts",
                                 "Moving a set can put two descriptors at one binding."})},
};

SPVP_PLUGIN(.name = "descriptors", .version = "1.0", .passes = SPVP_ARRAY(passes));
