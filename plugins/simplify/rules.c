// Chooses the rules to try on an instruction, from its opcode and those of its arguments.
//
// No rule fits most instructions, and two tables show that without a branch. They only save time:
// each rule still checks all that it needs of its arguments.
#include "plugins/simplify/simplifier.h"

// A set of rules, which are tried from the lowest bit up.
typedef uint64_t rule_set;

static bool simplify_chain(simplifier* s) { return simplify_copy(s) || simplify_signedness(s); }

static bool simplify_algebra(simplifier* s) { return simplify_nested(s) || simplify_regrouping(s); }

// A function stands under several names where operations need different arguments for it to fit.
#define FOREACH_RULE(X)                                  \
  X(STORE, simplify_store)                               \
  X(BRANCH, simplify_branch)                             \
  X(PHI, simplify_phi)                                   \
  X(CHAIN, simplify_chain)                               \
  X(IMAGE, simplify_image)                               \
  X(FOLD, simplify_constants)                            \
  X(FOLD_PARTLY, simplify_constants)                     \
  X(IDENTITY, simplify_identity)                         \
  X(SUMS, simplify_algebra)                              \
  X(PRODUCTS, simplify_algebra)                          \
  X(BITS, simplify_algebra)                              \
  X(FACTORS, simplify_regrouping)                        \
  X(SHIFTS, simplify_shift)                              \
  X(TERMS, simplify_sum)                                 \
  X(SCALING, simplify_scaling)                           \
  X(MIX, simplify_formula)                               \
  X(FORMULA, simplify_formula)                           \
  X(SIGNEDNESS, simplify_signedness)                     \
  X(MASK, simplify_mask)                                 \
  X(CLAMPED, simplify_clamped_comparison)                \
  X(NOT, simplify_not)                                   \
  X(SELECT, simplify_select)                             \
  X(BITCAST, simplify_bitcast)                           \
  X(CONVERSION, simplify_conversion)                     \
  X(EXTRACT, simplify_extract)                           \
  X(EXTRACT_OF_OPERATION, simplify_extract_of_operation) \
  X(INSERT, simplify_insert)                             \
  X(VECTOR, simplify_vector)                             \
  X(SHUFFLE, simplify_vector)                            \
  X(CONSTRUCT, simplify_construct)                       \
  X(MATRIX, simplify_matrix_construct)                   \
  X(DYNAMIC_INDEX, simplify_dynamic_index)               \
  X(TRANSPOSES, simplify_transposes)                     \
  X(DOT, simplify_dot)                                   \
  X(COPY, simplify_copy)                                 \
  X(FUNCTION, simplify_glsl)                             \
  X(SPLATS, simplify_splats)                             \
  X(CHOICE, simplify_constant_choice)

#define AS_INDEX(name, function) name##_INDEX,
#define AS_SET(name, function) name = (rule_set)1 << name##_INDEX,
#define AS_FUNCTION(name, function) function,
enum { FOREACH_RULE(AS_INDEX) };
enum { FOREACH_RULE(AS_SET) };
static simplification* const FUNCTIONS[] = {FOREACH_RULE(AS_FUNCTION)};

enum {
  // These may be tried whatever an instruction's effects and decorations.
  UNRESTRICTED = STORE | BRANCH | PHI | CHAIN | IMAGE,
  FOR_VALUES = FOLD | CHOICE,
  FOR_LANES = FOR_VALUES | SPLATS,
  FOR_INTEGERS = FOR_LANES | IDENTITY | SIGNEDNESS,
  // These are tried whatever the arguments are.
  ALWAYS_TRIED = PHI | IMAGE | NOT | SELECT | BITCAST | CONVERSION | INSERT | SHUFFLE |
                 DYNAMIC_INDEX | COPY | FUNCTION,
  // These need both of the first two arguments to trigger them. For the others, any one will do.
  NEED_BOTH = FOLD | FACTORS | SHIFTS | TERMS | SCALING | MASK | CLAMPED | CHOICE,
  // These are triggered when the first two arguments are one value, or when there is only one.
  TRIGGERED_BY_EQUALS = IDENTITY | CHAIN,
};

