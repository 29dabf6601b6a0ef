// `--driver`, with the shipped plugin on a mock of Vulkan. Its count of instructions is the
// counter.
#include "tests/cli/ab_fixture.h"

namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class DriverTest : public AbTest {
 protected:
  void SetUp() override {
    AbTest::SetUp();
    Copy("plugins/driver/libdriver.so", "prefix/lib/spvpass/libdriver.so");
    Copy("tests/cli/libmock_vulkan.so", "mock/libvulkan.so.1");
  }

  static Result WithDriver(const std::string& arguments, const std::string& variables = "") {
    fs::remove("compilations");
    return Spvpass(arguments,
                   "env -u VK_DRIVER_FILES XDG_CACHE_HOME=cache LD_LIBRARY_PATH=mock " + variables);
  }

  static Result Ab(const std::string& arguments, const std::string& variables = "") {
    return WithDriver("ab --repeat 0 --driver default " + arguments, variables);
  }
};

TEST_F(DriverTest, EachStatisticIsAMetricAndTheLayoutIsTheInputs) {
  WriteFile("icd.json", "{}");
  WriteFile("both.yaml", "passes: [count-down, drop-unused]");
  Result result = Ab("input both.yaml --corpus corpus --driver icd.json --json -");
  ASSERT_EQ(result.status, 0) << result.err;
  const std::string& json = result.out;
  EXPECT_EQ(Number(json, {"totals", "driver.instructions"}), 39);
  EXPECT_EQ(Number(json, {"totals", "totals", "driver.code-size-bytes"}),
            Number(json, {"totals", "totals", "bytes"}));
  EXPECT_GT(Number(json, {"differences", "bindings"}), 0);
  EXPECT_EQ(Number(json, {"totals", "totals", "driver.descriptors"}), 6);
  EXPECT_GT(Number(json, {"totals", "driver.compile-time"}), 0);
  EXPECT_THAT(json + result.err,
              AllOf(HasSubstr("\"name\": \"Mock, icd.json\""), Not(HasSubstr("hash")),
                    Not(HasSubstr("chatty")), HasSubstr("\"opens_on\": \"driver.instructions\"")));
  EXPECT_THAT(Ab("input down --corpus corpus").out,
              AllOf(ContainsRegex("driver.instructions +39 +33 [^\n]* better"),
                    ContainsRegex("driver.subgroups-per-simd +39 +33 [^\n]* worse")));
}

TEST_F(DriverTest, ThePartnerStageIsValidAndHasEveryVarying) {
  std::string vertex = Runfile("tests/cli/varyings.spvasm"), fragment = vertex;
  while (fragment.find("Output") != std::string::npos)
    fragment = Replaced(fragment, "Output", "Input");
  fragment = Replaced(Replaced(fragment, "Vertex", "Fragment"), "OpDecorate",
                      "OpExecutionMode %main OriginUpperLeft\nOpDecorate");
  for (auto [shader, partner] : {std::pair{vertex, "stage-16.spv"}, {fragment, "stage-1.spv"}}) {
    WriteFile("one/a.spvasm", shader);
    Result result = Ab("input none --corpus one");
    ASSERT_EQ(result.status, 0) << result.err;
    result = Spvpass(std::string("val --target-env vulkan1.1 ") + partner);
    EXPECT_EQ(result.status, 0) << result.err;
    const std::string listing = Spvpass(std::string("dis ") + partner).out;
    for (const char* place :
         {"Location 1", "Location 3", "Component 2", "Location 4", "Location 6"})
      EXPECT_EQ(Count(listing, place), 1U) << place;
    // Each of the 14 scalars is read, or written with a value of its own, as is the position.
    EXPECT_EQ(Count(listing, shader == vertex ? "Fract" : "OpIMul"), shader == vertex ? 14U : 18U);
  }
}

TEST_F(DriverTest, ATessellationShaderGetsTheOtherThreeStages) {
  std::string control = Replaced(Runfile("tests/cli/varyings.spvasm"), "Shader", "Tessellation");
  control = Replaced(
      control, "OpDecorate",
      "OpExecutionMode %main Quads\nOpDecorate %matrix Patch\nOpDecorate %pair Patch\nOpDecorate");
  std::string evaluation = Replaced(control, "Vertex", "TessellationEvaluation");
  control = Replaced(control, "Vertex", "TessellationControl");
  while (evaluation.find("Output") != std::string::npos)
    evaluation = Replaced(evaluation, "Output", "Input");
  for (const std::string& shader : {control, evaluation}) {
    WriteFile("one/a.spvasm", shader);
    Result result = Ab("input none --corpus one");
    ASSERT_EQ(result.status, 0) << result.err;
    result = Spvpass("val --target-env vulkan1.1 stage-1.spv");
    EXPECT_EQ(result.status, 0) << result.err;
    const std::string listing = Spvpass("dis stage-1.spv").out;
    EXPECT_EQ(Count(listing, "OpEntryPoint"), 3U);
    EXPECT_THAT(listing,
                AllOf(HasSubstr("Location 4"), HasSubstr("Patch"), Not(HasSubstr("Triangles"))));
  }
}

