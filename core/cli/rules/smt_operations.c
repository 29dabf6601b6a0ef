// The meaning of each operation in SMT-LIB, written from the SPIR-V and GLSL.std.450
// specifications. It shares nothing with the host's arithmetic, so that a mistake in one shows
// against the other.
#include "core/cli/rules/smt_operations.h"

#include <spvpass/rules.h>

#include "core/host/support/vec.h"

#define OP(name) .operation = SpvOp##name
#define EXT(name) .operation = SPVP_GLSL(GLSLstd450##name)

// Integers and booleans

#define ZERO "(_ bv0 $w)"
#define ONE "(_ bv1 $w)"
#define ONES "(bvnot " ZERO ")"
#define SIGN_BIT "(bvshl " ONE " (_ bv$m $w))"
#define BIT(index) "((_ extract " index " " index ") $a)"
// An unsigned operand of any width, at the result's width or at one where sums cannot wrap.
#define FIT(x) "((_ extract $m 0) ((_ zero_extend 64) " x "))"
#define WIDE(x) "((_ extract 65 0) ((_ zero_extend 64) " x "))"
#define LESSER(less, x, y) "(ite (" less " " y " " x ") " y " " x ")"
#define GREATER(less, x, y) "(ite (" less " " x " " y ") " y " " x ")"

#define UNSIGNED_DIVISION .undefined = "(= $b " ZERO ")", .is_behaviour = true
#define SIGNED_DIVISION                                                          \
  .undefined = "(or (= $b " ZERO ") (and (= $a " SIGN_BIT ") (= $b " ONES ")))", \
  .is_behaviour = true
#define SHIFT(name) "(" name " $a " FIT("$b") ")", "(bvuge " WIDE("$b") " (_ bv$w 66))"
#define OVERHANGS(offset, count) "(bvugt (bvadd " WIDE(offset) " " WIDE(count) ") (_ bv$w 66))"
#define LOW_BITS(count) "(bvnot (bvshl " ONES " " FIT(count) "))"
#define FIELD_AT_TOP "(bvshl $a (bvsub (bvsub (_ bv$w $w) " FIT("$b") ") " FIT("$c") "))"

