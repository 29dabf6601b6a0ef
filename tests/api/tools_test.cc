// The functions of <spvpass/tools.h>, pipelines from spirv-opt's flags, and watching a run.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <spvpass/tools.h>

#include <cstdlib>
#include <functional>
#include <memory>
#include <string>
#include <thread>
#include <vector>

namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using Strings = std::vector<const char*>;

const std::string kImporter = R"(
    OpCapability Shader
    OpCapability Linkage
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    OpName %main "shown"
    OpDecorate %helper LinkageAttributes "helper" Import
    %void = OpTypeVoid
    %float = OpTypeFloat 32
    %77 = OpConstant %float 0.5
    %signature = OpTypeFunction %void
    %helper = OpFunction %void None %signature
    OpFunctionEnd
    %main = OpFunction %void None %signature
    %entry = OpLabel
    %call = OpFunctionCall %void %helper
    OpReturn
    OpFunctionEnd)";

const std::string kExporter = R"(
    OpCapability Shader
    OpCapability Linkage
    OpMemoryModel Logical GLSL450
    OpDecorate %helper LinkageAttributes "helper" Export
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %helper = OpFunction %void None %signature
    %entry = OpLabel
    OpReturn
    OpFunctionEnd)";

// The options of one call, and all that it says. Modules are bytes, and "" after a failure.
struct Tool : spvp_tool_options {
  explicit Tool(uint32_t given_flags = 0, const char* env = nullptr) : spvp_tool_options{} {
    size = sizeof(spvp_tool_options);
    flags = given_flags;
    target_env = env;
    user = this;
    report = [](void* tool, const spvp_diagnostic* d) {
      static_cast<Tool*>(tool)->messages += std::to_string(d->line) + ": " + d->message + "\n";
    };
  }

  std::string Take(spvp_outcome result) {
    outcome = result;
    EXPECT_EQ(output.words != nullptr, outcome == SPVP_OUTCOME_DONE);
    auto* start = reinterpret_cast<char*>(output.words);
    std::string bytes(start, start + 4 * output.word_count);
    spvp_output_free(&output);
    return bytes;
  }

  std::string Assemble(const std::string& text) {
    return Take(spvp_assemble(text.data(), text.size(), this, &output));
  }

  std::string List(const std::string& module) {
    spvp_listing listing;
    outcome = spvp_disassemble(module.data(), module.size(), this, &listing);
    std::string text(listing.text, listing.text + listing.length);
    spvp_listing_free(&listing);
    return text;
  }

  bool Validate(const std::string& module, Strings words = {}) {
    words.push_back(nullptr);
    validator_flags = words.data();
    outcome = spvp_validate(module.data(), module.size(), this);
    validator_flags = nullptr;
    return outcome == SPVP_OUTCOME_DONE;
  }

  std::string Link(const std::vector<std::string>& modules) {
    std::vector<spvp_link_input> inputs(modules.size());
    for (size_t i = 0; i < modules.size(); i++)
      inputs[i] = {nullptr, modules[i].data(), modules[i].size()};
    return Take(spvp_link_modules(inputs.data(), inputs.size(), this, &output));
  }

  std::shared_ptr<spvp_pipeline> Load(Strings words) {
    words.push_back(nullptr);
    spvp_load_options loading = {};
    loading.size = sizeof loading;
    loading.report = report;
    loading.user = user;
    loading.linked = &spvp_shipped;
    spvp_pipeline* loaded = nullptr;
    outcome = spvp_pipeline_load_flags(words.data(), &loading, &loaded);
    return {loaded, spvp_pipeline_free};
  }

  spvp_output output = {};
  spvp_outcome outcome = SPVP_OUTCOME_FAILED;
  std::string messages;
};

std::string Digest(const spvp_pipeline* pipeline) {
  spvp_digest digest;
  EXPECT_EQ(spvp_pipeline_digest(pipeline, nullptr, &digest), SPVP_OUTCOME_DONE);
  return {digest.bytes, digest.bytes + sizeof digest.bytes};
}

TEST(Tools, AListingAssemblesToTheSameWords) {
  std::string module = Tool(0, "vulkan1.1").Assemble(kImporter);
  std::string listing = Tool(SPVP_DISASSEMBLE_RAW_ID).List(module);
  EXPECT_THAT(listing, AllOf(HasSubstr("; Version: 1.3"), Not(HasSubstr("%shown"))));
  EXPECT_EQ(Tool(SPVP_ASSEMBLE_PRESERVE_NUMERIC_IDS).Assemble(listing), module);
  EXPECT_THAT(Tool().List(module), HasSubstr("%shown = OpFunction"));
  std::string kept = Tool(SPVP_ASSEMBLE_PRESERVE_NUMERIC_IDS).Assemble(kImporter);
  EXPECT_THAT(Tool(SPVP_DISASSEMBLE_RAW_ID).List(kept), HasSubstr("%77 = OpConstant"));
}

