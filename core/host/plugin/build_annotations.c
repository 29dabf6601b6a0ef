// Adds capabilities, extensions, imports, names and decorations for plugins.
#include <string.h>

#include "core/host/ir/queries.h"
#include "core/host/plugin/builders.h"
#include "core/host/plugin/state.h"

void build_capability(spvp_module* m, SpvCapability capability) {
  if (spvp_has_capability(m, capability)) return;
  spvp_emit(m, spvp_at_end(m, SPVP_CAPABILITIES), SpvOpCapability, 0, capability);
}

spvp_inst build_declaration(spvp_module* m, spvp_inst section, SpvOp opcode, const char* name) {
  spvp_inst known = spvp_declared_(m, section, opcode, name);
  if (known) return known;
  spvp_list* words = scratch_words(m);
  spvp_push_string(m, words, name);
  return spvp_emit_span(m, spvp_at_end(m, section), opcode, 0, spvp_list_span(words));
}

static void extend_name(spvp_module* m, spvp_inst name, const char* suffix) {
  size_t length = strlen(spvp_string(m, name, 1));
  size_t added = strlen(suffix) + 1;
  uint32_t count = (uint32_t)((length + added + 3) / 4);
  uint32_t* words = spvp_alloc(m, uint32_t, count);
  if (!words) return;
  memcpy(words, spvp_string(m, name, 1), length);
  memcpy((char*)words + length, suffix, added);
  spvp_splice_operands(m, name, 1, UINT32_MAX, spvp_span_of(words, count));
}

void build_name(spvp_module* m, spvp_inst inst, const char* text, bool extends) {
  spvp_foreach_attachment (m, inst, use) {
    if (spvp_opcode(m, spvp_user(m, use)) != SpvOpName) continue;
    if (extends) extend_name(m, spvp_user(m, use), text);
    return;
  }
  if (extends) return;
  spvp_list* words = scratch_words(m);
  spvp_push(m, words, inst);
  spvp_push_string(m, words, text);
  spvp_emit_span(m, spvp_at_end(m, SPVP_NAMES), SpvOpName, 0, spvp_list_span(words));
}

static void add_decoration(spvp_module* m, SpvOp opcode, spvp_span head, spvp_span parameters) {
  spvp_list* words = scratch_words(m);
  spvp_push_all(m, words, head);
  spvp_push_all(m, words, parameters);
  spvp_emit_span(m, spvp_at_end(m, SPVP_DECORATIONS), opcode, 0, spvp_list_span(words));
}

void build_decoration(spvp_module* m, spvp_inst target, uint32_t member, SpvDecoration kind,
                      spvp_span parameters) {
  if (spvp_member_decoration(m, target, member, kind)) {
    // A module may repeat a decoration, and the copies must not come to disagree.
    spvp_foreach_decoration (m, parameters.count ? target : 0, old) {
      if (spvp_decoration_kind(m, old) != kind || spvp_decoration_member(m, old) != member)
        continue;
      spvp_set_operand(m, old, member == SPVP_NO_MEMBER ? 2 : 3, parameters.items[0]);
    }
  } else if (member == SPVP_NO_MEMBER) {
    add_decoration(m, SpvOpDecorate, SPVP_WORDS(target, kind), parameters);
  } else {
    add_decoration(m, SpvOpMemberDecorate, SPVP_WORDS(target, member, kind), parameters);
  }
}

void build_inherited(spvp_module* m, spvp_inst to, spvp_inst from, uint32_t flags) {
  static const struct {
    uint32_t flag;
    SpvDecoration kind;
  } inheritable[] = {
      {SPVP_NON_UNIFORM, SpvDecorationNonUniform},
      {SPVP_RELAXED_PRECISION, SpvDecorationRelaxedPrecision},
      {SPVP_NO_CONTRACTION, SpvDecorationNoContraction},
  };
  for (uint32_t i = 0; i < SPVP_COUNT(inheritable); i++) {
    if (spvp_is(m, from, flags & inheritable[i].flag)) spvp_decorate(m, to, inheritable[i].kind);
  }
}

static SpvOp opcode_without_member(SpvOp opcode) {
  if (opcode == SpvOpMemberDecorateString) return SpvOpDecorateString;
  if (opcode == SpvOpMemberDecorateIdEXT) return SpvOpDecorateId;
  return opcode == SpvOpMemberDecorate ? SpvOpDecorate : opcode;
}

void build_copied_decorations(spvp_module* m, spvp_inst to, spvp_inst from, uint32_t member) {
  spvp_foreach_decoration (m, from, decoration) {
    SpvDecoration kind = spvp_decoration_kind(m, decoration);
    if (spvp_decoration_member(m, decoration) != member || spvp_decoration(m, to, kind) ||
        kind == SpvDecorationNoSignedWrap || kind == SpvDecorationNoUnsignedWrap ||
        !ir_may_be_decorated(m, to, kind)) {
      continue;
    }
    add_decoration(m, opcode_without_member(spvp_opcode(m, decoration)), SPVP_WORDS(to),
                   spvp_operands(m, decoration, member == SPVP_NO_MEMBER ? 1 : 2));
  }
}
