// A quick sample of the differential run: generated programs keep their results under spvpass.
// And passes that exist to change what a shader does have done their jobs when it runs.
#include <gtest/gtest.h>

#include <cstdlib>
#include <cstring>
#include <sstream>

#include "tests/oracle/differential.h"
#include "tests/oracle/glsl.h"
#include "tests/oracle/module.h"
#include "tests/oracle/optimiser.h"
#include "tests/oracle/runner.h"

namespace oracle {
namespace {

void ExpectSameResults(uint64_t first_seed, int programs, const std::string& floats,
                       Profile profile = Profile::kFull) {
  Settings settings;
  settings.profile = profile;
  settings.first_seed = first_seed;
  settings.last_seed = first_seed + programs - 1;
  settings.exact_floats = floats == "exact";
  settings.fast_floats = floats == "fast";
  settings.variants = {{Variant::kPipeline, {"performance"}},
                       {Variant::kPipeline, {"size"}},
                       {Variant::kRandomOrder, {}}};
  settings.spvpass = "stage/bin/spvpass";
  settings.repeat = {"tools/bazel", "run", "//tests/oracle:differential", "--", "--float", floats};
  if (profile == Profile::kGraphics) {
    settings.repeat.insert(settings.repeat.end(), {"--profile", "graphics"});
  }
  std::ostringstream report;
  const Totals totals = RunDifferential(settings, report);
  EXPECT_EQ(totals.findings[Finding::kNone], programs * static_cast<int>(settings.variants.size()))
      << report.str();
}

TEST(Sample, RelaxedFloats) { ExpectSameResults(0, 24, "relaxed"); }

TEST(Sample, ExactFloats) { ExpectSameResults(24, 8, "exact"); }

TEST(Sample, FastFloats) { ExpectSameResults(32, 8, "fast"); }

TEST(Sample, GraphicsPrograms) { ExpectSameResults(0, 12, "relaxed", Profile::kGraphics); }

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

// The one buffer of a compute shader, after the passes and a run.
template <typename Number>
std::vector<Number> RunAfter(const Strings& passes, const char* source, std::vector<Number> data) {
  const Compiled compiled = CompileGlsl(source, Stage::kCompute, 1);
  EXPECT_FALSE(compiled.module.empty()) << compiled.log;
  const Optimised result =
      Optimiser("stage/bin/spvpass", false).Run({Variant::kPasses, passes}, compiled.module);
  EXPECT_EQ(result.error, "");
  EXPECT_EQ(Validate(result.module, 1), "");
  const size_t bytes = data.size() * sizeof(Number);
  Job job;
  job.buffers = {Words(data.size())};
  job.bindings = {{0, 0, BufferKind::kStorage}};
  std::memcpy(job.buffers[0].data(), data.data(), bytes);
  const Outcome outcome = Runner({LAVAPIPE_MANIFEST}).Run(result.module, job);
  EXPECT_EQ(outcome.error, "");
  if (outcome.error.empty()) std::memcpy(data.data(), outcome.buffers[0].data(), bytes);
  return data;
}

// A half holds 2048 and 2050, but not 2049. Every other result is exact in both widths.
TEST(Sample, OnlyRelaxedArithmeticBecomesHalf) {
  const char* source = R"(#version 450
    layout(binding = 0) buffer B { float big, one, two, results[]; };
    mediump vec2 swap(mediump vec2 v) { return v.yx; }
    void main() {
      if (gl_WorkGroupID.x != 0) return;
      mediump float a = big * one, b = one * one, c = two * one;
      mediump float low = a + b;
      results[0] = low;
      results[1] = big + one;
      mediump mat2 m = mat2(b, c, -b, c * c);
      mediump vec2 v = vec2(b, c);
      for (int i = 0; i < int(two); i++) v = v.x > 0 ? swap(m * v) : v * c;
      results[2] = v.x;
      results[3] = mix(v.y, c, v.y > v.x) + ldexp(c, int(two)) + determinant(transpose(m));
    })";
  const std::vector<float> input = {2048, 1, 2, 0, 0, 0, 0};
  const auto with = [](float relaxed, float full) {
    return std::vector<float>{2048, 1, 2, relaxed, full, 16, 25};
  };
  EXPECT_EQ(RunAfter({"convert-relaxed-to-half"}, source, input), with(2048, 2049));
  EXPECT_EQ(RunAfter({"ssa-rewrite", "convert-relaxed-to-half"}, source, input), with(2048, 2049));
  EXPECT_EQ(RunAfter({"ssa-rewrite", "relax-float-ops", "convert-relaxed-to-half"}, source, input),
            with(2048, 2048));
}

TEST(Sample, AmdCubeFacesAndMedians) {
  const char* source = R"(#version 450
    #extension GL_AMD_gcn_shader : require
    #extension GL_AMD_shader_trinary_minmax : require
    layout(binding = 0) buffer B { vec4 rows[8]; };
    void main() {
      vec3 p = rows[gl_WorkGroupID.x].xyz;
      rows[gl_WorkGroupID.x] = vec4(cubeFaceIndexAMD(p), 8 * cubeFaceCoordAMD(p), mid3(p.x, p.y, p.z));
    })";
  // A direction, and then its face, its place there in eighths, and its median. The last two tie.
  const float rows[kGroups][2][4] = {{{4, 1, 2}, {0, 2, 3, 2}}, {{-4, 1, 2}, {1, 6, 3, 1}},
                                     {{1, 4, 2}, {2, 5, 6, 2}}, {{1, -4, 2}, {3, 5, 2, 1}},
                                     {{2, 1, 4}, {4, 6, 3, 2}}, {{2, 1, -4}, {5, 2, 3, 1}},
                                     {{4, 4, 4}, {4, 8, 0, 4}}, {{4, -4, 1}, {3, 8, 3, 1}}};
  std::vector<float> input, expected;
  for (const auto& row : rows) {
    input.insert(input.end(), row[0], row[0] + 4);
    expected.insert(expected.end(), row[1], row[1] + 4);
  }
  EXPECT_EQ(RunAfter({"amd-ext-to-khr"}, source, input), expected);
}

