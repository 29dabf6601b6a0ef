// The entries of the function table that work on pointers, variables and accesses. The SDK's header
// for each is its documentation.
#ifndef CORE_HOST_EDIT_MEMORY_H
#define CORE_HOST_EDIT_MEMORY_H

#include "core/host/edit/edit.h"

// paths.c
uint32_t edit_path_start(const spvp_module* m, spvp_inst inst, spvp_type* type);
bool edit_list_pointers(spvp_module* m, spvp_inst variable, spvp_list* pointers);
bool edit_selects_descriptor(const spvp_module* m, spvp_inst chain, uint32_t at);
bool edit_derives_resource(const spvp_module* m, spvp_inst inst);

// variables.c
spvp_type edit_implied_pointer_type(spvp_module* m, spvp_inst pointer);
void edit_retype_variable(spvp_module* m, spvp_inst variable, SpvStorageClass storage,
                          spvp_type type);
spvp_inst edit_emit_part(spvp_module* m, spvp_inst variable, uint32_t index);

// members.c
void edit_reorder_members(spvp_module* m, const spvp_member_order* orders, uint32_t count);

// accesses.c
uint32_t edit_mask_index(const spvp_module* m, spvp_inst access, bool of_source);
void edit_set_mask_bit(spvp_module* m, spvp_inst access, uint32_t at, uint32_t bit,
                       uint32_t parameter);
uint32_t edit_alignment(const spvp_module* m, spvp_inst access);
spvp_inst edit_split_copy(spvp_module* m, spvp_inst copy);

#endif
