// Variants: what parsing shares, and extraction from control flow of every shape.
#include <gmock/gmock.h>

#include <random>

#include "tests/api/calls.h"

namespace {

using testing::HasSubstr;
using namespace calls;

// A fragment shader whose branches test the booleans 0 to 2, the integer 3, and its input.
class Program {
 public:
  explicit Program(uint32_t seed) : random_(seed) {
    Statements(3, {});
    Return();
  }

  std::string Text() const {
    std::string text = R"(OpCapability Shader
      OpMemoryModel Logical GLSL450
      OpEntryPoint Fragment %main "main" %in %out
      OpExecutionMode %main OriginUpperLeft
      %file = OpString "variants.frag"
      OpName %b0 "FIRST"
      )" + names_ + R"(
      OpDecorate %in Location 0
      OpDecorate %in Flat
      OpDecorate %out Location 0
      OpDecorate %b0 SpecId 0
      OpDecorate %b1 SpecId 1
      OpDecorate %b2 SpecId 2
      OpDecorate %n SpecId 3
      %void = OpTypeVoid
      %signature = OpTypeFunction %void
      %bool = OpTypeBool
      %uint = OpTypeInt 32 0
      %b0 = OpSpecConstantTrue %bool
      %b1 = OpSpecConstantFalse %bool
      %b2 = OpSpecConstantTrue %bool
      %n = OpSpecConstant %uint 2
      %input = OpTypePointer Input %uint
      %output = OpTypePointer Output %uint
      %local = OpTypePointer Function %uint
      %in = OpVariable %input Input
      %out = OpVariable %output Output
    )";
    for (int i = 0; i < 8; i++) text += Constant(i) + " = OpConstant %uint " + Number(i) + "\n";
    return text + "%main = OpFunction %void None %signature\n%entry = OpLabel\n" + variables_ +
           "%x = OpVariable %local Function\n%first = OpLoad %uint %in\nOpStore %x %first\n" +
           code_ + "OpFunctionEnd\n";
  }

 private:
  // Where `break` and `continue` lead, if they are allowed.
  struct Exits {
    std::string breaks, continues;
    bool may_return = true;
  };

  static std::string Number(uint32_t value) { return std::to_string(value); }
  static std::string Constant(uint32_t value) { return "%c" + Number(value); }
  uint32_t Below(uint32_t bound) { return random_() % bound; }
  std::string Id() { return "%v" + Number(++ids_); }
  void Line(const std::string& line) { code_ += line + "\n"; }
  void Label(const std::string& id) { Line(id + " = OpLabel"); }

  std::string Value(const std::string& operation) {
    std::string id = Id();
    Line(id + " = " + operation);
    return id;
  }

  std::string LowBits() { return Value("OpBitwiseAnd %uint " + Value("OpLoad %uint %x") + " %c3"); }

  std::string Test() {
    uint32_t kind = Below(4);
    if (kind < 2) return "%b" + Number(Below(3));
    std::string subject = kind == 2 ? "%n" : LowBits();
    return Value("OpULessThan %bool " + subject + " " + Constant(1 + Below(3)));
  }

  std::string Condition() {
    std::string first = Test();
    if (Below(4)) return first;
    std::string second = Test();
    return Value((Below(2) ? "OpLogicalAnd %bool " : "OpLogicalOr %bool ") + first + " " + second);
  }

  void Return() {
    Line("OpStore %out " + Value("OpLoad %uint %x"));
    Line("OpReturn");
  }

  void Compute() {
    Line("OpLine %file " + Number(ids_) + " 0");
    std::string product = Value("OpIMul %uint " + Value("OpLoad %uint %x") + " %c5");
    names_ += "OpName " + product + " \"product\"\n";
    Line("OpStore %x " + Value("OpIAdd %uint " + product + " " + Constant(1 + Below(7))));
  }

  void Arm(const std::string& label, int depth, const Exits& exits, const std::string& next) {
    Label(label);
    Statements(depth - 1, exits);
    uint32_t end = Below(10);
    if (end == 0 && exits.may_return) return Return();
    std::string exit = end == 1 ? exits.breaks : end == 2 ? exits.continues : "";
    Line("OpBranch " + (exit.empty() ? next : exit));
  }

