// spvpass diff, and the messages that send users of spirv-opt's flags to `opt`.
#include <algorithm>
#include <random>
#include <sstream>

#include "tests/cli/fixture.h"

namespace {

using testing::HasSubstr;

constexpr char kHead[] = R"(OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %1 "main"
OpExecutionMode %1 LocalSize 1 1 1
OpName %10 "a"
OpName %11 "b"
%2 = OpTypeVoid
%3 = OpTypeFunction %2
%4 = OpTypeInt 32 1
%5 = OpTypePointer Function %4
%6 = OpConstant %4 6
%7 = OpConstant %4 7
)";
constexpr char kMain[] = R"(%1 = OpFunction %2 None %3
%9 = OpLabel
%10 = OpVariable %5 Function
%11 = OpVariable %5 Function
OpStore %10 %6
%12 = OpLoad %4 %10
%13 = OpISub %4 %12 %7
OpStore %11 %13
%14 = OpFunctionCall %2 %15
OpReturn
OpFunctionEnd
)";
constexpr char kCallee[] = "%15 = OpFunction %2 None %3\n%16 = OpLabel\nOpReturn\nOpFunctionEnd\n";

std::string Original() { return std::string(kHead) + kMain + kCallee; }

std::string With(std::string text, const std::string& old_part, const std::string& new_part) {
  return text.replace(text.find(old_part), old_part.size(), new_part);
}

std::string Renumbered(const std::string& text, uint32_t seed) {
  std::vector<int> ids;
  for (int id = 1; id <= 40; id++) ids.push_back(id);
  std::shuffle(ids.begin(), ids.end(), std::mt19937(seed));
  std::string result;
  for (size_t at = 0, digits = 0; at < text.size(); at++) {
    result += text[at];
    if (text[at] != '%') continue;
    result += std::to_string(ids.at(std::stoul(text.substr(at + 1, 3), &digits)));
    at += digits;
  }
  return result;
}

class DiffTest : public CliTest {
 protected:
  static Result Diff(const std::string& second, uint32_t seed, const std::string& flags = "") {
    WriteFile("a.spvasm", Original());
    WriteFile("b.spvasm", Renumbered(second, seed));
    // The ids of a binary are shown by their friendly names, and those of assembly as they are
    // spelt.
    EXPECT_EQ(Spvpass("as --preserve-numeric-ids a.spvasm -o a.spv").status, 0);
    return Spvpass("diff a.spv b.spvasm " + flags);
  }

  static std::string ChangedLines(const Result& result) {
    std::istringstream lines(result.out.substr(std::min(result.out.find("@@"), result.out.size())));
    std::string changed;
    for (std::string line; std::getline(lines, line);) {
      if (line[0] == '-' || line[0] == '+') changed += line + "\n";
    }
    return changed;
  }
};

TEST_F(DiffTest, IgnoresIdsAndTheOrderOfDeclarations) {
  std::string head =
      With(With(kHead, "%6 = OpConstant %4 6\n", ""), "%4 7\n", "%4 7\n%6 = OpConstant %4 6\n");
  for (uint32_t seed = 0; seed < 4; seed++) {
    Result result = Diff(seed % 2 ? Original() : head + kCallee + kMain, seed);
    EXPECT_EQ(result.status, 0) << result.err;
    EXPECT_EQ(result.out, "");
  }
}

TEST_F(DiffTest, ShowsOnlyWhatChanged) {
  const struct {
    const char *old_part, *new_part, *expected;
  } edits[] = {
      {"%12 %7", "%7 %12", "-%13 = OpISub %int %12 %int_7\n+%13 = OpISub %int %int_7 %12\n"},
      {"OpStore %11", "OpStore %10", "-OpStore %b %13\n+OpStore %a %13\n"},
      {"\"b\"", "\"c\"", "-OpName %b \"b\"\n+OpName %b \"c\"\n"},
      {"OpStore %11 %13", "%20 = OpNot %4 %13\nOpStore %11 %20",
       "-OpStore %b %13\n+%new.1 = OpNot %int %13\n+OpStore %b %new.1\n"},
  };
  uint32_t seed = 0;
  for (const auto& edit : edits) {
    Result result = Diff(With(Original(), edit.old_part, edit.new_part), seed++);
    EXPECT_EQ(result.status, 1);
    EXPECT_EQ(ChangedLines(result), edit.expected);
  }
}

TEST_F(DiffTest, ShowsTwoColumns) {
  std::string edited = With(With(Original(), "OpStore %10 %6\n", ""), "OpStore %11", "OpStore %10");
  Result result = Diff(edited, 1, "--side-by-side");
  EXPECT_THAT(result.out, testing::ContainsRegex("\nOpStore %a %int_6 +<\n"
                                                 "%12 = OpLoad %int %a +%12 = OpLoad %int %a\n"));
  EXPECT_THAT(result.out, testing::ContainsRegex("\nOpStore %b %13 +[|] OpStore %a %13\n"));
}

TEST_F(DiffTest, EscapesControlCharacters) {
  EXPECT_THAT(Diff(With(Original(), "\"b\"", "\"\033[2J\""), 0).out,
              testing::AllOf(HasSubstr("[2J"), testing::Not(HasSubstr("\033"))));
}

TEST_F(DiffTest, TellsTroubleFromADifference) {
  EXPECT_EQ(Spvpass("diff in.spv in.spvasm").status, 0);
  EXPECT_EQ(Spvpass("diff in.spv missing.spv").status, 2);
  EXPECT_EQ(Spvpass("diff in.spv").status, 2);
  EXPECT_EQ(Diff("OpNonsense", 0).status, 2);
}

TEST_F(CliTest, PointsFlagsOfSpirvOptToOpt) {
  for (const char* arguments :
       {"-O in.spv -o out.spv", "in.spv -O -o out.spv", "run --strip-debug in.spv -o out.spv",
        "run -O in.spv -o out.spv"}) {
    Result result = Spvpass(arguments);
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr("`spvpass opt`")) << arguments;
  }
}

}  // namespace
