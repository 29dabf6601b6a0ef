// Names and decorations. Decoration groups are expanded when a module is read, which leaves each
// OpDecorationGroup empty. The decorations that passes most often ask about are also flags: see
// spvp_is.
#ifndef SPVPASS_DECORATIONS_H
#define SPVPASS_DECORATIONS_H

#include <spvpass/edit.h>

#define SPVP_NO_MEMBER UINT32_MAX

// The next four take a decorating instruction, such as OpDecorate or OpMemberDecorate.

SPVP_INLINE bool spvp_decorates_member_(const spvp_module* m, spvp_inst decoration) {
  SpvOp opcode = spvp_opcode(m, decoration);
  return opcode == SpvOpMemberDecorate || opcode == SpvOpMemberDecorateString ||
         opcode == SpvOpMemberDecorateIdEXT;
}

SPVP_INLINE uint32_t spvp_decoration_member(const spvp_module* m, spvp_inst decoration) {
  return spvp_decorates_member_(m, decoration) ? spvp_operand(m, decoration, 1) : SPVP_NO_MEMBER;
}

SPVP_INLINE SpvDecoration spvp_decoration_kind(const spvp_module* m, spvp_inst decoration) {
  return (SpvDecoration)spvp_operand(m, decoration, 1 + spvp_decorates_member_(m, decoration));
}

// Its first parameter: the number of a Location, say.
SPVP_INLINE uint32_t spvp_decoration_value(const spvp_module* m, spvp_inst decoration) {
  return spvp_operand(m, decoration, 2 + spvp_decorates_member_(m, decoration));
}

SPVP_INLINE spvp_inst spvp_next_decoration_(const spvp_module* m, spvp_use* use) {
  while ((*use = spvp_surviving_use_(m, *use))) {
    spvp_inst user = spvp_user(m, *use);
    *use = m->links[*use].next;
    if (spvp_parent(m, user) == SPVP_DECORATIONS) return user;
  }
  return 0;
}

// The decorations of an instruction and of its members, newest first.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name being declared.
#define spvp_foreach_decoration(m, target, decoration)                    \
  for (uint32_t decoration, decoration##_use_ = (m)->attachments[target]; \
       (decoration = spvp_next_decoration_(m, &decoration##_use_));)
// NOLINTEND(bugprone-macro-parentheses)

// The decorating instruction, or 0. Takes time for each decoration of the struct.
SPVP_INLINE spvp_inst spvp_member_decoration(const spvp_module* m, spvp_inst target,
                                             uint32_t member, SpvDecoration kind) {
  if (!spvp_is(m, target, SPVP_DECORATED)) return 0;
  spvp_foreach_decoration (m, target, found) {
    if (spvp_decoration_kind(m, found) == kind && spvp_decoration_member(m, found) == member) {
      return found;
    }
  }
  return 0;
}

SPVP_INLINE spvp_inst spvp_decoration(const spvp_module* m, spvp_inst target, SpvDecoration kind) {
  return spvp_member_decoration(m, target, SPVP_NO_MEMBER, kind);
}

// Adds a decoration that has no parameters, unless it is there. Emit others into SPVP_DECORATIONS.
SPVP_INLINE void spvp_decorate(spvp_module* m, spvp_inst target, SpvDecoration kind) {
  if (spvp_decoration(m, target, kind)) return;
  spvp_emit(m, spvp_at_end(m, SPVP_DECORATIONS), SpvOpDecorate, 0, target, kind);
}

// The OpName's text, or NULL.
SPVP_INLINE const char* spvp_name(const spvp_module* m, spvp_inst inst) {
  spvp_foreach_attachment (m, inst, use) {
    spvp_inst user = spvp_user(m, use);
    if (spvp_opcode(m, user) == SpvOpName) return spvp_string(m, user, 1);
  }
  return NULL;
}

#endif
