// The embedding API, through the static archives that are shipped.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <spvpass/embed.h>
#include <spvpass/grammar.h>
#include <spvpass/spvpass.h>

#include <atomic>
#include <cfenv>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "tests/api/calls.h"

namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using namespace calls;

std::string Module(const std::string& header, const std::string& code) {
  return "OpCapability Shader\nOpCapability Int16\nOpCapability Int64\n" + header + R"(
    OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %main "main" %out %table
    OpExecutionMode %main OriginUpperLeft
    OpDecorate %out Location 0
    OpDecorate %count SpecId 0
    OpDecorate %flag SpecId 1
    OpDecorate %short SpecId 2
    OpDecorate %long SpecId 3
    OpDecorate %scale SpecId 4
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %bool = OpTypeBool
    %i16 = OpTypeInt 16 1
    %u32 = OpTypeInt 32 0
    %u64 = OpTypeInt 64 0
    %f32 = OpTypeFloat 32
    %count = OpSpecConstant %u32 2
    %flag = OpSpecConstantTrue %bool
    %short = OpSpecConstant %i16 3
    %long = OpSpecConstant %u64 4
    %scale = OpSpecConstant %f32 1
    %zero = OpConstant %u32 0
    %one = OpConstant %u32 1
    %three = OpConstant %f32 3
    %array = OpTypeArray %u32 %count
    %private = OpTypePointer Private %array
    %table = OpVariable %private Private
    %output = OpTypePointer Output %f32
    %out = OpVariable %output Output
    %main = OpFunction %void None %signature
    %entry = OpLabel
    )" + code +
         "\nOpReturn\nOpFunctionEnd\n";
}

// Stores scale / 3 + count.
const std::string kUber = Module("", R"(
    %third = OpFDiv %f32 %scale %three
    OpBranch %head
    %head = OpLabel
    %i = OpPhi %u32 %zero %entry %next %body
    %more = OpULessThan %bool %i %count
    OpLoopMerge %end %body None
    OpBranchConditional %more %body %end
    %body = OpLabel
    %next = OpIAdd %u32 %i %one
    OpBranch %head
    %end = OpLabel
    %real = OpConvertUToF %f32 %i
    %sum = OpFAdd %f32 %third %real
    OpStore %out %sum)");

TEST(ApiTest, AModuleNewerThanTheGrammarIsLeftAsItIs) {
  const std::string newer = Module("OpCapability !60001", "%dead = OpIAdd %u32 %one %one");
  for (const char* yaml : {"passes: [{include: performance}]", "passes: [{include: size}]"}) {
    Loaded optimising = Load(yaml);
    Job direct, parsed;
    ASSERT_EQ(direct.Run(optimising, newer).outcome, SPVP_OUTCOME_DONE) << direct.messages;
    EXPECT_THAT(direct.messages, AllOf(HasSubstr("Capability 60001"), HasSubstr("too old")));
    EXPECT_EQ(direct.Find(SpvOpIAdd).size(), 1U);
    EXPECT_EQ(parsed.Run(parsed.Parse(optimising, direct.Bytes()).get()).words, direct.words);
    EXPECT_EQ(parsed.messages, direct.messages);
    EXPECT_EQ(Job({{0, 1}}).Run(optimising, newer).outcome, SPVP_OUTCOME_FAILED);
  }
  Job stripping;
  EXPECT_EQ(stripping.Run(Load("passes: [{include: strip}]"), newer).outcome, SPVP_OUTCOME_FAILED);
  EXPECT_THAT(stripping.messages, HasSubstr("too old"));
}

