// The validator against the rule cases, against SPIRV-Tools on their mutants, and against itself
// after edits.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/corpus/isolate.h"
#include "tests/corpus/peer.h"
#include "tests/validate/edits.h"
#include "tests/validate/mutants.h"
#include "tests/validate/rule_cases.h"

extern "C" {
#include "core/host/codec/input.h"
#include "core/host/ir/edit.h"
#include "core/host/ir/transaction.h"
}

namespace validation {
namespace {

using testing::HasSubstr;

const std::vector<RuleCase>& Cases() {
  static const std::vector<RuleCase> cases = ReadRuleCases("tests/validate/rules");
  return cases;
}

corpus::Words Assemble(const RuleCase& c) {
  corpus::Peer peer(c.target);
  corpus::Words words;
  EXPECT_TRUE(peer.Assemble(c.text, &words)) << c.name << ": " << peer.messages();
  return words;
}

TEST(Rules, EachCaseGetsItsVerdictAndThePeerAgrees) {
  ASSERT_FALSE(Cases().empty());
  for (const RuleCase& c : Cases()) {
    SCOPED_TRACE(c.name);
    corpus::Words words = Assemble(c);
    if (words.empty()) continue;
    std::string errors = Validate(words, OptionsFor(c.target));
    EXPECT_EQ(errors.empty(), c.errors.empty()) << errors;
    for (const std::string& expected : c.errors) EXPECT_THAT(errors, HasSubstr(expected));
    corpus::Peer peer(c.target);
    EXPECT_EQ(peer.Validate(words), c.errors.empty() != c.peer_differs) << peer.messages();
  }
}

TEST(Mutants, GetThePeersVerdict) {
  std::vector<std::pair<const RuleCase*, Mutant>> mutants;
  for (const RuleCase& c : Cases()) {
    if (!c.errors.empty() || c.peer_differs) continue;
    corpus::Words words = Assemble(c);
    for (int i = 0; i < 20; i++) mutants.emplace_back(&c, Mutate(words, mutants.size()));
  }
  // The peer crashes on some malformed debug information, which counts as a difference.
  enum PeerVerdict { kNone, kValid, kInvalid };
  corpus::SharedArray<PeerVerdict> verdicts(mutants.size());
  corpus::RunIsolated(
      mutants.size(), {},
      [&](size_t job) {
        corpus::Peer peer(mutants[job].first->target);
        verdicts[job] = peer.Validate(mutants[job].second.words) ? kValid : kInvalid;
      },
      [](size_t, const std::string&) {});
  size_t invalid = 0;
  size_t differing = 0;
  std::string report;
  for (size_t job = 0; job < mutants.size(); job++) {
    const auto& [c, mutant] = mutants[job];
    std::string errors = Validate(mutant.words, OptionsFor(c->target));
    invalid += !errors.empty();
    if (verdicts[job] == (errors.empty() ? kValid : kInvalid)) continue;
    differing++;
    report +=
        c->name + ", mutant " + std::to_string(job) + ", " + mutant.kind + ": " + errors + "\n";
  }
  EXPECT_GT(invalid, mutants.size() / 2);
  EXPECT_LE(differing * 200, mutants.size()) << report;
}

TEST(Changes, AreJudgedAsAFullValidationJudgesThem) {
  unsigned kept = 0;
  unsigned refused = 0;
  for (const RuleCase& c : Cases()) {
    if (!c.errors.empty()) continue;
    EditTally tally = TryEdits(Assemble(c), OptionsFor(c.target), kept + refused, 200);
    EXPECT_EQ(tally.disagreements, "") << c.name;
    kept += tally.kept;
    refused += tally.refused;
  }
  EXPECT_GT(kept, 100U);
  EXPECT_GT(refused, 100U);
}

// Instruction N, from 0, is on line N + 1.
std::string Shader(const std::string& code) {
  return R"(OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Vertex %main "main"
%file = OpString "sum.vert"
OpName %main "main"
OpName %sum "sum"
%void = OpTypeVoid
%signature = OpTypeFunction %void
%int = OpTypeInt 32 1
%float = OpTypeFloat 32
%one = OpConstant %int 1
%main = OpFunction %void None %signature
%entry = OpLabel
OpLine %file 7 3
)" + code +
         "\nOpReturn\nOpFunctionEnd\n";
}

class Diagnostics : public testing::Test {
 protected:
  ir_module* Read(const std::string& source) {
    ir_module* ir = nullptr;
    memory_.Run([&] {
      input in;
      if (input_load(&in, &memory_, source.data(), source.size(), nullptr, &log_)) {
        ir = validate_and_lift(&in.binary, &options_, &log_);
      }
    });
    return ir;
  }

