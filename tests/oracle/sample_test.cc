// A quick sample of the differential run: generated programs keep their results under spvpass.
// And passes that add code, to count blocks or to clamp indices, do their jobs when it runs.
#include <gtest/gtest.h>

#include <cstdlib>
#include <sstream>

#include "tests/oracle/differential.h"
#include "tests/oracle/glsl.h"
#include "tests/oracle/optimiser.h"
#include "tests/oracle/runner.h"

namespace oracle {
namespace {

void ExpectSameResults(uint64_t first_seed, int programs, bool exact_floats) {
  Settings settings;
  settings.first_seed = first_seed;
  settings.last_seed = first_seed + programs - 1;
  settings.exact_floats = exact_floats;
  settings.variants = {{Variant::kPipeline, {"performance"}},
                       {Variant::kPipeline, {"size"}},
                       {Variant::kRandomOrder, {}}};
  settings.spvpass = "stage/bin/spvpass";
  settings.repeat = {"tools/bazel", "run",     "//tests/oracle:differential",
                     "--",          "--float", exact_floats ? "exact" : "relaxed"};
  std::ostringstream report;
  const Totals totals = RunDifferential(settings, report);
  EXPECT_EQ(totals.findings[Finding::kNone], programs * static_cast<int>(settings.variants.size()))
      << report.str();
}

TEST(Sample, RelaxedFloats) { ExpectSameResults(0, 24, false); }

TEST(Sample, ExactFloats) { ExpectSameResults(24, 8, true); }

// tests/installed sets these variables, to test an installation and what was built against it.
std::string Setting(const char* variable, const char* fallback) {
  const char* value = std::getenv(variable);
  return value ? value : fallback;
}

TEST(Example, CountsBlockEntries) {
  const char* source = R"(#version 450
    layout(local_size_x = 4) in;
    layout(binding = 0) buffer Result { uint sum; };
    void main() {
      for (uint i = 0; i < gl_LocalInvocationIndex; i++) {
        if (i == 1) atomicAdd(sum, 5);
      }
    })";
  // The entry; the loop's header, test and body; the arm and its merge; the continue block; the
  // loop's merge; and one counter too many. A group's invocations make 0, 1, 2 and 3 trips.
  Words expected = {4, 10, 10, 6, 2, 6, 6, 4, 0};
  for (uint32_t& count : expected) count *= kGroups;
  Job job;
  job.buffers = {Words(1), Words(expected.size())};
  job.bindings = {{0, 0, BufferKind::kStorage}, {1, 1, BufferKind::kStorage}};
  const std::string program = Setting("TESTED_PROGRAM", "stage/bin/spvpass");
  const Variant counting = {
      Variant::kCommand,
      {program, "run", "--checked", "--plugin-path", Setting("TESTED_PLUGINS", "sdk/examples"),
       "--passes", "count-blocks", "--option", "count-blocks.binding=1", "{in}", "-o", "{out}"}};
  Optimiser optimiser(program, false);
  Runner runner({LAVAPIPE_MANIFEST, 30'000});
  for (int vulkan_minor : {0, 3}) {
    const Optimised counted =
        optimiser.Run(counting, CompileGlsl(source, Stage::kCompute, vulkan_minor).module);
    ASSERT_EQ(counted.error, "");
    const Outcome outcome = runner.Run(counted.module, job);
    ASSERT_EQ(outcome.error, "");
    EXPECT_EQ(outcome.buffers[0], Words{2 * 5 * kGroups});
    EXPECT_EQ(outcome.buffers[1], expected);
  }
}

// AT(n) indexes something of n elements. Each array has a neighbour that a stray access would hit.
Words IndexingShader(const std::string& at) {
  const Compiled compiled = CompileGlsl("#version 450\n#define AT(n) " + at + R"(
      layout(push_constant) uniform P { int i; };
      layout(binding = 0) buffer B { int before, sized[4], after, read[3], open[]; };
      layout(constant_id = 0) const int kLength = 2;
      shared int tile[kLength];
      void main() {
        if (gl_WorkGroupID.x != 0) return;
        int grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
        ivec4 lanes = ivec4(10, 20, 30, 40);
        for (int k = 0; k < kLength; k++) tile[k] = 50 + k;
        read[0] = grid[AT(2)][AT(3)];
        read[1] = lanes[AT(4)] + (lanes * lanes)[AT(4)];
        read[2] = tile[AT(kLength)];
        sized[AT(4)] = 70;
        open[AT(open.length())] = 80;
      })",
                                        Stage::kCompute, 1);
  EXPECT_FALSE(compiled.module.empty()) << compiled.log;
  return compiled.module;
}

TEST(Sample, RobustAccessClampsEveryIndex) {
  const Words unguarded = IndexingShader("i");
  const Words by_hand = IndexingShader("clamp(i, 0, n - 1)");
  const Optimised robust = Optimiser("stage/bin/spvpass", false)
                               .Run({Variant::kPasses, {"graphics-robust-access"}}, unguarded);
  ASSERT_EQ(robust.error, "");
  Runner runner({LAVAPIPE_MANIFEST});
  const auto run = [&](const Words& module, int32_t index) {
    Job job;
    job.buffers = {Words(16)};
    job.bindings = {{0, 0, BufferKind::kStorage}};
    job.push_constants = {static_cast<uint32_t>(index)};
    job.spec_values = {{0, 5}};
    const Outcome outcome = runner.Run(module, job);
    EXPECT_EQ(outcome.error, "");
    return outcome.buffers;
  };
  for (int32_t index : {0, 1}) EXPECT_EQ(run(robust.module, index), run(unguarded, index));
  for (int32_t index : {INT32_MIN, -1, 2, 3, 4, 5, 6, 7, INT32_MAX}) {
    EXPECT_EQ(run(robust.module, index), run(by_hand, index)) << "index " << index;
  }
  EXPECT_NE(run(unguarded, 4), run(by_hand, 4));
}

}  // namespace
}  // namespace oracle
