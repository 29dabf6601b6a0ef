// Modules that are newer than the grammar, and damaged ones that must not pass for such.
#include "tests/cli/fixture.h"

namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr char kTooOld[] = "grammar of this spvpass may be too old";

struct Novelty {
  const char *before, *inserted, *cause;
};

// The numbers are not assigned to any vendor.
const Novelty kNovelties[] = {
    {"OpMemoryModel", "OpCapability !60001\n", "unknown Capability 60001"},
    {"OpReturn", "OpUnknown(60002, 2) %sum\n", "unknown opcode 60002"},
    {"%void =", "OpDecorate %colour !60003 !1\n", "unknown Decoration 60003"},
    {"OpReturn", "OpStore %colour %one !0x40000000\n", "unknown bits in the MemoryAccess"},
};

class NewerTest : public CliTest {
 protected:
  static void Assemble(const std::string& text) {
    WriteFile("new.spvasm", text);
    Result result = Spvpass("as new.spvasm -o new.spv");
    ASSERT_EQ(result.status, 0) << result.err;
    fs::remove("out.spv");
  }

  std::string With(const Novelty& n) const {
    return Replaced(Probe(), n.before, n.inserted + std::string(n.before));
  }

  static void ExpectPassesUnchanged(const std::string& cause) {
    Result result = Spvpass("run --passes count-down new.spv -o out.spv --stats stats.json");
    EXPECT_EQ(result.status, 0) << result.err;
    EXPECT_THAT(result.err, AllOf(HasSubstr("warning"), HasSubstr(cause), HasSubstr(kTooOld)));
    EXPECT_EQ(ReadFile("out.spv"), ReadFile("new.spv"));
    fs::remove("out.spv");
  }

  static void ExpectFails(const std::string& command,
                          const testing::Matcher<std::string>& message) {
    Result result = Spvpass(command);
    EXPECT_EQ(result.status, 1) << command;
    EXPECT_THAT(result.err, message) << command;
    EXPECT_FALSE(fs::exists("out.spv"));
  }
};

TEST_F(NewerTest, OnlyPassesThatOptimiseLetItThrough) {
  for (const Novelty& n : kNovelties) {
    SCOPED_TRACE(n.inserted);
    Assemble(With(n));
    ExpectPassesUnchanged(n.cause);
    ExpectFails("val new.spv", AllOf(HasSubstr(n.cause), HasSubstr(kTooOld)));
    ExpectFails("run --passes count-down,drop-unused new.spv -o out.spv",
                AllOf(HasSubstr("'drop-unused'"), HasSubstr(n.cause), HasSubstr(kTooOld)));
  }
}

TEST_F(NewerTest, AnUnknownExtensionMayRelaxARule) {
  std::string text = Replaced(Probe(), "%one =", "%short = OpTypeVector %float 1\n%one =");
  Assemble(text);
  ExpectFails("run --passes count-down new.spv -o out.spv", Not(HasSubstr(kTooOld)));
  Assemble(Replaced(text, "OpMemoryModel", "OpExtension \"SPV_ACME_short\"\nOpMemoryModel"));
  ExpectPassesUnchanged("SPV_ACME_short");
  ExpectFails("val new.spv", AllOf(HasSubstr("SPV_ACME_short"), HasSubstr(kTooOld)));
  ExpectFails("run --passes count-down --allow-extensions SPV_ACME_short new.spv -o out.spv",
              HasSubstr("cannot have 1 components"));
}

TEST_F(NewerTest, ItsAssemblyGivesTheSameModuleBack) {
  Assemble(With(kNovelties[1]));
  ASSERT_EQ(Spvpass("run --passes count-down new.spv -o out.spvasm").status, 0);
  ASSERT_EQ(Spvpass("run --passes count-down out.spvasm -o out.spv").status, 0);
  EXPECT_EQ(ReadFile("out.spv"), ReadFile("new.spv"));
}

TEST_F(NewerTest, DamageIsStillAnError) {
  const std::string run = "run --passes count-down new.spv -o out.spv";
  const std::string text = With(kNovelties[0]);
  Assemble(Replaced(text, "OpStore %colour %sum", "OpStore %colour %nothing"));
  ExpectFails(run, HasSubstr("undefined id"));
  Assemble(Replaced(text, "OpFunctionEnd", ""));
  ExpectFails(run, HasSubstr("truncated"));
  Assemble(text);
  const std::string whole = ReadFile("new.spv");
  for (size_t size = 20; size < whole.size(); size += 52) {
    SCOPED_TRACE(size);
    WriteFile("new.spv", whole.substr(0, size));
    ExpectFails(run, HasSubstr("error"));
  }
}

}  // namespace
