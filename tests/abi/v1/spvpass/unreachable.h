// Clearing up after branches have lost edges. Both calls clear and use the map that they are given.
#ifndef SPVPASS_UNREACHABLE_H
#define SPVPASS_UNREACHABLE_H

#include <spvpass/analysis.h>
#include <spvpass/constants.h>
#include <spvpass/control_flow.h>

// `targets` has the block under each terminator that leads to it.
SPVP_INLINE void spvp_mend_phi_(spvp_module* m, spvp_inst phi, const spvp_map* targets,
                                spvp_list* words) {
  words->count = 0;
  bool is_stale = false;
  for (uint32_t at = 0; at < spvp_operand_count(m, phi); at += 2) {
    spvp_inst value = spvp_operand(m, phi, at);
    spvp_block from = spvp_operand(m, phi, at + 1);
    bool has_edge = spvp_get(targets, spvp_last(m, from)) == spvp_parent(m, phi);
    is_stale |= !has_edge || spvp_is_removed(m, value);
    if (has_edge)
      spvp_push_all(m, words, SPVP_WORDS(spvp_is_removed(m, value) ? phi : value, from));
  }
  if (!is_stale) return;
  if (words->count) {
    spvp_rewrite_span(m, phi, SpvOpPhi, spvp_type_of(m, phi), spvp_list_span(words));
  } else {
    spvp_redirect_uses(m, phi, spvp_undef(m, spvp_type_of(m, phi)));
    spvp_remove(m, phi);
  }
}

// Drops from every phi the values of edges that no longer exist.
SPVP_INLINE void spvp_mend_phis(spvp_module* m, spvp_function function, spvp_map* scratch) {
  spvp_list words = {NULL, 0, 0};
  spvp_clear(scratch);
  spvp_foreach_block (m, function, block) {
    if (spvp_opcode(m, spvp_first(m, block)) != SpvOpPhi) continue;
    spvp_foreach_use (m, block, use) spvp_put(m, scratch, spvp_user(m, use), block);
    spvp_foreach_phi (m, block, phi) spvp_mend_phi_(m, phi, scratch, &words);
  }
}

// Marks what `block` reaches, and lists the headers among that.
SPVP_INLINE void spvp_reach_(spvp_module* m, spvp_block block, spvp_map* live, spvp_list* work,
                             spvp_list* headers) {
  for (spvp_mark(m, live, block); block; block = spvp_pop(m, work)) {
    spvp_inst end = spvp_last(m, block);
    spvp_foreach_reference (m, end, i) {
      spvp_inst to = spvp_operand(m, end, i);
      if (spvp_opcode(m, to) == SpvOpLabel && spvp_mark(m, live, to)) spvp_push(m, work, to);
    }
    if (spvp_merge_inst(m, block)) spvp_push(m, headers, block);
  }
}

// Reduces a block to a branch back to `loop`, or without one to OpUnreachable. True if it was more.
SPVP_INLINE bool spvp_make_stub_(spvp_module* m, spvp_block block, spvp_block loop) {
  SpvOp opcode = loop ? SpvOpBranch : SpvOpUnreachable;
  spvp_inst first = spvp_first(m, block);
  if (spvp_opcode(m, first) == opcode && spvp_operand(m, first, 0) == loop) return false;
  spvp_foreach_in (m, block, inst) spvp_remove(m, inst);
  spvp_emit_span(m, spvp_at_end(m, block), opcode, 0, spvp_span_of(&loop, loop != 0));
  spvp_list words = {NULL, 0, 0};
  spvp_foreach_phi (m, loop, phi) {
    if (spvp_phi_value(m, phi, block)) continue;
    words.count = 0;
    spvp_push_all(m, &words, spvp_operands(m, phi, 0));
    spvp_push_all(m, &words, SPVP_WORDS(phi, block));
    spvp_rewrite_span(m, phi, SpvOpPhi, spvp_type_of(m, phi), spvp_list_span(&words));
  }
  return true;
}

SPVP_INLINE void spvp_undefine_removed_(spvp_module* m, spvp_function function) {
  spvp_foreach_inst (m, function, inst) {
    spvp_foreach_reference (m, inst, i) {
      spvp_inst value = spvp_operand(m, inst, i);
      if (!spvp_is_removed(m, value)) continue;
      spvp_set_operand(m, inst, i, spvp_undef(m, spvp_type_of(m, value)));
    }
  }
}

// Removes the blocks that cannot run and, if there are any, mends the phis and returns true. A
// merge block or continue target stays as a stub. A continue construct has to lead to its back
// edge, so what follows an endless loop in one stays whole.
SPVP_INLINE bool spvp_remove_unreachable(spvp_module* m, spvp_function function, spvp_map* live) {
  spvp_list work = {NULL, 0, 0};
  spvp_list headers = {NULL, 0, 0};
  spvp_clear(live);
  spvp_reach_(m, spvp_entry_block(m, function), live, &work, &headers);
  bool keeps_dead_code = false;
  spvp_foreach (headers, header) {
    spvp_block merge = spvp_merge_block(m, header);
    const spvp_constructs* all = spvp_get(live, merge) ? NULL : spvp_get_constructs(m, function);
    if (!all || !spvp_construct_of(all, merge)->continuing) continue;
    spvp_reach_(m, merge, live, &work, &headers);
    keeps_dead_code = true;
  }
  bool found = false;
  spvp_foreach (headers, header) {
    spvp_block merge = spvp_merge_block(m, header);
    spvp_block target = spvp_continue_target(m, header);
    if (target && spvp_mark(m, live, target)) found |= spvp_make_stub_(m, target, header);
    if (spvp_mark(m, live, merge)) found |= spvp_make_stub_(m, merge, 0);
  }
  spvp_foreach_block (m, function, block) {
    if (spvp_get(live, block)) continue;
    spvp_remove(m, block);
    found = true;
  }
  if (found) spvp_mend_phis(m, function, live);
  if (found && keeps_dead_code) spvp_undefine_removed_(m, function);
  return found && !m->failed;
}

#endif
