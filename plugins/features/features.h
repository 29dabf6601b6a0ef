// The entry points of the passes that fit a module to a target's features, and what they share.
#ifndef PLUGINS_FEATURES_FEATURES_H
#define PLUGINS_FEATURES_FEATURES_H

#include <spvpass/spvpass.h>

enum { SPIRV_1_3 = 0x10300, SPIRV_1_4 = 0x10400, SPIRV_1_5 = 0x10500, SPIRV_1_6 = 0x10600 };

spvp_status spread_volatile(spvp_module* m);
spvp_status trim_capabilities(spvp_module* m);
spvp_status upgrade_memory_model(spvp_module* m);
spvp_status replace_invalid_opcodes(spvp_module* m);
spvp_status replace_amd_extensions(spvp_module* m);
spvp_status modify_reconvergence(spvp_module* m);

// stages.c

typedef bool entry_filter(const spvp_module* m, spvp_inst entry);

// The set of the functions that run under the entry points that `is_chosen` accepts.
spvp_map* functions_under(spvp_module* m, entry_filter* is_chosen);
// The instruction that gives an entry point's function this mode, or 0.
spvp_inst find_mode(const spvp_module* m, spvp_function function, SpvExecutionMode mode);

// accesses.c

// Memory qualifiers. The Vulkan memory model states them in each access, and the older model in
// decorations.
enum { COHERENT = 1 << 0, VOLATILE = 1 << 1, IN_WORKGROUP = 1 << 2 };

static inline bool has_vulkan_model(const spvp_module* m) {
  return spvp_model_memory(m, spvp_first(m, SPVP_MEMORY_MODEL)) == SpvMemoryModelVulkan;
}

// Which operand of an atomic or a barrier is its memory scope, or else UINT32_MAX. Its semantics
// follow.
uint32_t memory_scope_index(const spvp_module* m, spvp_inst inst);

// Gives the qualifiers of the memory behind a pointer or an image.
typedef uint32_t qualifier_lookup(spvp_module* m, const spvp_map* known, spvp_inst operand);
// Adds them to the operands of an instruction, if it is a load, store, copy or texel access.
void qualify_access(spvp_module* m, spvp_inst inst, qualifier_lookup* lookup,
                    const spvp_map* known);

// qualifiers.c

// Follows Coherent and Volatile from decorations to every pointer and image that may have them.
spvp_map* find_qualifiers(spvp_module* m);
qualifier_lookup qualifiers_of;
// The parameter that receives an argument of a call, or 0.
spvp_inst parameter_for(const spvp_module* m, spvp_use argument);

#endif
