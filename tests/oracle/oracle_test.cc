// Shows that the oracle can be trusted: it sees planted faults, and nothing where there is none.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <iostream>
#include <set>
#include <sstream>

#include "tests/oracle/differential.h"
#include "tests/oracle/faults.h"
#include "tests/oracle/module.h"
#include "tests/oracle/shrink.h"

namespace oracle {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr char kPeer[] = SPIRV_OPT;

Words Fragment(const std::string& body) {
  return CompileGlsl(R"(#version 450
      #extension GL_EXT_demote_to_helper_invocation : require
      layout(binding = 0) buffer B { uint words[]; };
      layout(location = 0) out uvec4 colour;
      void main() { colour = uvec4(5); )" +
                         body + "}",
                     Stage::kFragment, 1)
      .module;
}

Words Compute(const std::string& body) {
  return CompileGlsl(R"(#version 450
      layout(binding = 0) buffer A { uint a[]; };
      layout(binding = 1) buffer B { uint b[]; };
      layout(binding = 2) uniform U { uint u; };
      layout(push_constant) uniform P { uint p; };
      layout(constant_id = 7) const uint s = 1;
      void main() { if (gl_WorkGroupID.x != 0) return; )" +
                         body + "}",
                     Stage::kCompute, 0)
      .module;
}

Job ComputeJob() {
  return {
      Stage::kCompute,
      {Words(4), {20}},
      {{0, 0, BufferKind::kStorage}, {1, 0, BufferKind::kStorage}, {2, 1, BufferKind::kUniform}},
      {30},
      {{7, 40}}};
}

TEST(Runner, PassesEveryKindOfInput) {
  Runner runner({LAVAPIPE_MANIFEST});
  const Outcome outcome =
      runner.Run(Compute("a[0] = u; a[1] = p; b[2] = s; a[3] = a[2] + 1;"), ComputeJob());
  ASSERT_EQ(outcome.error, "");
  EXPECT_THAT(outcome.buffers[0], ElementsAre(20, 30, 40, 41));
}

TEST(Runner, ShowsDiscardAndDemote) {
  Runner runner({LAVAPIPE_MANIFEST});
  const Job job = {Stage::kFragment, {Words(2)}, {{0, 0, BufferKind::kStorage}}, {}, {}};
  for (const std::string kill : {"discard", "demote"}) {
    const Outcome outcome = runner.Run(Fragment("atomicAdd(words[0], 1); if (gl_FragCoord.x < 1) " +
                                                kill + "; atomicAdd(words[1], 1);"),
                                       job);
    ASSERT_EQ(outcome.error, "");
    EXPECT_THAT(outcome.buffers[0], ElementsAre(64, 56));
    EXPECT_EQ(outcome.buffers[1][0], kClearColour);
    EXPECT_EQ(outcome.buffers[1][4], 5U);
  }
}

TEST(Runner, GoesOnAfterAHangAndAfterABadModule) {
  Runner runner({LAVAPIPE_MANIFEST, 1000});
  Job endless = ComputeJob();
  // lavapipe ends an invocation's loops after 65,535 trips, so the time goes into many invocations.
  const Words spin = CompileGlsl(R"(#version 450
      layout(local_size_x = 1024) in;
      layout(binding = 0) buffer A { uint a[]; };
      #define FOUR(x) x x x x
      void main() { while (a[0] == 0) { FOUR(FOUR(FOUR(atomicAdd(a[1], 1);))) } })",
                                 Stage::kCompute, 0)
                         .module;
  EXPECT_EQ(runner.Run(spin, endless).error, "the driver timed out");
  Words truncated = Compute("a[0] = 1;");
  truncated.resize(truncated.size() / 2);
  EXPECT_NE(runner.Run(truncated, ComputeJob()).error, "");
  EXPECT_EQ(runner.Run(Compute("a[0] = 1;"), ComputeJob()).error, "");
}

TEST(Generator, GivesTheSameProgramsEverywhere) {
  uint64_t digest = 0;
  const auto add = [&](const auto& items) {
    for (const auto item : items) digest = Random(digest + static_cast<uint32_t>(item)).Next();
  };
  for (uint64_t seed = 0; seed < 40; seed++) {
    const Program program =
        GenerateProgram(seed, seed % 4 == 0 ? Floats::kArbitrary : Floats::kDyadic);
    add(program.source);
    for (const Words& buffer : program.job.buffers) add(buffer);
  }
  EXPECT_EQ(digest, 9548413400239977909U)
      << "A change to the generator changes this, and what every seed means.";
}

