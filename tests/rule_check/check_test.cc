// Tests `spvpass rules check`. What needs the real Z3 is in the script `prove` beside this file.
#include "tests/cli/fixture.h"

namespace {

using testing::HasSubstr;

class RuleCheckTest : public CliTest {
 protected:
  static Result Check(const std::string& rules, const std::string& flags = "",
                      const std::string& variables = "") {
    WriteFile("a.rules", "version 1\n" + rules + "\n");
    return Spvpass("rules check a.rules " + flags, variables);
  }

  // Proves the rules with a z3 that prints this, whatever it is asked.
  static Result ProveWith(const std::string& output, const std::string& rules) {
    fs::create_directory("solver");
    WriteFile("solver/z3", "#!/bin/sh\nprintf '" + output + "'\n");
    fs::permissions("solver/z3", fs::perms::owner_all);
    return Check(rules, "--prove", "PATH=\"$PWD/solver\"");
  }
};

TEST_F(RuleCheckTest, PassesTrueRulesWithoutWarnings) {
  Copy("tests/rule_check/operations.rules", "operations.rules");
  Result r = Spvpass("rules check operations.rules");
  EXPECT_EQ(r.status, 0);
  EXPECT_EQ(r.err, "");
  EXPECT_THAT(r.out, HasSubstr("passed the tests, 0 refuted."));
}

TEST_F(RuleCheckTest, AllowsForRoundingAndPolesOverTheRealNumbers) {
  Result r = Check(R"(
    rule cancel (FSub (FAdd a b) b) => a needs NotNaN NotInf NSZ AllowReassoc
    lower pow (Pow x y) => (Exp2 (FMul y (Log2 x))) needs NotNaN NotInf NSZ AllowTransform
    lower exp (Exp x) => (Exp2 (FMul x 1.442695)) needs AllowTransform
    lower log (Log (FMul (Exp a) (Exp b))) => (FAdd a b) needs NSZ AllowTransform
    lower tan (Tan x) => (FDiv (Sin x) (Cos x)) needs AllowTransform
    lower exact (FDiv x 2.0) => (FMul x 0.5) needs AllowReassoc
    lower third (FDiv x $c) => (FMul x (FDiv 1.0 $c)) needs AllowRecip
    lower inside (FDiv (Sin (FAdd (FAdd a b) c)) d) => (FDiv (Sin (FAdd a (FAdd b c))) d)
      needs AllowReassoc
    lower less (FOrdLessThan (FAdd a c) (FAdd b c)) => (FOrdLessThan a b)
      needs NotNaN NotInf AllowReassoc)");
  EXPECT_EQ(r.status, 0);
  EXPECT_EQ(r.err, "");
}

TEST_F(RuleCheckTest, PrintsTheValuesThatRefuteARule) {
  Result r =
      Check("rule fine (IAdd x 0) => x\nrule halve (SDiv x 2) => (ShiftRightArithmetic x 1)");
  EXPECT_EQ(r.status, 1);
  EXPECT_EQ(r.out, "2 rules: 1 passed the tests, 1 refuted.\n");
  EXPECT_THAT(r.err, testing::ContainsRegex(
                         "a.rules:3: error: the rule 'halve' is refuted.\n"
                         "  x:i8 = -[0-9]+ .*\n  The pattern gives .*, but the result gives"));
}

TEST_F(RuleCheckTest, RefutesEachKindOfMistake) {
  const std::pair<const char*, const char*> mistakes[] = {
      {"(BitwiseAnd x 0xFFFFFFFF) => x", "x:i64 = "},
      {"(IAdd|ISub 0 x) => x", "'r' (alternative 2)"},
      {"(IEqual x:i32 123456789) => false", "x:i32 = 123456789"},
      {"(UConvert (UConvert x:i32)) => x", "UConvert:i8 = "},
      {"(Select c x false) => (LogicalAnd c x)", "x = poison"},
      {"(ShiftLeftLogical (ShiftLeftLogical x $a) $b) => (ShiftLeftLogical x (IAdd $a $b))",
       "is poison"},
      {"(SNegate x) => (SDiv x -1)", "has undefined behaviour"},
      {"(ShiftRightLogical x n) => (UDiv x (ShiftLeftLogical 1 n))", "has undefined behaviour"},
      {"(NMin a b) => (FMin a b)", "also needs NotNaN."},
      {"(FAdd x 0.0) => x", "also needs NSZ."},
      {"(FMul x 0.0) => 0.0 needs NSZ", "also needs NotNaN."},
      {"(FOrdLessThanEqual x:f16 65504.0) => true needs NotNaN", "also needs NotInf."},
      {"(FAdd (FMul a b) c) => (Fma a b c)", "also needs AllowContract."},
      {"(FSub (FAdd a b) b) => a needs NotNaN NotInf NSZ AllowContract", "also needs AllowReassoc"},
      {"(FOrdGreaterThan (FDiv 1.0 (FMul (FAbs x) 0.0)) 1.0) => true needs NotNaN NSZ",
       "0.0:f16 = -0.0"},
      {"(FSub (FAdd a b) b) => a needs AllowReassoc", "also needs NotNaN NSZ."},
      {"(FSub (FAdd a b) b) => a needs NotNaN NotInf AllowReassoc", "also needs NSZ."},
      {"(IsNan x) => false needs AllowReassoc", "also needs NotNaN."},
      {"(IsInf x) => false needs NotNaN AllowTransform", "also needs NotInf."},
      {"(FAdd (FAdd a b) c) => (FAdd a (FAdd b c)) needs AllowRecip", "also needs AllowReassoc"},
      {"(FDiv x $c) => (FMul x (FDiv 1.0 $c))", "also needs AllowRecip."},
      {"(FDiv x $c) => (FMul x (FDiv 1.0 $c)) needs AllowReassoc", "also needs AllowRecip."},
      {"(FDiv a b) => (FMul a (FDiv 1.0 b)) needs AllowReassoc", "also needs AllowRecip."},
      {"(FDiv (FDiv a b) c) => (FDiv a (FMul b c)) needs AllowRecip", "also needs AllowReassoc."},
      {"(FDiv (FDiv a b) c) => (FDiv a (FMul b c))", "also needs AllowRecip AllowReassoc."},
      {"(FDiv 1.0 (Sqrt x)) => (InverseSqrt x) needs AllowRecip", "also needs AllowTransform."},
      {"(FMul (Exp a) (Exp b)) => (Exp (FAdd a b)) needs AllowReassoc",
       "also needs AllowTransform."},
      {"(FConvert (FConvert x)) => x needs AllowReassoc", "also needs AllowTransform."},
      {"(FAdd (FMul a b) c) => (Fma a b c) needs AllowReassoc", "also needs AllowContract."},
      {"(RoundEven x) => (Round x)", "ties away"},
      {"(ConvertSToF:f32 (IAdd x:i32 1)) => (FAdd (ConvertSToF x) 1.0) if (ULessThan x INT_MAX) "
       "needs AllowReassoc",
       "is refuted."},
      {"(Exp x) => (Exp2 (FMul x 1.44)) needs AllowTransform", "over the real numbers"},
      {"(Sqrt x) => (FMul x (InverseSqrt x)) needs AllowTransform", "poison or undefined"},
      {"(FMul x x) => (Pow x 2.0) needs AllowTransform", "poison or undefined"},
  };
  for (auto [rule, message] : mistakes) {
    Result r = Check(std::string("lower r ") + rule);
    EXPECT_EQ(r.status, 1) << rule;
    EXPECT_THAT(r.err, HasSubstr(message)) << rule;
  }
}

TEST_F(RuleCheckTest, AResultMayNotBringInTheErrorsOfADevice) {
  const std::pair<const char*, const char*> mistakes[] = {
      {"(UDiv a:i16 b) => (ConvertFToU (FDiv (ConvertUToF:f32 a) (ConvertUToF b)))",
       "whose FDiv is slightly nearer to zero"},
      {"(ShiftLeftLogical 1:i32 n) => (ConvertFToU (Exp2 (ConvertUToF:f32 n))) if (ULessThan n 32)",
       "whose Exp2 is slightly"},
      {"(FMul x 0.5) => (FDiv x 2.0)", "also needs AllowRecip."},
      {"(UMin a:i32 b) => (Bitcast (FMin (Bitcast:f32 a) (Bitcast b)))"
       " if (ULessThan a 65536) (ULessThan b 65536)",
       "flushes denormals"},
  };
  for (auto [rule, message] : mistakes) {
    Result r = Check(std::string("lower r ") + rule);
    EXPECT_EQ(r.status, 1) << rule;
    EXPECT_THAT(r.err, HasSubstr(message)) << rule;
  }
  Result r = Check(R"(
    lower margin (UDiv a:i16 b)
      => (ConvertFToU (FDiv (FAdd (ConvertUToF:f32 a) 0.5) (ConvertUToF b)))
    lower as-before (FNegate (FDiv a b)) => (FDiv (FNegate a) b)
    lower folded (FMul x $c) => (FMul x (FDiv $c 1.0))
    define (ExactDivide a b) => (FDiv a b)
    lower private (UDiv a:i8 b) => (ConvertFToU (ExactDivide (ConvertUToF:f32 a) (ConvertUToF b))))");
  EXPECT_EQ(r.status, 0);
  EXPECT_EQ(r.err, "");
}

TEST_F(RuleCheckTest, WarnsOfRulesThatCannotFire) {
  Result r = Check(R"(rule never (IAdd x $c) => x if (ULessThan $c 0)
    rule undefined (UDiv x 0) => x
    rule general (IMul x 1) => x
    rule special (IMul 1 (Not y)) => (Not y)
    rule narrow (BitwiseOr x:i8 0) => x
    rule wider (BitwiseOr x 0) => x
    rule same (ISub x x) => 0
    rule other (ISub (IAdd x y) y) => x)");
  EXPECT_EQ(r.status, 0);
  EXPECT_THAT(r.err, HasSubstr("a.rules:2: warning: the rule 'never' may never fire."));
  EXPECT_THAT(r.err, HasSubstr("'undefined' is untested."));
  EXPECT_THAT(r.err, HasSubstr("'special' can never fire while 'general', at a.rules:4,"));
  EXPECT_EQ(Count(r.err, "warning"), 3U);
}

TEST_F(RuleCheckTest, UnusableInputIsTwo) {
  EXPECT_EQ(Check("rule r (IAd x 0) => x").status, 2);
  EXPECT_EQ(Check("", "--effort 2").status, 2);
  EXPECT_EQ(Spvpass("rules check missing.rules").status, 2);
  EXPECT_EQ(Spvpass("rules check in.spv").status, 2);
  EXPECT_EQ(Spvpass("rules check").status, 2);
  EXPECT_EQ(Spvpass("rules verify a.rules").status, 2);
}

TEST_F(RuleCheckTest, ReadsAFileAsEditorsSaveIt) {
  WriteFile("a.rules", "\xEF\xBB\xBFversion 1 \r\nrule r\t(IAdd x 0) => x\r\n");
  EXPECT_EQ(Spvpass("rules check a.rules").out, "1 rule: 1 passed the tests, 0 refuted.\n");
}

TEST_F(RuleCheckTest, APipelineRefusesAWrongRuleByDefault) {
  Copy("plugins/simplify/libsimplify.so", "libsimplify.so");
  WriteFile("a.rules", "version 1\nrule wrong (ISub 0 x) => x\n");
  const std::string start =
      "version: 1\nplugins: [./libsimplify.so]\n"
      "passes: [{pass: simplify-instructions, options: {rules: [./a.rules]";
  WriteFile("checked.yaml", start + "}}]\n");
  WriteFile("unchecked.yaml", start + ", check-rules: false}}]\n");
  Result r = Spvpass("run -p checked.yaml in.spv -o out.spv");
  EXPECT_EQ(r.status, 1);
  EXPECT_THAT(r.err, HasSubstr("the rule 'wrong' is refuted."));
  EXPECT_FALSE(fs::exists("out.spv"));
  EXPECT_EQ(Spvpass("run -p unchecked.yaml in.spv -o out.spv").status, 0);
}

TEST_F(RuleCheckTest, APipelineWarnsOfARuleThatItCouldNotTest) {
  Copy("plugins/simplify/libsimplify.so", "libsimplify.so");
  WriteFile("a.rules",
            "version 1\nrule fine (IAdd x 0) => x\n"
            "rule rare (IAdd x:i32 $c) => x if (IEqual (IMul $c $c) 1522756)\n");
  WriteFile("a.yaml",
            "version: 1\nplugins: [./libsimplify.so]\n"
            "passes: [{pass: simplify-instructions, options: {rules: [./a.rules]}}]\n");
  Result r = Spvpass("run -p a.yaml in.spv -o out.spv");
  EXPECT_EQ(r.status, 0);
  EXPECT_THAT(r.err, HasSubstr("the rule 'rare' is untested"));
  EXPECT_EQ(Count(r.err, "untested"), 1U);
}

constexpr char kOneQuery[] = "rule r (IAdd x:i32 0) => x";

TEST_F(RuleCheckTest, ProvingNeedsZ3) {
  Result r = Check(kOneQuery, "--prove", "PATH=\"$PWD/tmp\"");
  EXPECT_EQ(r.status, 2);
  EXPECT_THAT(r.err, HasSubstr("Install Z3"));
  EXPECT_TRUE(fs::is_empty("tmp"));
}

TEST_F(RuleCheckTest, OnlyACleanUnsatIsAProof) {
  EXPECT_THAT(ProveWith(R"(query\r\nunsat\r\nend\r\n)", kOneQuery).out,
              HasSubstr("r: proved for integers of 32 bits\n"));
  EXPECT_THAT(ProveWith(R"(query\nunknown\nend\n)", kOneQuery).out,
              HasSubstr("r: only tested for integers of 32 bits\n"));
  EXPECT_THAT(ProveWith(R"(query\n)", kOneQuery).out,
              HasSubstr("r: only tested for integers of 32 bits\n"));
  EXPECT_EQ(ProveWith(R"(query\n(error "x")\nunsat\nend\n)", kOneQuery).status, 2);
  EXPECT_EQ(ProveWith("", kOneQuery).status, 2);
}

TEST_F(RuleCheckTest, AModelThatTheHostDisputesFailsTheRule) {
  Result r = ProveWith(R"(query\nsat\nfalse\n#x00000001\nfalse\nend\n)", kOneQuery);
  EXPECT_EQ(r.status, 1);
  EXPECT_THAT(r.err, HasSubstr("is refuted by Z3, but"));
}

}  // namespace