// Four invocations fit the smallest subgroup.
TEST(Sample, AmdSubgroupOperations) {
  const char* source = R"(#version 450
    #extension GL_AMD_shader_ballot : require
    #extension GL_AMD_shader_trinary_minmax : require
    #extension GL_ARB_gpu_shader_int64 : require
    layout(local_size_x = 4) in;
    layout(binding = 0) buffer B { int given[4], results[][4]; };
    void main() {
      if (gl_WorkGroupID.x != 0) return;
      uint i = gl_LocalInvocationIndex;
      int x = given[i];
      results[0][i] = swizzleInvocationsAMD(x, uvec4(3, 0, 0, 2));
      if (i != 1) results[1][i] = swizzleInvocationsAMD(ivec2(0, x), uvec4(1, 1, 3, 0)).y;
      results[2][i] = swizzleInvocationsMaskedAMD(x, uvec3(1, 2, 3));
      results[3][i] = writeInvocationAMD(x, 99, 2);
      results[4][i] = int(mbcntAMD(13ul));
      results[5][i] = addInvocationsExclusiveScanNonUniformAMD(x);
      results[6][i] = minInvocationsNonUniformAMD(x) + int(minInvocationsNonUniformAMD(uint(x)));
      results[7][i] = min3(x, 35, 31) + int(mid3(uint(x), 15u, 35u)) + max3(x, -30, 5);
    })";
  const std::vector<int32_t> expected = {10,  -20, 30,  40,   // given
                                         40,  10,  10,  30,   // swizzled
                                         0,   7,   40,  10,   // an inactive lane gives zero
                                         -20, 10,  -20, 10,   // masked
                                         10,  -20, 99,  40,   // written
                                         0,   1,   1,   2,    // bits below the lane
                                         0,   10,  -10, 20,   // scanned
                                         -10, -10, -10, -10,  // signed and unsigned minima
                                         35,  20,  90,  106};
  std::vector<int32_t> input(expected.begin(), expected.begin() + 4);
  input.resize(expected.size(), 7);
  EXPECT_EQ(RunAfter({"amd-ext-to-khr"}, source, input), expected);
}

// DEAD(...) surrounds the stores that the fragment shader below does not read.
Words Producer(const std::string& dead) {
  const Compiled compiled = CompileVertexShader("#version 450\n#define DEAD(code) " + dead + R"(
      layout(location = 0) in vec4 p;
      layout(location = 0) out vec2 low;
      layout(location = 0, component = 2) out vec2 high;
      layout(location = 1) out float picked[2];
      layout(location = 3) out Block { dvec3 wide; mat2 turn; float last; } block;
      layout(location = 8, xfb_offset = 0) out float captured;
      layout(location = 9) out float reread;
      void main() {
        DEAD(low = p.xy; block.wide.y = p.y; block.turn[0] = p.zw; block.last = p.w;)
        high = p.wz;
        picked[0] = p.x;
        picked[1] = p.y;
        block.wide.z = p.z;
        block.turn[1] = p.yx;
        captured = p.z;
        reread = p.w;
        gl_Position = p * reread;
      })");
  EXPECT_FALSE(compiled.module.empty()) << compiled.log;
  return compiled.module;
}

TEST(Sample, OnlyDeadOutputsGo) {
  const char* consumer = R"(#version 450
    layout(location = 0) in vec2 low;
    layout(location = 0, component = 2) in vec2 high;
    layout(location = 1) in float picked[2];
    layout(location = 3) in Block { flat dvec3 wide; mat2 turn; float last; } block;
    layout(location = 0) out vec4 colour;
    void main() { colour = vec4(high.y, picked[gl_PrimitiveID], block.wide.z, block.turn[1].x); })";
  const ScratchFolder scratch;
  const std::string program = "stage/bin/spvpass";
  const std::string first = scratch.File("first.spv"), second = scratch.File("second.spv");
  WriteModule(first, CompileGlsl(consumer, Stage::kFragment, 0).module);
  const Finished analysed =
      RunCommand({program, "run", "--passes", "analyze-live-input", first, "-o", second});
  ASSERT_EQ(analysed.status, 0) << analysed.output;
  const std::string live = Split(analysed.output, ':').back();
  const Optimised trimmed =
      Optimiser(program, false)
          .Run({Variant::kCommand,
                {program, "opt", "--eliminate-dead-output-stores=" + live,
                 "--eliminate-dead-output-components=" + live, "-O", "{in}", "-o", "{out}"}},
               Producer("code"));
  ASSERT_EQ(trimmed.error, "");
  // Only what the first module writes is compared.
  const auto compare = [&](const Words& one, const Words& other) {
    WriteModule(first, one);
    WriteModule(second, other);
    return DescribeExit(RunCommand({program, "equiv", first, second}).status);
  };
  EXPECT_EQ(compare(Producer(""), trimmed.module), "exited with 0");
  EXPECT_EQ(compare(trimmed.module, Producer("")), "exited with 0");
  EXPECT_EQ(compare(Producer("code"), trimmed.module), "exited with 1");
}

}  // namespace
}  // namespace oracle
