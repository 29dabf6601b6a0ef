// The passes that repair what HLSL front ends leave invalid, beyond what optimising does.
#include "plugins/legalize/passes.h"

static const spvp_option phi_options[] = {
    {"legalizing",
     "Splits a phi of structs or arrays into phis of the resources that they hold, which may be "
     "invalid until a later run resolves them.",
     SPVP_OPTION_BOOL, "false", 0, 0},
};

static const spvp_pass passes[] = {
    {.name = "fix-storage-class",
     .summary = "Gives pointers the storage class and type of what they are derived from.",
     .flags = SPVP_PASS_REORDERABLE,
     .run_function = fix_storage_classes,
     .invalidates = "ssa",
     .preferences =
         SPVP_PREFER({SPVP_AFTER, "inlined", "It does not follow a pointer into a call."})},
    {.name = "interpolate-fixup",
     .summary = "Makes InterpolateAt* take a pointer to an input instead of a copy of the input.",
     .flags = SPVP_PASS_REORDERABLE,
     .run_function = fix_interpolants,
     .invalidates = "ssa",
     .preferences = SPVP_PREFER(
         {SPVP_AFTER, "inlined", "It has to see the input that a value was copied from."})},
    {.name = "fix-texel-pointers",
     .summary = "Makes OpImageTexelPointer take an image's descriptor instead of a local copy.",
     .flags = SPVP_PASS_REORDERABLE,
     .run_function = fix_texel_pointers,
     .invalidates = "ssa",
     .preferences = SPVP_PREFER(
         {SPVP_AFTER, "inlined", "It has to see the descriptor that an image was copied from."})},
    {.name = "resolve-resource-phis",
     .summary = "Removes the phis and selects of resources that all come from one variable.",
     .flags = SPVP_PASS_REORDERABLE,
     .run_function = resolve_resource_phis,
     .options = SPVP_ARRAY(phi_options),
     .invalidates = "ssa",
     .preferences = SPVP_PREFER(
         {SPVP_AFTER, "ssa", "The phis that it removes come from promoted variables."})},
    {.name = "legalize-multidim-array",
     .summary = "Flattens arrays of arrays of descriptors.",
     .run = flatten_descriptor_arrays,
     .invalidates = "ssa",
     .preferences = SPVP_PREFER({SPVP_AFTER, "combine-access-chains",
                                 "All the indices of an access are then in one chain."})},
    {.name = "fix-func-call-param",
     .summary = "Passes a call a copy, in a variable of its own, instead of an access chain.",
     .flags = SPVP_PASS_REORDERABLE,
     .run = fix_pointer_arguments,
     .invalidates = "ssa",
     .preferences = SPVP_PREFER(
         {SPVP_AFTER, "inlined", "A call that is inlined needs no copy of its argument."})},
    {.name = "invocation-interlock-placement",
     .summary = "Gives a fragment shader one critical section, outside all its control flow.",
     .run = place_interlocks,
     .preferences = SPVP_PREFER(
         {SPVP_AFTER, "inlined", "It then sees the whole critical section in one function."})},
    {.name = "fix-opextinst-opcodes",
     .summary = "Uses OpExtInstWithForwardRefsKHR exactly where an operand is defined later.",
     .flags = SPVP_PASS_REORDERABLE,
     .run = fix_forward_references,
     .preferences = SPVP_PREFER({SPVP_AFTER, "eliminate-dead-code-aggressive",
                                 "Removing code can take away a forward reference."})},
};

SPVP_PLUGIN(.name = "legalize", .version = "1.0", .passes = SPVP_ARRAY(passes));
