// Makes a test of every case file under this folder. docs/case-files.md has the format.
#include <gmock/gmock.h>

#include <filesystem>

#include "tests/corpus/measure.h"
#include "tests/corpus/modules.h"
#include "tests/corpus/peer.h"
#include "tests/corpus/product.h"
#include "tests/support/guarded_heap.h"

extern "C" {
#include "core/cli/cases/run.h"
#include "core/host/codec/disassemble.h"
#include "core/host/codec/input.h"
}

namespace {

using corpus::Words;

std::string AskPeer(const case_result& result) {
  const case_file& c = result.file;
  if (c.expects_error) return "";
  Words input(result.input.items, result.input.items + result.input.count);
  Words output(result.output.words, result.output.words + result.output.word_count);
  corpus::Peer peer({c.env->name, {c.flags.items, c.flags.items + c.flags.count}});
  // These inputs are invalid on purpose. Their outputs are held to the full rules.
  bool may_be_invalid =
      strstr(c.pipeline, "accept: unlegalized") || strstr(c.pipeline, "verify: none");
  if (!may_be_invalid && !peer.Validate(input)) {
    return "spirv-val rejects the input: " + peer.messages();
  }
  if (!peer.Validate(output)) return "spirv-val rejects the output: " + peer.messages();
  return case_expects(&c, CASE_UNCHANGED) ? corpus::CompareInstructions(input, output) : "";
}

// Empty if the case passes.
std::string Complaint(const std::string& path, const std::string& source) {
  GuardedHeap h;
  MessageLog log;
  std::string installation = corpus::StagedTree();
  pipeline_config config = {};
  config.installation = installation.c_str();
  case_result result;
  bool passed = case_run(&result, &h, path.c_str(), source.c_str(), &config, nullptr, &log);
  std::string complaint = passed ? AskPeer(result) : "The case fails.\n" + log.lines;
  if (!complaint.empty() && result.listing)
    complaint += std::string("\nOutput:\n") + result.listing;
  return complaint;
}

class Case : public testing::Test {
 public:
  explicit Case(std::string path) : path_(std::move(path)) {}

  void TestBody() override {
    std::string complaint = Complaint(path_, corpus::ReadFile(path_));
    if (!complaint.empty()) ADD_FAILURE_AT(path_.c_str(), 1) << complaint;
  }

 private:
  std::string path_;
};

size_t RegisterCases() {
  corpus::Selection selection;
  selection.folder = "tests/cases";
  std::vector<corpus::Module> files = corpus::ListModules(selection);
  for (const corpus::Module& file : files) {
    std::filesystem::path name = file.name;
    std::string suite = name.has_parent_path() ? name.parent_path() : "cases";
    testing::RegisterTest(suite.c_str(), name.stem().c_str(), nullptr, nullptr, file.path.c_str(),
                          1, [path = file.path] { return new Case(path); });
  }
  return files.size();
}

[[maybe_unused]] const size_t kCaseCount = RegisterCases();

TEST(CaseRunner, FailsWhatItShould) {
  const std::string module = R"(
    OpCapability Shader
    OpCapability Linkage
    OpMemoryModel Logical GLSL450
    %word = OpTypeInt 32 0
  )";
  const std::pair<const char*, const char*> rows[] = {
      {"; has: %word = OpTypeFloat", "matches no line"},
      {"; names: friendly\n; has: %word = OpTypeInt", "%uint = OpTypeInt"},
      {"; error: anything", "should fail"},
      {"; warning: anything", "No warning contains 'anything'"},
      {"; unchanged\n%again = OpTypeInt 32 0", "The run fails"},
      {"; error: something else\n%again = OpTypeInt 32 0", "No error contains"},
      {"; unchanged\n; pipeline: verify: none\n%again = OpTypeInt 32 0", "spirv-val rejects"},
      {"; unchanged\n; passes: no-such-pass", "case.spvasm:7:"},
  };
  for (const auto& [directives, complaint] : rows) {
    std::string source = module + (strstr(directives, "passes:") ? "" : "; passes:\n") + directives;
    EXPECT_THAT(Complaint("case.spvasm", source), testing::HasSubstr(complaint)) << directives;
  }
}

