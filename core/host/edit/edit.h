// The compound edits of control flow and functions, and the questions that go with them. Each is an
// entry of the function table, and the SDK's header for it is its documentation.
//
// This layer is written as a plugin would be, against the SDK. So every step is journalled and
// checked, a failure is sticky, and nothing here needs a heap_guard.
#ifndef CORE_HOST_EDIT_EDIT_H
#define CORE_HOST_EDIT_EDIT_H

#include "core/host/ir/edit.h"
#include "core/host/ir/flow_queries.h"

// branches.c
void edit_list_predecessors(spvp_module* m, spvp_block block, spvp_map* scratch,
                            spvp_list* sources);
void edit_set_branch(spvp_module* m, spvp_block block, spvp_block target);
void edit_swap_targets(spvp_module* m, spvp_inst branch, spvp_inst condition);

// blocks.c
spvp_block edit_split_block(spvp_module* m, spvp_inst first);
void edit_empty_loop_header(spvp_module* m, spvp_block header);
bool edit_join_blocks(spvp_module* m, spvp_block block);
spvp_block edit_run_once(spvp_module* m, spvp_cursor end, uint32_t kind, spvp_block first,
                         spvp_block merge);

// phis.c
spvp_inst edit_add_phi(spvp_module* m, spvp_cursor at, spvp_inst like, spvp_span edges);
void edit_rename_predecessor(spvp_module* m, spvp_block from, spvp_block to);
// Gives a phi those of its edges that are left, or without any replaces it by an undefined value.
void edit_keep_edges(spvp_module* m, spvp_inst phi, const spvp_list* edges);
spvp_inst edit_condition_for(spvp_module* m, spvp_cursor at, spvp_type type, spvp_inst condition);

// edges.c
void edit_add_edges(spvp_module* m, spvp_span sources, spvp_block to, const spvp_map* values);
void edit_remove_edge(spvp_module* m, spvp_block from, spvp_block to);
void edit_redirect_edge(spvp_module* m, spvp_block from, spvp_block old, spvp_block to);
spvp_block edit_split_edge(spvp_module* m, spvp_block from, spvp_block to);
spvp_block edit_add_preheader(spvp_module* m, const spvp_constructs* constructs, spvp_block block,
                              spvp_inst origin);

// unreachable.c
void edit_mend_phis(spvp_module* m, spvp_function function, spvp_map* scratch);
bool edit_remove_unreachable(spvp_module* m, spvp_function function, spvp_map* live);

// repair.c
bool edit_repair_ssa(spvp_module* m, const spvp_tree* dominators, const spvp_shortcut* shortcut,
                     spvp_map* scratch);

// sampled_images.c
void edit_rejoin_sampled_image(spvp_module* m, spvp_inst sampled);
// Does that wherever the running transaction has parted a sampled image from a user.
void edit_rejoin_sampled_images(ir_module* ir);

// builder.c
spvp_block edit_push_construct(spvp_builder* b, SpvOp kind, spvp_inst selector);
void edit_push_arm(spvp_builder* b, SpvOp kind, const uint64_t* literal);
void edit_pop_construct(spvp_builder* b, SpvOp kind);
spvp_inst edit_merge_phi(spvp_builder* b, spvp_inst like, spvp_span values);
spvp_inst edit_loop_phi(spvp_builder* b, spvp_inst initial);
// Breaks in any case if `condition` is NULL.
void edit_break_loop(spvp_builder* b, const spvp_inst* condition);
// Fails the pass if it has left a construct open. Called when the plugin returns.
void edit_refuse_open_constructs(ir_module* ir);

// functions.c
void edit_mark_call_tree(spvp_module* m, const spvp_call_graph* calls, spvp_function root,
                         spvp_map* reached);
void edit_update_function_type(spvp_module* m, spvp_function function);
void edit_remove_parameter(spvp_module* m, spvp_inst parameter);
void edit_hoist_variable(spvp_module* m, spvp_inst variable, spvp_cursor top, spvp_cursor start);

// sites.c
spvp_block edit_random_block(spvp_module* m);
spvp_inst edit_random_inst(spvp_module* m, bool (*wanted)(const spvp_module* m, spvp_inst inst),
                           SpvOp opcode);
spvp_inst edit_random_in(spvp_module* m, spvp_inst parent,
                         bool (*wanted)(const spvp_module* m, spvp_inst inst));
bool edit_is_available_before(spvp_module* m, spvp_inst value, spvp_inst inst);
void edit_list_values_before(spvp_module* m, spvp_inst inst, spvp_list* values);
bool edit_never_runs(spvp_module* m, spvp_inst inst);

// writes.c
void edit_note_writes(spvp_module* m, spvp_writes* writes, spvp_block block);
bool edit_may_change(spvp_module* m, const spvp_writes* writes, spvp_inst pointer);

// Whether edits may go on and the handle is a live instruction with this opcode. If it is not, the
// pass fails with a message that names `call`.
static inline bool edit_expect(spvp_module* m, spvp_inst inst, SpvOp opcode, const char* call) {
  ir_module* ir = ir_of(m);
  if (!ir_expect_live(ir, inst, call)) return false;
  if (spvp_opcode(m, inst) == opcode) return true;
  ir_fail(ir, "%s needs an %s, but was given an %s", call, grammar_opcode_name(ir->grammar, opcode),
          grammar_opcode_name(ir->grammar, spvp_opcode(m, inst)));
  return false;
}

// non_uniform.c
bool edit_mark_non_uniform(spvp_module* m, spvp_inst chain, uint32_t at);

#endif
