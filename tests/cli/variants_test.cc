// spvpass run --variants.
#include "tests/cli/fixture.h"

namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class Variants : public CliTest {
 protected:
  void SetUp() override {
    CliTest::SetUp();
    for (std::string name : {"control-flow", "loops", "simplify", "spec-constants", "uniforms"})
      Copy("plugins/" + name + "/lib" + name + ".so", "prefix/lib/spvpass/lib" + name + ".so");
    Copy("tests/cli/libunruly.so", "prefix/lib/spvpass/libunruly.so");
    Copy("tests/cli/variants.spvasm", "uber.spvasm");
    ShipSpecialize("merge-blocks", "eliminate-dead-branches");
  }

  static void ShipSpecialize(const std::string& shared, const std::string& last) {
    Ship("specialize", "passes: [" + shared +
                           ", set-spec-const-default-value, freeze-spec-const, extract-variant, " +
                           last + "]");
  }

  // The variants start on line 3.
  static Result Make(const std::string& variants, const std::string& flags = "-p specialize") {
    WriteFile("v.yaml", "version: 1\nvariants:\n" + variants);
    return Spvpass("run uber.spvasm --variants v.yaml -o out " + flags);
  }

  static std::string Alone(const std::string& values, const std::string& flags = "-p specialize") {
    Result result =
        Spvpass("run uber.spvasm -o - --option 'set-spec-const-default-value.values=" + values +
                "' " + flags);
    EXPECT_EQ(result.status, 0) << result.err;
    return result.out;
  }
};

const char kDayAndNight[] = "  day: {SHADOWS: true, 3: 16}\n  night: {SHADOWS: false}\n";

TEST_F(Variants, EachHasTheBytesOfASingleRunAndTheIndexSaysWhichAreEqual) {
  for (std::string flags : {"-j 1", "-j 3", "--checked", "--verify each"}) {
    SCOPED_TRACE(flags);
    fs::remove_all("out");
    Result result = Make(
        "  day: &day {SHADOWS: true, 3: 16}\n  night: {SHADOWS: false}\n"
        "  dusk: {<<: *day, 3: 0.5}\n  noon: {GAIN: 16.0, 0: 1}\n  plain:\n",
        "-p specialize " + flags);
    ASSERT_EQ(result.err, "");
    EXPECT_EQ(result.status, 0);
    EXPECT_EQ(ReadFile("out/day.spv"), Alone("0:true 3:16"));
    EXPECT_EQ(ReadFile("out/night.spv"), Alone("0:false"));
    EXPECT_EQ(ReadFile("out/dusk.spv"), Alone("0:true 3:0.5"));
    EXPECT_EQ(ReadFile("out/index.json"), R"({"version": 1, "variants": [
  {"name": "day", "file": "day.spv", "same_as": "day"},
  {"name": "night", "file": "night.spv", "same_as": "night"},
  {"name": "dusk", "file": "dusk.spv", "same_as": "dusk"},
  {"name": "noon", "file": "noon.spv", "same_as": "day"},
  {"name": "plain", "file": "plain.spv", "same_as": "night"}
], "distinct": 3}
)");
  }
}

// A kernel is not extracted. Its sum folds to 10, which both %ten and the frozen %a are.
TEST_F(Variants, AKernelHasTheBytesOfASingleRun) {
  WriteFile("uber.spvasm", R"(
OpCapability Addresses OpCapability Kernel OpMemoryModel Physical32 OpenCL
OpEntryPoint Kernel %main "main" OpName %a "a" OpDecorate %a SpecId 0 OpDecorate %b SpecId 1
%void = OpTypeVoid %uint = OpTypeInt 32 0 %pointer = OpTypePointer CrossWorkgroup %uint
%signature = OpTypeFunction %void %pointer
%a = OpSpecConstant %uint 0 %b = OpSpecConstant %uint 0 %three = OpConstant %uint 3
%ten = OpConstant %uint 10
%main = OpFunction %void None %signature %out = OpFunctionParameter %pointer %entry = OpLabel
%nine = OpIMul %uint %three %three %sum = OpIAdd %uint %b %nine
OpStore %out %sum OpReturn OpFunctionEnd)");
  ShipSpecialize("simplify-instructions", "simplify-instructions");
  ASSERT_EQ(Make("  ten: {0: 10, 1: 1}").err, "");
  EXPECT_EQ(ReadFile("out/ten.spv"), Alone("0:10 1:1"));
}

TEST_F(Variants, APipelineThatDoesNotFreezeSetsDefaultsOfEveryType) {
  const std::string flags = "--passes set-spec-const-default-value";
  ASSERT_EQ(Make("  index: {0: True, COUNT: 0x10, BIAS: -2147483648, GAIN: -1e3, 4: -5000000000,\n"
                 "    5: -2, 6: 1.5, \"7\": 0.1, 10: 0}",
                 flags)
                .err,
            "");
  EXPECT_THAT(FilesIn("out"), ElementsAre("index.json", "index.spv"));
  EXPECT_EQ(ReadFile("out/index.spv"),
            Alone("0:true 1:16 2:-2147483648 3:-1000 4:-5000000000 5:-2 6:1.5 7:0.1", flags));
}