  GuardedHeap memory_;
  MessageLog log_;
  validate_options options_ = validate_defaults();
};

TEST_F(Diagnostics, GiveTheLineRuleInstructionFunctionAndSource) {
  EXPECT_FALSE(Read(Shader("%sum = OpLoad %int %one")));
  EXPECT_EQ(log_.lines,
            "15: %int_1 is a %int, not a pointer. [memory]\n"
            "  %sum = OpLoad %int %int_1\n  in function %main\n  from sum.vert:7:3\n");
}

TEST_F(Diagnostics, ListIndependentErrorsUpToACap) {
  std::string code = "%sum = OpLoad %int %one";
  for (int i = 0; i < 30; i++) code += "\nOpStore %one %one";
  EXPECT_FALSE(Read(Shader(code)));
  EXPECT_EQ(log_.errors, 20U);
  EXPECT_THAT(log_.lines, HasSubstr("Only the first 20 errors are shown."));
}

TEST_F(Diagnostics, ShowAFaultyPassesEditAndUndoIt) {
  ir_module* ir = Read(Shader("%sum = OpIAdd %int %one %one"));
  ASSERT_TRUE(ir) << log_.lines;
  spvp_inst sum = IR_FIRST_HANDLE + 14;
  spvp_type floating = IR_FIRST_HANDLE + 9;
  ir_begin(ir);
  ir_set_operand(ir, sum, SPVP_RESULT_TYPE, floating);
  ASSERT_TRUE(ir_settle(ir, false));
  memory_.Run([&] { EXPECT_FALSE(validate_changes(ir, &options_, "pass 'x'", nullptr, &log_)); });
  EXPECT_THAT(log_.lines, HasSubstr("invalid after pass 'x'"));
  EXPECT_THAT(log_.lines, HasSubstr("before: %sum = OpIAdd %int %int_1 %int_1\n"
                                    "  after:  %sum = OpIAdd %float %int_1 %int_1\n"));
  EXPECT_NE(spvp_type_of(&ir->view, sum), floating);
}

TEST(Memory, RunningOutAtAnyAllocationIsSurvived) {
  for (const RuleCase& c : Cases()) {
    if (!c.is_module) continue;
    corpus::Words words = Assemble(c);
    validate_options options = OptionsFor(c.target);
    for (uint64_t refused = 1;; refused++) {
      GuardedHeap memory;
      MessageLog log;
      memory.fail_at = refused;
      try {
        bool is_valid = Load(memory, words, options, log);
        if (memory.allocations >= refused) continue;
        EXPECT_TRUE(is_valid) << c.name;
        break;
      } catch (const std::bad_alloc&) {
        EXPECT_EQ(log.lines, "") << c.name;
      }
    }
  }
}

TEST(Flags, RefuseUnfitValues) {
  validate_options options = validate_defaults();
  for (const char* value : {"", "-1", "1x", "4294967296"}) {
    EXPECT_FALSE(validate_set_flag(&options, "max-id-bound", value)) << value;
  }
  for (const char* value : {"8", "8:", "8:3", "0:4"}) {
    EXPECT_FALSE(validate_set_flag(&options, "image-descriptor-layout", value)) << value;
  }
  EXPECT_FALSE(validate_set_flag(&options, "relax", ""));
  EXPECT_EQ(options.max_id_bound, validate_defaults().max_id_bound);
}

}  // namespace
}  // namespace validation
