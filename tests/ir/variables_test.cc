// The SDK's calls for access chains, variables, members and memory operands.
#include "tests/ir/fixture.h"

namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

// %9 is struct { uint a; float b[2]; float c; }.
const char kModule[] = R"(
OpCapability Shader
OpMemoryModel Logical GLSL450
OpName %40 "data"
OpMemberName %9 0 "a"
OpMemberName %9 2 "c"
OpMemberDecorate %9 2 RelaxedPrecision
%2 = OpTypeVoid
%3 = OpTypeFunction %2
%4 = OpTypeInt 32 0
%5 = OpTypeFloat 32
%20 = OpConstant %4 0
%21 = OpConstant %4 1
%22 = OpConstant %4 2
%23 = OpConstant %5 0.5
%8 = OpTypeArray %5 %22
%9 = OpTypeStruct %4 %8 %5
%10 = OpTypePointer Private %9
%11 = OpTypePointer Private %5
%12 = OpTypePointer Workgroup %9
%13 = OpTypePointer Workgroup %5
%24 = OpConstantNull %8
%25 = OpConstantComposite %9 %20 %24 %23
%40 = OpVariable %10 Private
%41 = OpVariable %12 Workgroup
%42 = OpVariable %13 Workgroup
%50 = OpFunction %2 None %3
%51 = OpLabel
%52 = OpUndef %4
%53 = OpAccessChain %11 %40 %21 %52
%54 = OpLoad %5 %53 MakePointerVisible|NonPrivatePointer %22
%55 = OpCompositeInsert %9 %52 %25 0
%56 = OpCompositeExtract %5 %55 2
OpCopyMemory %42 %53 Aligned|MakePointerAvailable|MakePointerVisible 4 %21 %22
OpReturn
OpFunctionEnd
)";

TEST(Paths, StepsGiveEachIndexWithItsComposite) {
  TestModule module(kModule);
  spvp_module* m = module.m;
  module.Run([&] {
    std::vector<uint32_t> seen;
    spvp_foreach_step (m, module[53], step) {
      seen.insert(seen.end(), {step.type, step.index, spvp_is_constant_step(m, step)});
    }
    EXPECT_THAT(seen, ElementsAre(module[9], module[21], 1, module[8], module[52], 0));
    EXPECT_EQ(spvp_selected_type(m, module[55]), module[4]);
    EXPECT_EQ(spvp_first_step(m, module[56]).literal, 2U);
    spvp_foreach_step (m, module[54], step) ADD_FAILURE() << "a load has no indices";
  });
}

TEST(Variables, ChainsFollowANewStorageClass) {
  TestModule module(kModule);
  module.Run(
      [&] { spvp_retype_variable(module.m, module[40], SpvStorageClassWorkgroup, module[9]); });
  EXPECT_THAT(module.Text(), AllOf(HasSubstr("%40 = OpVariable %12 Workgroup"),
                                   HasSubstr("%53 = OpAccessChain %13 %40")));
}

TEST(Variables, APartHasItsMembersNameAndDecorations) {
  TestModule module(kModule);
  spvp_module* m = module.m;
  module.Run([&] {
    spvp_inst part = spvp_emit_part(m, module[40], 2);
    EXPECT_EQ(spvp_type_of(m, part), module[11]);
    EXPECT_STREQ(spvp_name(m, part), "data.c");
    EXPECT_TRUE(spvp_is(m, part, SPVP_RELAXED_PRECISION));
  });
}

pass_outcome Reorder(TestModule& module, const std::vector<uint32_t>& members) {
  return module.Run([&] {
    spvp_member_order order = {module[9], {members.data(), static_cast<uint32_t>(members.size())}};
    spvp_reorder_members(module.m, &order, 1);
  });
}

TEST(Members, UsersAndAnnotationsFollowANewOrder) {
  TestModule module(kModule);
  ASSERT_EQ(Reorder(module, {1, 2}), PASS_CHANGED);
  EXPECT_THAT(module.Text(),
              AllOf(HasSubstr("%53 = OpAccessChain %11 %40 %20 %52\n"),
                    HasSubstr("%56 = OpCompositeExtract %5 %25 1\n"), Not(HasSubstr("\"a\""))));
  ASSERT_EQ(Reorder(module, {1, 0}), PASS_CHANGED);
  EXPECT_THAT(module.Text(), AllOf(HasSubstr("%9 = OpTypeStruct %5 %8\n"),
                                   HasSubstr("%25 = OpConstantComposite %9 %23 %24\n"),
                                   HasSubstr("%53 = OpAccessChain %11 %40 %21 %52\n"),
                                   HasSubstr("OpMemberName %9 0 \"c\""),
                                   HasSubstr("OpMemberDecorate %9 0 RelaxedPrecision")));
}

TEST(Members, AWrongOrderFailsThePass) {
  for (const std::vector<uint32_t>& members : {std::vector<uint32_t>{0, 1}, {1, 2, 2}, {1, 2, 3}}) {
    TestModule module(kModule);
    const std::string before = module.Text();
    EXPECT_EQ(Reorder(module, members), PASS_FAILED);
    EXPECT_EQ(module.Text(), before);
  }
}

TEST(Accesses, AParameterGoesAfterThoseOfLowerBits) {
  TestModule module(kModule);
  module.Run([&] {
    EXPECT_EQ(spvp_alignment(module.m, module[54]), 0U);
    spvp_set_alignment(module.m, module[54], 16);
    spvp_set_alignment(module.m, module[54], 8);
    EXPECT_EQ(spvp_alignment(module.m, module[54]), 8U);
  });
  EXPECT_THAT(module.Text(), HasSubstr("%53 Aligned|MakePointerVisible|NonPrivatePointer 8 %22\n"));
}

TEST(Accesses, EachSideOfASplitCopyKeepsItsOwnScope) {
  TestModule module(kModule);
  module.Run([&] { spvp_split_copy(module.m, spvp_next(module.m, module[56])); });
  EXPECT_THAT(module.Text(), AllOf(HasSubstr("OpLoad %5 %53 Aligned|MakePointerVisible 4 %22\n"),
                                   HasSubstr(" Aligned|MakePointerAvailable 4 %21\n")));
}

}  // namespace