TEST_F(Variants, AMistakeHasItsLineAndWritesNothing) {
  const std::pair<std::string, const char*> rows[] = {
      {"b: {SHADOW: true}", "named 'SHADOW'. Did you mean 'SHADOWS'?"},
      {"b: {SHADOWS=true}", "`NAME: VALUE`"},
      {"b: {11: 1}", "no constant with SpecId 11. Its SpecIds are 0, 1, 2,"},
      {"b: {4294967296: 1}", "no constant with SpecId 4294967296"},
      {"b: {TWIN: 1}", "SpecIds 8 and 9 are both named 'TWIN'"},
      {"b: {SUM: 1}", "'SUM' has no SpecId"},
      {"b: {SHADOWS: true, 0: true}", "sets SpecId 0 twice"},
      {"b: {<<: *a, 0: false}", "sets SpecId 0 twice"},
      {"b: {SHADOWS: 2}", "Expected true or false for 'SHADOWS'"},
      {"b: {COUNT: -1}", "32-bit unsigned integer for 'COUNT', but found '-1', which is out of"},
      {"b: {COUNT: 1.5}", "but found '1.5'."},
      {"b: {COUNT: true}", "but found 'true'."},
      {"b: {COUNT: 010}", "octal or decimal"},
      {"b: {COUNT: }", "found nothing"},
      {"b: {COUNT: [1, 2]}", "found a list"},
      {"b: {BIAS: 2147483648}", "out of range"},
      {"b: {5: 32768}", "16-bit signed integer for SpecId 5"},
      {"b: {6: 1e6}", "16-bit float"},
      {"b: {10: 1}", "several types"},
      {"b: true", "pairs for the variant 'b'"},
      {"a: {}", "Duplicate key"},
      {"A: {}", "only in case from 'a' on line 3"},
      {"../b: {}", "Use only ASCII"},
      {"b\\c: {}", "Use only ASCII"},
      {"\"b\\ec\": {}", "'b\\x1bc'"},
      {".b: {}", "start with a dot"},
      {"Nul: {}", "device"},
      {"com1 .x: {}", "device"},
      {"a.SPV.uniforms: {}", "Leave out '.spv'"},
      {"'': {}", "1 to 180"},
      {std::string(181, 'b') + ": {}", "1 to 180"},
  };
  for (const auto& [line, message] : rows) {
    Result result = Make("  a: &a {SHADOWS: true}\n  " + line, "-p specialize --stats out/s");
    EXPECT_EQ(result.status, 1) << line;
    // A merged key is on the line of its anchor.
    const char* place = line.find("<<") == std::string::npos ? "v.yaml:4:" : "v.yaml:3:";
    EXPECT_THAT(result.err, AllOf(StartsWith(place), HasSubstr(message)));
    EXPECT_FALSE(fs::exists("out")) << line;
  }
  EXPECT_THAT(Make("").err, HasSubstr("has no variants"));
  WriteFile("v.yaml", "version: 2\nshaders: {}");
  EXPECT_THAT(Spvpass("run -p specialize uber.spvasm --variants v.yaml -o out").err,
              HasSubstr("has version 2"));
}

TEST_F(Variants, AStrippedModuleTakesSpecIds) {
  std::string text = ReadFile("uber.spvasm");
  while (Count(text, "\nOpName")) text = Replaced(text, "\nOpName", "\n;");
  WriteFile("uber.spvasm", text);
  EXPECT_THAT(Make(kDayAndNight).err, HasSubstr("as in a stripped module"));
  EXPECT_EQ(Make("  day: {0: true}").status, 0);
}

TEST_F(Variants, AFileFromWindowsReadsTheSame) {
  WriteFile("v.yaml", "\xEF\xBB\xBFvariants: \r\n  day:\r\n    SHADOWS: TRUE  \r\n");
  EXPECT_EQ(Spvpass("run -p specialize uber.spvasm --variants - -o out <v.yaml").err, "");
  EXPECT_EQ(ReadFile("out/day.spv"), Alone("0:true"));
}

TEST_F(Variants, FlagsThatCannotWorkAreRefused) {
  for (std::string flags : {"--print-all", "--print-changes", "--print-after merge-blocks",
                            "--html p", "--reproducer r", "in.spv", "-o -", "-o in.spv",
                            "--variants v.yaml", "--depfile-target t"}) {
    EXPECT_EQ(Make(kDayAndNight, "-p specialize " + flags).status, 2) << flags;
    EXPECT_FALSE(fs::exists("out"));
  }
}

