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
     .run_function = fix_storage_classes},
    {.name = "interpolate-fixup",
     .summary = "Makes InterpolateAt* take a pointer to an input instead of a copy of the input.",
     .run_function = fix_interpolants},
    {.name = "fix-texel-pointers",
     .summary = "Makes OpImageTexelPointer take an image's descriptor instead of a local copy.",
     .run_function = fix_texel_pointers},
    {.name = "resolve-resource-phis",
     .summary = "Removes the phis and selects of resources that all come from one variable.",
     .run_function = resolve_resource_phis,
     .options = SPVP_ARRAY(phi_options)},
    {.name = "legalize-multidim-array",
     .summary = "Flattens arrays of arrays of descriptors.",
     .run = flatten_descriptor_arrays},
    {.name = "fix-func-call-param",
     .summary = "Passes a call a copy, in a variable of its own, instead of an access chain.",
     .run = fix_pointer_arguments},
    {.name = "invocation-interlock-placement",
     .summary = "Gives a fragment shader one critical section, outside all its control flow.",
     .run = place_interlocks},
    {.name = "fix-opextinst-opcodes",
     .summary = "Uses OpExtInstWithForwardRefsKHR exactly where an operand is defined later.",
     .run = fix_forward_references},
};

SPVP_PLUGIN(.name = "legalize", .version = "1.0", .passes = SPVP_ARRAY(passes));
