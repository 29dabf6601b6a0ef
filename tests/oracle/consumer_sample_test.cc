// What `performance` and `size` write comes through SPIRV-Cross and naga unharmed: each shape that
// is known to go wrong, and a quick sample of generated programs.
#include <gtest/gtest.h>

#include <algorithm>
#include <sstream>

#include "tests/oracle/cross.h"
#include "tests/oracle/differential.h"
#include "tests/oracle/shader_file.h"

namespace oracle {
namespace {

constexpr char kSpvpass[] = "stage/bin/spvpass";
constexpr char kShapes[] = "tests/oracle/shapes/";
constexpr int kPrograms = 24;

const std::vector<Variant> kPipelines = {{Variant::kPipeline, {"performance"}},
                                         {Variant::kPipeline, {"size"}}};

// The parameter is the consumer's name on the command line.
class Through : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (!IsNaga() && !HasSpirvCross()) GTEST_SKIP() << kInstallSpirvCross;
  }

  static bool IsNaga() { return GetParam() == "naga"; }

  static void ExpectNoFinding(Settings settings, int least_run) {
    settings.through = IsNaga() ? Consumer::kNaga : Consumer::kSpirvCross;
    settings.variants = kPipelines;
    settings.spvpass = kSpvpass;
    settings.repeat = {"tools/bazel", "run",       "//tests/oracle:differential",
                       "--",          "--through", GetParam()};
    std::ostringstream report;
    const Totals totals = RunDifferential(settings, report);
    EXPECT_GE(totals.ran, least_run) << report.str();
    EXPECT_EQ(totals.findings[Finding::kNone], totals.ran * static_cast<int>(kPipelines.size()))
        << report.str();
  }
};

TEST_P(Through, KnownShapes) {
  Settings settings;
  for (const auto& entry : std::filesystem::directory_iterator(kShapes)) {
    const bool for_naga = entry.path().filename().string().rfind("naga-", 0) == 0;
    if (for_naga == IsNaga()) settings.files.push_back(entry.path());
  }
  std::sort(settings.files.begin(), settings.files.end());
  ASSERT_FALSE(settings.files.empty());
  ExpectNoFinding(settings, static_cast<int>(settings.files.size()));
}

TEST_P(Through, GeneratedPrograms) {
  Settings settings;
  settings.last_seed = kPrograms - 1;
  settings.profile = Profile::kPortable;
  settings.debug = {};
  // A consumer gets a few programs wrong as glslang writes them, and those are skipped.
  ExpectNoFinding(settings, kPrograms - 3);
}

INSTANTIATE_TEST_SUITE_P(, Through, testing::Values("spirv-cross", "naga"));

// Here it is the original that does not convert, so a differential run would find nothing.
TEST(Hlsl, TakesALoadOfOneMemberOfAStruct) {
  if (!HasSpirvCross()) GTEST_SKIP() << kInstallSpirvCross;
  const auto shape = [](const std::string& name) {
    return Compile(LoadProgram(kShapes + name)).module;
  };
  const Words convertible = shape("cross-counter-indexes-load.comp");
  Optimiser optimiser(kSpvpass, false);
  for (const Variant& pipeline : kPipelines) {
    const Optimised optimised = optimiser.Run(pipeline, shape("cross-one-member-of-a-struct.comp"));
    ASSERT_EQ(optimised.error, "");
    EXPECT_EQ(LostLanguage(convertible, optimised.module, EntryPoints(convertible).at(0)), "");
  }
}

}  // namespace
}  // namespace oracle
