// Chooses what to try on an instruction: folding, the rule files, and the rules that are written in
// C because they are about composites, phis, matrices or types.
#include "plugins/simplify/engine.h"

#define AS_NAME(rule, name, function) name,
const char* const names_of_c_rules[] = {FOREACH_RULE(AS_NAME) NULL};

// Each of these tries one rule, unless it is disabled.
#define AS_FUNCTION(rule, name, function)                                        \
  static inline bool TRY_##rule(simplifier* s) {                                 \
    return !is_disabled(&s->options, name) && end_attempt(s, name, function(s)); \
  }
FOREACH_RULE(AS_FUNCTION)

// What the arguments of an instruction are, which most rules need to be one thing or another.
enum { VARIABLE = 1, CONSTANT = 2, CHOICE = 4, CAST = 8, VECTOR = 16 };

static inline uint32_t kind_of(const spvp_module* m, spvp_inst value) {
  static const uint8_t kinds[SpvOpCompositeConstructReplicateEXT + 1] = {
      [SpvOpSelect] = CHOICE,
      [SpvOpPhi] = CHOICE,
      [SpvOpBitcast] = CAST,
      [SpvOpVectorShuffle... SpvOpCompositeConstruct] = VECTOR,
      [SpvOpCompositeConstructReplicateEXT] = VECTOR};
  SpvOp opcode = spvp_opcode(m, value);
  return is_constant(m, value) ? CONSTANT : VARIABLE | (opcode < sizeof kinds ? kinds[opcode] : 0);
}

// Literals end the arguments.
static inline uint32_t survey(const spvp_module* m, spvp_inst inst) {
  uint32_t found = 0;
  uint32_t i = spvp_opcode(m, inst) == SpvOpExtInst ? 2 : 0;
  for (; spvp_is_reference(m, inst, i); i++) found |= kind_of(m, spvp_operand(m, inst, i));
  return found;
}

static inline bool apply_rule_files(simplifier* s) {
  if (!s->options.applies_rule_files) return false;
  if (s->options.private_rules && try_private_rules(s, 0)) return true;
  find_shipped_candidates(s);
  return s->candidates.count && try_candidates(s, &shipped_rules, 0);
}

static bool simplify_by_opcode(simplifier* s, uint32_t found) {
  switch (s->operation) {
    case SpvOpCompositeExtract:
      return TRY_EXTRACT(s) || TRY_LANE(s);
    case SpvOpCompositeInsert:
      return TRY_INSERT(s) || TRY_VECTOR(s);
    case SpvOpVectorShuffle:
      return TRY_VECTOR(s);
    case SpvOpCompositeConstruct:
      if (spvp_opcode(s->m, s->type) != SpvOpTypeVector) return TRY_CONSTRUCT(s) || TRY_MATRIX(s);
      return TRY_VECTOR(s) || TRY_CONSTRUCT(s);
    case SpvOpVectorExtractDynamic ... SpvOpVectorInsertDynamic:
      return TRY_DYNAMIC_INDEX(s);
    case SpvOpCopyObject:
    case SpvOpCopyLogical:
    case SpvOpImage:
      return TRY_COPY(s);
    case SpvOpTranspose:
    case SpvOpVectorTimesMatrix ... SpvOpMatrixTimesMatrix:
      return TRY_TRANSPOSES(s);
    case SpvOpMatrixTimesScalar:
      return TRY_MATRIX_SCALE(s);
    case SpvOpDot:
      return found & CONSTANT && TRY_DOT(s);
    case SpvOpBitcast:
      return apply_rule_files(s) || TRY_BITCAST(s);
    case SpvOpSelect:
      return TRY_SELECT(s) || apply_rule_files(s);
    case SpvOpFAdd:
      return apply_rule_files(s) || (!(s->options.withheld_flags & TRANSFORM) && TRY_SUM(s));
    case SpvOpFDiv:
    case SpvOpVectorTimesScalar:
    case GLSL(Sqrt):
    case GLSL(Length):
    case GLSL(Normalize):
      return apply_rule_files(s) || TRY_GEOMETRY(s);
    default:
      return apply_rule_files(s) || (found & CAST && TRY_SIGNEDNESS(s));
  }
}

static __attribute__((noinline)) bool simplify_value(simplifier* s, spvp_inst inst) {
  const spvp_module* m = s->m;
  bool is_binary = spvp_opcode_has_trait(m, spvp_opcode(m, inst), SPVP_TRAIT_LANEWISE) &&
                   spvp_operand_count(m, inst) == 2;
  focus_on(s, inst);
  uint32_t found = is_binary ? kind_of(m, s->lhs) | kind_of(m, s->rhs) : survey(m, inst);
  if (found & CONSTANT) {
    bool may_ignore = spvp_opcode_has_trait(m, s->operation, SPVP_TRAIT_MAY_IGNORE_OPERANDS);
    if ((found == CONSTANT || may_ignore) && TRY_FOLD(s)) return true;
    // 0.0 / 0.0 is how a shader asks for a NaN, so no rule may assume that it is a number.
    bool stays = found == CONSTANT && spvp_has_trait(m, inst, SPVP_TRAIT_ARITHMETIC);
    if (stays && spvp_is_float(m, s->type)) return false;
  }
  if (spvp_is(m, inst, SPVP_DECORATED) && !has_plain_decorations(m, inst, true)) return false;
  return simplify_by_opcode(s, found) || (found & VECTOR && TRY_SPLATS(s)) ||
         (found & CHOICE && TRY_CHOICE(s));
}

// These rules may be tried whatever the effects and the decorations.
static __attribute__((noinline)) bool simplify_other(simplifier* s, spvp_inst inst) {
  SpvOp opcode = focus_on(s, inst)->operation;
  if (opcode == SpvOpStore) return TRY_STORE(s);
  if (opcode == SpvOpBranchConditional) return TRY_BRANCH(s);
  if (opcode == SpvOpPhi) return TRY_PHI(s);
  return spvp_is_access_chain(s->m, inst) ? TRY_COPY(s) || TRY_SIGNEDNESS(s) : TRY_IMAGE(s);
}

bool apply_rules(simplifier* s, spvp_inst inst) {
  const spvp_module* m = s->m;
  switch (spvp_opcode(m, inst)) {
    case SpvOpCompositeExtract:
      // Many extracts read a loaded value, of which nothing is known.
      return !spvp_is(m, spvp_extract_composite(m, inst), SPVP_READS) && simplify_value(s, inst);
    case SpvOpStore:
      return is_undefined(m, spvp_store_object(m, inst)) && simplify_other(s, inst);
    case SpvOpAccessChain ... SpvOpInBoundsAccessChain:
      return (spvp_operand_count(m, inst) == 1 || survey(m, inst) & CAST) &&
             simplify_other(s, inst);
    case SpvOpBranchConditional:
    case SpvOpPhi:
    case SpvOpImageSampleImplicitLod ... SpvOpImageWrite:
    case SpvOpImageSparseSampleImplicitLod ... SpvOpImageSparseDrefGather:
      return simplify_other(s, inst);
    default:
      return !spvp_is(m, inst, SPVP_READS | SPVP_WRITES | SPVP_EFFECTS) && spvp_type_of(m, inst) &&
             simplify_value(s, inst);
  }
}
