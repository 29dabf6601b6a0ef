// The entry points of the passes over descriptors, and what they share.
#ifndef PLUGINS_DESCRIPTORS_DESCRIPTORS_H
#define PLUGINS_DESCRIPTORS_DESCRIPTORS_H

#include <spvpass/spvpass.h>

spvp_status split_arrays_and_structs(spvp_module* m);
spvp_status split_arrays(spvp_module* m);
spvp_status split_structs(spvp_module* m);
spvp_status replace_variable_indices(spvp_module* m, spvp_function function);
spvp_status combine_images_and_samplers(spvp_module* m);
spvp_status split_combined_samplers(spvp_module* m);
spvp_status resolve_binding_conflicts(spvp_module* m);
spvp_status switch_descriptor_set(spvp_module* m);

// Whether it is a variable with a set and a binding.
bool is_descriptor(const spvp_module* m, spvp_inst inst);
// Its set above its binding, so that descriptors can be compared and ordered.
uint64_t slot_of(const spvp_module* m, spvp_inst descriptor);

// Fails the pass, and returns false, if `preserve` forbids changing the descriptor.
bool may_change(spvp_module* m, spvp_inst descriptor);

// A copy of an instruction with another result type, just before the original.
spvp_inst retyped_copy(spvp_module* m, spvp_inst original, spvp_type type);

// Reads "A:B".
bool parse_pair(spvp_module* m, const char* text, size_t length, uint32_t pair[2]);

#endif
