// No claim of an analysis is false on any run of a generated program.
#include "tests/analysis/claims.h"

#include "tests/analysis/programs.h"
#include "tests/analysis/shader.h"
#include "tests/oracle/program.h"

namespace {

TEST(Claims, HoldOnGeneratedPrograms) {
  Verdicts verdicts;
  for (uint64_t seed = 0; seed < 6; seed++) {
    CheckInEachForm(CompileShader(GenerateDivergentShader(seed)), 2, verdicts);
  }
  CheckInEachForm(oracle::Compile(oracle::GenerateProgram(0)).module, 1, verdicts);
  EXPECT_EQ(verdicts.first_failure, "");
  EXPECT_EQ(verdicts.checked.size(), 9);
  for (const auto& [analysis, count] : verdicts.checked) EXPECT_GT(count, 100) << analysis;
}

void ForEachValue(Claims& claims, void (*falsify)(ValueClaims&)) {
  for (InstClaims& inst : claims.of) {
    for (ValueClaims& value : inst.values) falsify(value);
  }
}

// Each makes the claims of one analysis a little too strong.
const std::pair<std::string, void (*)(Claims&)> kFalsifications[] = {
    {"integer range",
     [](Claims& c) {
       ForEachValue(c, [](ValueClaims& v) { v.ints.unsigned_max -= v.ints.unsigned_max == 3; });
     }},
    {"known bits",
     [](Claims& c) {
       ForEachValue(c, [](ValueClaims& v) { v.ints.known_zeros |= v.ints.known_zeros >> 1; });
     }},
    {"float range",
     [](Claims& c) { ForEachValue(c, [](ValueClaims& v) { v.floats.max *= 0.999; }); }},
    {"uniform value",
     [](Claims& c) {
       ForEachValue(c, [](ValueClaims& v) { v.uniform = std::max(v.uniform, kQuad); });
     }},
    {"uniform value",
     [](Claims& c) {
       ForEachValue(c, [](ValueClaims& v) { v.uniform = v.uniform ? kDraw : kNoScope; });
     }},
    {"uniform flow",
     [](Claims& c) {
       for (InstClaims& inst : c.of) inst.flow = std::max(inst.flow, kQuad);
     }},
    {"induction",
     [](Claims& c) {
       for (InstClaims& inst : c.of) inst.induction.stride++;
     }},
    {"trips",
     [](Claims& c) {
       for (auto& [header, trips] : c.max_trips) trips--;
     }},
    {"post-dominators",
     [](Claims& c) {
       for (spvp_inst inst = 0; inst < c.of.size(); inst++) {
         if (c.of[inst].followed_by > inst) c.of[c.of[inst].followed_by].followed_by = inst;
       }
     }},
    {"liveness", [](Claims& c) {
       for (spvp_live_range& range : c.live) range.end -= range.end > 0;
     }}};

TEST(Claims, AFalseOneIsCaught) {
  TestModule t(AssemblyAfter(CompileShader(kDeclarations + std::string(R"(void main() {
    for (uint i = 0; i < 4; i++) {
      if (id % 4 > i) words[id] += uint(float(i) * 2);
    }
    words[id] += subgroupMax(id) + gl_WorkGroupID.x;
  })")),
                             {"ssa-rewrite"}));
  const Claims truth = GatherClaims(t);
  Verdicts verdicts;
  CheckClaims(t, truth, 4, verdicts);
  EXPECT_EQ(verdicts.first_failure, "");
  for (const auto& [analysis, falsify] : kFalsifications) {
    Claims claims = truth;
    falsify(claims);
    verdicts = {};
    CheckClaims(t, claims, 4, verdicts);
    EXPECT_THAT(verdicts.refuted, testing::ElementsAre(testing::Key(analysis)));
  }
}

}  // namespace