// clang-format off
static const smt_operation BIT_VECTORS[] = {
    {OP(SNegate), "(bvneg $a)"},
    {OP(Not), "(bvnot $a)"},
    {OP(IAdd), "(bvadd $a $b)"},
    {OP(ISub), "(bvsub $a $b)"},
    {OP(IMul), "(bvmul $a $b)"},
    {OP(UDiv), "(bvudiv $a $b)", UNSIGNED_DIVISION},
    {OP(UMod), "(bvurem $a $b)", UNSIGNED_DIVISION},
    {OP(SDiv), "(bvsdiv $a $b)", SIGNED_DIVISION},
    {OP(SRem), "(bvsrem $a $b)", SIGNED_DIVISION},
    {OP(SMod), "(bvsmod $a $b)", SIGNED_DIVISION},
    {OP(BitwiseAnd), "(bvand $a $b)"},
    {OP(BitwiseOr), "(bvor $a $b)"},
    {OP(BitwiseXor), "(bvxor $a $b)"},
    {OP(ShiftLeftLogical), SHIFT("bvshl")},
    {OP(ShiftRightLogical), SHIFT("bvlshr")},
    {OP(ShiftRightArithmetic), SHIFT("bvashr")},
    {OP(BitFieldInsert),
     "(let ((mask (bvshl " LOW_BITS("$d") " " FIT("$c") ")))"
     " (bvor (bvand $a (bvnot mask)) (bvand (bvshl $b " FIT("$c") ") mask)))",
     OVERHANGS("$c", "$d")},
    {OP(BitFieldUExtract), "(bvand (bvlshr $a " FIT("$b") ") " LOW_BITS("$c") ")",
     OVERHANGS("$b", "$c")},
    {OP(BitFieldSExtract),
     "(ite (= " FIT("$c") " " ZERO ") " ZERO
     " (bvashr " FIELD_AT_TOP " (bvsub (_ bv$w $w) " FIT("$c") ")))",
     OVERHANGS("$b", "$c")},
    {OP(BitReverse), "(concat[ " BIT("$i") "])"},
    {OP(BitCount), FIT("(bvadd[ ((_ zero_extend 6) " BIT("$i") ")])")},
    {OP(UConvert), FIT("$a")},
    {OP(SConvert), "((_ extract $m 0) ((_ sign_extend 64) $a))"},

    {OP(LogicalNot), "(not $a)"},
    {OP(LogicalAnd), "(and $a $b)"},
    {OP(LogicalOr), "(or $a $b)"},
    {OP(LogicalEqual), "(= $a $b)"},
    {OP(LogicalNotEqual), "(xor $a $b)"},
    {OP(IEqual), "(= $a $b)"},
    {OP(INotEqual), "(not (= $a $b))"},
    {OP(ULessThan), "(bvult $a $b)"},
    {OP(ULessThanEqual), "(bvule $a $b)"},
    {OP(UGreaterThan), "(bvugt $a $b)"},
    {OP(UGreaterThanEqual), "(bvuge $a $b)"},
    {OP(SLessThan), "(bvslt $a $b)"},
    {OP(SLessThanEqual), "(bvsle $a $b)"},
    {OP(SGreaterThan), "(bvsgt $a $b)"},
    {OP(SGreaterThanEqual), "(bvsge $a $b)"},

    {EXT(SAbs), "(ite (bvslt $a " ZERO ") (bvneg $a) $a)"},
    {EXT(SSign), "(ite (bvslt $a " ZERO ") " ONES " (ite (= $a " ZERO ") " ZERO " " ONE "))"},
    {EXT(UMin), LESSER("bvult", "$a", "$b")},
    {EXT(UMax), GREATER("bvult", "$a", "$b")},
    {EXT(SMin), LESSER("bvslt", "$a", "$b")},
    {EXT(SMax), GREATER("bvslt", "$a", "$b")},
    {EXT(UClamp), LESSER("bvult", GREATER("bvult", "$a", "$b"), "$c"), "(bvugt $b $c)"},
    {EXT(SClamp), LESSER("bvslt", GREATER("bvslt", "$a", "$b"), "$c"), "(bvsgt $b $c)"},
    {EXT(FindILsb), "[(ite (= " BIT("$i") " #b1) (_ bv$i $w) ]" ONES "[)]"},
    {EXT(FindUMsb), "[(ite (= " BIT("$j") " #b1) (_ bv$j $w) ]" ONES "[)]"},
    {EXT(FindSMsb), "[(ite (distinct " BIT("$j") " " BIT("$m") ") (_ bv$j $w) ]" ONES "[)]"},
};
// clang-format on

// IEEE 754 floats

#define FLOAT(real) "((_ to_fp $f) RNE " real ")"
#define F0 "(_ +zero $f)"
#define F1 FLOAT("1.0")
#define UNORDERED "(or (fp.isNaN $a) (fp.isNaN $b))"
#define ANY_NAN "(or (fp.isNaN $a) (fp.isNaN $b) (fp.isNaN $c))"
#define DIFFERENT "(or (fp.lt $a $b) (fp.gt $a $b))"
// SMT-LIB leaves the order of the two zeros open, as SPIR-V does. Here the negative one is less.
#define BELOW(x, y) "(or (fp.lt " x " " y ") (and (fp.isNegative " x ") (fp.isPositive " y ")))"
#define FMIN(x, y) "(ite (or (fp.isNaN " x ") " BELOW(y, x) ") " y " " x ")"
#define FMAX(x, y) "(ite (or (fp.isNaN " x ") " BELOW(x, y) ") " y " " x ")"
#define FCLAMP "(let ((raised " FMAX("$a", "$b") ")) " FMIN("raised", "$c") ")"
// A double holds every float, and the limits of every integer type.
#define DOUBLE(x) "((_ to_fp 11 53) RNE " x ")"
#define TRUNCATED_OUTSIDE(low, high)                                                      \
  "(let ((whole " DOUBLE("(fp.roundToIntegral RTZ $a)") ")) (not (and (fp.geq whole " low \
                                                        ") (fp.lt whole " high "))))"