TEST(Tools, ValidateFollowsTheTargetAndTheFlags) {
  std::string module = Tool(0, "spv1.0").Assemble(kImporter);
  EXPECT_EQ(spvp_validate(module.data(), module.size(), nullptr), SPVP_OUTCOME_DONE);
  Tool vulkan(0, "vulkan1.0");
  EXPECT_FALSE(vulkan.Validate(module));
  EXPECT_THAT(vulkan.messages, HasSubstr("Linkage"));
  EXPECT_TRUE(Tool().Validate(module, {"--max-id-bound=100", "--scalar-block-layout"}));
  EXPECT_FALSE(Tool().Validate(module, {"--max-id-bound=3"}));
  for (const char* flag : {"--max-id-bound", "--max-id-bound=x", "--skip-validation", "-O", ""}) {
    Tool tool;
    EXPECT_FALSE(tool.Validate(module, {flag}));
    EXPECT_THAT(tool.messages, HasSubstr(std::string("does not take '") + flag));
  }
}

TEST(Tools, LinkResolvesImports) {
  EXPECT_THAT(Tool().List(Tool().Link({kImporter, kExporter})),
              AllOf(HasSubstr("OpFunctionCall"), Not(HasSubstr("Linkage"))));
  EXPECT_THAT(Tool().List(Tool(SPVP_LINK_CREATE_LIBRARY).Link({kImporter, kExporter})),
              HasSubstr("Export"));
  EXPECT_THAT(Tool().List(Tool(SPVP_LINK_ALLOW_PARTIAL_LINKAGE).Link({kImporter})),
              HasSubstr("Import"));
  Tool alone;
  EXPECT_EQ(alone.Link({kImporter}), "");
  EXPECT_THAT(alone.messages, HasSubstr("'helper'"));
}

TEST(Tools, DecodeNamesEachOperand) {
  Tool tool;
  auto visit = [](void* user, const spvp_decoded* inst) {
    std::string& seen = static_cast<Tool*>(user)->messages;
    seen += spvp_standard_opcode_name(inst->words[0] & 0xFFFF);
    for (uint32_t i = 0; i < inst->operand_count; i++) {
      const spvp_decoded_operand& operand = inst->operands[i];
      seen += std::string(" ") + operand.kind + "*" + std::to_string(operand.word_count);
      if (operand.number_type) seen += "/" + std::to_string(operand.number_type[2]);
    }
    seen += "\n";
    return inst->result != 77;
  };
  EXPECT_EQ(spvp_decode(kImporter.data(), kImporter.size(), &tool, visit), SPVP_OUTCOME_CANCELLED);
  EXPECT_THAT(tool.messages,
              AllOf(HasSubstr("OpEntryPoint ExecutionModel*1 IdRef*1 LiteralString*2\n"),
                    testing::EndsWith("IdResult*1 LiteralContextDependentNumber*1/32\n")));
  EXPECT_EQ(spvp_standard_opcode_name(0xFFF0), nullptr);
}

TEST(Tools, BadCallsSayWhy) {
  const std::pair<std::function<void(Tool&)>, const char*> rows[] = {
      {[](Tool& t) { t.Assemble("OpNop\nOpNope"); }, "2: "},
      {[](Tool& t) { t.List(Tool().Assemble(kImporter).substr(0, 24)); }, "OpCapability"},
      {[](Tool& t) { t.Validate(""); }, "empty"},
      {[](Tool& t) { t.Link({}); }, "0 modules"},
      {[](Tool& t) { t.flags = SPVP_LINK_CREATE_LIBRARY, t.Assemble(kImporter); }, "flags"},
      {[](Tool& t) { t.target_env = "vulkan9", t.Validate(kImporter); }, "vulkan9"},
      {[](Tool& t) { t.fnvar_targets = "a,b", t.Link({kExporter}); }, "module,target,features"},
      {[](Tool& t) { t.outcome = spvp_validate(nullptr, 4, &t); }, "input"},
      {[](Tool& t) { t.outcome = spvp_assemble("OpNop", 5, &t, nullptr); }, "output"},
      {[](Tool& t) { t.Load({"--no-such-pass"}); }, "no-such-pass"},
      {[](Tool& t) { t.Load({"--loop-fusion=3"}); }, "--loop-fusion is not supported"},
      {[](Tool& t) {
         t.Load({"--target-env", "-O"});
       },
       "--target-env needs a value"},
      {[](Tool& t) { t.Load({"--skip-validation=1"}); }, "takes no value"},
      {[](Tool& t) { t.Load({"shader.spv"}); }, "shader.spv is not a known flag"},
      {[](Tool& t) { t.Load({"--"}); }, "-- is not a known flag"},
  };
  for (const auto& [call, message] : rows) {
    Tool tool;
    call(tool);
    EXPECT_EQ(tool.outcome, SPVP_OUTCOME_FAILED) << message;
    EXPECT_THAT(tool.messages, HasSubstr(message));
  }
}

