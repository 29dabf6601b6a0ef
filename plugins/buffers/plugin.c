// The passes that change how memory is bounded, laid out and pointed to.
#include "plugins/buffers/buffers.h"

static const spvp_option packing_options[] = {
    {"struct",
     "NAME:RULE. The rule is std140, std430 or scalar, each also with EnhancedLayout after it, or "
     "hlslCbuffer or hlslCbufferPackOffset.",
     SPVP_OPTION_STRING, NULL, 0, 0},
};

static const spvp_pass passes[] = {
    {.name = "graphics-robust-access",
     .summary = "Clamps every index into an array, a matrix or a vector to its bounds.",
     .run = clamp_indices,
     .preferences = SPVP_PREFER(
         {SPVP_BEFORE, "simplify-instructions", "The clamps that it adds can then be folded."})},
    {.name = "struct-packing",
     .summary = "Gives the members of a named struct the lowest offsets that a rule allows.",
     .flags = SPVP_PASS_CHANGES_RESULTS,
     .run = pack_struct,
     .options = SPVP_ARRAY(packing_options),
     .preferences = SPVP_PREFER({SPVP_BEFORE, "strip-debug", "It finds the struct by its name."})},
    {.name = "convert-to-untyped",
     .summary = "Makes the pointers into explicitly laid out memory untyped.",
     .run = convert_to_untyped,
     .invalidates = "ssa",
     .preferences = SPVP_PREFER(
         {SPVP_AFTER_OPTIMIZING, NULL, "The optimisers see less through untyped pointers."})},
};

SPVP_PLUGIN(.name = "buffers", .version = "1.0", .passes = SPVP_ARRAY(passes));