TEST(Generator, CoversItsFeaturesWithValidModules) {
  constexpr int kPrograms = 150;
  std::string sources;
  std::set<SpvOp> opcodes;
  std::set<uint32_t> versions;
  int valid = 0;
  for (int seed = 0; seed < kPrograms; seed++) {
    const Program program = GenerateProgram(seed);
    const Compiled compiled = Compile(program);
    ASSERT_EQ(compiled.log, "") << "seed " << seed;
    if (!Validate(compiled.module, program.vulkan_minor).empty()) continue;
    valid++;
    sources += program.source;
    versions.insert(compiled.module[1]);
    for (const Instruction& inst : Decode(compiled.module).instructions)
      opcodes.insert(inst.opcode);
  }
  EXPECT_GE(valid, kPrograms * 98 / 100);
  EXPECT_THAT(versions, ElementsAre(0x10000, 0x10300, 0x10500, 0x10600));
  EXPECT_THAT(opcodes, testing::IsSupersetOf({SpvOpSwitch,
                                              SpvOpUnreachable,
                                              SpvOpKill,
                                              SpvOpTerminateInvocation,
                                              SpvOpDemoteToHelperInvocation,
                                              SpvOpControlBarrier,
                                              SpvOpAtomicIAdd,
                                              SpvOpAtomicCompareExchange,
                                              SpvOpVectorShuffle,
                                              SpvOpVectorExtractDynamic,
                                              SpvOpMatrixTimesVector,
                                              SpvOpCopyLogical,
                                              SpvOpSpecConstantOp,
                                              SpvOpConstantNull,
                                              SpvOpExtInst,
                                              SpvOpSelect,
                                              SpvOpPhi,
                                              SpvOpSDiv,
                                              SpvOpUMod,
                                              SpvOpSConvert,
                                              SpvOpFConvert,
                                              SpvOpIAddCarry,
                                              SpvOpBitFieldSExtract,
                                              SpvOpDPdxFine}));
  for (const char* text : {"[[unroll]] for",
                           "while (true)",
                           "do {",
                           "continue;",
                           "{ return",
                           "}\n  case",
                           "++, f",
                           "(out ",
                           "inout S",
                           "inout mat",
                           "] v",
                           "precise ",
                           " int8_t v",
                           " uint16_t v",
                           " int64_t v",
                           " float16_t v",
                           " double v",
                           "alias.words[ID",
                           "barrier(); tile[",
                           "(-2147483647 - 1)"}) {
    EXPECT_NE(sources.find(text), std::string::npos) << text;
  }
}

TEST(Generator, CoversGraphicsFeaturesAndStages) {
  std::set<SpvOp> opcodes;
  std::set<Stage> stages;
  for (uint64_t seed = 0; seed < 40; seed++) {
    const Program program = GenerateProgram(seed, Floats::kDyadic, Profile::kGraphics);
    const Compiled compiled = Compile(program);
    ASSERT_FALSE(compiled.module.empty()) << "seed " << seed << ": " << compiled.log;
    stages.insert(program.job.stage);
    for (const Instruction& each : Decode(compiled.module).instructions)
      opcodes.insert(each.opcode);
  }
  EXPECT_EQ(stages.size(), 5U);
  for (const SpvOp opcode :
       {SpvOpImageRead, SpvOpImageWrite, SpvOpImageTexelPointer, SpvOpSampledImage, SpvOpDPdxFine,
        SpvOpGroupNonUniformIAdd, SpvOpGroupNonUniformBallot, SpvOpGroupNonUniformQuadSwap,
        SpvOpAtomicLoad, SpvOpEmitVertex}) {
    EXPECT_EQ(opcodes.count(opcode), 1U) << "opcode " << opcode;
  }
}

