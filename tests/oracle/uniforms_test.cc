// `precompute-uniforms` on lavapipe: the fill shader and then the rewritten shader give what the
// original gives. The fill shader gets only the inputs that the description lists, with all other
// bytes scrambled. UNIFORM_PROGRAMS sets how many programs each test runs.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <iostream>
#include <sstream>

#include "tests/oracle/module.h"
#include "tests/oracle/process.h"
#include "tests/oracle/program.h"
#include "tests/oracle/random.h"

namespace oracle {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

constexpr uint32_t kBinding = 20;
const std::string kStep = "{pass: precompute-uniforms, options: {set: 0, binding: 20}}";

std::vector<uint32_t> NumbersIn(std::string line) {
  for (char& c : line) c = c >= '0' && c <= '9' ? c : ' ';
  std::vector<uint32_t> numbers;
  std::istringstream stream(line);
  for (uint32_t number; stream >> number;) numbers.push_back(number);
  return numbers;
}

// `numbers` holds pairs of an offset and a size, from `first` on.
Words KeepOnly(const Words& words, const std::vector<uint32_t>& numbers, size_t first) {
  Words kept(words.size(), 0x4badf00d);
  for (size_t i = first; i < numbers.size(); i += 2) {
    for (size_t at = numbers[i] / 4; at < (numbers[i] + numbers[i + 1]) / 4; at++)
      kept.at(at) = words.at(at);
  }
  return kept;
}

// The first buffer of the job is the one to fill. The description has one line for each input.
Job FillJob(const Job& original, const std::string& description) {
  Job job;
  for (const std::string& line : Split(description, '\n')) {
    const auto has = [&](const char* key) { return line.find(key) != std::string::npos; };
    const std::vector<uint32_t> numbers = NumbersIn(line);
    if (has("\"buffer\"")) {
      job.buffers.emplace_back(numbers.at(2) / 4, 0x4badf00d);
      job.bindings.push_back({numbers.at(1), 0, BufferKind::kStorage});
    }
    for (const Binding& binding : original.bindings) {
      if (!has("\"ranges\"") || binding.number != numbers.at(1)) continue;
      job.bindings.push_back({binding.number, uint32_t(job.buffers.size()), BufferKind::kUniform});
      job.buffers.push_back(KeepOnly(original.buffers[binding.buffer], numbers, 2));
    }
    if (has("\"push_constants\""))
      job.push_constants = KeepOnly(original.push_constants, numbers, 0);
    for (const SpecValue& value : original.spec_values) {
      if (has("\"spec_constants\"") && std::count(numbers.begin(), numbers.end(), value.id))
        job.spec_values.push_back(value);
    }
  }
  return job;
}

class Precomputing : public testing::Test {
 protected:
  Finished Run(const std::string& steps, const Strings& arguments) {
    WriteText(Path("pipeline.yaml"), "passes: [" + steps + "]");
    Strings command = {"stage/bin/spvpass", "run", "--no-reproducer", "-p", Path("pipeline.yaml")};
    command.insert(command.end(), arguments.begin(), arguments.end());
    return RunCommand(command);
  }

  Finished RunOnFile(const std::string& steps) {
    return Run(steps, {Path("in.spv"), "-o", Path("out.spv")});
  }

  std::string Path(const char* name) const { return folder_.File(name); }

  void ExpectSameResults(const std::function<Program(uint64_t seed)>& generate);

