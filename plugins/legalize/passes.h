// The entry points of the legalisation passes, and what they share.
#ifndef PLUGINS_LEGALIZE_PASSES_H
#define PLUGINS_LEGALIZE_PASSES_H

#include <spvpass/spvpass.h>

spvp_status fix_storage_classes(spvp_module* m, spvp_function function);
spvp_status fix_interpolants(spvp_module* m, spvp_function function);
spvp_status fix_texel_pointers(spvp_module* m, spvp_function function);
spvp_status resolve_resource_phis(spvp_module* m, spvp_function function);
spvp_status flatten_descriptor_arrays(spvp_module* m);
spvp_status fix_pointer_arguments(spvp_module* m);
spvp_status place_interlocks(spvp_module* m);
spvp_status fix_forward_references(spvp_module* m);
spvp_status branch_on_resources(spvp_module* m, spvp_function function);
spvp_status expand_resource_arrays(spvp_module* m, spvp_function function);
spvp_status fix_texel_offsets(spvp_module* m, spvp_function function);
spvp_status fix_hints(spvp_module* m);
spvp_status remove_mistyped_stores(spvp_module* m);

// local_arrays.c

// The first run-time index of an access chain into a local array that holds resources. Its `index`
// is 0 if there is none. `known` is as for holds_resource.
spvp_path_step find_resource_index(spvp_module* m, spvp_map* known, spvp_inst chain);

// offsets.c

bool is_fetch(const spvp_module* m, spvp_inst inst);
// The operand that holds a texel offset which must be constant and is not, or 0.
uint32_t find_illegal_offset(const spvp_module* m, spvp_inst inst);

// non_uniform.c

// Says that operand `at` of an access chain, which selects a descriptor, may differ between
// invocations, and declares what that needs.
void mark_non_uniform(spvp_module* m, spvp_inst chain, uint32_t at);
// Carries NonUniform from the index of a descriptor to the operands of the accesses through it.
void spread_non_uniform(spvp_module* m, spvp_function function);

#endif
