// Rules for instructions that pass a value on unchanged, and for operands of stores and images.
#include "plugins/simplify/simplifier.h"

enum { MAX_COMPARED = 16 };

static bool is_defined_before_block(simplifier* s, spvp_inst value) {
  spvp_module* m = s->m;
  spvp_block home = spvp_parent(m, value);
  if (spvp_opcode(m, home) != SpvOpLabel) return true;
  if (!s->dominators) s->dominators = spvp_get_dominators(m, s->function);
  spvp_block block = spvp_parent(m, s->inst);
  return home != block && spvp_tree_contains(s->dominators, home, block);
}

// An equal phi takes the same last value, so it is among that value's users.
static bool merge_with_equal_phi(simplifier* s) {
  spvp_module* m = s->m;
  uint32_t looked = 0;
  spvp_inst last = spvp_operand(m, s->inst, spvp_operand_count(m, s->inst) - 2);
  // A global's users may be in other functions, which this pass may not read. The phis before this
  // one are searched instead.
  if (spvp_is_global(m, last)) {
    for (spvp_inst other = spvp_prev(m, s->inst); other && looked++ < MAX_COMPARED;
         other = spvp_prev(m, other)) {
      if (spvp_same_value(m, other, s->inst)) return become(s, other);
    }
    return false;
  }
  spvp_foreach_user (m, last, other) {
    if (++looked > MAX_COMPARED) break;
    if (other == s->inst || spvp_opcode(m, other) != SpvOpPhi) continue;
    if (spvp_same_value(m, other, s->inst)) return become(s, other);
  }
  return false;
}

// A phi that takes only one value, apart from itself and undefined values, is that value.
bool simplify_phi(simplifier* s) {
  const spvp_module* m = s->m;
  spvp_inst only = 0;
  spvp_foreach_incoming (m, s->inst, edge) {
    if (edge.value == s->inst) continue;
    if (!only || is_undefined(m, only)) {
      only = edge.value;
    } else if (!is_undefined(m, edge.value) && !same(s, only, edge.value)) {
      return merge_with_equal_phi(s);
    }
  }
  return only && is_defined_before_block(s, only) && become(s, only);
}

bool simplify_copy(simplifier* s) {
  const spvp_module* m = s->m;
  spvp_inst source = spvp_source(m, s->inst);
  if (s->operation == SpvOpImage || s->operation == SpvOpCopyLogical) {
    uint32_t undone = s->operation == SpvOpImage ? SpvOpSampledImage : SpvOpCopyLogical;
    if (operation_of(m, source) != undone) return false;
    source = spvp_source(m, source);
    if (undone == SpvOpCopyLogical && spvp_type_of(m, source) != s->type) {
      return set_operand(s, SPVP_SOURCE, source);
    }
  }
  if (spvp_operand_count(m, s->inst) != 1 || spvp_type_of(m, source) != s->type) return false;
  return has_plain_decorations(m, s->inst, true) && become(s, source);
}

// A store of an undefined value can go, because whatever the memory holds will do for that value.
bool simplify_store(simplifier* s) {
  const spvp_module* m = s->m;
  if (spvp_store_mask(m, s->inst) & ~(uint32_t)SpvMemoryAccessAlignedMask) return false;
  return !spvp_points_to_volatile(m, spvp_store_pointer(m, s->inst)) && erase(s);
}

// An Offset that is constant becomes a ConstOffset, and one that is zero goes.
bool simplify_image(simplifier* s) {
  enum { OFFSETS = SpvImageOperandsConstOffsetMask | SpvImageOperandsOffsetMask, MAX_WORDS = 20 };
  const spvp_module* m = s->m;
  uint32_t count = spvp_operand_count(m, s->inst);
  uint32_t at = SPVP_IMAGE_COORDINATE + 1;
  while (spvp_is_reference(m, s->inst, at)) at++;
  uint32_t mask = spvp_operand(m, s->inst, at);
  if (!(mask & OFFSETS) || (mask & OFFSETS) == OFFSETS || count > MAX_WORDS) return false;
  uint32_t offset_at = at + 1 + !!(mask & SpvImageOperandsBiasMask) +
                       !!(mask & SpvImageOperandsLodMask) + 2 * !!(mask & SpvImageOperandsGradMask);
  spvp_inst offset = spvp_operand(m, s->inst, offset_at);
  bool is_zero = spvp_is_splat_of(m, offset, 0);
  if (!is_zero && (!is_constant(m, offset) || mask & SpvImageOperandsConstOffsetMask)) return false;
  mask = (mask & ~(uint32_t)OFFSETS) | (is_zero ? 0 : SpvImageOperandsConstOffsetMask);
  uint32_t words[MAX_WORDS];
  uint32_t kept = 0;
  for (uint32_t i = 0; i < count; i++) {
    if ((i == at && !mask) || (i == offset_at && is_zero)) continue;
    words[kept++] = i == at ? mask : spvp_operand(m, s->inst, i);
  }
  return rewrite_span(s, s->operation, spvp_span_of(words, kept));
}
