// Finishing passes, as the shipped plugins use them to keep loops safe for SPIRV-Cross.
#include "tests/cli/fixture.h"

namespace {

using testing::HasSubstr;
using testing::Not;

// After ssa-rewrite, the counter's phi would come before the phi of the sum that it indexes.
constexpr char kSum[] = R"(
            OpCapability Shader
            OpMemoryModel Logical GLSL450
            OpEntryPoint GLCompute %main "main" %table
            OpExecutionMode %main LocalSize 1 1 1
    %void = OpTypeVoid
  %action = OpTypeFunction %void
    %bool = OpTypeBool
     %int = OpTypeInt 32 1
    %zero = OpConstant %int 0
     %one = OpConstant %int 1
   %eight = OpConstant %int 8
   %array = OpTypeArray %int %eight
%to_array = OpTypePointer Workgroup %array
 %to_item = OpTypePointer Workgroup %int
%to_local = OpTypePointer Function %int
   %table = OpVariable %to_array Workgroup
    %main = OpFunction %void None %action
   %entry = OpLabel
     %sum = OpVariable %to_local Function %zero
       %i = OpVariable %to_local Function %zero
            OpBranch %header
  %header = OpLabel
   %count = OpLoad %int %i
    %more = OpSLessThan %bool %count %eight
            OpLoopMerge %exit %latch None
            OpBranchConditional %more %latch %exit
   %latch = OpLabel
      %at = OpAccessChain %to_item %table %count
    %item = OpLoad %int %at
  %before = OpLoad %int %sum
   %after = OpIAdd %int %before %item
            OpStore %sum %after
    %step = OpIAdd %int %count %one
            OpStore %i %step
            OpBranch %header
    %exit = OpLabel
   %total = OpLoad %int %sum
   %first = OpAccessChain %to_item %table %zero
            OpStore %first %total
            OpReturn
            OpFunctionEnd
)";

class FinishingTest : public CliTest {
 protected:
  void SetUp() override {
    CliTest::SetUp();
    Copy("plugins/ssa-rewrite/libssa-rewrite.so", "prefix/lib/spvpass/libssa-rewrite.so");
    Copy("plugins/loops/libloops.so", "prefix/lib/spvpass/libloops.so");
    WriteFile("sum.spvasm", kSum);
  }

  // The names of the passes that ran, as --stats lists them.
  static std::string Ran(const std::string& arguments) {
    Result result = Spvpass("run " + arguments + " --stats stats.json");
    EXPECT_EQ(result.status, 0) << result.err;
    return ReadFile("stats.json");
  }
};

TEST_F(FinishingTest, APipelineThatListsItsOwnPassesIsFinished) {
  EXPECT_THAT(Ran("--passes ssa-rewrite sum.spvasm -o finished.spv"), HasSubstr("portable-loops"));
  Ran("--passes ssa-rewrite,portable-loops sum.spvasm -o listed.spv");
  EXPECT_EQ(ReadFile("finished.spv"), ReadFile("listed.spv"));
  Ran("--passes '' sum.spvasm -o sum.spv");
  EXPECT_EQ(Spvpass("opt --ssa-rewrite sum.spv -o opt.spv").status, 0);
  EXPECT_EQ(ReadFile("opt.spv"), ReadFile("listed.spv"));
  EXPECT_THAT(Spvpass("plan --passes ssa-rewrite").out, HasSubstr("portable-loops"));
}

TEST_F(FinishingTest, TheRunFailsIfItNeedsWhatTheTargetLacks) {
  WriteFile("p.yaml", "target: {lacks: [OpCopyObject]}\npasses: [ssa-rewrite]");
  // When each variable indexes the load that feeds the other, one of them has to be copied.
  WriteFile("cycle.spvasm",
            Replaced(Replaced(kSum, "%sum %after", "%sum %item"), "%step = OpIAdd %int %count %one",
                     "%next = OpAccessChain %to_item %table %before\n%step = OpLoad %int %next"));
  Result result = Spvpass("run -p p.yaml cycle.spvasm -o out.spv --no-reproducer");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("'portable-loops' of plugin 'loops' failed, because it"));
}

TEST_F(FinishingTest, WithoutTurnsItOff) {
  Ship("both", "passes: [ssa-rewrite, portable-loops]");
  WriteFile("raw.yaml", "passes: [{include: both, without: [portable-loops]}]");
  EXPECT_THAT(Ran("-p raw.yaml sum.spvasm -o raw.spv"), Not(HasSubstr("portable-loops")));
  Ran("-p both sum.spvasm -o safe.spv");
  EXPECT_NE(ReadFile("raw.spv"), ReadFile("safe.spv"));

  // The loop is as unsafe as before, but a pipeline that changes nothing gives the same bytes.
  Ran("--passes ssa-rewrite raw.spv -o again.spv");
  EXPECT_EQ(ReadFile("again.spv"), ReadFile("raw.spv"));
}

TEST_F(FinishingTest, ItIsNotReportedWhereItHasNothingToDo) {
  WriteFile("sum.spvasm", Replaced(kSum, "%table %count", "%table %one"));
  EXPECT_THAT(Ran("--passes ssa-rewrite sum.spvasm -o out.spv"), Not(HasSubstr("portable-loops")));
}

TEST_F(FinishingTest, AnInstallationThatLacksItWarns) {
  fs::remove("prefix/lib/spvpass/libloops.so");
  Result result = Spvpass("run --passes ssa-rewrite sum.spvasm -o out.spv");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.err,
              HasSubstr("'portable-loops' should follow those of plugin 'ssa-rewrite'"));
}

}  // namespace
