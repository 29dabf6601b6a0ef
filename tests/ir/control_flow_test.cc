// The SDK's edits of control flow. Most tests rebuild a computation in another shape, and then have
// the validator and the interpreter judge the result.
#include "tests/ir/fixture.h"

extern "C" {
#include "core/host/interpret/interpret.h"
#include "core/host/validate/validate.h"
}

namespace {

using testing::HasSubstr;
using testing::Not;

// A shader that loads %20, a number below 8, runs `body`, and stores %99.
std::string Shader(const std::string& body, const std::string& decorations = "") {
  return R"(OpCapability Shader
OpCapability ShaderNonUniform
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %1 "main" %8
OpExecutionMode %1 LocalSize 1 1 1
OpDecorate %5 Block
OpMemberDecorate %5 0 Offset 0
OpDecorate %8 DescriptorSet 0
OpDecorate %8 Binding 0
)" + decorations +
         R"(
%2 = OpTypeVoid
%3 = OpTypeFunction %2
%4 = OpTypeInt 32 0
%5 = OpTypeStruct %4
%6 = OpTypePointer StorageBuffer %5
%7 = OpTypePointer StorageBuffer %4
%8 = OpVariable %6 StorageBuffer
%9 = OpTypeBool
%10 = OpConstant %4 0
%11 = OpConstant %4 1
%12 = OpConstant %4 3
%13 = OpConstant %4 7
%1 = OpFunction %2 None %3
%17 = OpLabel
%18 = OpAccessChain %7 %8 %10
%19 = OpLoad %4 %18
%20 = OpBitwiseAnd %4 %19 %13
%21 = OpULessThan %9 %20 %12
)" + body +
         R"(
OpStore %18 %99
OpReturn
OpFunctionEnd
)";
}

bool IsValid(TestModule& t) {
  validate_options options = validate_defaults();
  bool is_valid = false;
  t.heap.Run([&] { is_valid = validate_module(t.ir, &options, nullptr, &t.sink); });
  return is_valid;
}

// Runs `edit` on one module, expects it to do what `source` does, and returns its text.
std::string Equivalent(const std::string& source,
                       const std::function<void(TestModule& t, spvp_module* m)>& edit) {
  TestModule original(source);
  TestModule t(source);
  EXPECT_EQ(t.Run([&] { edit(t, t.m); }), PASS_CHANGED) << t.errors;
  if (!IsValid(t)) {
    ADD_FAILURE() << t.errors << t.Text();
    return "";
  }
  equiv_options options = {};
  equiv_report report;
  interpret_equiv(original.ir, t.ir, &options, &report);
  EXPECT_EQ(report.verdict, EQUIV_SAME) << report.text << t.Text();
  return t.Text();
}

// Replaces a select by an if with or without an else.
void ExpandSelect(spvp_module* m, spvp_inst select, bool has_else) {
  spvp_type type = spvp_type_of(m, select);
  spvp_builder b = spvp_builder_at(m, spvp_before(m, select));
  spvp_push_if(&b, spvp_operand(m, select, 0));
  spvp_inst if_true = spvp_build(&b, SpvOpCopyObject, type, spvp_operand(m, select, 1));
  spvp_inst if_false = spvp_operand(m, select, 2);
  if (has_else) {
    spvp_push_else(&b);
    if_false = spvp_build(&b, SpvOpCopyObject, type, if_false);
  }
  spvp_pop_if(&b);
  spvp_replace(m, select, spvp_if_phi(&b, if_true, if_false));
}

TEST(Builder, BuildsAnIfInAnyBlock) {
  const char* bodies[] = {
      "%50 = OpSelect %4 %21 %13 %20 %99 = OpIAdd %4 %50 %11",
      // The header is the whole loop.
      R"(OpBranch %30
         %30 = OpLabel %31 = OpPhi %4 %10 %17 %99 %30
         %50 = OpSelect %4 %21 %11 %12 %99 = OpIAdd %4 %31 %50 %32 = OpULessThan %9 %99 %13
         OpLoopMerge %33 %30 None OpBranchConditional %32 %30 %33
         %33 = OpLabel)",
      // The header is the continue target of a loop of two blocks, as only a kernel may have.
      R"(OpBranch %30
         %30 = OpLabel %31 = OpPhi %4 %10 %17 %99 %34
         %50 = OpSelect %4 %21 %11 %12 OpLoopMerge %33 %30 None OpBranch %34
         %34 = OpLabel %99 = OpIAdd %4 %31 %50 %32 = OpULessThan %9 %99 %13
         OpBranchConditional %32 %30 %33
         %33 = OpLabel)",
  };
  for (const char* body : bodies) {
    for (bool has_else : {false, true}) {
      SCOPED_TRACE(body);
      auto edit = [&](TestModule& t, spvp_module* m) { ExpandSelect(m, t[50], has_else); };
      EXPECT_THAT(Equivalent(Shader(body), edit), Not(HasSubstr("OpSelect ")));
    }
  }
}

