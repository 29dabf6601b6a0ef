// spvp_pipeline_run_stages, and what a plugin's pass sees of the neighbouring stages.
#include <gmock/gmock.h>

#include "tests/api/calls.h"

namespace calls {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string Shader(const std::string& entry, const std::string& code) {
  return "OpCapability Shader\nOpMemoryModel Logical GLSL450\n" + entry + R"(
    OpDecorate %in Location 3
    OpDecorate %out Location 3
    OpDecorate %gain SpecId 0
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %float = OpTypeFloat 32
    %gain = OpSpecConstant %float 1
    %input = OpTypePointer Input %float
    %output = OpTypePointer Output %float
    %in = OpVariable %input Input
    %out = OpVariable %output Output
    %main = OpFunction %void None %signature
    %start = OpLabel
    )" + code +
         "\nOpStore %out %value\nOpReturn\nOpFunctionEnd\n";
}

const std::string kVertexEntry = "OpEntryPoint Vertex %main \"main\" %in %out\n";
const std::string kVertex = Shader(kVertexEntry, "%value = OpLoad %float %in");
const std::string kConstantVertex = Shader(kVertexEntry, "%value = OpCopyObject %float %gain");
const std::string kFragment =
    Shader("OpEntryPoint Fragment %main \"main\" %in %out\nOpExecutionMode %main OriginUpperLeft",
           "%given = OpLoad %float %in\n%value = OpFMul %float %given %gain");

Loaded LoadForStages(const std::string& yaml, const spvp_bundle* linked = &spvp_shipped) {
  spvp_load_options options = {};
  options.flags = SPVP_LOAD_FOR_STAGES;
  return Load(yaml, linked, options);
}

spvp_stage Stage(const std::string& module, const char* name) {
  return {module.data(), module.size(), name, nullptr, 0};
}

// The fragment shader is given first.
struct Pair : Job {
  explicit Pair(const std::string& first = kVertex)
      : stages{Stage(kFragment, "f"), Stage(first, "v")} {}

  Pair& Link(const Loaded& l) {
    spvp_run_options options = Options();
    options.receive = [](void* log, const spvp_pass_result* finding) {
      static_cast<Pair*>(static_cast<Log*>(log))
          ->findings.push_back(std::to_string(finding->stage) + " " + finding->name);
    };
    spvp_output outputs[2];
    outcome = spvp_pipeline_run_stages(l.pipeline.get(), stages, 2, &options, outputs);
    fragment.out = outputs[0];
    vertex.out = outputs[1];
    fragment.Keep(outcome);
    vertex.Keep(outcome);
    return *this;
  }

  spvp_stage stages[2];
  Job fragment, vertex;
  std::vector<std::string> findings;
};

// Those of the input and then the output, as far as the module still has them.
Words Locations(const Job& job) {
  Words locations;
  for (const Words& decoration : job.Find(SpvOpDecorate, 2)) {
    if (decoration[0] == SpvDecorationLocation) locations.push_back(decoration[1]);
  }
  return locations;
}

// A linked plugin with one pass, `probe`.
struct Probe : Linked {
  Probe(uint32_t flags, spvp_status (*run)(spvp_module*)) : Linked("probes") {
    pass.name = "probe";
    pass.flags = flags;
    pass.run = run;
    plugin.passes = {&pass, 1, sizeof pass};
  }
  Loaded Load(const std::string& yaml = "passes: [probe]") { return LoadForStages(yaml, &bundle); }

  spvp_pass pass = {};
};

TEST(Stages, OnlyTheLocationsBetweenThemMove) {
  // Nor may a stage that has not shrunk fall back to its input.
  for (std::string yaml : {"passes: []", "larger-output: discard\npasses: [{include: size}]"}) {
    Pair pair;
    EXPECT_EQ(pair.Link(LoadForStages(yaml)).messages, "");
    EXPECT_THAT(Locations(pair.vertex), ElementsAre(3, 0));
    EXPECT_THAT(Locations(pair.fragment), ElementsAre(0, 3));
  }
}

TEST(Stages, APipelineThatIncludesTheLinkingStepsDecidesWhichRun) {
  for (std::string step : {"{include: stages, without: [pack-locations]}",
                           "{include: stages, when: {stage: vertex}}"}) {
    Pair pair;
    EXPECT_EQ(pair.Link(LoadForStages("passes: [" + step + "]")).messages, "");
    EXPECT_THAT(Locations(pair.vertex), ElementsAre(3, 3)) << step;
    EXPECT_THAT(Locations(pair.fragment), ElementsAre(3, 3)) << step;
  }
}

TEST(Stages, EachMayHaveSpecValuesOfItsOwn) {
  const spvp_spec_value three = {0, 0x40400000};
  Pair pair(kConstantVertex);
  pair.values = {{0, 0x40000000}};
  pair.stages[1].spec_values = &three;
  pair.stages[1].spec_value_count = 1;
  EXPECT_EQ(pair.Link(LoadForStages(kSpecialize)).messages, "");
  EXPECT_THAT(pair.fragment.Find(SpvOpConstant), ElementsAre(Words{0x40c00000}));
  EXPECT_THAT(Locations(pair.vertex), ElementsAre());
  EXPECT_THAT(pair.findings, testing::IsSupersetOf({"0 lanes", "1 outputs"}));
}

