// Evaluates operations on constants, and on choices between constants.
#include "plugins/simplify/simplifier.h"

enum { MAX_CHOICES = 16, MAX_OPERANDS = 8 };

bool simplify_constants(simplifier* s) { return become(s, spvp_fold(s->m, s->inst)); }

// The value of the instruction at hand if one operand were a constant.
static spvp_inst evaluate_with(simplifier* s, uint32_t index, spvp_inst constant) {
  spvp_span operands = spliced(s->m, s->inst, index, 1, constant);
  return spvp_evaluate(s->m, s->inst, spvp_opcode(s->m, s->inst), s->type, operands);
}

// Applies an operation to each of the constants that a select or a phi chooses from, so that
// (c ? 1 : 2) + 10 becomes c ? 11 : 12.
bool simplify_constant_choice(simplifier* s) {
  spvp_module* m = s->m;
  // The other sets are not evaluated. Their operands, and a private opcode's, may be literals.
  if (s->operation == SpvOpExtInst || !spvp_is_reference(m, s->inst, 0)) return false;
  uint32_t index = is_constant(m, s->lhs) + (s->operation > GLSL(Bad) ? 2 : 0);
  spvp_inst choice = spvp_is_reference(m, s->inst, index) ? spvp_operand(m, s->inst, index) : 0;
  bool is_phi = spvp_opcode(m, choice) == SpvOpPhi;
  if (!is_phi && spvp_opcode(m, choice) != SpvOpSelect) return false;
  uint32_t count = spvp_operand_count(m, choice);
  if (count > 2 * MAX_CHOICES || spvp_operand_count(m, s->inst) > MAX_OPERANDS) return false;
  if (!operation_of(m, choice) || spvp_is(m, s->inst, SPVP_NON_UNIFORM)) return false;
  // A choice between booleans is the condition or its opposite, so it costs nothing.
  bool is_free = !is_phi && spvp_is_bool(m, s->type);
  if (!is_free && !is_only_for(m, choice, s->inst)) return false;
  // A device may round the operation differently from the folder.
  if (s->operation != SpvOpFNegate && must_round_alike(s, s->inst)) return false;
  if (!is_phi) {
    spvp_type condition = spvp_type_of(m, spvp_select_condition(m, choice));
    bool is_scalar = spvp_opcode(m, condition) == SpvOpTypeBool;
    if (spvp_lanes(m, condition) != spvp_lanes(m, s->type) || !is_ordinary(m, s->type))
      return false;
    if (!is_scalar && (!is_componentwise(m, s->operation) || s->operation == SpvOpBitcast))
      return false;
  }
  uint32_t words[2 * MAX_CHOICES];
  for (uint32_t i = 0; i < count; i++) {
    words[i] = spvp_operand(m, choice, i);
    if (is_phi ? i % 2 : !i) continue;
    if (!is_constant(m, words[i]) || !(words[i] = evaluate_with(s, index, words[i]))) return false;
  }
  if (!is_phi) return rewrite_span(s, SpvOpSelect, spvp_span_of(words, count));
  return become(s, emit_phi(s, choice, spvp_span_of(words, count)));
}