  void If(int depth, const Exits& exits) {
    std::string condition = Condition(), merge = Id(), yes = Id(), no = Below(3) ? merge : Id();
    std::string exit = Below(6) ? "" : Below(2) ? exits.breaks : exits.continues;
    Line("OpSelectionMerge " + merge + " None");
    Line("OpBranchConditional " + condition + " " + (exit.empty() ? yes : exit) + " " + no);
    if (exit.empty()) Arm(yes, depth, exits, merge);
    if (no != merge) Arm(no, depth, exits, merge);
    Label(merge);
  }

  void Switch(int depth, Exits exits) {
    std::string selector = Below(3) ? "%n" : LowBits(), merge = Id(), one = Id(), two = Id();
    Line("OpSelectionMerge " + merge + " None");
    Line("OpSwitch " + selector + " " + merge + " 1 " + one + " 2 " + two);
    exits.breaks = merge;
    Arm(one, depth, exits, Below(2) ? two : merge);
    Arm(two, depth, exits, merge);
    Label(merge);
  }

  void Loop(int depth, const Exits& outer) {
    std::string counter = Id(), head = Id(), body = Id(), step = Id(), merge = Id();
    variables_ += counter + " = OpVariable %local Function\n";
    Line("OpStore " + counter + " %c0\nOpBranch " + head);
    Label(head);
    std::string trips = Value("OpLoad %uint " + counter);
    std::string more = Value("OpULessThan %bool " + trips + (Below(2) ? " %n" : " %c2"));
    Line("OpLoopMerge " + merge + " " + step + " None");
    Line("OpBranchConditional " + more + " " + body + " " + merge);
    Arm(body, depth, {merge, step, outer.may_return}, step);
    Label(step);
    if (!Below(3)) If(1, {"", "", false});
    Line("OpStore " + counter + " " + Value("OpIAdd %uint " + trips + " %c1"));
    Line(Below(4) ? "OpBranch " + head
                  : "OpBranchConditional " + Test() + " " + head + " " + merge);
    Label(merge);
  }

  void Statements(int depth, const Exits& exits) {
    for (uint32_t count = 1 + Below(3); count; count--) {
      uint32_t kind = depth > 0 ? Below(8) : 0;
      if (kind < 2) Compute();
      if (kind >= 2 && kind < 6) If(depth, exits);
      if (kind == 6) Switch(depth, exits);
      if (kind == 7) Loop(depth, exits);
    }
  }

  std::mt19937 random_;
  uint32_t ids_ = 0;
  std::string names_, variables_, code_;
};

Values ValuesFor(uint32_t bits) {
  return {{0, bits & 1}, {1, bits >> 1 & 1}, {2, bits >> 2 & 1}, {3, bits >> 3 & 3}};
}

TEST(VariantTest, ExtractionKeepsTheMeaningOfRandomControlFlow) {
  Loaded l = Load(
      "on-undecided: warn\npasses: [ssa-rewrite, freeze-spec-const, "
      "{pass: extract-variant, verify: semantic}]");
  ASSERT_EQ(l.messages, "");
  for (uint32_t seed = 0; seed < 150; seed++) {
    Job job(ValuesFor(seed * 7));
    ASSERT_EQ(job.Run(l, Program(seed).Text()).outcome, SPVP_OUTCOME_DONE)
        << seed << ": " << job.messages;
    // Much of a program may be dead, but the runs must have been made and compared.
    EXPECT_THAT(job.messages, testing::AnyOf("", HasSubstr("The runs that agreed reached only")));
  }
}

TEST(VariantTest, AParsedShaderGivesTheBytesOfAWholeRun) {
  for (const char* yaml :
       {kSpecialize, "passes: [freeze-spec-const, extract-variant]",
        "passes: [ssa-rewrite, extract-variant, freeze-spec-const]",
        "preserve: [interface, spec-constants]\npasses: [include: specialize]",
        "verify: each\npasses: [include: specialize]",
        "passes: [{include: specialize, options: {freeze-spec-const: {ids: 1}}}]"}) {
    Loaded l = Load(yaml);
    ASSERT_EQ(l.messages, "");
    for (uint32_t seed = 0; seed < 25; seed++) {
      std::string text = Program(seed).Text();
      std::shared_ptr<spvp_shader> shader = Job().Parse(l, text);
      for (uint32_t bits : {seed, ~seed}) {
        Job whole(ValuesFor(bits)), parsed(ValuesFor(bits));
        ASSERT_EQ(whole.Run(l, text).outcome, SPVP_OUTCOME_DONE) << seed << whole.messages;
        ASSERT_EQ(parsed.Run(shader.get()).words, whole.words) << yaml << "\nseed " << seed;
      }
    }
  }
}