#define UNLESS(condition) .undefined = "(not " condition ")"

// clang-format off
static const smt_operation FLOATS[] = {
    {OP(FNegate), "(fp.neg $a)"},
    {OP(FAdd), "(fp.add RNE $a $b)"},
    {OP(FSub), "(fp.add RNE $a (fp.neg $b))"},
    {OP(FMul), "(fp.mul RNE $a $b)"},
    {OP(VectorTimesScalar), "(fp.mul RNE $a $b)"},
    {OP(FDiv), "(fp.div RNE $a $b)"},
    {OP(FRem), .undefined = "(fp.isZero $b)"},
    {OP(FMod), .undefined = "(fp.isZero $b)"},
    {OP(QuantizeToF16),
     "(ite (fp.lt (fp.abs $a) " FLOAT("0.00006103515625") ")"
     " (ite (fp.isNegative $a) (_ -zero $f) " F0 ") " FLOAT("((_ to_fp 5 11) RNE $a)") ")"},
    {OP(FConvert), FLOAT("$a")},
    {OP(ConvertSToF), FLOAT("$a")},
    {OP(ConvertUToF), "((_ to_fp_unsigned $f) RNE $a)"},
    {OP(ConvertFToS), "((_ fp.to_sbv $w) RTZ $a)",
     TRUNCATED_OUTSIDE("(fp.neg " DOUBLE("$h") ")", DOUBLE("$h")), .is_behaviour = true},
    {OP(ConvertFToU), "((_ fp.to_ubv $w) RTZ $a)",
     TRUNCATED_OUTSIDE("(_ +zero 11 53)", DOUBLE("$H")), .is_behaviour = true},

    {OP(IsNan), "(fp.isNaN $a)"},
    {OP(IsInf), "(fp.isInfinite $a)"},
    {OP(FOrdEqual), "(fp.eq $a $b)"},
    {OP(FOrdNotEqual), DIFFERENT},
    {OP(FOrdLessThan), "(fp.lt $a $b)"},
    {OP(FOrdLessThanEqual), "(fp.leq $a $b)"},
    {OP(FOrdGreaterThan), "(fp.gt $a $b)"},
    {OP(FOrdGreaterThanEqual), "(fp.geq $a $b)"},
    {OP(FUnordEqual), "(or " UNORDERED " (fp.eq $a $b))"},
    {OP(FUnordNotEqual), "(or " UNORDERED " " DIFFERENT ")"},
    {OP(FUnordLessThan), "(or " UNORDERED " (fp.lt $a $b))"},
    {OP(FUnordLessThanEqual), "(or " UNORDERED " (fp.leq $a $b))"},
    {OP(FUnordGreaterThan), "(or " UNORDERED " (fp.gt $a $b))"},
    {OP(FUnordGreaterThanEqual), "(or " UNORDERED " (fp.geq $a $b))"},

    {EXT(Round), "(ite ties-away (fp.roundToIntegral RNA $a) (fp.roundToIntegral RNE $a))"},
    {EXT(RoundEven), "(fp.roundToIntegral RNE $a)"},
    {EXT(Trunc), "(fp.roundToIntegral RTZ $a)"},
    {EXT(Floor), "(fp.roundToIntegral RTN $a)"},
    {EXT(Ceil), "(fp.roundToIntegral RTP $a)"},
    {EXT(Fract), "(fp.add RNE $a (fp.neg (fp.roundToIntegral RTN $a)))"},
    {EXT(FAbs), "(fp.abs $a)"},
    {EXT(FSign), "(ite (fp.gt $a " F0 ") " F1 " (ite (fp.lt $a " F0 ") (fp.neg " F1 ") " F0 "))"},
    {EXT(Step), "(ite (fp.lt $b $a) " F0 " " F1 ")"},
    {EXT(FMin), FMIN("$a", "$b"), UNORDERED},
    {EXT(FMax), FMAX("$a", "$b"), UNORDERED},
    {EXT(NMin), FMIN("$a", "$b")},
    {EXT(NMax), FMAX("$a", "$b")},
    {EXT(FClamp), FCLAMP, "(or " ANY_NAN " (fp.gt $b $c))"},
    {EXT(NClamp), FCLAMP, "(fp.gt $b $c)"},
    {EXT(Fma), "(ite contracts (fp.add RNE (fp.mul RNE $a $b) $c) (fp.fma RNE $a $b $c))"},
    {EXT(FMix), "(fp.add RNE (fp.mul RNE $a (fp.sub RNE " F1 " $c)) (fp.mul RNE $b $c))",
     .is_approximate = true},
    {EXT(SmoothStep), .undefined = "(or (fp.isNaN $c) (not (fp.lt $a $b)))"},
    {EXT(Sqrt), "(fp.sqrt RNE $a)", UNLESS("(fp.geq $a " F0 ")")},
    {EXT(InverseSqrt), UNLESS("(fp.gt $a " F0 ")")},
    {EXT(Log), UNLESS("(fp.gt $a " F0 ")")},
    {EXT(Log2), UNLESS("(fp.gt $a " F0 ")")},
    {EXT(Pow), UNLESS("(or (fp.gt $a " F0 ") (and (fp.isZero $a) (fp.gt $b " F0 ")))")},
    {EXT(Asin), UNLESS("(fp.leq (fp.abs $a) " F1 ")")},
    {EXT(Acos), UNLESS("(fp.leq (fp.abs $a) " F1 ")")},
    {EXT(Acosh), UNLESS("(fp.geq $a " F1 ")")},
    {EXT(Atanh), UNLESS("(fp.lt (fp.abs $a) " F1 ")")},
    {EXT(Atan2), .undefined = "(and (fp.isZero $a) (fp.isZero $b))"},
};
// clang-format on