TEST(Builder, BuildsASwitch) {
  const char* body = "%50 = OpIEqual %9 %20 %12 %99 = OpSelect %4 %50 %13 %20";
  Equivalent(Shader(body), [](TestModule& t, spvp_module* m) {
    spvp_builder b = spvp_builder_at(m, spvp_before(m, t[99]));
    spvp_push_switch(&b, t[20]);
    spvp_push_case(&b, 3);
    spvp_push_case(&b, 8);
    spvp_build(&b, SpvOpUnreachable, 0);
    spvp_push_default(&b);
    spvp_pop_switch(&b);
    spvp_replace(m, t[99], spvp_merge_phi(&b, t[99], SPVP_WORDS(t[13], 0, t[20])));
  });
}

// Computes 3 * min(%20, 3) by adding, with one break for each of the two bounds.
TEST(Builder, BuildsALoopWithBreaks) {
  const char* body = "%50 = OpSelect %4 %21 %20 %12 %99 = OpIMul %4 %50 %12";
  Equivalent(Shader(body), [](TestModule& t, spvp_module* m) {
    spvp_builder b = spvp_builder_at(m, spvp_before(m, t[99]));
    spvp_push_loop(&b);
    spvp_inst i = spvp_loop_phi(&b, t[10]);
    spvp_inst sum = spvp_loop_phi(&b, t[10]);
    spvp_break_if(&b, spvp_build(&b, SpvOpIEqual, t[9], i, t[20]));
    spvp_inst more = spvp_build(&b, SpvOpIAdd, t[4], sum, t[12]);
    spvp_inst next = spvp_build(&b, SpvOpIAdd, t[4], i, t[11]);
    spvp_push_if(&b, spvp_build(&b, SpvOpIEqual, t[9], next, t[12]));
    spvp_break(&b);
    spvp_pop_if(&b);
    spvp_set_next_value(&b, i, next);
    spvp_set_next_value(&b, sum, more);
    spvp_pop_loop(&b);
    spvp_replace(m, t[99], spvp_merge_phi(&b, t[99], SPVP_WORDS(sum, more)));
  });
}

TEST(Builder, MisuseFailsThePass) {
  TestModule t(Shader("%99 = OpIAdd %4 %20 %11"));
  const std::pair<std::function<void(spvp_builder*)>, const char*> misuses[] = {
      {[](spvp_builder* b) { spvp_pop_loop(b); }, "innermost open construct is no loop"},
      {[](spvp_builder* b) { spvp_break(b); }, "has no open loop"},
      {[](spvp_builder* b) { spvp_push_else(b), spvp_push_else(b); }, "a second else"},
      {[&](spvp_builder* b) { spvp_pop_if(b), spvp_merge_phi(b, t[20], SPVP_WORDS(t[20])); },
       "one value for each way out"},
      {[](spvp_builder* b) { spvp_pop_if(b), spvp_pop_if(b); }, "has no open if"},
      {[](spvp_builder*) {}, "left a construct of a builder open"},
      {[](spvp_builder* b) { spvp_push_loop(b), spvp_break_if(b, 0); }, "spvp_break_if was given"},
      {[](spvp_builder* b) { spvp_push_if(b, 0); }, "spvp_push_if was given"},
      {[](spvp_builder* b) { spvp_pop_if(b), spvp_if_phi(b, 0, 0); }, "that is no value"},
  };
  for (const auto& misuse : misuses) {
    auto pass = [&] {
      spvp_builder b = spvp_builder_at(t.m, spvp_before(t.m, t[99]));
      spvp_push_if(&b, t[21]);
      misuse.first(&b);
    };
    EXPECT_EQ(t.Run(pass), PASS_FAILED);
    EXPECT_THAT(t.errors, HasSubstr(misuse.second));
    EXPECT_EQ(t.Write(), t.input);
  }
}

TEST(Builder, AConstructThatWasRolledBackNeedNotBeClosed) {
  TestModule t(Shader("%99 = OpIAdd %4 %20 %11"));
  auto pass = [&] {
    uint32_t savepoint = spvp_savepoint(t.m);
    spvp_builder b = spvp_builder_at(t.m, spvp_before(t.m, t[99]));
    spvp_push_if(&b, t[21]);
    spvp_roll_back(t.m, savepoint);
  };
  EXPECT_EQ(t.Run(pass), PASS_UNCHANGED) << t.errors;
}