// The rows of both tables end with one for all later opcodes.
enum { LATER = SpvOpCopyLogical + 1 };

// The rules for each opcode; Where none are given, a pure instruction gets FOR_VALUES.
static const rule_set RULES_FOR[LATER + 1] = {
    [SpvOpExtInst] = FOR_LANES | FUNCTION,
    [SpvOpStore] = STORE,
    [SpvOpAccessChain... SpvOpInBoundsAccessChain] = CHAIN,
    [SpvOpVectorExtractDynamic... SpvOpVectorInsertDynamic] = FOR_VALUES | DYNAMIC_INDEX,
    [SpvOpVectorShuffle] = FOR_VALUES | FOLD_PARTLY | SHUFFLE,
    [SpvOpCompositeConstruct] = FOR_VALUES | VECTOR | CONSTRUCT | MATRIX,
    [SpvOpCompositeExtract] = FOR_VALUES | EXTRACT | EXTRACT_OF_OPERATION,
    [SpvOpCompositeInsert] = FOR_VALUES | INSERT | VECTOR,
    [SpvOpCopyObject] = FOR_VALUES | COPY,
    [SpvOpTranspose] = FOR_VALUES | TRANSPOSES,
    [SpvOpImageSampleImplicitLod... SpvOpImageWrite] = IMAGE,
    [SpvOpImage] = FOR_VALUES | COPY,
    [SpvOpConvertSToF... SpvOpConvertUToF] = FOR_LANES | SIGNEDNESS,
    [SpvOpUConvert... SpvOpFConvert] = FOR_LANES | CONVERSION,
    [SpvOpQuantizeToF16] = FOR_LANES,
    [SpvOpBitcast] = FOR_LANES | BITCAST,
    [SpvOpSNegate] = FOR_LANES | SUMS | FACTORS | SIGNEDNESS,
    [SpvOpFNegate] = FOR_LANES | SUMS | FACTORS,
    [SpvOpIAdd] = FOR_INTEGERS | SUMS | FACTORS,
    [SpvOpFAdd] = FOR_LANES | IDENTITY | SUMS | FACTORS | TERMS | MIX,
    [SpvOpISub] = FOR_INTEGERS | SUMS | FACTORS,
    [SpvOpFSub] = FOR_LANES | IDENTITY | SUMS | FACTORS | FORMULA,
    [SpvOpIMul] = FOR_INTEGERS | FOLD_PARTLY | PRODUCTS,
    [SpvOpFMul] = FOR_LANES | IDENTITY | PRODUCTS | SCALING,
    [SpvOpUDiv] = FOR_VALUES | IDENTITY,
    [SpvOpSDiv] = FOR_INTEGERS,
    [SpvOpFDiv] = FOR_LANES | IDENTITY | PRODUCTS | FORMULA,
    [SpvOpUMod] = FOR_VALUES | IDENTITY,
    [SpvOpSRem... SpvOpSMod] = FOR_INTEGERS,
    [SpvOpFRem... SpvOpFMod] = FOR_LANES,
    [SpvOpVectorTimesScalar] = FOR_LANES | IDENTITY | SCALING | FORMULA,
    [SpvOpMatrixTimesScalar] = FOR_VALUES | IDENTITY,
    [SpvOpVectorTimesMatrix... SpvOpMatrixTimesMatrix] = FOR_VALUES | TRANSPOSES,
    [SpvOpDot] = FOR_VALUES | DOT,
    [SpvOpIsNan... SpvOpIsInf] = FOR_LANES,
    [SpvOpLogicalEqual... SpvOpLogicalNotEqual] = FOR_LANES | IDENTITY,
    [SpvOpLogicalOr... SpvOpLogicalAnd] = FOR_LANES | FOLD_PARTLY | IDENTITY | BITS,
    [SpvOpLogicalNot] = FOR_LANES | NOT,
    [SpvOpSelect] = FOR_LANES | FOLD_PARTLY | SELECT,
    [SpvOpIEqual... SpvOpSLessThanEqual] = FOR_INTEGERS,
    [SpvOpFOrdEqual... SpvOpFUnordNotEqual] = FOR_LANES,
    [SpvOpFOrdLessThan... SpvOpFUnordGreaterThanEqual] = FOR_LANES | CLAMPED,
    [SpvOpShiftRightLogical... SpvOpShiftLeftLogical] = FOR_INTEGERS | SHIFTS,
    [SpvOpBitwiseOr] = FOR_INTEGERS | FOLD_PARTLY | BITS,
    [SpvOpBitwiseXor] = FOR_INTEGERS | BITS,
    [SpvOpBitwiseAnd] = FOR_INTEGERS | FOLD_PARTLY | BITS | MASK,
    [SpvOpNot] = FOR_LANES | BITS | SIGNEDNESS,
    [SpvOpPhi] = PHI,
    [SpvOpBranchConditional] = BRANCH,
    [SpvOpImageSparseSampleImplicitLod... SpvOpImageSparseDrefGather] = IMAGE,
    [SpvOpCopyLogical] = FOR_VALUES | COPY,
};

