// The operations that a rule can name, with their types.
#include <string.h>

#include "core/host/rules/reader.h"

enum {
  BOOLEAN = SPVP_RULE_BOOL,
  INTEGER = SPVP_RULE_INTEGERS,
  FLOAT = SPVP_RULE_FLOATS,
  ANY = BOOLEAN | INTEGER | FLOAT,
  I32 = SPVP_RULE_I32,  // Vulkan allows bit fields and counts of bits only at this width.
  F16_F32 = SPVP_RULE_F16 | SPVP_RULE_F32,
};

enum {
  SAME_SIGNS = SPVP_NODE_SAME_SIGNS,
  UNSIGNED = SPVP_NODE_UNSIGNED,
  CHANGES_WIDTH = SPVP_NODE_CHANGES_WIDTH,
};

// NOLINTBEGIN(bugprone-macro-parentheses): a string that fills an array may not have them.
#define ROW(text, number, mirror, letters, ...)                                     \
  {                                                                                 \
    .name = text, .operation = (number), .swapped = (mirror), .signature = letters, \
    .types = __VA_ARGS__                                                            \
  }
// NOLINTEND(bugprone-macro-parentheses)
#define CORE(name, ...) ROW(#name, SpvOp##name, 0, __VA_ARGS__)
#define CORE_COMMUTES(name, ...) ROW(#name, SpvOp##name, SpvOp##name, __VA_ARGS__)
#define GLSL(name, ...) ROW(#name, SPVP_GLSL(GLSLstd450##name), 0, __VA_ARGS__)
#define GLSL_COMMUTES(name, ...) \
  ROW(#name, SPVP_GLSL(GLSLstd450##name), SPVP_GLSL(GLSLstd450##name), __VA_ARGS__)
#define ORDERINGS(less, greater, type)                  \
  ROW(#less, SpvOp##less, SpvOp##greater, "bTT", type), \
      ROW(#greater, SpvOp##greater, SpvOp##less, "bTT", type)

const rule_operation rules_operations[] = {
    CORE(SNegate, "TT", INTEGER),
    CORE(Not, "TT", INTEGER),
    CORE_COMMUTES(IAdd, "TTT", INTEGER),
    CORE_COMMUTES(IMul, "TTT", INTEGER),
    CORE_COMMUTES(BitwiseAnd, "TTT", INTEGER),
    CORE_COMMUTES(BitwiseOr, "TTT", INTEGER),
    CORE_COMMUTES(BitwiseXor, "TTT", INTEGER),
    CORE(ISub, "TTT", INTEGER),
    CORE(SDiv, "TTT", INTEGER),
    CORE(SRem, "TTT", INTEGER),
    CORE(SMod, "TTT", INTEGER),
    CORE(UDiv, "TTT", INTEGER, .flags = SAME_SIGNS | UNSIGNED),
    CORE(UMod, "TTT", INTEGER, .flags = SAME_SIGNS | UNSIGNED),
    CORE(ShiftLeftLogical, "TTi", INTEGER),
    CORE(ShiftRightLogical, "TTi", INTEGER),
    CORE(ShiftRightArithmetic, "TTi", INTEGER),
    CORE(BitFieldInsert, "TTTss", INTEGER, .written_types = I32, .flags = SAME_SIGNS),
    CORE(BitFieldSExtract, "TTss", INTEGER, .written_types = I32, .flags = SAME_SIGNS),
    CORE(BitFieldUExtract, "TTss", INTEGER, .written_types = I32, .flags = SAME_SIGNS),
    CORE(BitReverse, "TT", INTEGER, .written_types = I32, .flags = SAME_SIGNS),
    CORE(BitCount, "TT", INTEGER, .written_types = I32),
    CORE(FNegate, "TT", FLOAT),
    CORE_COMMUTES(FAdd, "TTT", FLOAT),
    CORE_COMMUTES(FMul, "TTT", FLOAT),
    CORE(FSub, "TTT", FLOAT),
    CORE(FDiv, "TTT", FLOAT),
    CORE(FRem, "TTT", FLOAT),
    CORE(FMod, "TTT", FLOAT),
    CORE(VectorTimesScalar, "TTS", FLOAT),
    CORE(QuantizeToF16, "TT", SPVP_RULE_F32),
    CORE(IsNan, "bT", FLOAT),
    CORE(IsInf, "bT", FLOAT),
    CORE(LogicalNot, "TT", BOOLEAN),
    CORE_COMMUTES(LogicalAnd, "TTT", BOOLEAN),
    CORE_COMMUTES(LogicalOr, "TTT", BOOLEAN),
    CORE_COMMUTES(LogicalEqual, "TTT", BOOLEAN),
    CORE_COMMUTES(LogicalNotEqual, "TTT", BOOLEAN),
    CORE(Select, "TbTT", ANY, .flags = SAME_SIGNS),
    CORE_COMMUTES(IEqual, "bTT", INTEGER),
    CORE_COMMUTES(INotEqual, "bTT", INTEGER),
    CORE_COMMUTES(FOrdEqual, "bTT", FLOAT),
    CORE_COMMUTES(FUnordEqual, "bTT", FLOAT),
    CORE_COMMUTES(FOrdNotEqual, "bTT", FLOAT),
    CORE_COMMUTES(FUnordNotEqual, "bTT", FLOAT),
    ORDERINGS(ULessThan, UGreaterThan, INTEGER),
    ORDERINGS(ULessThanEqual, UGreaterThanEqual, INTEGER),
    ORDERINGS(SLessThan, SGreaterThan, INTEGER),
    ORDERINGS(SLessThanEqual, SGreaterThanEqual, INTEGER),
    ORDERINGS(FOrdLessThan, FOrdGreaterThan, FLOAT),
    ORDERINGS(FOrdLessThanEqual, FOrdGreaterThanEqual, FLOAT),
    ORDERINGS(FUnordLessThan, FUnordGreaterThan, FLOAT),
    ORDERINGS(FUnordLessThanEqual, FUnordGreaterThanEqual, FLOAT),
    CORE(ConvertFToS, "iT", FLOAT),
    CORE(ConvertFToU, "iT", FLOAT, .flags = UNSIGNED),
    CORE(ConvertSToF, "fT", INTEGER),
    CORE(ConvertUToF, "fT", INTEGER),
    CORE(SConvert, "iT", INTEGER, .flags = CHANGES_WIDTH),
    CORE(UConvert, "iT", INTEGER, .flags = CHANGES_WIDTH | UNSIGNED),
    CORE(FConvert, "fT", FLOAT, .flags = CHANGES_WIDTH),
    CORE(Bitcast, "nT", INTEGER | FLOAT, .flags = SPVP_NODE_KEEPS_WIDTH),
    GLSL(Round, "TT", FLOAT),
    GLSL(RoundEven, "TT", FLOAT),
    GLSL(Trunc, "TT", FLOAT),
    GLSL(FAbs, "TT", FLOAT),
    GLSL(FSign, "TT", FLOAT),
    GLSL(Floor, "TT", FLOAT),
    GLSL(Ceil, "TT", FLOAT),
    GLSL(Fract, "TT", FLOAT),
    GLSL(Sqrt, "TT", FLOAT),
    GLSL(InverseSqrt, "TT", FLOAT),
    GLSL(Radians, "TT", FLOAT, .written_types = F16_F32),
    GLSL(Degrees, "TT", FLOAT, .written_types = F16_F32),
    GLSL(Sin, "TT", FLOAT, .written_types = F16_F32),
    GLSL(Cos, "TT", FLOAT, .written_types = F16_F32),
    GLSL(Tan, "TT", FLOAT, .written_types = F16_F32),
    GLSL(Asin, "TT", FLOAT, .written_types = F16_F32),
    GLSL(Acos, "TT", FLOAT, .written_types = F16_F32),
    GLSL(Atan, "TT", FLOAT, .written_types = F16_F32),
    GLSL(Sinh, "TT", FLOAT, .written_types = F16_F32),
    GLSL(Cosh, "TT", FLOAT, .written_types = F16_F32),
    GLSL(Tanh, "TT", FLOAT, .written_types = F16_F32),
    GLSL(Asinh, "TT", FLOAT, .written_types = F16_F32),
    GLSL(Acosh, "TT", FLOAT, .written_types = F16_F32),
    GLSL(Atanh, "TT", FLOAT, .written_types = F16_F32),
    GLSL(Exp, "TT", FLOAT, .written_types = F16_F32),
    GLSL(Log, "TT", FLOAT, .written_types = F16_F32),
    GLSL(Exp2, "TT", FLOAT, .written_types = F16_F32),
    GLSL(Log2, "TT", FLOAT, .written_types = F16_F32),
    GLSL(Atan2, "TTT", FLOAT, .written_types = F16_F32),
    GLSL(Pow, "TTT", FLOAT, .written_types = F16_F32),
    GLSL_COMMUTES(FMin, "TTT", FLOAT),
    GLSL_COMMUTES(FMax, "TTT", FLOAT),
    GLSL_COMMUTES(NMin, "TTT", FLOAT),
    GLSL_COMMUTES(NMax, "TTT", FLOAT),
    GLSL(Step, "TTT", FLOAT),
    GLSL(FClamp, "TTTT", FLOAT),
    GLSL(NClamp, "TTTT", FLOAT),
    GLSL(FMix, "TTTT", FLOAT),
    GLSL(SmoothStep, "TTTT", FLOAT),
    GLSL_COMMUTES(Fma, "TTTT", FLOAT),
    GLSL(SAbs, "TT", INTEGER),
    GLSL(SSign, "TT", INTEGER),
    GLSL_COMMUTES(UMin, "TTT", INTEGER),
    GLSL_COMMUTES(UMax, "TTT", INTEGER),
    GLSL_COMMUTES(SMin, "TTT", INTEGER),
    GLSL_COMMUTES(SMax, "TTT", INTEGER),
    GLSL(UClamp, "TTTT", INTEGER),
    GLSL(SClamp, "TTTT", INTEGER),
    GLSL(FindILsb, "TT", INTEGER, .written_types = I32),
    GLSL(FindSMsb, "TT", INTEGER, .written_types = I32),
    GLSL(FindUMsb, "TT", INTEGER, .written_types = I32),
};

const uint32_t rules_operation_count = COUNT_OF(rules_operations);

const rule_operation* rules_find_operation(const char* name) {
  for (const rule_operation* o = rules_operations; o < rules_operations + rules_operation_count;
       o++) {
    if (*o->name == *name && !strcmp(o->name, name)) return o;
  }
  return NULL;
}