TEST(ApiTest, SpecValuesBecomeDefaultsOfEveryWidth) {
  Loaded empty = Load("preserve: [spec-constants]");
  Job job({{3, 0x500000006}, {2, 0x7FFFE}, {1, 0}, {0, 0x100000007}, {4, 0x40000000}, {99, 1}});
  EXPECT_THAT(job.Run(empty, kUber).Find(SpvOpSpecConstant),
              ElementsAre(Words{7}, Words{0xFFFFFFFE}, Words{6, 5}, Words{0x40000000}));
  EXPECT_EQ(job.Find(SpvOpSpecConstantFalse).size(), 1U);
  EXPECT_EQ(job.messages, "");
  EXPECT_THAT(Job({{1, 0}, {1, 1}}).Run(empty, kUber).messages, HasSubstr("SpecId 1 is given two"));
  EXPECT_THAT(Job({{0, 0}}).Run(Load("passes: [freeze-spec-const]"), kUber).messages,
              HasSubstr("spec values"));
}

TEST(ApiTest, SpecializeFoldsThemInTheDefaultRoundingMode) {
  Loaded l = Load(kSpecialize);
  ASSERT_EQ(fesetround(FE_TOWARDZERO), 0);
  Job job({{0, 1}, {4, 0x3F800000}});
  job.Run(l, kUber);
  EXPECT_EQ(fegetround(), FE_TOWARDZERO);
  fesetround(FE_TONEAREST);
  EXPECT_THAT(job.Find(SpvOpConstant), ElementsAre(Words{0x3FAAAAAB}));
  EXPECT_THAT(job.Find(SpvOpLoopMerge), ElementsAre());
}

TEST(ApiTest, AShaderOutlivesItsInputAndIsNotChangedByRuns) {
  Loaded empty = Load("passes: []");
  Job plain;
  std::string bytes = plain.Run(empty, kUber).Bytes();
  std::shared_ptr<spvp_shader> shader = Job().Parse(empty, bytes);
  bytes.assign(bytes.size(), 'x');
  EXPECT_NE(Job({{0, 9}}).Run(shader.get()).words, plain.words);
  EXPECT_EQ(Job().Run(shader.get()).words, plain.words);
}