// Real numbers

#define FLOOR(x) "(to_real (to_int " x "))"
#define CEILING(x) "(- " FLOOR("(- " x ")") ")"
#define TRUNCATE(x) "(ite (< " x " 0.0) " CEILING(x) " " FLOOR(x) ")"
#define CLAMP(x, low, high) LESSER("<", GREATER("<", x, low), high)
#define COMPARISON(name, term) \
  {OP(FOrd##name), term}, { OP(FUnord##name), term }

// clang-format off
static const smt_operation REALS[] = {
    {OP(FNegate), "(- $a)"},
    {OP(FAdd), "(+ $a $b)"},
    {OP(FSub), "(- $a $b)"},
    {OP(FMul), "(* $a $b)"},
    {OP(VectorTimesScalar), "(* $a $b)"},
    {OP(FDiv), "(/ $a $b)", "(= $b 0.0)"},
    {OP(FRem), "(- $a (* $b " TRUNCATE("(/ $a $b)") "))", "(= $b 0.0)"},
    {OP(FMod), "(- $a (* $b " FLOOR("(/ $a $b)") "))", "(= $b 0.0)"},
    {OP(FConvert), "$a"},
    {OP(ConvertFToS), .undefined = "(not (< (- (- $h) 1.0) $a $h))", .is_behaviour = true},
    {OP(ConvertFToU), .undefined = "(not (< (- 1.0) $a $H))", .is_behaviour = true},

    {OP(IsNan), "false"},
    {OP(IsInf), "false"},
    COMPARISON(Equal, "(= $a $b)"),
    COMPARISON(NotEqual, "(not (= $a $b))"),
    COMPARISON(LessThan, "(< $a $b)"),
    COMPARISON(LessThanEqual, "(<= $a $b)"),
    COMPARISON(GreaterThan, "(> $a $b)"),
    COMPARISON(GreaterThanEqual, "(>= $a $b)"),

    {EXT(Trunc), TRUNCATE("$a")},
    {EXT(Floor), FLOOR("$a")},
    {EXT(Ceil), CEILING("$a")},
    {EXT(Fract), "(- $a " FLOOR("$a") ")"},
    {EXT(FAbs), "(ite (< $a 0.0) (- $a) $a)"},
    {EXT(FSign), "(ite (> $a 0.0) 1.0 (ite (< $a 0.0) (- 1.0) 0.0))"},
    {EXT(Step), "(ite (< $b $a) 0.0 1.0)"},
    {EXT(FMin), LESSER("<", "$a", "$b")},
    {EXT(FMax), GREATER("<", "$a", "$b")},
    {EXT(NMin), LESSER("<", "$a", "$b")},
    {EXT(NMax), GREATER("<", "$a", "$b")},
    {EXT(FClamp), CLAMP("$a", "$b", "$c"), "(> $b $c)"},
    {EXT(NClamp), CLAMP("$a", "$b", "$c"), "(> $b $c)"},
    {EXT(Fma), "(+ (* $a $b) $c)"},
    {EXT(FMix), "(+ (* $a (- 1.0 $c)) (* $b $c))"},
    {EXT(SmoothStep),
     "(let ((t " CLAMP("(/ (- $c $a) (- $b $a))", "0.0", "1.0") ")) (* t t (- 3.0 (* 2.0 t))))",
     "(>= $a $b)"},
    {EXT(Sqrt), .undefined = "(< $a 0.0)", .fact = "(and (>= $r 0.0) (= (* $r $r) $a))"},
    {EXT(InverseSqrt), .undefined = "(<= $a 0.0)", .fact = "(and (> $r 0.0) (= (* $r $r $a) 1.0))"},
    {EXT(Pow), .undefined = "(or (< $a 0.0) (and (= $a 0.0) (<= $b 0.0)))",
     .fact = "(and (>= $r 0.0) (=> (= $b 0.0) (= $r 1.0)) (=> (= $b 0.5) (= (* $r $r) $a))"
             " (=> (= $b 1.0) (= $r $a)) (=> (= $b 2.0) (= $r (* $a $a))))"},
    {EXT(Log), .undefined = "(<= $a 0.0)"},
    {EXT(Log2), .undefined = "(<= $a 0.0)"},
    {EXT(Asin), UNLESS("(<= (- 1.0) $a 1.0)")},
    {EXT(Acos), UNLESS("(<= (- 1.0) $a 1.0)")},
    {EXT(Acosh), .undefined = "(< $a 1.0)"},
    {EXT(Atanh), UNLESS("(< (- 1.0) $a 1.0)")},
    {EXT(Atan2), .undefined = "(= $a $b 0.0)"},
};
// clang-format on

smt_operation smt_find_operation(smt_theory theory, uint32_t operation) {
  static const struct {
    const smt_operation* rows;
    size_t count;
  } tables[] = {
      [SMT_BIT_VECTORS] = {BIT_VECTORS, COUNT_OF(BIT_VECTORS)},
      [SMT_FLOATS] = {FLOATS, COUNT_OF(FLOATS)},
      [SMT_REALS] = {REALS, COUNT_OF(REALS)},
  };
  for (size_t i = 0; i < tables[theory].count; i++) {
    if (tables[theory].rows[i].operation == operation) return tables[theory].rows[i];
  }
  return (smt_operation){.operation = operation};
}