// The rules that an argument triggers, by its opcode. A literal counts as an OpNop.
static const rule_set TRIGGERED_BY[LATER + 1] = {
    [SpvOpNop] = FOLD | CHOICE,
    [SpvOpUndef] = STORE | EXTRACT | VECTOR,
    [SpvOpExtInst] = EXTRACT_OF_OPERATION | FORMULA | CLAMPED,
    [SpvOpConstantTrue... SpvOpConstantNull] =
        FOLD | FOLD_PARTLY | IDENTITY | SHIFTS | SCALING | MASK | CLAMPED | DOT | CHOICE,
    [SpvOpVectorShuffle] = EXTRACT | VECTOR | MATRIX | SPLATS,
    [SpvOpCompositeConstruct] = EXTRACT | VECTOR | MATRIX | SPLATS | FORMULA,
    [SpvOpCompositeExtract] = EXTRACT | VECTOR | CONSTRUCT | TERMS,
    [SpvOpCompositeInsert] = EXTRACT | VECTOR | MATRIX,
    [SpvOpTranspose] = EXTRACT | TRANSPOSES,
    [SpvOpConvertSToF... SpvOpQuantizeToF16] = EXTRACT_OF_OPERATION,
    [SpvOpBitcast] = EXTRACT_OF_OPERATION | SIGNEDNESS | CHAIN,
    [SpvOpSNegate] = EXTRACT_OF_OPERATION | SUMS | PRODUCTS,
    [SpvOpFNegate] = EXTRACT_OF_OPERATION | SUMS | PRODUCTS | SCALING,
    [SpvOpIAdd] = EXTRACT_OF_OPERATION | SUMS | MASK,
    [SpvOpFAdd] = EXTRACT_OF_OPERATION | SUMS | TERMS,
    [SpvOpISub] = EXTRACT_OF_OPERATION | SUMS | MASK,
    [SpvOpFSub] = EXTRACT_OF_OPERATION | SUMS,
    [SpvOpIMul] = EXTRACT_OF_OPERATION | PRODUCTS | FACTORS,
    [SpvOpFMul] = EXTRACT_OF_OPERATION | PRODUCTS | FACTORS | SCALING | MIX,
    [SpvOpFDiv] = EXTRACT_OF_OPERATION | PRODUCTS | FACTORS | FORMULA,
    [SpvOpFRem... SpvOpFMod] = EXTRACT_OF_OPERATION,
    [SpvOpVectorTimesScalar] = EXTRACT_OF_OPERATION | FACTORS | SCALING | TERMS,
    [SpvOpIsNan... SpvOpIsInf] = EXTRACT_OF_OPERATION,
    [SpvOpLogicalEqual... SpvOpLogicalNotEqual] = EXTRACT_OF_OPERATION,
    [SpvOpLogicalOr... SpvOpLogicalAnd] = EXTRACT_OF_OPERATION | BITS,
    [SpvOpLogicalNot] = EXTRACT_OF_OPERATION | BRANCH,
    [SpvOpSelect] = EXTRACT_OF_OPERATION | CHOICE,
    [SpvOpIEqual... SpvOpFUnordGreaterThanEqual] = EXTRACT_OF_OPERATION,
    [SpvOpShiftRightLogical... SpvOpShiftLeftLogical] = EXTRACT_OF_OPERATION | SHIFTS | MASK,
    [SpvOpBitwiseOr... SpvOpNot] = EXTRACT_OF_OPERATION | BITS | MASK,
    [SpvOpPhi] = CHOICE,
    [SpvOpCopyLogical] = EXTRACT | CONSTRUCT,
    [LATER] = ~(rule_set)0,
};

