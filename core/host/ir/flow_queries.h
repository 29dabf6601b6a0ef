// The SDK's questions about blocks, phis and functions that need only the module's arrays.
#ifndef CORE_HOST_IR_FLOW_QUERIES_H
#define CORE_HOST_IR_FLOW_QUERIES_H

#include <spvpass/spvpass.h>

// The first instruction after the block's phis and variables, or 0.
spvp_inst ir_first_of_body(const spvp_module* m, spvp_block block);
bool ir_may_insert_before(const spvp_module* m, spvp_inst inst);
spvp_block ir_branch_target(const spvp_module* m, spvp_inst branch, uint64_t bits);
spvp_block ir_plain_successor(const spvp_module* m, spvp_block block);
spvp_block ir_sole_predecessor(const spvp_module* m, spvp_block block);
bool ir_may_split(const spvp_module* m, spvp_block block);
bool ir_is_used_in(const spvp_module* m, spvp_inst global, const spvp_map* functions);
bool ir_is_internal_function(const spvp_module* m, spvp_inst function);
spvp_inst ir_trivial_phi_value(const spvp_module* m, spvp_inst phi);
bool ir_may_select(const spvp_module* m, spvp_type type);
uint32_t ir_phi_support(const spvp_module* m, spvp_inst value);  // an spvp_phi_support
bool ir_may_pass_phi(const spvp_module* m, spvp_inst value);

// Their entries in every function table.
#define IR_FLOW_ENTRIES                                                                            \
  .first_of_body = ir_first_of_body, .may_insert_before = ir_may_insert_before,                    \
  .branch_target = ir_branch_target, .plain_successor = ir_plain_successor,                        \
  .sole_predecessor = ir_sole_predecessor, .may_split = ir_may_split, .is_used_in = ir_is_used_in, \
  .is_internal_function = ir_is_internal_function, .trivial_phi_value = ir_trivial_phi_value,      \
  .may_select = ir_may_select, .phi_support = ir_phi_support, .may_pass_phi = ir_may_pass_phi

#endif
