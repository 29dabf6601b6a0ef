// Names and decorations. Decoration groups are expanded when a module is read, which leaves each
// OpDecorationGroup empty. The decorations that passes most often ask about are also flags: see
// spvp_is.
#ifndef SPVPASS_DECORATIONS_H
#define SPVPASS_DECORATIONS_H

#include <spvpass/edit.h>
#include <spvpass/traits.h>

#define SPVP_NO_MEMBER UINT32_MAX

// The next four take a decorating instruction, such as OpDecorate or OpMemberDecorate.

SPVP_INLINE bool spvp_decorates_member_(const spvp_module* m, spvp_inst decoration) {
  return spvp_has_trait_(m, decoration, SPVP_TRAIT_ON_MEMBER_);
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

// Whether it has a decoration of any other kind than this one.
SPVP_INLINE bool spvp_has_other_decorations(const spvp_module* m, spvp_inst target,
                                            SpvDecoration kind) {
  spvp_foreach_decoration (m, target, decoration) {
    if (spvp_decoration_kind(m, decoration) != kind) return true;
  }
  return false;
}

// The first parameter of a decoration, or `otherwise` if the target lacks that decoration.
SPVP_INLINE uint32_t spvp_decorated_value(const spvp_module* m, spvp_inst target,
                                          SpvDecoration kind, uint32_t otherwise) {
  spvp_inst decoration = spvp_decoration(m, target, kind);
  return decoration ? spvp_decoration_value(m, decoration) : otherwise;
}

// Adds a decoration that has no parameters, unless it is there.
SPVP_INLINE void spvp_decorate(spvp_module* m, spvp_inst target, SpvDecoration kind) {
  m->host->decorate(m, target, SPVP_NO_MEMBER, kind, spvp_span_of(NULL, 0));
}

// Adds a decoration that has one literal parameter, or changes that parameter if it is there.
SPVP_INLINE void spvp_decorate_with(spvp_module* m, spvp_inst target, SpvDecoration kind,
                                    uint32_t value) {
  m->host->decorate(m, target, SPVP_NO_MEMBER, kind, spvp_span_of(&value, 1));
}

SPVP_INLINE void spvp_decorate_member_with(spvp_module* m, spvp_type type, uint32_t member,
                                           SpvDecoration kind, uint32_t value) {
  m->host->decorate(m, type, member, kind, spvp_span_of(&value, 1));
}

// Removes every decoration of a kind from an instruction and from its members.
SPVP_INLINE void spvp_undecorate(spvp_module* m, spvp_inst target, SpvDecoration kind) {
  spvp_foreach_decoration (m, target, decoration) {
    if (spvp_decoration_kind(m, decoration) == kind) spvp_remove(m, decoration);
  }
}

// Gives `to` those of SPVP_NON_UNIFORM, SPVP_RELAXED_PRECISION and SPVP_NO_CONTRACTION that are in
// `flags` and that `from` has.
SPVP_INLINE void spvp_inherit(spvp_module* m, spvp_inst to, spvp_inst from, uint32_t flags) {
  if (spvp_is(m, from, flags)) m->host->inherit(m, to, from, flags);
}

// Gives `to` a decoration of each kind that `from` has and it lacks, for when it takes over some of
// the work of `from`. Those that its opcode may not have are left out. So are NoSignedWrap and
// NoUnsignedWrap, which need not hold for other operands.
SPVP_INLINE void spvp_copy_decorations(spvp_module* m, spvp_inst to, spvp_inst from) {
  if (spvp_is(m, from, SPVP_DECORATED)) m->host->copy_decorations(m, to, from, SPVP_NO_MEMBER);
}

// The same from a member of a struct, for a variable that takes the member's place.
SPVP_INLINE void spvp_copy_member_decorations(spvp_module* m, spvp_inst to, spvp_type from,
                                              uint32_t member) {
  m->host->copy_decorations(m, to, from, member);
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