TEST(ApiTest, EightThreadsShareAPipelineAndAShader) {
  spvp_load_options options = {};
  options.plugin_path = "tests/plugin";
  const std::string yaml =
      "verify: each\npreserve: interface\npasses: [solo, {include: specialize}]";
  Loaded l = Load(yaml, &spvp_shipped, options);
  ASSERT_EQ(l.messages, "");
  std::shared_ptr<spvp_shader> shader = Job().Parse(l, kUber);
  constexpr uint64_t kThreads = 8, kVariants = 12;
  std::vector<Words> expected;
  for (uint64_t i = 0; i < kVariants; i++) {
    expected.push_back(Job({{0, i + 1}}).Run(l, kUber).words);
    ASSERT_NE(expected[i], i ? expected[i - 1] : Words{});
  }
  std::vector<std::thread> threads;
  for (uint64_t t = 0; t < kThreads; t++) {
    threads.emplace_back([&, t] {
      EXPECT_EQ(Job({{0, 1}}).Run(Load(yaml, &spvp_shipped, options), kUber).words, expected[0]);
      for (uint64_t round = 0; round < kVariants; round++) {
        uint64_t i = (t + round) % kVariants;
        EXPECT_EQ(Job({{0, i + 1}}).Run(l, kUber).words, expected[i]);
        EXPECT_EQ(Job({{0, i + 1}}).Run(shader.get()).words, expected[i]);
        EXPECT_THAT(Job().Run(l, Module("", "OpStore %out %one")).messages, HasSubstr("OpStore"));
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
}

TEST(ApiTest, ThreadsShareTheCodeThatVariantsAreExtractedFrom) {
  Loaded l = Load(kSpecialize);
  std::shared_ptr<spvp_shader> shader = Job().Parse(l, kUber);
  std::vector<std::thread> threads;
  for (uint64_t count = 1; count <= 4; count++) {
    threads.emplace_back([&, count] {
      Words expected = Job({{0, count}}).Run(l, kUber).words;
      for (int round = 0; round < 8; round++)
        EXPECT_EQ(Job({{0, count}}).Run(shader.get()).words, expected);
    });
  }
  for (std::thread& thread : threads) thread.join();
}

TEST(ApiTest, ABudgetEndsARunOrChangesNothing) {
  Loaded l = Load(kSpecialize);
  std::shared_ptr<spvp_shader> shader = Job().Parse(l, kUber);
  Words expected = Job({{0, 6}}).Run(l, kUber).words;
  size_t refusals = 0, successes = 0;
  for (size_t budget = 1; budget < 4 << 20; budget += budget / 16 + 1) {
    Job direct({{0, 6}}), copied({{0, 6}}), parsing;
    direct.budget = copied.budget = parsing.budget = budget;
    bool parses = parsing.Parse(l, kUber) != nullptr;
    EXPECT_EQ(parsing.outcome, parses ? SPVP_OUTCOME_DONE : SPVP_OUTCOME_OUT_OF_MEMORY);
    for (const Job* job : {&direct.Run(l, kUber), &copied.Run(shader.get())}) {
      bool refused = job->outcome == SPVP_OUTCOME_OUT_OF_MEMORY;
      (refused ? refusals : successes)++;
      EXPECT_EQ(job->words, refused ? Words{} : expected) << budget;
      EXPECT_EQ(job->messages.find("ut of memory") != std::string::npos, refused) << job->messages;
    }
  }
  EXPECT_GT(refusals, 100U);
  EXPECT_GT(successes, 10U);
}

TEST(ApiTest, CancellingAtAnyPointIsSilent) {
  for (const char* mode : {"stop", "skip"}) {
    Loaded l = Load(std::string(kSpecialize) + "\non-failure: " + mode);
    uint64_t polls = Job({{0, 9}}).Run(l, kUber).polls;
    ASSERT_GT(polls, 10U);
    for (uint64_t at = 1; at <= polls; at++) {
      Job job({{0, 9}});
      job.cancel_at = at;
      EXPECT_EQ(job.Run(l, kUber).outcome, SPVP_OUTCOME_CANCELLED) << at;
      EXPECT_EQ(job.messages, "");
    }
  }
}

TEST(ApiTest, AnotherThreadCancelsAPassThatWouldNeverEnd) {
  static std::atomic<bool> started;
  spvp_pass passes[1] = {};
  passes[0].name = "spin";
  passes[0].run = [](spvp_module* m) {
    started = true;
    while (!m->failed) m->host->intern(m, SpvOpTypeBool, 0, spvp_span_of(nullptr, 0));
    return SPVP_OK;
  };
  Linked spinner("spinner");
  spinner.plugin.passes = SPVP_ARRAY(passes);
  Loaded l = Load("passes: [spin]", &spinner.bundle);
  ASSERT_EQ(l.messages, "");
  std::atomic<bool> stop = false;
  Job job;
  job.stop = &stop;
  std::thread worker([&] { job.Run(l, kUber); });
  while (!started) std::this_thread::yield();
  stop = true;
  worker.join();
  EXPECT_EQ(job.outcome, SPVP_OUTCOME_CANCELLED);
}

TEST(ApiTest, EveryShippedPipelineLoadsWithoutFiles) {
  size_t count = 0;
  for (const char* const* pair = spvp_shipped.pipelines; *pair; pair += 2, count++) {
    EXPECT_EQ(Load("passes: [{include: " + std::string(*pair) + "}]").messages, "");
  }
  EXPECT_GE(count, 6U);
  EXPECT_THAT(Load("passes:\n- include: sise").messages,
              AllOf(HasSubstr("<pipeline>:2: "), HasSubstr("Did you mean 'size'?")));
  EXPECT_THAT(Load("passes: [cpp]").messages, HasSubstr("Did you mean 'ccp'?"));
  EXPECT_THAT(Load("passes: [include: size]", nullptr).messages,
              HasSubstr("No installation was given"));
  EXPECT_THAT(Load("passes: [ccp]", nullptr).messages, HasSubstr("No installation was given"));
}

TEST(ApiTest, DefinesReachLinkedPipelines) {
  const char* const pipelines[] = {"mine", "passes: [{include: specialize, when: {mode: fast}}]",
                                   nullptr};
  spvp_bundle mine = {nullptr, pipelines, &spvp_shipped};
  for (bool is_fast : {false, true}) {
    const char* const defines[] = {is_fast ? "mode=fast" : "mode", nullptr};
    spvp_load_options options = {};
    options.defines = defines;
    Job job;
    ASSERT_EQ(job.Run(Load("passes: [{include: mine}]", &mine, options), kUber).messages, "");
    EXPECT_EQ(job.Find(SpvOpSpecConstant).empty(), is_fast);
  }
}

TEST(ApiTest, TheTrustSwitchAllowsOnlyInstalledPlugins) {
  spvp_load_options options = {};
  options.plugin_path = "tests/plugin";
  for (const char* yaml :
       {"plugins: [tests/plugin/libsolo.so]", "plugins: [solo]", "passes: [solo]"}) {
    options.flags = 0;
    EXPECT_EQ(Load(yaml, &spvp_shipped, options).messages, "");
    options.flags = SPVP_LOAD_INSTALLED_PLUGINS_ONLY;
    EXPECT_THAT(Load(yaml, &spvp_shipped, options).messages,
                HasSubstr("nly installed plugins are allowed"));
  }
  EXPECT_EQ(Load(kSpecialize, &spvp_shipped, options).messages, "");
}

TEST(ApiTest, TextMayBeSizedWithItsTerminator) {
  Loaded l = Load(std::string(kSpecialize, sizeof kSpecialize));
  ASSERT_EQ(l.messages, "");
  Job job;
  ASSERT_EQ(job.Run(l, std::string(kUber) + '\0').messages, "");
  EXPECT_EQ(job.words, Job().Run(l, kUber).words);
}

TEST(ApiTest, MisuseIsReported) {
  Loaded l = Load("passes: []");
  EXPECT_THAT(Job().Run(Loaded(), kUber).messages, HasSubstr("`pipeline` is NULL"));
  EXPECT_THAT(Job().Run(nullptr).messages, HasSubstr("`shader` is NULL"));
  EXPECT_EQ(Job().Run(l, "").outcome, SPVP_OUTCOME_FAILED);
  EXPECT_EQ(Job({{0, 1}}).Parse(l, kUber), nullptr);
  spvp_load_options loading = {};
  loading.flags = 1 << 9;
  EXPECT_THAT(Load("passes: []", nullptr, loading).messages, HasSubstr("need a newer library"));

  const struct {
    uint32_t size;
    uint64_t later_member;
    const char* message;
  } versions[] = {{0, 0, "Set it to sizeof(spvp_run_options)"},
                  {sizeof(spvp_run_options) + 8, 1, "need a newer library"},
                  {sizeof(spvp_run_options) + 8, 0, ""},
                  {sizeof(spvp_run_options*), 0, "Set it to sizeof(spvp_run_options)"}};
  for (const auto& version : versions) {
    Job job;
    std::pair<spvp_run_options, uint64_t> options = {job.Options(), version.later_member};
    options.first.size = version.size;
    job.Keep(
        spvp_pipeline_run(l.pipeline.get(), kUber.data(), kUber.size(), &options.first, &job.out));
    EXPECT_EQ(job.outcome, *version.message ? SPVP_OUTCOME_FAILED : SPVP_OUTCOME_DONE);
    EXPECT_THAT(job.messages, HasSubstr(version.message));
  }
}

struct Vendor : Linked {
  explicit Vendor(const char* name = "acme", const spvp_bundle* next = &spvp_shipped)
      : Linked(name, next) {
    plugin.grammar = SPVP_ARRAY(extensions);
  }

  spvp_capability capabilities[1] = {{"TilesACME", 50000}};
  spvp_instruction opcodes[2] = {{"OpMixACME", 50001, SPVP_BEHAVIOR_PURE,
                                  "IdResultType IdResult IdRef", "TilesACME", nullptr, nullptr},
                                 {"OpMarkACME", 50000, SPVP_BEHAVIOR_ANY,
                                  "LiteralString Dim? IdRef*", nullptr, nullptr, nullptr}};
  spvp_instruction set[1] = {
      {"Mix", 7, SPVP_BEHAVIOR_PURE, "IdRef", "TilesACME", nullptr, nullptr}};
  spvp_extension extensions[1] = {{"SPV_ACME_tiles", SPVP_ARRAY(capabilities), SPVP_ARRAY(opcodes),
                                   "ACME.tiles", SPVP_ARRAY(set)}};
};

const std::string kCapability = "OpCapability TilesACME\n";
const std::string kExtension = "OpExtension \"SPV_ACME_tiles\"\n";
const std::string kImport = "%acme = OpExtInstImport \"ACME.tiles\"\n";

TEST(GrammarTest, BehaviourDecidesWhatIsMergedAndRemoved) {
  const struct {
    spvp_behavior behavior;
    size_t left;
  } rows[] = {{SPVP_BEHAVIOR_ANY, 3},
              {SPVP_BEHAVIOR_PURE, 1},
              {SPVP_BEHAVIOR_ANCHORED, 1},
              {SPVP_BEHAVIOR_READS, 2},
              {SPVP_BEHAVIOR_CONVERGENT, 2}};
  for (const auto& row : rows) {
    Vendor v;
    v.opcodes[0].behavior = v.set[0].behavior = row.behavior;
    Loaded l = Load("target-env: vulkan1.3\nplugins: [acme]\npasses: [{include: size}]", &v.bundle);
    for (auto [opcode, mix] : {std::pair<uint32_t, std::string>{50001, "OpMixACME %f32"},
                               {SpvOpExtInst, "OpExtInst %f32 %acme Mix"}}) {
      std::string code = "%a = " + mix + " %three\nOpMarkACME \"a\" Cube %a\n%b = " + mix +
                         " %three\nOpStore %out %b\n%unused = " + mix + " %scale";
      Job job;
      ASSERT_EQ(job.Run(l, Module(kCapability + kExtension + kImport, code)).messages, "");
      EXPECT_EQ(job.Find(opcode).size(), row.left) << row.behavior << mix;
      EXPECT_EQ(job.Find(50000).size(), 1U);
      EXPECT_EQ(Job().Run(Load(kSpecialize, &v.bundle), job.Bytes()).outcome, SPVP_OUTCOME_FAILED);
    }
  }
}

TEST(GrammarTest, AModuleMustDeclareWhatItUses) {
  Vendor v;
  Loaded l =
      Load("plugins: [acme]\npasses: [{pass: ccp, when: {capability: TilesACME}}]", &v.bundle);
  const std::string rows[][3] = {
      {kCapability, "", "TilesACME needs SPV_ACME_tiles"},
      {"", "OpMarkACME \"a\"", "OpMarkACME needs SPV_ACME_tiles"},
      {kExtension, "%a = OpMixACME %f32 %three", "OpMixACME needs the capability TilesACME"},
      {kExtension + kImport, "%a = OpExtInst %f32 %acme Mix %three", "Mix needs the capability"},
      {kExtension + kImport, "%a = OpExtInst %f32 %acme Mux %three", "Did you mean 'Mix'?"},
      {kExtension, "OpMarkACME \"a\" Cube %nothing", "nothing"},
      {kCapability + kExtension + "OpMarkACME \"a\"", "", "OpM"},
  };
  for (const auto& [header, code, message] : rows) {
    Job job;
    EXPECT_THAT(job.Run(l, Module(header, code)).messages, HasSubstr(message));
    EXPECT_EQ(job.outcome, SPVP_OUTCOME_FAILED);
  }
}

TEST(GrammarTest, NoPassTakesALiteralForAHandle) {
  for (spvp_behavior behavior : {SPVP_BEHAVIOR_ANY, SPVP_BEHAVIOR_PURE, SPVP_BEHAVIOR_READS}) {
    Vendor v;
    v.opcodes[0].behavior = v.set[0].behavior = behavior;
    v.opcodes[0].operands = "IdResultType IdResult LiteralInteger IdRef";
    v.set[0].operands = "LiteralInteger IdRef";
    std::string module = Module(kCapability + kExtension + kImport, R"(
        %a = OpMixACME %f32 2000000000 %three
        %b = OpExtInst %f32 %acme Mix 2000000000 %a
        OpStore %out %b)");
    Loaded l = Load("plugins: [acme]\npasses: [include: specialize, include: size]", &v.bundle);
    EXPECT_EQ(Job().Run(l, module).Find(50001).size(), 1U);
  }
}

TEST(GrammarTest, AnExtensionWithoutANameNeedsNoDeclaration) {
  Vendor v;
  v.extensions[0].name = nullptr;
  std::string module = Module(kCapability, "OpMarkACME \"a\"\n%a = OpMixACME %f32 %three");
  EXPECT_EQ(Job().Run(Load("plugins: [acme]", &v.bundle), module).messages, "");
}

TEST(GrammarTest, ClashesAndMistakesAreRefusedByName) {
  const struct {
    void (*spoil)(Vendor& v);
    const char* message;
  } rows[] = {
      {[](Vendor& v) { v.opcodes[0].name = "OpLoad"; }, "name is that of 'OpLoad' in SPIR-V's"},
      {[](Vendor& v) { v.opcodes[0].number = 4416; }, "is that of 'OpTerminateInvocation'"},
      {[](Vendor& v) { v.opcodes[0].number = 50000; }, "'OpMixACME' in the plugin 'acme'"},
      {[](Vendor& v) { v.opcodes[0].number = 9; }, "a number from 4096 to 65535"},
      {[](Vendor& v) { v.opcodes[0].name = "Mix"; }, "starts with 'Op'"},
      {[](Vendor& v) { v.opcodes[0].name = nullptr; }, "needs a name"},
      {[](Vendor& v) { v.opcodes[0].operands = "IdResult IdRef"; }, "both IdResultType and"},
      {[](Vendor& v) { v.opcodes[0].operands = "IdRef"; }, "has no result"},
      {[](Vendor& v) { v.opcodes[1].operands = "IdRefs"; }, "cannot have 'IdRefs'"},
      {[](Vendor& v) { v.opcodes[1].operands = "IdRef? IdRef"; }, "optional operands last"},
      {[](Vendor& v) { v.opcodes[1].capability = "Tiles"; }, "unknown capability 'Tiles'"},
      {[](Vendor& v) { v.capabilities[0].number = 1; }, "number 1 is that of 'Shader'"},
      {[](Vendor& v) { v.capabilities[0].number = 70000; }, "above 65535"},
      {[](Vendor& v) { v.extensions[0].name = "SPV_KHR_multiview"; }, "in SPIR-V's grammar"},
      {[](Vendor& v) { v.extensions[0].set = "GLSL.std.450"; }, "in SPIR-V's grammar"},
      {[](Vendor& v) { v.extensions[0].set = "NonSemantic.X"; }, "needs no grammar"},
      {[](Vendor& v) { v.extensions[0].set = nullptr; }, "needs a name, in `set`"},
      {[](Vendor& v) { v.extensions[0].opcodes.item_size += 8; }, "needs a newer spvpass"},
  };
  for (const auto& row : rows) {
    Vendor v;
    row.spoil(v);
    EXPECT_THAT(Load("plugins: [acme]", &v.bundle).messages, HasSubstr(row.message));
  }
  Vendor first, second("rival", &first.bundle);
  EXPECT_EQ(Load("plugins: [rival]", &second.bundle).messages, "");
  EXPECT_THAT(Load("plugins: [acme, rival]", &second.bundle).messages,
              AllOf(HasSubstr("'rival' declares the extension 'SPV_ACME_tiles'"),
                    HasSubstr("in the plugin 'acme'")));
}

}  // namespace
