// The differential run through a consumer blames an optimiser exactly when it should.
#include <gmock/gmock.h>

#include <sstream>

#include "tests/oracle/cross.h"
#include "tests/oracle/differential.h"
#include "tests/oracle/shader_file.h"
#include "tests/oracle/unusual_shapes.h"

namespace oracle {
namespace {

using testing::HasSubstr;

std::string Shape(const std::string& name) { return "tests/oracle/shapes/" + name + ".comp"; }

Words ModuleOf(const std::string& path) { return Compile(LoadProgram(path)).module; }

struct Verdict {
  Totals totals;
  std::string report;
};

// Runs an optimiser that gives `output`, whatever its input is.
Verdict Judge(Consumer::Kind consumer, const std::string& path, const Words& output) {
  const ScratchFolder scratch;
  WriteModule(scratch.File("output.spv"), output);
  Settings settings;
  settings.files = {path};
  settings.through = consumer;
  settings.debug = {};
  settings.variants = {{Variant::kCommand, {"cp", scratch.File("output.spv"), "{out}"}}};
  std::ostringstream report;
  const Totals totals = RunDifferential(settings, report);
  return {totals, report.str()};
}

void ExpectFinding(Consumer::Kind consumer, const std::string& path, const Words& output,
                   Finding::Kind kind, const char* text) {
  const Verdict unchanged = Judge(consumer, path, ModuleOf(path));
  EXPECT_EQ(unchanged.totals.findings[Finding::kNone], 1) << unchanged.report;
  const Verdict changed = Judge(consumer, path, output);
  EXPECT_EQ(changed.totals.findings[kind], 1) << changed.report;
  EXPECT_EQ(changed.totals.Faults(), 1);
  EXPECT_THAT(changed.report, HasSubstr(text));
}

TEST(Naga, ShowsAWrongValue) {
  const std::string path = Shape("naga-signed-to-float");
  ExpectFinding(Consumer::kNaga, path, BypassCasts(ModuleOf(path)), Finding::kMistranslated,
                "mistranslated: word");
}

TEST(Naga, ShowsARefusal) {
  const std::string path = Shape("naga-shift-of-a-cast");
  ExpectFinding(Consumer::kNaga, path, BypassCasts(ModuleOf(path)), Finding::kRefused,
                "refused: wgpu:");
}

TEST(Naga, IsNotBlamedForAnOutputThatIsWrongAnyway) {
  ExpectFinding(Consumer::kNaga, Shape("naga-signed-to-float"),
                ModuleOf(Shape("naga-arithmetic-shift")), Finding::kMismatch, "mismatched: word");
}

TEST(Naga, SkipsAProgramWhoseOriginalItRefuses) {
  const ScratchFolder scratch;
  const std::string path = scratch.File("carry.comp");
  WriteText(path, R"(#version 450
    layout(binding = 0) buffer Words { uint a, b; };
    void main() { uint carry; uaddCarry(a, b, carry); if (gl_WorkGroupID.x == 99u) a = carry; })");
  const Verdict verdict = Judge(Consumer::kNaga, path, ModuleOf(path));
  EXPECT_EQ(verdict.totals.skipped, 1);
  EXPECT_THAT(verdict.report, HasSubstr("the consumer gets the original wrong"));
}

TEST(Naga, GoesOnValidatingAfterARefusal) {
  const Words module = ModuleOf(Shape("naga-shift-of-a-cast"));
  NagaValidator naga;
  EXPECT_NE(naga.Refusal(BypassCasts(module)), "");
  EXPECT_EQ(naga.Refusal(module), "");
}

class SpirvCross : public testing::Test {
  void SetUp() override {
    if (!HasSpirvCross()) GTEST_SKIP() << kInstallSpirvCross;
  }
};

TEST_F(SpirvCross, ShowsAWrongValue) {
  const std::string path = Shape("cross-counter-indexes-load");
  ExpectFinding(Consumer::kSpirvCross, path, ReversePhis(ModuleOf(path)), Finding::kMistranslated,
                "mistranslated: word");
}

TEST_F(SpirvCross, ShowsALostLanguage) {
  // glslang loads the whole struct. The original here loads only the member that it needs.
  const std::string whole = Shape("cross-one-member-of-a-struct");
  std::string source = ReadText(whole);
  source.replace(source.find("  Particle particle ="), std::string::npos,
                 "results[id] = particles[id].history.x + particles[id].history.w; }");
  const ScratchFolder scratch;
  WriteText(scratch.File("member.comp"), source);
  ExpectFinding(Consumer::kSpirvCross, scratch.File("member.comp"), ModuleOf(whole),
                Finding::kRefused, "writing HLSL");
}

TEST(LoadProgram, NamesAFileThatItCannotUse) {
  const ScratchFolder scratch;
  const std::string path = scratch.File("bad.comp");
  const auto load = [&] { LoadProgram(path); };
  EXPECT_THAT(load, testing::ThrowsMessage<std::runtime_error>("cannot read " + path));
  WriteText(path, "#version 450\nvoid main() { discard; }");
  EXPECT_THAT(load, testing::ThrowsMessage<std::runtime_error>(HasSubstr("does not compile")));
}

}  // namespace
}  // namespace oracle