TEST_F(DriverTest, ACrashAHangOrARefusalCostsOneModuleAndAMismatchComesFirst) {
  for (int counter : {41, 42, 44}) AddModule(counter);
  Result result = Ab("input down --corpus corpus --timeout 1 --json r.json --csv r.csv");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(
      result.out,
      AllOf(StartsWith("The driver compiles 2 modules under one variant and not under"),
            HasSubstr("41.spvasm, under input: The compiler 'Mock, by default' of plugin "
                      "'driver' crashed"),
            HasSubstr("44.spvasm, under down: The driver refused"),
            ContainsRegex("under no variant[^\n]*\n  42.spvasm: [^\n]* timed out"),
            HasSubstr("9 compared, 0 failed"), ContainsRegex("driver.instructions +39 +33 ")));
  EXPECT_THAT(ReadFile("r.json"), HasSubstr("\"compiled\": 6, \"mismatched\": 2"));
  EXPECT_THAT(ReadFile("r.csv"), ContainsRegex("44.spvasm,B,down,ok,[^\n]*,,The driver refused"));

  fs::remove("corpus/42.spvasm");
  EXPECT_EQ(Ab("input none --corpus corpus").status, 0);
  WriteFile("one/a.spvasm", Probe(43));
  result = Ab("input none --corpus one");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("compiled no module"));
}

TEST_F(DriverTest, AnOutputThatDoesNotFitTheInputsPipelineIsNotCompiled) {
  WriteFile("one/a.spvasm", Probe());
  WriteFile("other/a.spvasm", Replaced(Probe(), "\"main\"", "\"renamed\""));
  EXPECT_THAT(Ab("input folder:other --corpus one").out,
              HasSubstr("under folder:other: It lacks the input's entry point \"main\""));
}

TEST_F(DriverTest, TheLayoutGainsABindingThatOnlyTheOutputUses) {
  const auto storing_to = [](const std::string& binding) {
    return R"(OpCapability Shader
              OpMemoryModel Logical GLSL450
              OpEntryPoint GLCompute %main "main" %buffer
              OpExecutionMode %main LocalSize 1 1 1
              OpDecorate %block Block
              OpMemberDecorate %block 0 Offset 0
              OpDecorate %buffer DescriptorSet 0
              OpDecorate %buffer Binding )" +
           binding + R"(
      %void = OpTypeVoid
      %type = OpTypeFunction %void
      %uint = OpTypeInt 32 0
     %block = OpTypeStruct %uint
      %zero = OpConstantNull %block
   %pointer = OpTypePointer StorageBuffer %block
    %buffer = OpVariable %pointer StorageBuffer
      %main = OpFunction %void None %type
     %entry = OpLabel
              OpStore %buffer %zero
              OpReturn
              OpFunctionEnd)";
  };
  WriteFile("one/a.spvasm", storing_to("0"));
  WriteFile("other/a.spvasm", storing_to("1"));
  Result result = Ab("input folder:other --corpus one");
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.out, AllOf(ContainsRegex("driver.descriptors +1 +2 "),
                                HasSubstr("An application sees a difference")));
}

TEST_F(DriverTest, TheVulkanLayerIsGivenNoPipelineToRunOnWhatIsMeasured) {
  Result result = Ab("input down --corpus corpus", "SPVPASS_PIPELINE=size");
  EXPECT_EQ(result.status, 0) << result.err;
}

TEST_F(DriverTest, ResultsAreCachedByContentAndByWhatSteersTheDriver) {
  const auto compiles = [](const std::string& arguments, const std::string& variables = "") {
    EXPECT_THAT(Ab(arguments, variables).out, ContainsRegex("driver.instructions +39 +33 "));
    return fs::exists("compilations");
  };
  EXPECT_TRUE(compiles("input down --corpus corpus"));
  fs::rename("corpus", "moved");
  EXPECT_FALSE(compiles("none down --corpus moved"));
  EXPECT_TRUE(compiles("none down --corpus moved", "RADV_FORCE_FAMILY=other"));
  EXPECT_TRUE(compiles("none down --corpus moved --driver-cache none"));
  EXPECT_TRUE(compiles("none down --corpus moved --driver-cache elsewhere"));
  for (const std::string& name : FilesIn("cache")) {
    std::string entry = ReadFile("cache/" + name);
    entry[14] ^= 1;
    WriteFile("cache/" + name, entry);
  }
  EXPECT_TRUE(compiles("none down --corpus moved"));
}