TEST(CaseRunner, FailsACaseThatPassesWithoutItsPasses) {
  const std::string module = R"(
    OpCapability Shader
    OpCapability Linkage
    OpMemoryModel Logical GLSL450
    OpName %word "word"
    %word = OpTypeInt 32 0
  )";
  const std::pair<const char*, const char*> rows[] = {
      {"; passes: strip-debug\n; has: OpTypeInt", "Add an expectation that only the output meets"},
      {"; passes: merge-blocks\n; has: OpName", "No pass changes the module"},
      {"; has: OpName", "Name a pass with '; passes:'"},
      {"; passes: ccp\n; error: OpTypeInt\n%again = OpTypeInt 32 0", "an error that a pass causes"},
  };
  for (const auto& [directives, advice] : rows) {
    EXPECT_THAT(Complaint("case.spvasm", module + directives),
                AllOf(testing::HasSubstr("when no pass runs"), testing::HasSubstr(advice)));
  }
  for (const char* directives : {"; passes: strip-debug\n; has: OpTypeInt\n; never: OpName",
                                 "; passes: merge-blocks\n; has: OpName\n; unchanged",
                                 "; passes: ccp\n; unchanged\n; error: Int\n%a = OpTypeInt 32 0",
                                 "; passes: no-such-pass\n; error: no-such-pass"}) {
    EXPECT_EQ(Complaint("case.spvasm", module + directives), "");
  }
}

// The module is valid only before SPIR-V 1.4, and its source has lines that look like directives.
TEST(CaseRunner, TakesADisassemblyUnderAnyFlags) {
  const std::string module = R"(; Version: 1.0
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    %file = OpString "a;\".comp"
    OpSource GLSL 450 %file "switch (x) { case 0: f()
      ; next: g()
      ; chek: }"
    OpDecorate %block BufferBlock
    OpMemberDecorate %block 0 Offset 0
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %word = OpTypeInt 32 0
    %block = OpTypeStruct %word
    %main = OpFunction %void None %signature
    %entry = OpLabel
    OpReturn
    OpFunctionEnd
  )";
  GuardedHeap h;
  MessageLog log;
  input in;
  bool is_loaded = false;
  h.Run([&] { is_loaded = input_load(&in, &h, module.data(), module.size(), nullptr, &log); });
  ASSERT_TRUE(is_loaded) << log.lines;
  const std::string directives = "; passes: strip-debug\n; never: OpSource\n";
  using Options = disassemble_options;
  for (bool Options::*flag :
       {&Options::color, &Options::no_indent, &Options::no_header, &Options::raw_id,
        &Options::nested_indent, &Options::reorder_blocks, &Options::offsets, &Options::comment}) {
    Options options = {};
    options.*flag = true;
    text out = {};
    out.heap = &h;
    std::string listing;
    h.Run([&] {
      disassemble(&out, &in.binary, &options);
      listing = text_string(&out);
    });
    if (options.no_header) {
      EXPECT_THAT(Complaint("case.spvasm", directives + listing), testing::HasSubstr("; env: "));
      listing += "; env: spv1.0\n";
    }
    EXPECT_EQ(Complaint("case.spvasm", directives + listing), "") << listing;
    EXPECT_EQ(Complaint("case.spvasm", listing + directives), "") << listing;
  }
  EXPECT_THAT(Complaint("case.spvasm", "; Bound: 9\n" + directives + module),
              testing::HasSubstr("Write 'bound'"));
}

// Checked mode never writes a group, so only this shows that the pass is what removes one.
TEST(FlattenDecorations, CountsAsAChange) {
  const std::string module = R"(
    ; unchanged
    OpCapability Shader
    OpCapability Linkage
    OpMemoryModel Logical GLSL450
    %group = OpDecorationGroup
  )";
  EXPECT_EQ(Complaint("case.spvasm", "; passes: strip-debug" + module), "");
  EXPECT_NE(Complaint("case.spvasm", "; passes: flatten-decorations" + module), "");
}

// The function counts as small. Its calls are too many to write out in a case file.
TEST(Inlining, SpendsNoPartOfItsBudgetOnFarTooManySmallCalls) {
  std::string module = R"(
    ; passes: {pass: inline-entry-points-exhaustive, options: {max-growth: 100}}
    ; warning: max-growth
    ; count: 300 OpFunctionCall
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    %void = OpTypeVoid
    %action = OpTypeFunction %void
    %small = OpFunction %void None %action
    %body = OpLabel
    OpReturn
    OpFunctionEnd
    %main = OpFunction %void None %action
    %entry = OpLabel
  )";
  for (int i = 0; i < 300; i++)
    module += "%call" + std::to_string(i) + " = OpFunctionCall %void %small\n";
  EXPECT_EQ(Complaint("case.spvasm", module + "OpReturn\nOpFunctionEnd\n"), "");
}

}  // namespace