TEST(Generator, WritesPortableProgramsThatNagaAccepts) {
  constexpr int kPrograms = 100;
  NagaValidator naga;
  std::string sources;
  int accepted = 0;
  for (int seed = 0; seed < kPrograms; seed++) {
    const Program program = GenerateProgram(seed, Floats::kDyadic, Profile::kPortable);
    const Compiled compiled = Compile(program);
    ASSERT_EQ(compiled.log, "") << "seed " << seed;
    accepted += naga.Refusal(compiled.module).empty() ? 1 : 0;
    sources += program.source;
  }
  EXPECT_GE(accepted, kPrograms * 95 / 100);
  for (const char* text : {"= table.of[a", "} while (++i", "while (true) { k", "++, s", "(-int(",
                           "(float(int(", "(float(uint(", ") >> 9)", "int64_t("}) {
    EXPECT_NE(sources.find(text), std::string::npos) << text;
  }
}

TEST(CodeOf, IgnoresDebugInfoAndNothingElse) {
  Random random(1);
  for (uint64_t seed = 0; seed < 5; seed++) {
    const Program program = GenerateProgram(seed);
    const Words plain = Compile(program).module;
    const Words lines = Compile(program, DebugInfo::kLines).module;
    const Words full = Compile(program, DebugInfo::kNonSemantic).module;
    const Words stripped = StripDebugInfo(full);
    EXPECT_GT(lines.size(), plain.size());
    EXPECT_TRUE(CodeOf(lines) == CodeOf(plain));
    EXPECT_LT(stripped.size(), full.size() * 3 / 4);
    EXPECT_EQ(Validate(stripped, program.vulkan_minor), "");
    EXPECT_TRUE(CodeOf(stripped) == CodeOf(full));
    EXPECT_FALSE(CodeOf(PlantFault(plain, Fault::kWrongConstant, random).value()) == CodeOf(plain));
    EXPECT_FALSE(CodeOf(PinFloats(plain)) == CodeOf(plain));
  }
}

// A fault is planted anywhere, even in code that no invocation reaches, so some are harmless.
TEST(Oracle, CatchesPlantedFaults) {
  const char* asked = std::getenv("ORACLE_FAULTS");
  const int count = asked != nullptr ? std::stoi(asked) : 15;
  Runner runner({LAVAPIPE_MANIFEST});
  std::map<Fault, int> planted;
  std::map<Fault, int> caught;
  Random random(1);
  for (uint64_t seed = 0; planted[Fault::kDroppedDiscard] < count; seed++) {
    const Program program = GenerateProgram(seed);
    const Words module = Compile(program).module;
    std::optional<Outcome> expected;
    for (const auto& [fault, name] : kFaults) {
      if (planted[fault] == count) continue;
      const std::optional<Words> faulty = PlantFault(module, fault, random);
      if (!faulty || !Validate(*faulty, program.vulkan_minor).empty()) continue;
      if (!expected) expected = Observe(runner, program, module);
      if (!expected->error.empty()) break;
      planted[fault]++;
      if (!FirstDifference(*expected, Observe(runner, program, *faulty)).empty()) caught[fault]++;
    }
  }
  int total = 0;
  for (const auto& [fault, name] : kFaults) {
    std::cout << name << ": caught " << caught[fault] << " of " << planted[fault] << "\n";
    EXPECT_GE(caught[fault], count / 4) << name;
    total += caught[fault];
  }
  EXPECT_GE(total, count * static_cast<int>(std::size(kFaults)) / 2);
}

TEST(Shrink, KeepsOnlyWhatTheFailureNeeds) {
  const auto has_switch = [](const Program& program) {
    return program.source.find("switch") != std::string::npos;
  };
  uint64_t seed = 0;
  while (!has_switch(GenerateProgram(seed))) seed++;
  const Program small = Shrink(GenerateProgram(seed), has_switch);
  EXPECT_TRUE(has_switch(small));
  EXPECT_LT(Split(small.source, '\n').size(), 30U) << small.source;
  EXPECT_THAT(small.source, HasSubstr(kKeepMark));
}

struct Verdict {
  Totals totals;
  std::string report;
};

Verdict Differ(Settings settings, const Strings& command) {
  settings.variants = {{Variant::kCommand, command}};
  std::ostringstream report;
  const Totals totals = RunDifferential(settings, report);
  return {totals, report.str()};
}

Settings Seeds(uint64_t first, uint64_t last) {
  Settings settings;
  settings.first_seed = first;
  settings.last_seed = last;
  return settings;
}