TEST(Stages, WhatCannotBeLinkedIsRefused) {
  EXPECT_THAT(Pair().Link(Load("passes: []")).messages, HasSubstr("SPVP_LOAD_FOR_STAGES"));
  const Loaded l = LoadForStages("passes: []");
  const std::string twice = Shader(kVertexEntry + "OpEntryPoint Vertex %main \"other\" %in %out",
                                   "%value = OpLoad %float %in");
  EXPECT_THAT(Pair(twice).Link(l).messages, HasSubstr("v:0: The module of a stage must have one"));
  const std::string invalid = Shader(kVertexEntry, "%value = OpLoad %void %in");
  EXPECT_EQ(Pair(invalid).Link(l).outcome, SPVP_OUTCOME_FAILED);
}

TEST(Stages, AnUnknownExtensionInOneKeepsBothAsTheyAre) {
  std::string vertex = kVertex;
  vertex.insert(vertex.find("OpMemoryModel"), "OpExtension \"SPV_ACME_unknown\"\n");
  Pair pair(vertex);
  EXPECT_THAT(pair.Link(LoadForStages("passes: []")).messages, HasSubstr("SPV_ACME_unknown"));
  EXPECT_THAT(Locations(pair.vertex), ElementsAre(3, 3));
  EXPECT_THAT(Locations(pair.fragment), ElementsAre(3, 3));
}

// Reports how many names each neighbour has, and then adds one to its own module.
spvp_status CountNames(spvp_module* m) {
  const auto count = [](const spvp_module* stage) {
    int names = 0;
    if (!stage) return -1;
    spvp_foreach_in (stage, SPVP_NAMES, name) names++;
    return names;
  };
  spvp_report(m, SPVP_NOTE, 0, "%d/%d", count(spvp_previous_stage(m)), count(spvp_next_stage(m)));
  spvp_add_name(m, spvp_first(m, SPVP_FUNCTIONS), "named");
  return SPVP_OK;
}

TEST(Stages, APassSeesItsNeighboursAsTheyWereBeforeItsStep) {
  Probe probe(SPVP_PASS_READS_STAGES, CountNames);
  EXPECT_THAT(Pair().Link(probe.Load("passes: [probe, probe, probe]")).messages,
              testing::MatchesRegex("v.*-1/0\nf.*0/-1\n(v.*-1/1\nf.*1/-1\n){2}"));
  EXPECT_THAT(Job().Run(probe.Load(), kVertex).messages, HasSubstr("-1/-1"));
}

TEST(Stages, APassMayNotEditANeighbourOrAskWithoutItsFlag) {
  EXPECT_THAT(Pair().Link(Probe(0, CountNames).Load()).messages,
              HasSubstr("SPVP_PASS_READS_STAGES"));
  Probe editor(SPVP_PASS_READS_STAGES, [](spvp_module* m) {
    if (spvp_module* next = spvp_next_stage(m))
      spvp_remove(next, spvp_first(next, SPVP_DECORATIONS));
    return SPVP_OK;
  });
  Pair pair;
  EXPECT_EQ(pair.Link(editor.Load()).outcome, SPVP_OUTCOME_FAILED);
  EXPECT_THAT(pair.messages, HasSubstr("'probe'"));
}

TEST(Stages, ALinkingPassThatFailsOnOneIsNeverSkipped) {
  const auto fail_last = [](spvp_module* m) {
    return spvp_next_stage(m) ? SPVP_OK : spvp_fail(m, 0, "No.");
  };
  const std::string yaml = "on-failure: skip\npasses: [probe]";
  EXPECT_EQ(Pair().Link(Probe(SPVP_PASS_READS_STAGES, fail_last).Load(yaml)).outcome,
            SPVP_OUTCOME_DONE);
  EXPECT_EQ(Pair().Link(Probe(SPVP_PASS_LINKS_STAGES, fail_last).Load(yaml)).outcome,
            SPVP_OUTCOME_FAILED);
}

TEST(Stages, EachBudgetGivesTheSameOutputsOrNone) {
  const Loaded l = LoadForStages("passes: []");
  Pair unlimited;
  ASSERT_EQ(unlimited.Link(l).outcome, SPVP_OUTCOME_DONE);
  for (size_t budget = 1000;; budget += budget / 50) {
    Pair pair;
    pair.budget = budget;
    if (pair.Link(l).outcome == SPVP_OUTCOME_OUT_OF_MEMORY) continue;
    EXPECT_GT(budget, 1000U);
    EXPECT_EQ(pair.messages, "");
    EXPECT_EQ(pair.vertex.words, unlimited.vertex.words);
    EXPECT_EQ(pair.fragment.words, unlimited.fragment.words);
    break;
  }
}

}  // namespace
}  // namespace calls