TEST_F(Variants, NoOutputReplacesAnInput) {
  WriteFile("index.json", R"({"variants": {"day": {"0": true}}})");
  Result result = Spvpass("run -p specialize uber.spvasm --variants index.json -o .");
  EXPECT_THAT(result.err, HasSubstr("is also an input"));
  fs::rename("index.json", "v.json");
  fs::copy_file("uber.spvasm", "day.spv");
  result = Spvpass("run -p specialize day.spv --variants v.json -o .");
  EXPECT_THAT(result.err, HasSubstr("is also an input"));
  EXPECT_EQ(ReadFile("day.spv"), ReadFile("uber.spvasm"));
  for (std::string flag : {"--stats v.yaml", "--stats out/index.json", "--depfile v.yaml"})
    EXPECT_THAT(Make(kDayAndNight, "-p specialize " + flag).err, HasSubstr("Choose another file"));
}

TEST_F(Variants, AFailedVariantIsNamedAndLeavesNoIndex) {
  ASSERT_EQ(Make(kDayAndNight).status, 0);
  Result result = Make("  empty: {COUNT: 0}\n  day: {}", "-p specialize --stats s.json");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, AllOf(HasSubstr("error: Variant 'empty': "), HasSubstr("1 of 2 variants"),
                                Not(HasSubstr("'day'"))));
  EXPECT_THAT(FilesIn("out"), ElementsAre("day.spv", "night.spv"));
  EXPECT_EQ(ReadFile("out/day.spv"), Alone(""));
  EXPECT_THAT(ReadFile("s.json"), HasSubstr(R"("variant": "empty", "status": "failed")"));
}

TEST_F(Variants, AnOptionMaySetOnlyOtherConstants) {
  const std::string flags = "-p specialize --option set-spec-const-default-value.values=3:4";
  Result result = Make("  day: {0: true, 3: 16}\n  dusk: {0: true, 4: -1, 5: -1}", flags);
  EXPECT_THAT(result.err, HasSubstr("replaces the variant's value for SpecId 3"));
  EXPECT_THAT(FilesIn("out"), ElementsAre("dusk.spv"));
  EXPECT_EQ(ReadFile("out/dusk.spv"), Alone("0:true 3:4 4:-1 5:-1"));
}

TEST_F(Variants, APluginThatCrashesOrHangsIsNamed) {
  for (std::string how : {"fault", "spin"}) {
    ShipSpecialize("{pass: unruly-optimizer, options: {how: " + how + "}}", "merge-blocks");
    Result result = Make(kDayAndNight, "-p specialize --timeout 1 -j 2");
    EXPECT_EQ(result.status, 1);
    EXPECT_EQ(Count(result.err, "'unruly-optimizer'"), 1) << result.err;
    EXPECT_FALSE(fs::exists("out"));
  }
  ShipSpecialize("merge-blocks", "{pass: unruly, options: {how: fault}}");
  Result result = Make(kDayAndNight, "-p specialize -j 1 --stats s.json");
  EXPECT_THAT(result.err, AllOf(HasSubstr("Variant 'day'"), HasSubstr("Variant 'night'")));
  EXPECT_EQ(Count(result.err, "pass 'unruly'"), 2) << result.err;
  EXPECT_EQ(Count(ReadFile("s.json"), "crashed"), 2);
}

TEST_F(Variants, ReportsCountTheSharedStepsOnce) {
  Result result = Make(kDayAndNight, "-p specialize -j 2 --stats s --depfile d --time-report");
  ASSERT_EQ(result.status, 0) << result.err;
  for (const std::string& report : {ReadFile("s"), result.err}) {
    EXPECT_EQ(Count(report, "merge-blocks"), 1) << report;
    EXPECT_EQ(Count(report, "extract-variant"), 2) << report;
  }
  for (std::string output : {"day.spv", "night.spv", "index.json"})
    EXPECT_THAT(ReadFile("d"), HasSubstr("out/" + output + ": uber.spvasm"));
  EXPECT_EQ(Count(ReadFile("d"), "  v.yaml"), 3);

  // One shared pass changes the module, and two do in each variant.
  Ship("specialize",
       "passes: [merge-blocks, freeze-spec-const, extract-variant]\nverify: semantic");
  for (std::string jobs : {"1", "2"}) {
    EXPECT_THAT(Make(kDayAndNight, "-p specialize -j " + jobs).err,
                HasSubstr("left 0 of 2 modules and 0 of 5 passes undecided"));
  }
}

TEST_F(Variants, ExtraOutputsAreWrittenAndCompared) {
  ShipSpecialize("merge-blocks", "{pass: precompute-uniforms, options: {set: 1, binding: 0}}");
  Result result = Make(kDayAndNight + std::string("  dusk: {SHADOWS: true, 3: 5}"));
  ASSERT_EQ(result.status, 0) << result.err;
  ASSERT_EQ(Spvpass("run -p specialize uber.spvasm -o one.spv "
                    "--option 'set-spec-const-default-value.values=0:true 3:16'")
                .status,
            0);
  EXPECT_NE(ReadFile("one.spv.uniforms.spv"), "");
  EXPECT_EQ(ReadFile("out/day.spv.uniforms.spv"), ReadFile("one.spv.uniforms.spv"));
  EXPECT_THAT(ReadFile("out/index.json"), HasSubstr(R"("distinct": 3)"));
  EXPECT_EQ(Make(kDayAndNight, "-p specialize --extra-outputs other").status, 2);
}

}  // namespace
