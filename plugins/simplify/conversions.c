// Rules for bitcasts and the signedness of integer types.
#include "plugins/simplify/simplifier.h"

// Whether the integer comes from an instruction whose types disagree with its opcode, as those of
// glslang's findMSB and bitCount do. A translator may give it another type than it has, which a
// cast then puts right.
static bool may_be_mistyped(const spvp_module* m, spvp_inst value) {
  enum { MAX_COPIES = 4 };
  for (uint32_t i = 0; i < MAX_COPIES; i++) {
    SpvOp opcode = spvp_opcode(m, value);
    if (opcode != SpvOpCompositeExtract && opcode != SpvOpVectorShuffle) break;
    value = spvp_source(m, value);
  }
  return !spvp_signs_agree(m, spvp_opcode(m, value), spvp_type_of(m, value),
                           spvp_operands(m, value, 0));
}

// Whether it only changes the signedness of an integer. Relaxed precision extends values by their
// type's signedness, so there the cast has an effect.
static bool is_sign_cast(const spvp_module* m, spvp_inst inst) {
  if (spvp_opcode(m, inst) != SpvOpBitcast || spvp_is(m, inst, SPVP_DECORATED)) return false;
  spvp_inst source = spvp_source(m, inst);
  return differ_in_sign_only(m, spvp_type_of(m, source), spvp_type_of(m, inst)) &&
         !spvp_is(m, source, SPVP_RELAXED_PRECISION) && !may_be_mistyped(m, source);
}

// Whether the instruction at hand can take `value` as its first or second operand.
static bool agrees_with_operand(const simplifier* s, uint32_t index, spvp_inst value) {
  uint32_t words[] = {s->lhs, s->rhs};
  words[index] = value;
  return spvp_signs_agree(s->m, (SpvOp)s->operation, s->type, spvp_span_of(words, s->rhs ? 2 : 1));
}

// The opcode says how these read their operands, so most need no cast.
bool simplify_signedness(simplifier* s) {
  const spvp_module* m = s->m;
  uint32_t kinds = SPVP_TRAIT_ARITHMETIC | SPVP_TRAIT_BITWISE | SPVP_TRAIT_COMPARISON |
                   SPVP_TRAIT_CONVERSION | SPVP_TRAIT_ACCESS_CHAIN;
  // The operands of these two must have the type of the result.
  if (s->operation == SpvOpUDiv || s->operation == SpvOpUMod) return false;
  if (!spvp_has_trait(m, s->inst, kinds) || spvp_is(m, s->inst, SPVP_RELAXED_PRECISION))
    return false;
  for (uint32_t i = 0; i < spvp_operand_count(m, s->inst); i++) {
    spvp_inst operand = spvp_operand(m, s->inst, i);
    if (!is_sign_cast(m, operand)) continue;
    // Drivers extend a narrow index by its type.
    if (spvp_is_pointer(m, s->type) && !is_ordinary(m, spvp_type_of(m, operand))) continue;
    spvp_inst source = spvp_source(m, operand);
    if (spvp_is_pointer(m, s->type) || agrees_with_operand(s, i, source)) {
      return set_operand(s, i, source);
    }
  }
  return false;
}

bool simplify_bitcast(simplifier* s) {
  spvp_module* m = s->m;
  spvp_inst source = spvp_source(m, s->inst);
  if (spvp_type_of(m, source) == s->type) return become(s, source);
  if (merges(s, source, SpvOpBitcast, 0)) {
    spvp_inst origin = spvp_source(m, source);
    if (spvp_type_of(m, origin) == s->type) return !may_be_mistyped(m, origin) && become(s, origin);
    bool are_numbers = spvp_width(m, s->type) && spvp_width(m, spvp_type_of(m, source)) &&
                       spvp_width(m, spvp_type_of(m, origin));

    return are_numbers && set_operand(s, SPVP_SOURCE, origin);
  }
  // An operation whose bits do not depend on signedness can give the other type itself.
  bool ignores_sign =
      spvp_has_trait(m, source, SPVP_TRAIT_BITWISE | SPVP_TRAIT_WRAPS) && !spvp_set_of(m, source);
  if (!ignores_sign || !is_sign_cast(m, s->inst) || !is_only_for(m, source, s->inst) ||
      !spvp_signs_agree(m, spvp_opcode(m, source), s->type, spvp_operands(m, source, 0))) {
    return false;
  }
  spvp_set_operand(m, source, SPVP_RESULT_TYPE, s->type);
  return become(s, source);
}
