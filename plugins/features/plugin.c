// The passes that fit a module to the features of its target.
#include "plugins/features/features.h"

static const spvp_option reconvergence_options[] = {
    {"action", "`add` or `remove`.", SPVP_OPTION_STRING, NULL, 0, 0},
};

static const spvp_pass passes[] = {
    {.name = "spread-volatile-semantics",
     .summary = "Makes volatile the built-ins that can change while an invocation runs.",
     .run = spread_volatile,
     .preferences = SPVP_PREFER({SPVP_BEFORE, "redundancy-elimination",
                                 "Loads that are not yet volatile may be merged."})},
    {.name = "trim-capabilities",
     .summary = "Removes the capabilities and extensions that nothing needs.",
     .flags = SPVP_PASS_OPTIMIZES,
     .run = trim_capabilities,
     .preferences = SPVP_PREFER({SPVP_AFTER, "eliminate-dead-code-aggressive",
                                 "Dead code and unused types still need their capabilities."})},
    {.name = "upgrade-memory-model",
     .summary = "Moves a shader from the GLSL450 memory model to Vulkan's.",
     .run = upgrade_memory_model,
     // It removes the Volatile from a parameter, which may be all that kept a call.
     .invalidates = "ssa inlined",
     .preferences = SPVP_PREFER({SPVP_BEFORE, "spread-volatile-semantics",
                                 "What that pass marks depends on the memory model."})},
    {.name = "replace-invalid-opcode",
     .summary = "Replaces by zero the derivatives and samples that their stage may not run.",
     .flags = SPVP_PASS_CHANGES_RESULTS,
     .run = replace_invalid_opcodes,
     .invalidates = "ssa",
     .preferences =
         SPVP_PREFER({SPVP_AFTER, "inlined", "Each stage then has its own copy of the code."})},
    {.name = "amd-ext-to-khr",
     .summary = "Replaces AMD's ballot, GCN and three-way min/max instructions by standard ones.",
     .run = replace_amd_extensions,
     .preferences = SPVP_PREFER(
         {SPVP_BEFORE, "simplify-instructions", "The code that it adds can then be simplified."})},
    {.name = "modify-maximal-reconvergence",
     .summary = "Adds MaximallyReconvergesKHR to every entry point, or removes it.",
     .flags = SPVP_PASS_CHANGES_RESULTS,
     .run = modify_reconvergence,
     .options = SPVP_ARRAY(reconvergence_options),
     .preferences = SPVP_PREFER(
         {SPVP_BEFORE, "trim-capabilities", "It changes which extensions are needed."})},
};

SPVP_PLUGIN(.name = "features", .version = "1.0", .passes = SPVP_ARRAY(passes));
