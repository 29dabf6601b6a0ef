// `spvpass run --stages` keeps the picture that lavapipe draws with all the stages.
// STAGE_CHAINS sets how many random chains are drawn, and FIRST_STAGE_CHAIN the first seed.
//
// A file in stages/ holds the GLSL of a case's stages, among these lines:
//
//   //! vert: a@0 -> b@0:3   starts a stage, and gives the inputs and outputs that it must be left
//                            with, as NAME@LOCATION and for a vector :LANES
//   //! flags: FLAG...       for spvpass
//   //! says: TEXT           is among the messages. Otherwise there must be none
//   //! refused              the run fails, and writes nothing
//   //! not drawn: REASON
#include <gmock/gmock.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>

#include "tests/oracle/glsl.h"
#include "tests/oracle/process.h"
#include "tests/oracle/random.h"
#include "tests/oracle/runner.h"
#include "tests/oracle/stage_chain.h"

namespace oracle {
namespace {

using Modules = std::vector<Words>;

Modules CompileAll(const StageChain& chain, int vulkan_minor, DebugInfo debug) {
  Modules modules;
  for (const StageSource& stage : chain) {
    const std::string source = StagePrelude(stage.model) + stage.glsl;
    const Compiled compiled = CompileStage(source, stage.model, vulkan_minor, debug);
    if (compiled.module.empty()) throw std::runtime_error(compiled.log + source);
    modules.push_back(compiled.module);
  }
  return modules;
}

struct Linked {
  Finished run;
  Modules modules;  // Those that were written.
};

// The files are named last stage first, as the order has to come from the modules.
Linked Link(const Modules& inputs, Strings flags) {
  const ScratchFolder scratch;
  flags.insert(flags.begin(), {"stage/bin/spvpass", "run", "-o", scratch.File("out"), "--stages"});
  for (size_t i = inputs.size(); i-- > 0;) {
    flags.push_back(scratch.File("") + std::to_string(i) + ".spv");
    WriteModule(flags.back(), inputs[i]);
  }
  Linked linked = {RunCommand(flags), {}};
  for (size_t i = 0; i < inputs.size(); i++) {
    const Words module = ReadModule(scratch.File("out/") + std::to_string(i) + ".spv");
    if (!module.empty()) linked.modules.push_back(module);
  }
  return linked;
}

Words Picture(Runner& runner, const Modules& modules) {
  Job job = {Stage::kFragment};
  job.earlier_stages.assign(modules.begin(), modules.end() - 1);
  const Outcome outcome = runner.Run(modules.back(), job);
  EXPECT_EQ(outcome.error, "");
  return outcome.buffers.empty() ? Words() : outcome.buffers.back();
}

void ExpectSamePicture(Runner& runner, const Modules& before, const Modules& after) {
  const Words expected = Picture(runner, before);
  EXPECT_THAT(expected, testing::Contains(testing::Ne(kClearColour)));
  EXPECT_EQ(Picture(runner, after), expected);
}

// The variables that have a Location, as the case files list them.
Strings Variables(const Words& module, SpvStorageClass storage) {
  std::map<uint32_t, std::string> names;
  std::map<uint32_t, uint32_t> locations, lanes;
  std::set<std::pair<uint32_t, std::string>> found;
  for (const Instruction& i : Decode(module).instructions) {
    const Words& o = i.operands;
    if (i.opcode == SpvOpName) names[o[0]] = reinterpret_cast<const char*>(&o[1]);
    if (i.opcode == SpvOpDecorate && o[1] == SpvDecorationLocation) locations[o[0]] = o[2];
    if (i.opcode == SpvOpTypeVector) lanes[i.result] = o[2];
    if (i.opcode == SpvOpTypePointer) lanes[i.result] = lanes[o[2]];
    if (i.opcode != SpvOpVariable || o[2] != storage || locations.count(i.result) == 0) continue;
    const std::string size = lanes[i.type] != 0 ? ":" + std::to_string(lanes[i.type]) : "";
    found.emplace(locations[i.result],
                  names[i.result] + "@" + std::to_string(locations[i.result]) + size);
  }
  Strings variables;
  for (const auto& [location, text] : found) variables.push_back(text);
  return variables;
}

Strings InterfaceOf(const Words& module) {
  Strings words = Variables(module, SpvStorageClassInput);
  words.emplace_back("->");
  for (const std::string& output : Variables(module, SpvStorageClassOutput))
    words.push_back(output);
  return words;
}

struct Case {
  StageChain chain;
  std::vector<Strings> interfaces;
  Strings flags = {"-p", "performance", "--checked", "--verify", "each"}, messages;
  bool is_refused = false, is_drawn = true;
};

SpvExecutionModel ModelNamed(const std::string& name) {
  for (SpvExecutionModel model :
       {SpvExecutionModelVertex, SpvExecutionModelTessellationControl,
        SpvExecutionModelTessellationEvaluation, SpvExecutionModelGeometry,
        SpvExecutionModelFragment, SpvExecutionModelGLCompute, SpvExecutionModelTaskEXT,
        SpvExecutionModelMeshEXT}) {
    if (name == StageName(model)) return model;
  }
  throw std::runtime_error("unknown directive: " + name);
}

void ReadDirective(const std::string& line, Case& c) {
  const size_t colon = std::min(line.find(':'), line.size());
  const std::string key = line.substr(0, colon);
  const Strings words = Split(line.substr(std::min(colon + 1, line.size())), ' ');
  if (key == "flags") {
    c.flags.insert(c.flags.end(), words.begin(), words.end());
  } else if (key == "says") {
    c.messages.push_back(Join(words, " "));
  } else if (key == "refused") {
    c.is_refused = true;
  } else if (key == "not drawn") {
    c.is_drawn = false;
  } else {
    c.chain.push_back({ModelNamed(key), ""});
    c.interfaces.push_back(words);
  }
}

Case ReadCase(const std::filesystem::path& path) {
  Case c;
  for (const std::string& line : Split(ReadText(path), '\n')) {
    if (line.rfind("//! ", 0) == 0) {
      ReadDirective(line.substr(4), c);
    } else if (!c.chain.empty()) {
      c.chain.back().glsl += line + "\n";
    }
  }
  return c;
}

void RunCase(Runner& runner, const Case& c) {
  const Modules inputs = CompileAll(c.chain, 3, DebugInfo::kNone);
  const Linked linked = Link(inputs, c.flags);
  for (const std::string& message : c.messages)
    EXPECT_THAT(linked.run.output, testing::HasSubstr(message));
  EXPECT_EQ(linked.run.output.empty(), c.messages.empty()) << linked.run.output;
  EXPECT_EQ(DescribeExit(linked.run.status), c.is_refused ? "exited with 1" : "exited with 0");
  ASSERT_EQ(linked.modules.size(), c.is_refused ? 0 : inputs.size());
  for (size_t i = 0; i < linked.modules.size(); i++) {
    EXPECT_EQ(Validate(linked.modules[i], 3), "");
    EXPECT_EQ(Join(InterfaceOf(linked.modules[i]), " "), Join(c.interfaces[i], " "));
  }
  if (c.is_drawn && !c.is_refused) ExpectSamePicture(runner, inputs, linked.modules);
}

TEST(Stages, WrittenCases) {
  Runner runner({LAVAPIPE_MANIFEST, 30'000});
  int count = 0;
  for (const auto& file : std::filesystem::directory_iterator("tests/oracle/stages")) {
    SCOPED_TRACE(file.path());
    RunCase(runner, ReadCase(file.path()));
    count++;
  }
  EXPECT_GT(count, 15);
}

TEST(Stages, NoNewStageIsLeftBesideAnOldOneOrInPlaceOfAnInput) {
  const ScratchFolder scratch;
  const Modules inputs = CompileAll(GenerateStageChain(0), 1, DebugInfo::kNone);
  const auto link = [&](const char* folder) {
    return RunCommand({"stage/bin/spvpass", "run", "-p", "size", "--stages", scratch.File("a.spv"),
                       scratch.File("b.spv"), "-o", scratch.File(folder)});
  };
  WriteModule(scratch.File("a.spv"), inputs[0]);
  WriteModule(scratch.File("b.spv"), inputs[1]);
  EXPECT_THAT(link(".").output, testing::HasSubstr("which is also an input"));
  EXPECT_EQ(ReadModule(scratch.File("a.spv")), inputs[0]);

  std::filesystem::create_directories(scratch.File("blocked/b.spv"));
  std::filesystem::create_directories(scratch.File("broken"));
  std::filesystem::create_symlink("nowhere/b.spv", scratch.File("broken/b.spv"));
  for (const char* folder : {"blocked", "broken"}) {
    EXPECT_EQ(DescribeExit(link(folder).status), "exited with 1") << folder;
    EXPECT_FALSE(std::filesystem::exists(scratch.File(folder) + "/a.spv")) << folder;
  }
}

TEST(Stages, EachNeedsAFileNameOfItsOwn) {
  const ScratchFolder scratch;
  const auto link = [&](const std::string& second) {
    return RunCommand({"stage/bin/spvpass", "run", "-p", "size", "--stages", "vertex/main.spv",
                       second, "-o", scratch.File("out")});
  };
  EXPECT_THAT(link("fragment/main.spv").output, testing::HasSubstr("have one file name"));
  EXPECT_THAT(link("-").output, testing::HasSubstr("cannot read standard input"));
}

int Setting(const char* name, int otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::stoi(value) : otherwise;
}

TEST(Stages, RandomChainsDrawTheSameWithFewerVaryings) {
  Runner runner({LAVAPIPE_MANIFEST, 30'000});
  size_t before = 0, after = 0;
  const int first = Setting("FIRST_STAGE_CHAIN", 0), end = first + Setting("STAGE_CHAINS", 12);
  for (int seed = first; seed < end; seed++) {
    const StageChain chain = GenerateStageChain(seed);
    std::string trace = "seed " + std::to_string(seed);
    for (const StageSource& stage : chain)
      trace += std::string("\n//! ") + StageName(stage.model) + ":\n" + stage.glsl;
    SCOPED_TRACE(trace);
    Random random(seed);
    const int minor = chain[0].model == SpvExecutionModelMeshEXT ? 3 : random.Between(1, 3);
    const Modules inputs =
        CompileAll(chain, minor, random.Percent(25) ? DebugInfo::kNonSemantic : DebugInfo::kNone);
    const Linked linked =
        Link(inputs, {"-p", random.Pick({"performance", "size", "specialize", "stages"})});
    ASSERT_EQ(linked.run.output, "");
    ASSERT_EQ(linked.modules.size(), inputs.size());
    for (size_t i = 0; i < inputs.size(); i++) {
      ASSERT_EQ(Validate(linked.modules[i], 3), "");
      before += Variables(inputs[i], SpvStorageClassOutput).size();
      after += Variables(linked.modules[i], SpvStorageClassOutput).size();
    }
    ExpectSamePicture(runner, inputs, linked.modules);
  }
  EXPECT_LT(after, before * 2 / 3);
}

}  // namespace
}  // namespace oracle
