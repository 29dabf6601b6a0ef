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
uint32_t set_of(const spvp_module* m, spvp_inst descriptor);
uint32_t binding_of(const spvp_module* m, spvp_inst descriptor);

// Whether a struct describes memory, rather than a group of resources.
bool is_buffer(const spvp_module* m, spvp_type type);

// Fails the pass, and returns false, if `preserve` forbids changing the descriptor.
bool may_change(spvp_module* m, spvp_inst descriptor);

// Changes the number of each decoration of this kind.
void renumber(spvp_module* m, spvp_inst target, SpvDecoration kind, uint32_t number);

// A copy of another type, just before the original. `suffix` is added to its name.
spvp_inst retyped_copy(spvp_module* m, spvp_inst original, spvp_type type, const char* suffix,
                       spvp_map* scratch);

// Reads "A:B" and moves the text past it.
bool parse_pair(spvp_module* m, const char** text, uint32_t pair[2]);

#endif