TEST_F(DriverTest, AMissingDriverGetsAdvice) {
  const char* rows[][3] = {
      {"--driver gone.json", "", "Install your GPU's Vulkan driver"},
      {"", "MOCK_LACKS_STATISTICS=1", "No device has Vulkan 1.3 and VK_KHR_pipeline_executable"},
      {"", "MOCK_CRASHES_AT_ONCE=1", "crashed"},
      {"--driver-cache in.spv", "", "in.spv"},
      {"", "LD_LIBRARY_PATH=broken", "Install the Vulkan loader"}};
  WriteFile("broken/libvulkan.so.1", "");
  for (const auto& [flags, variables, message] : rows) {
    Result result = Ab(std::string("input none --corpus corpus ") + flags, variables);
    EXPECT_EQ(result.status, 1);
    EXPECT_EQ(Count(result.err, "error:"), 1U) << result.err;
    EXPECT_THAT(result.err, HasSubstr(message));
  }
}

TEST_F(DriverTest, AVendorsCompilerTakesThePlaceOfVulkan) {
  const std::string json =
      Ab("input none --corpus corpus --plugin more/libgauges.so --driver mk2 --json -").out;
  EXPECT_THAT(json, HasSubstr("\"name\": \"Gauge mk2\""));
  EXPECT_EQ(4 * Number(json, {"totals", "driver.words"}), Number(json, {"totals", "bytes"}));
}

// The probes' count-down improves the driver's instructions, and worsens its occupancy as much.
TEST_F(DriverTest, TuneImprovesADriversMetricWithinLimitsAndReportsEveryMetric) {
  AddModule(45);
  WriteFile("start.yaml", "passes: [{repeat: {max: 2}, passes: [count-down]}]");
  const std::string command =
      "tune start.yaml --corpus corpus -o best.yaml --driver default --trials 0 ";
  Result result = WithDriver(command + "--html page.html");
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(ReadFile("best.yaml"),
              AllOf(HasSubstr("--metric driver.instructions"), HasSubstr("max: 2")));
  EXPECT_THAT(result.out,
              AllOf(ContainsRegex("all +6 +27 +27 "), ContainsRegex("\n  bytes +7 "),
                    HasSubstr("1 module, such as corpus/45.spvasm: The driver refused")));
  EXPECT_THAT(ReadFile("page.html"), AllOf(HasSubstr("\"opens_on\": \"driver.instructions\""),
                                           HasSubstr("\"label\": \"best.yaml\"")));

  const std::string occupancy = command + "--metric driver.subgroups-per-simd ";
  EXPECT_THAT(WithDriver(occupancy).out,
              ContainsRegex("driver.instructions +6 +27 +39 [^\n]* worse\n"));
  EXPECT_THAT(
      WithDriver(occupancy + "--limit driver.instructions:30").out,
      ContainsRegex("driver.instructions +6 +27 +33 [^\n]* worse, within the limit of 30%"));
  EXPECT_EQ(WithDriver(command + "--metric driver.compile-time").status, 2);
}

TEST_F(DriverTest, TuneWritesNoPipelineWhoseOutputCrashesTheDriver) {
  for (const char* name : {"a", "b", "c", "d"})
    WriteFile(std::string("one/") + name + ".spvasm", Probe(41));
  for (const char* goal : {"bytes", "driver.subgroups-per-simd"}) {
    Result result = WithDriver(
        std::string("tune down --corpus one -o best.yaml --driver default --trials 0 --metric ") +
        goal);
    EXPECT_EQ(result.status, 0) << result.err;
    EXPECT_THAT(ReadFile("best.yaml"), HasSubstr("count-down")) << goal;
  }
}

TEST_F(DriverTest, TuneKeepsTheBestOutputOfEachModule) {
  // Here count-down would make the driver refuse. `shipped` is the best for 9, and lacks 8.
  WriteFile("corpus/deep/down.spvasm", Probe(44));
  fs::copy("corpus", "shipped", fs::copy_options::recursive);
  WriteFile("shipped/9.spvasm", Probe(2));
  fs::remove("shipped/8.spvasm");
  const std::string command =
      "tune input down folder:shipped --per-module --corpus corpus --driver default ";
  Result result = WithDriver(command + "-o best --csv r.csv");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, AllOf(HasSubstr("B: down (chosen for 5 modules)"),
                                HasSubstr("best of each against input")));
  const std::pair<std::string, std::string> expected[] = {
      {"4", "3"}, {"8", "7"}, {"9", "2"}, {"deep/down", "44"}};
  for (const auto& [name, counter] : expected)
    EXPECT_THAT(ReadFile("best/" + name + ".spvasm"),
                HasSubstr("%counter = OpConstant %uint " + counter + "\n"));
  EXPECT_THAT(ReadFile("r.csv"), HasSubstr("9.spvasm,D,folder:shipped,ok,"));

  WithDriver(command + "-o best --limit driver.subgroups-per-simd:15");
  EXPECT_THAT(ReadFile("best/4.spvasm"), HasSubstr("%counter = OpConstant %uint 4\n"));
  EXPECT_THAT(ReadFile("best/9.spvasm"), HasSubstr("%counter = OpConstant %uint 8\n"));
  for (const char* input : {"corpus", "shipped"})
    EXPECT_THAT(WithDriver(command + "-o " + input).err, HasSubstr("is also an input"));
  EXPECT_EQ(ReadFile("corpus/4.spvasm"), Probe(4));
}

}  // namespace