TEST(Tools, EachFailedAllocationIsReportedAndLeaksNothing) {
  struct Blocks {
    int allowed, live;
  };
  auto reallocate = [](void* user, void* block, size_t size) -> void* {
    auto* blocks = static_cast<Blocks*>(user);
    if (blocks->allowed-- <= 0) return nullptr;
    blocks->live += !block;
    return std::realloc(block, size);
  };
  auto release = [](void* user, void* block) {
    static_cast<Blocks*>(user)->live--;
    std::free(block);
  };
  const std::function<void(Tool&)> calls[] = {[](Tool& t) { t.Assemble(kImporter); },
                                              [](Tool& t) { t.List(kImporter); },
                                              [](Tool& t) { t.Validate(kImporter); },
                                              [](Tool& t) {
                                                t.Link({kImporter, kExporter});
                                              }};
  for (const auto& call : calls) {
    for (int allowed = 0;; allowed++) {
      Blocks blocks = {allowed, 0};
      Tool tool;
      tool.allocator = {reallocate, release, &blocks};
      call(tool);
      ASSERT_EQ(blocks.live, 0);
      if (allowed && tool.outcome == SPVP_OUTCOME_DONE) break;
      ASSERT_EQ(tool.outcome, SPVP_OUTCOME_OUT_OF_MEMORY) << tool.messages;
    }
  }
}

TEST(Tools, ThreadsGetTheSameResults) {
  auto work = [] { return Tool().List(Tool().Link({Tool().Assemble(kImporter), kExporter})); };
  std::string expected = work();
  std::vector<std::thread> threads(4);
  for (std::thread& thread : threads) thread = std::thread([&] { EXPECT_EQ(work(), expected); });
  for (std::thread& thread : threads) thread.join();
}

TEST(Flags, GiveThePipelineThatTheirYamlDoes) {
  const std::string yaml =
      "{target-env: vulkan1.1, preserve: [bindings], verify: each,"
      " validate: {scalar-block-layout: true}, passes: [include: size, ssa-rewrite,"
      " {pass: loop-unroll-partial, options: {factor: 3}}, include: strip]}";
  spvp_load_options loading = {};
  loading.size = sizeof loading;
  loading.linked = &spvp_shipped;
  spvp_pipeline* written = nullptr;
  ASSERT_EQ(spvp_pipeline_load_text(yaml.data(), yaml.size(), &loading, &written),
            SPVP_OUTCOME_DONE);
  Tool tool;
  auto flagged = tool.Load({"--target-env", "vulkan1.1", "--preserve-bindings",
                            "--validate-after-all", "--skip-validation", "--scalar-block-layout",
                            "-Os", "--eliminate-local-multi-store", "--loop-unroll-partial", "3",
                            "-Opipeline=strip"});
  ASSERT_TRUE(flagged) << tool.messages;
  EXPECT_EQ(Digest(flagged.get()), Digest(written));
  spvp_pipeline_free(written);
}

TEST(Flags, ARunShowsEachPassAndTakesOptions) {
  Tool tool;
  auto pipeline = tool.Load({"--strip-debug", "--loop-unroll"});
  const char* pass_options[] = {"loop-unroll.max-trips=8", nullptr};
  spvp_run_options options = {};
  options.size = sizeof options;
  options.options = pass_options;
  options.report = tool.report;
  options.user = &tool;
  options.observes_words = true;
  options.observe = [](void* user, const spvp_progress* p) {
    std::string listing = Tool().List({reinterpret_cast<const char*>(p->words), 4 * p->word_count});
    static_cast<Tool*>(user)->messages +=
        std::string(p->pass ? p->pass : "input") + (p->changed ? " changed" : "") +
        (listing.find("OpName") != listing.npos ? " named;" : ";");
  };
  tool.Take(spvp_pipeline_run(pipeline.get(), kImporter.data(), kImporter.size(), &options,
                              &tool.output));
  EXPECT_THAT(tool.messages, testing::StartsWith("input named;strip-debug changed;loop-unroll;"));
}

}  // namespace
