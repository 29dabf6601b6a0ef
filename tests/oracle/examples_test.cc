// The vendor passes in sdk/examples change generated programs, and keep their results on lavapipe.
// EXAMPLE_PROGRAMS sets how many programs each gets.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <iostream>

#include "tests/oracle/module.h"
#include "tests/oracle/optimiser.h"
#include "tests/oracle/program.h"
#include "tests/oracle/random.h"

namespace oracle {
namespace {

struct Example {
  std::string folder;
  std::function<Program(uint64_t seed)> generate;
  // Whether the example's pipeline did something that `performance` alone does not.
  std::function<bool(const Words& plain, const Words& changed)> did_its_job;
  // The program whose results are right, where the input's are undefined.
  std::function<Program(uint64_t seed)> reference = generate;
};

size_t CountOf(const Words& module, SpvOp opcode) {
  const std::vector<Instruction> all = Decode(module).instructions;
  return std::count_if(all.begin(), all.end(), [&](const auto& i) { return i.opcode == opcode; });
}

auto Adds(SpvOp opcode) {
  return [=](const Words& plain, const Words& changed) {
    return CountOf(changed, opcode) > CountOf(plain, opcode);
  };
}

// Goes on through the seeds until it has run enough programs that the example changes.
void ExpectSameResults(const Example& example) {
  const char* setting = std::getenv("EXAMPLE_PROGRAMS");
  const int wanted = setting ? std::stoi(setting) : 4;
  const std::string spvpass = "stage/bin/spvpass";
  Optimiser optimiser(spvpass, false);
  Runner runner({LAVAPIPE_MANIFEST, 30'000});
  int changed = 0, seed = 0;
  for (; changed < wanted && seed < 20 * wanted; seed++) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const Program program = example.generate(seed);
    const Compiled input = Compile(program);
    ASSERT_FALSE(input.module.empty()) << input.log;
    const int minor = std::max(program.vulkan_minor, 1);
    const auto run = [&](const std::string& pipeline) {
      return optimiser.Run(
          {Variant::kCommand,
           {spvpass, "run", "--plugin-path", "sdk/examples", "--target-env",
            "vulkan1." + std::to_string(minor), "-p", pipeline, "{in}", "-o", "{out}"}},
          input.module);
    };
    const Optimised output = run("sdk/examples/" + example.folder + "/pipeline.yaml");
    ASSERT_EQ(output.error, "");
    ASSERT_EQ(Validate(output.module, minor), "");
    if (!example.did_its_job(run("performance").module, output.module)) continue;
    changed++;
    const Outcome expected = Observe(runner, program, Compile(example.reference(seed)).module);
    EXPECT_EQ(expected.error, "");
    EXPECT_EQ(FirstDifference(expected, Observe(runner, program, output.module)), "");
  }
  std::cout << example.folder << " changed " << changed << " of " << seed << " programs\n";
  EXPECT_EQ(changed, wanted);
}

Program Generated(uint64_t seed) { return GenerateProgram(seed); }

// The generator declares no arrays of descriptors. Here each invocation reads from a buffer that
// its own data chooses, and from one that its workgroup does. `mark` goes around each index that
// differs between invocations.
Program WithDescriptorArray(uint64_t seed, const std::string& mark) {
  constexpr uint32_t kSize = 16, kTables = 4;
  Random random(seed);
  const std::string index =
      random.Pick({"id", "id / 3", "words[id]", "tables[MARK(id % 4)].values[1]", "trips"});
  Program program;
  program.vulkan_minor = 1 + static_cast<int>(random.Below(3));
  program.source = "#version 450\n#define MARK " + mark + R"(
    #extension GL_EXT_nonuniform_qualifier : require
    layout(local_size_x = 16) in;
    layout(binding = 0) buffer Result { uint words[]; };
    layout(binding = 1) readonly buffer Table { uint values[16]; } tables[4];
    void main() {
      uint id = gl_GlobalInvocationID.x, trips = 0;
      while (trips < words[id] % 7) trips++;
      words[id] = tables[gl_WorkGroupID.x % 4].values[0] + tables[MARK(()" +
                   index + ") % 4)].values[id % 16];\n}";
  for (uint32_t buffer = 0; buffer <= kTables; buffer++) {
    Words& words = program.job.buffers.emplace_back(kSize * kGroups);
    for (uint32_t& word : words) word = random.Below(1 << 20);
    program.job.bindings.push_back({buffer ? 1U : 0U, buffer, BufferKind::kStorage});
  }
  return program;
}

TEST(Example, AtomicsBecomeReductions) {
  ExpectSameResults({"uniform-atomic", Generated, Adds(SpvOpGroupNonUniformElect)});
}

TEST(Example, NonUniformIsInferred) {
  ExpectSameResults({"non-uniform", [](uint64_t seed) { return WithDescriptorArray(seed, ""); },
                     Adds(SpvOpDecorate),
                     [](uint64_t seed) { return WithDescriptorArray(seed, "nonuniformEXT"); }});
}

TEST(Example, IntegersAreNarrowed) {
  ExpectSameResults({"narrowing", Generated, Adds(SpvOpUConvert)});
}

TEST(Example, LackedInstructionsAreEmulated) {
  ExpectSameResults({"emulation", Generated, [](const Words& plain, const Words& changed) {
                       return CountOf(changed, SpvOpFSub) < CountOf(plain, SpvOpFSub);
                     }});
}

}  // namespace
}  // namespace oracle