 private:
  ScratchFolder folder_;
};

// Goes on through the seeds until it has run enough programs in which something moves.
void Precomputing::ExpectSameResults(const std::function<Program(uint64_t seed)>& generate) {
  const char* setting = std::getenv("UNIFORM_PROGRAMS");
  const int wanted = setting ? std::stoi(setting) : 6;
  Runner runner({LAVAPIPE_MANIFEST, 30'000});
  int changed = 0, seed = 0;
  for (; changed < wanted && seed < 20 * wanted; seed++) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Program program = generate(seed);
    const Compiled input = Compile(program, static_cast<DebugInfo>(seed % 3));
    ASSERT_FALSE(input.module.empty()) << input.log;
    WriteModule(Path("in.spv"), input.module);
    const Finished run = RunOnFile(
        std::string(seed % 4 ? "include: performance" : "ssa-rewrite") +
        ", {pass: precompute-uniforms, options: {set: 0, binding: 20, max-size: " +
        (seed % 5 ? "1024" : "48") + ", fully-bound: " + (seed % 2 ? "true" : "false") + "}}");
    ASSERT_EQ(run.status, 0) << run.output;
    const Words rewritten = ReadModule(Path("out.spv"));
    const Words fill = ReadModule(Path("out.spv.uniforms.spv"));
    ASSERT_EQ(Validate(rewritten, program.vulkan_minor), "");
    ASSERT_EQ(Validate(fill, program.vulkan_minor), "");
    const Job fill_job = FillJob(program.job, ReadText(Path("out.spv.uniforms.json")));
    if (fill_job.buffers.at(0).empty()) continue;
    changed++;
    EXPECT_LE(4 * fill_job.buffers[0].size(), seed % 5 ? 1024U : 48U);

    const Outcome filled = runner.Run(SplatSpecConditions(fill), fill_job);
    ASSERT_EQ(filled.error, "");
    program.job.bindings.push_back(
        {kBinding, uint32_t(program.job.buffers.size()), BufferKind::kUniform});
    program.job.buffers.push_back(filled.buffers[0]);
    const Outcome expected = Observe(runner, program, Compile(program).module);
    EXPECT_EQ(expected.error, "");
    EXPECT_EQ(FirstDifference(expected, Observe(runner, program, rewritten)), "");
  }
  std::cout << "Something moved in " << changed << " of " << seed << " programs\n";
  EXPECT_EQ(changed, wanted);
}

// Each `$` stands for an operand. All floats are small integers, so that no step rounds.
std::string Expand(Random& random, const std::string& pattern, int depth) {
  static const std::vector<const char*> kLeaves[] = {
      {"a.f", "a.lights[1].power", "a.lights[b.index].power", "pushed.f", "SCALE", "a.rows[1][2]",
       "a.lights[2].colour.y", "float(b.n.x)"},
      {"a.v", "pushed.v", "a.rows[2].xyzx", "vec4(a.lights[0].colour, 1)", "a.m[b.index]"},
      {"a.m", "mat4(a.rows)", "b.m[1]", "b.m[b.index]"},
      {"b.n.x", "b.n.w", "pushed.i", "COUNT", "TWICE"}};
  static const std::vector<const char*> kForms[] = {
      {"($f * $f + $f)", "dot($v, $v)", "max($f, $f)", "($f < $f ? $f : $f)", "$v.z"},
      {"($m * $v)", "($v * $f - $v)", "vec4(cross($v.xyz, $v.xyz), $f)", "($v.xy * $v.zw).xyxy"},
      {"($m * $m)", "transpose($m)", "outerProduct($v, $v)", "mat4(mat3x2($m) * mat3($m))"},
      {"($i * $i + $i)", "(abs($i) / b.n.y)", "int($f)", "($i ^ $i)"}};
  std::string text;
  for (size_t at = 0; at < pattern.size(); at++) {
    if (pattern[at] != '$') {
      text += pattern[at];
      continue;
    }
    const size_t kind = std::string("fvmi").find(pattern[++at]);
    const bool is_leaf = !depth || (depth == 1 && random.Percent(40));
    text += Expand(random, random.Pick(is_leaf ? kLeaves[kind] : kForms[kind]), depth - 1);
  }
  return text;
}

Words SmallFloats(Random& random, size_t count) {
  Words words(count);
  for (uint32_t& word : words) {
    const auto value = static_cast<float>(random.Between(1, 3));
    std::memcpy(&word, &value, sizeof word);
  }
  return words;
}

// The general generator seldom builds a long expression from uniforms alone.
Program RichInUniforms(uint64_t seed) {
  Random random(seed);
  Program program;
  program.floats = Floats::kUnknown;
  program.vulkan_minor = random.Below(4);
  program.source = R"(#version 450
    layout(local_size_x = 4) in;
    layout(constant_id = 3) const float SCALE = 5;
    layout(constant_id = 7) const int COUNT = 9;
    const int TWICE = COUNT * 2;
    struct Light { vec3 colour; float power; };
    layout(binding = 0) uniform A {
      mat4 m; vec4 v; float f; layout(row_major) mat3 rows; Light lights[3];
    } a;
    layout(binding = 1) uniform B { ivec4 n; int index; mat4 m[2]; } b;
    layout(push_constant) uniform Pushed { vec4 v; float f; int i; } pushed;
    layout(binding = 2) buffer Results { ivec4 results[]; };
    void main() {
      int id = int(gl_GlobalInvocationID.x);
      ivec4 sum = ivec4(0);
)";
  for (int i = 0; i < 6; i++) {
    const char* guard = random.Pick(
        {"", "", "if (id % 3 == 1) ", "for (int k = 0; k < id % 4; k++) ", "if ($f > $f) "});
    const char* term =
        random.Pick({"($f * id)", "($v * id)", "($m * vec4(id, 1, 2, 3))", "($i * id)"});
    program.source +=
        Expand(random, std::string(guard) + "sum = sum * 3 + ivec4" + term, 2) + ";\n";
  }
  program.source += "results[id] = sum;\n}";
  Words a = SmallFloats(random, 48), b = SmallFloats(random, 40), pushed = SmallFloats(random, 6);
  for (size_t i = 0; i < 4; i++) b[i] = random.Between(1, 3);
  b[4] = random.Below(2);
  pushed[5] = random.Below(4);
  program.job = {
      Stage::kCompute,
      {a, b, Words(size_t{16} * kGroups)},
      {{0, 0, BufferKind::kUniform}, {1, 1, BufferKind::kUniform}, {2, 2, BufferKind::kStorage}},
      pushed,
      {{3, SmallFloats(random, 1)[0]}, {7, 2}}};
  return program;
}

TEST_F(Precomputing, KeepsTheResultsOfUniformExpressions) { ExpectSameResults(RichInUniforms); }

TEST_F(Precomputing, KeepsTheResultsOfGeneratedPrograms) {
  ExpectSameResults([](uint64_t seed) {
    return GenerateProgram(seed, Floats::kDyadic, seed % 3 ? Profile::kFull : Profile::kGraphics);
  });
}

// What the program does with extra outputs.
class ExtraOutputs : public Precomputing {
 protected:
  void SetUp() override { WriteModule(Path("in.spv"), Compile(RichInUniforms(1)).module); }

  bool Exists(const char* name) const { return fs::exists(Path(name)); }
};

TEST_F(ExtraOutputs, WorkersWriteThemBesideEachModule) {
  fs::create_directories(Path("shaders/deep"));
  fs::copy_file(Path("in.spv"), Path("shaders/deep/a.spv"));
  WriteModule(Path("shaders/b.spv"), Compile(RichInUniforms(2)).module);
  ASSERT_EQ(Run(kStep, {Path("shaders"), "-o", Path("out"), "-j2"}).status, 0);
  ASSERT_EQ(RunOnFile(kStep).status, 0);
  EXPECT_THAT(ReadText(Path("out.spv.uniforms.json")), HasSubstr("\"ranges\""));
  EXPECT_EQ(ReadText(Path("out/deep/a.spv.uniforms.json")),
            ReadText(Path("out.spv.uniforms.json")));
  EXPECT_EQ(ReadText(Path("out/deep/a.spv.uniforms.spv")), ReadText(Path("out.spv.uniforms.spv")));
  EXPECT_TRUE(Exists("out/b.spv.uniforms.spv"));
  // These would replace modules that the same run reads.
  EXPECT_THAT(Run(kStep, {Path("out"), "-o", Path("out")}).output, HasSubstr("is also an input"));
}

TEST_F(ExtraOutputs, ThoseOfAnEarlierRunGoWhenThePassIsSkippedOrUndone) {
  ASSERT_EQ(RunOnFile(kStep).status, 0);
  ASSERT_EQ(RunOnFile("{when: {stage: vertex}, " + kStep.substr(1)).status, 0);
  EXPECT_FALSE(Exists("out.spv.uniforms.spv") || Exists("out.spv.uniforms.json"));

  ASSERT_EQ(RunOnFile(kStep).status, 0);
  const Finished undone = Run("{pass: precompute-uniforms, options: {set: 0, binding: 1}}",
                              {Path("in.spv"), "-o", Path("out.spv"), "--on-failure", "skip"});
  ASSERT_EQ(undone.status, 0) << undone.output;
  EXPECT_FALSE(Exists("out.spv.uniforms.spv") || Exists("out.spv.uniforms.json"));
}

TEST_F(ExtraOutputs, NoneIsLeftIfTheModuleCannotBeWritten) {
  fs::create_symlink("missing/out.spv", Path("out.spv"));
  EXPECT_NE(RunOnFile(kStep).status, 0);
  EXPECT_FALSE(Exists("out.spv.uniforms.spv") || Exists("out.spv.uniforms.json"));
}

TEST_F(ExtraOutputs, ARunThatWouldLoseThemIsRefused) {
  EXPECT_THAT(Run(kStep, {Path("in.spv"), "-o", "-"}).output, HasSubstr("Give -o a file"));
  const Strings files = {Path("in.spv"), "-o", Path("out.spv"), "--extra-outputs="};
  EXPECT_THAT(Run(kStep, files).output, HasSubstr("the build does not expect"));
  EXPECT_FALSE(Exists("out.spv"));
  EXPECT_EQ(Run("ccp", files).status, 0);
  EXPECT_EQ(Run(kStep, {files[0], "-o", files[2], files[3] + "uniforms.json,uniforms.spv"}).status,
            0);
}

TEST_F(ExtraOutputs, CommandsThatDoNotWriteThemSaySo) {
  WriteText(Path("p.yaml"), "passes: [include: fuzz, " + kStep + "]");
  const Finished fuzz = RunCommand(
      {"stage/bin/spvpass", "fuzz", "-p", Path("p.yaml"), Path("in.spv"), "-o", Path("out.spv")});
  EXPECT_THAT(fuzz.output, HasSubstr("'uniforms.spv', which fuzz does not write"));
  EXPECT_FALSE(Exists("out.spv"));
  WriteText(Path("p.yaml"), "passes: [" + kStep + "]");
  const Finished bisect = RunCommand(
      {"stage/bin/spvpass", "bisect", "-p", Path("p.yaml"), Path("in.spv"), "--", "true"});
  EXPECT_THAT(bisect.output, HasSubstr("without the extra output 'uniforms.spv'"));
}

}  // namespace
}  // namespace oracle