// A plugin with one pass, which notes what it sees each time that it runs.
class SharingTest : public testing::Test {
 protected:
  static spvp_status Look(spvp_module* m) {
    runs++;
    blocks = 0;
    spvp_foreach_function (m, function) {
      spvp_foreach_block (m, function, block) blocks++;
    }
    spvp_add_to_counter(m, "looks", 1);
    if (asks_for_user) spvp_pass_user(m);
    if (warns) spvp_report(m, SPVP_WARNING, 0, "I looked");
    return SPVP_OK;
  }

  void Parse(uint32_t flags, const std::string& steps) {
    pass_.name = "look";
    pass_.flags = flags;
    pass_.run = Look;
    linked_.plugin.passes = {&pass_, 1, sizeof pass_};
    loaded_ = Load("plugins: [looker]\npasses: [" + steps + "]", &linked_.bundle);
    ASSERT_EQ(loaded_.messages, "");
    shader_ = Job().Parse(loaded_, Program(1).Text());
    runs = 0;
  }

  void SetUp() override { asks_for_user = warns = false; }

  static inline uint32_t runs, blocks;
  static inline bool asks_for_user, warns;
  spvp_pass pass_ = {};
  Linked linked_{"looker"};
  Loaded loaded_;
  std::shared_ptr<spvp_shader> shader_;
};

TEST_F(SharingTest, LeadingOptimisationsRunOnceAndTheirFindingsReachEveryRun) {
  Parse(SPVP_PASS_OPTIMIZES, "look, freeze-spec-const, extract-variant");
  Job job;
  spvp_run_options options = job.Options();
  options.receive = [](void* log, const spvp_pass_result* f) {
    static_cast<Log*>(log)->messages += f->name + std::to_string(f->count);
  };
  job.Keep(spvp_shader_run(shader_.get(), &options, &job.out));
  EXPECT_EQ(job.messages, "looks1");
  EXPECT_EQ(runs, 0U);
}

TEST_F(SharingTest, AnyOtherPassRunsForEachVariant) {
  for (uint32_t flags : {0, SPVP_PASS_OPTIMIZES | SPVP_PASS_ALWAYS_RUNS}) {
    Parse(flags, "look, freeze-spec-const, extract-variant");
    Job().Run(shader_.get());
    EXPECT_EQ(runs, 1U);
    EXPECT_GT(blocks, 0U);
  }
}

TEST_F(SharingTest, APassThatAsksAboutTheCallerRunsAgainForOneThatAnswers) {
  asks_for_user = true;
  Parse(SPVP_PASS_OPTIMIZES, "look, freeze-spec-const, extract-variant");
  Job job;
  job.Run(shader_.get());
  EXPECT_EQ(runs, 0U);
  spvp_run_options options = job.Options();
  options.pass_user = &job;
  job.Keep(spvp_shader_run(shader_.get(), &options, &job.out));
  EXPECT_EQ(runs, 1U);
}

TEST_F(SharingTest, AWarningReachesEveryRun) {
  warns = true;
  Parse(SPVP_PASS_OPTIMIZES, "look, freeze-spec-const, extract-variant");
  EXPECT_THAT(Job().Run(shader_.get()).messages, HasSubstr("I looked"));
}

TEST_F(SharingTest, APassThatFixesConstantsIsGivenNoCode) {
  Parse(SPVP_PASS_FIXES_CONSTANTS, "look, freeze-spec-const, extract-variant");
  EXPECT_EQ(Job().Run(shader_.get()).outcome, SPVP_OUTCOME_DONE);
  EXPECT_EQ(runs, 1U);
  EXPECT_EQ(blocks, 0U);
}

}  // namespace