static uint32_t at_most(uint32_t value, uint32_t limit) { return value < limit ? value : limit; }

static rule_set row_of(const rule_set* table, const spvp_module* m, spvp_inst inst) {
  return table[at_most(spvp_opcode(m, inst), LATER)];
}

// 0 for a literal. The last operand stands for those past the end.
static spvp_inst value_at(const spvp_module* m, spvp_inst inst, uint32_t index) {
  index = at_most(index, spvp_operand_count(m, inst) - 1);
  return spvp_operand(m, inst, index) * spvp_is_reference(m, inst, index);
}

static rule_set triggered_by_arguments(const spvp_module* m, spvp_inst inst) {
  if (!spvp_operand_count(m, inst)) return FOLD;
  uint32_t start = 2 * (spvp_opcode(m, inst) == SpvOpExtInst);  // past its set and number
  spvp_inst a = value_at(m, inst, start);
  spvp_inst b = value_at(m, inst, start + 1);
  rule_set first = row_of(TRIGGERED_BY, m, a);
  rule_set second = row_of(TRIGGERED_BY, m, b);
  rule_set any = first | second | (a == b) * TRIGGERED_BY_EQUALS;
  for (uint32_t i = start + 2; i < spvp_operand_count(m, inst); i++) {
    any |= row_of(TRIGGERED_BY, m, value_at(m, inst, i));
  }
  return (any & ~NEED_BOTH) | (first & second);
}

static __attribute__((noinline)) bool try_in_turn(simplifier* s, spvp_inst inst, rule_set rules) {
  focus_on(s, inst);
  if (!s->type || spvp_is(s->m, inst, SPVP_READS | SPVP_WRITES | SPVP_EFFECTS)) {
    rules &= UNRESTRICTED;
  } else if (spvp_is(s->m, inst, SPVP_DECORATED) && !has_plain_decorations(s->m, inst, true)) {
    rules &= UNRESTRICTED | FOLD | FOLD_PARTLY;
  }
  for (; rules; rules &= rules - 1) {
    if (FUNCTIONS[__builtin_ctzll(rules)](s)) return true;
  }
  return false;
}

bool apply_rules(simplifier* s, spvp_inst inst) {
  const spvp_module* m = s->m;
  rule_set rules = row_of(RULES_FOR, m, inst);
  if (!rules && !spvp_is(m, inst, SPVP_READS | SPVP_WRITES | SPVP_EFFECTS)) rules = FOR_VALUES;
  if (rules & ~ALWAYS_TRIED) rules &= ALWAYS_TRIED | triggered_by_arguments(m, inst);
  return rules && try_in_turn(s, inst, rules);
}