TEST(Differential, RaisesNoAlarmForRightRewrites) {
  for (const bool exact : {false, true}) {
    Settings settings = Seeds(0, 5);
    settings.exact_floats = exact;
    settings.same_code = false;
    const Verdict verdict = Differ(
        settings, {kPeer, "--ssa-rewrite", "--redundancy-elimination", "{in}", "-o", "{out}"});
    EXPECT_EQ(verdict.totals.ran, 6) << verdict.report;
    EXPECT_EQ(verdict.totals.findings[Finding::kNone], 6) << verdict.report;
  }
}

// spirv-opt merges float constants, which is right only where rounding may change.
TEST(Differential, SeesChangedRoundingOnlyWithExactFloats) {
  for (const Floats floats : {Floats::kDyadic, Floats::kArbitrary}) {
    Settings settings = Seeds(26, 26);
    settings.exact_floats = floats == Floats::kArbitrary;
    settings.debug = {};
    const Verdict verdict = Differ(settings, {kPeer, "-O", "{in}", "-o", "{out}"});
    EXPECT_EQ(verdict.totals.findings[Finding::kMismatch], settings.exact_floats ? 1 : 0);
    EXPECT_EQ(verdict.totals.ran, 1);
  }
}

TEST(Differential, RunsNoCodeTwice) {
  Settings settings = Seeds(0, 1);
  settings.debug = {DebugInfo::kLines};
  EXPECT_EQ(Differ(settings, {kPeer, "--compact-ids", "{in}", "-o", "{out}"}).totals.driver_runs,
            2);
}

TEST(Differential, NamesEachKindOfFinding) {
  const ScratchFolder scratch;
  Program wrong = GenerateProgram(0);
  wrong.source.insert(wrong.source.rfind("hashes.of"), "hash++; ");
  WriteModule(scratch.File("wrong.spv"), Compile(wrong).module);
  const struct {
    Strings command;
    Finding::Kind kind;
    const char* text;
  } cases[] = {
      {{"false"}, Finding::kFailure, "failed: exited with 1"},
      {{"sh", "-c", "kill -SEGV $$"}, Finding::kFailure, "failed: crashed"},
      {{"sh", "-c", "head -c 400 $0 >$1", "{in}", "{out}"}, Finding::kInvalid, "invalid: "},
      {{"cp", scratch.File("wrong.spv"), "{out}"}, Finding::kMismatch, "mismatched: word"},
      {{"sh", "-c", "$2 $(grep -q NonSemantic $0 && echo --ssa-rewrite) $0 -o $1", "{in}", "{out}",
        kPeer},
       Finding::kDebugChangesCode,
       "with -gVS"},
  };
  for (const auto& each : cases) {
    const Verdict verdict = Differ(Seeds(0, 0), each.command);
    EXPECT_EQ(verdict.totals.findings[each.kind], 1) << verdict.report;
    EXPECT_EQ(verdict.totals.Faults(), 1) << verdict.report;
    EXPECT_THAT(verdict.report, HasSubstr(each.text));
  }
}

TEST(Differential, SkipsAProgramWhoseOriginalDoesNotRun) {
  Settings settings = Seeds(0, 1);
  settings.driver.icd = "missing.json";
  const Verdict verdict = Differ(settings, {"false"});
  EXPECT_EQ(verdict.totals.skipped, 2);
  EXPECT_THAT(verdict.report, HasSubstr("cannot load the Vulkan driver"));
}

TEST(Differential, FindsTheFirstWrongPassAndSavesTheProgram) {
  const ScratchFolder scratch;
  Settings settings = Seeds(0, 0);
  settings.folder = scratch.File("findings");
  // Stands in for `spvpass run -p PIPELINE IN -o OUT`.
  settings.spvpass = scratch.File("spvpass");
  WriteText(settings.spvpass, "#!/bin/sh\n! grep -q broken \"$3\" && cp \"$4\" \"$6\"\n");
  std::filesystem::permissions(settings.spvpass, std::filesystem::perms::owner_all);
  settings.variants = {{Variant::kPasses, {"a", "b", "broken", "c", "d"}}};
  std::ostringstream report;
  RunDifferential(settings, report);
  EXPECT_THAT(report.str(), HasSubstr("first after: broken (--passes a,b,broken)"));
  EXPECT_EQ(ReadModule(settings.folder + "/0-0/program.spv"), Compile(GenerateProgram(0)).module);
}

}  // namespace
}  // namespace oracle
