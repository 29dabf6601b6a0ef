// More loops, built on those of module.h, with the same rules for what their bodies may do.
#ifndef SPVPASS_ITERATION_H
#define SPVPASS_ITERATION_H

#include <spvpass/containers.h>

// A number that changes with every edit, and no longer once the pass has failed.
SPVP_INLINE uint32_t spvp_edit_count(const spvp_module* m) { return m->host->edit_count(m); }

SPVP_INLINE bool spvp_has_new_edits_(const spvp_module* m, uint32_t* count) {
  uint32_t before = *count;
  *count = spvp_edit_count(m);
  return *count != before;
}

SPVP_INLINE spvp_inst spvp_next_user_(const spvp_module* m, spvp_use* use) {
  spvp_use current = spvp_surviving_use_(m, *use);
  *use = m->links[current].next;
  return current ? spvp_user(m, current) : 0;
}

SPVP_INLINE bool spvp_next_input_(const spvp_module* m, spvp_inst inst, uint32_t* index,
                                  spvp_inst* input) {
  if (!spvp_seek_reference_(m, inst, index)) return false;
  *input = spvp_operand(m, inst, (*index)++);
  return true;
}

SPVP_INLINE spvp_inst spvp_next_in_module_(const spvp_module* m, spvp_inst inst,
                                           spvp_block* later_block, spvp_function* later_function) {
  while (!(inst = spvp_next_code_(m, inst, later_block)) && *later_function) {
    *later_block = spvp_entry_block(m, *later_function);
    *later_function = spvp_next(m, *later_function);
  }
  return inst;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names being declared.

// Repeats the statement until it makes no edit.
#define spvp_until_settled(m) \
  for (uint32_t spvp_edits_ = UINT32_MAX; spvp_has_new_edits_(m, &spvp_edits_);)

// The users of a value, once for each use.
#define spvp_foreach_user(m, inst, user)                      \
  for (spvp_inst user, user##_use_ = spvp_first_use(m, inst); \
       (user = spvp_next_user_(m, &user##_use_));)

// The operands that are handles, without the result type.
#define spvp_foreach_input(m, inst, input) \
  for (uint32_t input, input##_at_ = 0; spvp_next_input_(m, inst, &input##_at_, &input);)

// The code of all functions, in layout order.
#define spvp_foreach_inst_in_module(m, inst)                                                \
  for (spvp_inst inst, inst##_next_ = 0, inst##_block_ = 0,                                 \
                       inst##_function_ = spvp_first(m, SPVP_FUNCTIONS);                    \
       (inst = spvp_next_in_module_(m, inst##_next_, &inst##_block_, &inst##_function_)) && \
       (inst##_next_ = spvp_next(m, inst), true);)

// The OpEntryPoint instructions.
#define spvp_foreach_entry_point(m, entry) \
  SPVP_WALK_(m, entry, spvp_first(m, SPVP_ENTRY_POINTS), spvp_find, SpvOpEntryPoint)

// The children of a section, function or block, last first. The body may not remove them.
#define spvp_foreach_backwards(m, parent, inst) \
  for (spvp_inst inst = spvp_last(m, parent); inst; inst = spvp_prev(m, inst))

// The items of a span that is computed once, such as spvp_predecessors(cfg, block).
#define spvp_foreach_of(span, item)                                                 \
  for (spvp_span item##_span_ = (span); item##_span_.count; item##_span_.count = 0) \
    spvp_foreach (item##_span_, item)

// NOLINTEND(bugprone-macro-parentheses)

// The users of a value as they are now, once for each use, for a loop that changes its uses.
SPVP_INLINE spvp_list spvp_list_users(spvp_module* m, spvp_inst inst) {
  spvp_list users = {NULL, 0, 0};
  spvp_foreach_user (m, inst, user) spvp_push(m, &users, user);
  return users;
}

#endif