// This is the manual's example.
TEST(Builder, GuardsALoadThatIsNonUniform) {
  TestModule t(Shader("%99 = OpLoad %4 %18", "OpDecorate %99 NonUniform"));
  auto pass = [&] {
    spvp_builder b = spvp_builder_at(t.m, spvp_before(t.m, t[99]));
    spvp_push_if(&b, t[21]);
    spvp_inst guarded = spvp_duplicate(t.m, t[99], b.at);
    spvp_pop_if(&b);
    spvp_inst phi = spvp_if_phi(&b, guarded, spvp_zero(t.m, t[4]));
    spvp_substitute(t.m, t[99], phi);
    EXPECT_TRUE(spvp_is(t.m, guarded, SPVP_NON_UNIFORM));
    EXPECT_TRUE(spvp_is(t.m, phi, SPVP_NON_UNIFORM));
  };
  EXPECT_EQ(t.Run(pass), PASS_CHANGED) << t.errors;
  EXPECT_TRUE(IsValid(t)) << t.errors;
  EXPECT_THAT(t.Text(), Not(HasSubstr("%99 = OpLoad")));
}

const char kDiamond[] = R"(OpSelectionMerge %32 None OpBranchConditional %21 %30 %31
  %30 = OpLabel %33 = OpPhi %4 %13 %17 OpBranch %32
  %31 = OpLabel OpBranch %32
  %32 = OpLabel %99 = OpPhi %4 %33 %30 %20 %31)";

TEST(Edges, RedirectingTakesValuesThroughTheOldTarget) {
  std::string text = Equivalent(Shader(kDiamond), [](TestModule& t, spvp_module* m) {
    spvp_redirect_edge(m, t[17], t[30], t[32]);
    spvp_remove_unreachable(m, t[1], spvp_new_map(m));
  });
  EXPECT_THAT(text, HasSubstr("%99 = OpPhi %4 %20 %31 %13 %17\n"));
}

TEST(Edges, JoiningUndoesSplitting) {
  TestModule t(Shader(kDiamond));
  auto pass = [&] {
    EXPECT_EQ(spvp_joinable_successor(t.m, t[31]), 0U);
    spvp_block between = spvp_split_edge(t.m, t[31], t[32]);
    EXPECT_EQ(spvp_phi_value(t.m, t[99], between), t[20]);
    EXPECT_EQ(spvp_joinable_successor(t.m, t[31]), between);
    EXPECT_TRUE(spvp_join_blocks(t.m, t[31]));
  };
  EXPECT_NE(t.Run(pass), PASS_FAILED) << t.errors;
  EXPECT_EQ(t.Text(), TestModule(Shader(kDiamond)).Text());
}

TEST(Edges, AMissingOrSharedEdgeFailsThePass) {
  TestModule t(Shader(kDiamond));
  EXPECT_EQ(t.Run([&] { spvp_redirect_edge(t.m, t[30], t[31], t[32]); }), PASS_FAILED);
  EXPECT_THAT(t.errors, HasSubstr("spvp_redirect_edge was given blocks with no edge"));
  EXPECT_EQ(t.Run([&] { spvp_join_blocks(t.m, t[30]); }), PASS_FAILED);
  EXPECT_THAT(t.errors, HasSubstr("whose successor has another edge"));
}

TEST(Edges, APreheaderHasPhisThatAreAsNonUniform) {
  const char* body = R"(OpSelectionMerge %30 None OpBranchConditional %21 %30 %34
    %34 = OpLabel OpBranch %30
    %30 = OpLabel %31 = OpPhi %4 %10 %17 %20 %34 %99 %30
    %99 = OpIAdd %4 %31 %12 %32 = OpULessThan %9 %99 %13
    OpLoopMerge %33 %30 None OpBranchConditional %32 %30 %33
    %33 = OpLabel)";
  Equivalent(Shader(body, "OpDecorate %31 NonUniform"), [](TestModule& t, spvp_module* m) {
    spvp_block preheader = spvp_add_preheader(m, spvp_get_constructs(m, t[1]), t[30], 0);
    EXPECT_EQ(spvp_merge_block(m, t[17]), preheader);
    EXPECT_TRUE(spvp_is(m, spvp_phi_value(m, t[31], preheader), SPVP_NON_UNIFORM));
  });
}

