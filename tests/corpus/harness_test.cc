// The corpus checker's own instruments: they see differences, count rightly and survive crashes.
#include <gmock/gmock.h>

#include <csignal>

#include "tests/corpus/isolate.h"
#include "tests/corpus/measure.h"
#include "tests/corpus/peer.h"

namespace corpus {
namespace {

// Assembles the module after one replacement. The ids first appear in a fixed order.
Words Variant(const std::string& from = "", const std::string& to = "") {
  std::string text = R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %main "main" %out
    OpExecutionMode %main OriginUpperLeft
    %file = OpString "a.frag"
    OpName %out "out" OpName %local "local"
    OpDecorate %out Location 0
    %void = OpTypeVoid
    %fn = OpTypeFunction %void
    %float = OpTypeFloat 32
    %out_ptr = OpTypePointer Output %float
    %local_ptr = OpTypePointer Function %float
    %out = OpVariable %out_ptr Output
    %main = OpFunction %void None %fn
    %entry = OpLabel
    %local = OpVariable %local_ptr Function
    OpLine %file 1 1
    %alias = OpCopyObject %local_ptr %local
    %x = OpLoad %float %alias
    %y = OpLoad %float %out
    OpStore %out %x
    OpReturn
    OpFunctionEnd)";
  text.replace(text.find(from), from.size(), to);
  Peer peer({"vulkan1.0", {}});
  Words words;
  EXPECT_TRUE(peer.Assemble(text, &words)) << peer.messages();
  return words;
}

TEST(Measure, CountsCodeLoadsInterfaceAndNames) {
  Measures m = Measure(Variant());
  EXPECT_EQ(m.instructions, 6U);
  EXPECT_EQ(m.local_loads, 1U);
  EXPECT_EQ(m.interface, 1U);
  EXPECT_EQ(m.outer_names, 1U);
  EXPECT_EQ(m.names, 2U);
  EXPECT_EQ(m.bytes - m.bytes_without_names, 28U);
}

TEST(CompareInstructions, AllowsOnlyTheNormalisations) {
  const std::tuple<const char*, const char*, bool> rows[] = {
      {"OpStore", "OpLine %file 1 1 OpStore", true},
      {R"(OpName %out "out" OpName %local "local")", R"(OpName %local "local" OpName %out "out")",
       true},
      {"OpStore", "OpNoLine OpStore", false},
      {"OpStore %out %x", "OpStore %out %y", false},
      {"OpStore %out %x", "", false},
      {"Location 0", "Location 1", false},
  };
  for (const auto& [from, to, same] : rows) {
    EXPECT_EQ(CompareInstructions(Variant(), Variant(from, to)).empty(), same) << to;
  }
}

TEST(RunIsolated, NamesTheJobsThatDieAndRunsTheRest) {
  SharedArray<int> runs(6);
  std::vector<std::string> deaths;
  auto run = [&](size_t job) {
    runs[job]++;
    if (job == 1) raise(SIGKILL);
    if (job == 5) _exit(0);
  };
  RunIsolated(6, {2, 60}, run, [&](size_t job, const std::string& how) {
    deaths.push_back(std::to_string(job) + " " + how);
  });
  EXPECT_THAT(deaths, testing::UnorderedElementsAre("1 crashed: Killed", "5 exited with status 0"));
  for (size_t job = 0; job < 6; job++) EXPECT_EQ(runs[job], 1);
}

}  // namespace
}  // namespace corpus