// The new edge never runs. It skips a number, which needs a phi, and a pointer, which has none.
TEST(Edges, SsaIsRepairedAfterABreakFromAConstructThatRunsOnce) {
  const char* body = R"(OpBranch %30
    %30 = OpLabel OpBranch %31
    %31 = OpLabel %40 = OpIAdd %4 %20 %12 %41 = OpAccessChain %7 %8 %10 OpBranch %32
    %32 = OpLabel %42 = OpLoad %4 %41 %99 = OpIAdd %4 %40 %42)";
  for (spvp_wrapper kind : {SPVP_WRAP_SWITCH, SPVP_WRAP_LOOP}) {
    Equivalent(Shader(body), [&](TestModule& t, spvp_module* m) {
      spvp_block source = t[30];
      spvp_map* map = spvp_new_map(m);
      spvp_put(m, map, source, t[32]);
      EXPECT_FALSE(spvp_keeps_dominance(m, t[1], map));
      spvp_remove(m, spvp_last(m, t[17]));
      spvp_run_once(m, spvp_at_end(m, t[17]), kind, source, t[32]);
      spvp_rewrite(m, spvp_last(m, source), SpvOpBranchConditional, 0, spvp_bool(m, false), t[32],
                   t[31]);
      spvp_shortcut shortcut = {t[32], spvp_span_of(&source, 1), 0, SPVP_PHI_ALWAYS};
      uint32_t savepoint = spvp_savepoint(m);
      EXPECT_FALSE(spvp_repair_ssa(m, spvp_get_dominators(m, t[1]), &shortcut, map));
      spvp_roll_back(m, savepoint);
      shortcut.resume = t[32];
      EXPECT_TRUE(spvp_repair_ssa(m, spvp_get_dominators(m, t[1]), &shortcut, map));
      spvp_clear(map);
      EXPECT_TRUE(spvp_keeps_dominance(m, t[1], map));
    });
  }
}

const char kSampling[] = R"(OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %1 "main" %8 %9
OpExecutionMode %1 OriginUpperLeft
%2 = OpTypeVoid
%3 = OpTypeFunction %2
%4 = OpTypeFloat 32
%5 = OpTypeImage %4 2D 0 0 0 1 Unknown
%6 = OpTypeSampler
%7 = OpTypeSampledImage %5
%10 = OpTypePointer UniformConstant %5
%11 = OpTypePointer UniformConstant %6
%8 = OpVariable %10 UniformConstant
%9 = OpVariable %11 UniformConstant
%12 = OpTypeVector %4 4
%13 = OpConstantNull %12
%1 = OpFunction %2 None %3
%20 = OpLabel
%21 = OpLoad %5 %8
%22 = OpLoad %6 %9
%23 = OpSampledImage %7 %21 %22
%24 = OpImageSampleImplicitLod %12 %23 %13
OpReturn
OpFunctionEnd
)";

TEST(SampledImage, FollowsItsUserIntoAnotherBlock) {
  TestModule t(kSampling);
  auto pass = [&] { spvp_set_branch(t.m, t[20], spvp_split_block(t.m, t[24])); };
  ASSERT_EQ(t.Run(pass), PASS_CHANGED) << t.errors;
  EXPECT_TRUE(IsValid(t)) << t.errors;
  EXPECT_EQ(spvp_operand(t.m, t[24], 0), spvp_prev(t.m, t[24]));
  EXPECT_THAT(t.Text(), HasSubstr("%22 = OpLoad %6 %9\nOpBranch"));
}

TEST(Phis, SupportDependsOnTheTypeAndTheCapabilities) {
  TestModule t(kSampling);
  t.Run([&] {
    spvp_module* m = t.m;
    spvp_type pointer = spvp_pointer_type(m, SpvStorageClassWorkgroup, t[4]);
    EXPECT_EQ(spvp_phi_support_of(m, t[24]), SPVP_PHI_ALWAYS);
    EXPECT_EQ(spvp_phi_support_of(m, t[21]), SPVP_PHI_UNTIL_LEGALIZED);
    EXPECT_EQ(spvp_phi_support_of(m, t[2]), SPVP_PHI_NEVER);
    EXPECT_EQ(spvp_phi_support_of(m, spvp_float_type(m, 16)), SPVP_PHI_NEVER);
    EXPECT_EQ(spvp_phi_support_of(m, pointer), SPVP_PHI_UNTIL_LEGALIZED);
    spvp_emit(m, spvp_at_end(m, SPVP_CAPABILITIES), SpvOpCapability, 0,
              SpvCapabilityVariablePointers);
    EXPECT_EQ(spvp_phi_support_of(m, pointer), SPVP_PHI_WITH_CAPABILITY);
    EXPECT_FALSE(spvp_may_pass_phi(m, pointer));
  });
}

TEST(Iteration, UntilSettledIgnoresEditsThatWereRolledBack) {
  TestModule t(Shader(kDiamond));
  int rounds = 0;
  t.Run([&] {
    spvp_until_settled (t.m) {
      if (++rounds > 10) break;
      spvp_set_operand(t.m, t[33], 0, t[12]);
      uint32_t savepoint = spvp_savepoint(t.m);
      spvp_split_edge(t.m, t[31], t[32]);
      spvp_roll_back(t.m, savepoint);
    }
  });
  EXPECT_EQ(rounds, 2);
}

}  // namespace
