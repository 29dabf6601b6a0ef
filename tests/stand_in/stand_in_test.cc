// The stand-in for SPIRV-Tools' libraries, called through SPIRV-Tools' own headers.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <spirv-tools/linker.hpp>
#include <spirv-tools/optimizer.hpp>
#include <sstream>
#include <thread>

namespace {

using namespace spvtools;  // NOLINT(google-build-using-namespace)
using std::string;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::UnorderedElementsAre;
using Words = std::vector<uint32_t>;

constexpr spv_target_env kEnv = SPV_ENV_VULKAN_1_0;

// A vertex shader that reads one of its two inputs and no descriptor, and writes two outputs.
const string kShader = R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Vertex %main "main" %used %unused %first %second
    OpName %used "used"
    OpName %unused "unused"
    OpName %first "first"
    OpName %second "second"
    OpName %sampler "sampler"
    OpName %scale "scale"
    OpName %spare "spare"
    OpDecorate %used Location 3
    OpDecorate %unused Location 4
    OpDecorate %first Location 0
    OpDecorate %second Location 1
    OpDecorate %sampler DescriptorSet 0
    OpDecorate %sampler Binding 0
    OpDecorate %scale SpecId 1
    OpDecorate %spare SpecId 2
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %float = OpTypeFloat 32
    %two = OpConstant %float 2
    %scale = OpSpecConstant %float 1
    %spare = OpSpecConstant %float 1
    %in = OpTypePointer Input %float
    %out = OpTypePointer Output %float
    %opaque = OpTypeSampler
    %descriptor = OpTypePointer UniformConstant %opaque
    %sampler = OpVariable %descriptor UniformConstant
    %used = OpVariable %in Input
    %unused = OpVariable %in Input
    %first = OpVariable %out Output
    %second = OpVariable %out Output
    %main = OpFunction %void None %signature
    %entry = OpLabel
    %x = OpLoad %float %used
    %four = OpFAdd %float %two %two
    %scaled = OpFMul %float %x %scale
    OpStore %first %scaled
    OpStore %second %four
    OpReturn
    OpFunctionEnd)";

string Replaced(string text, const string& from, const string& to) {
  return text.replace(text.find(from), from.size(), to);
}

Words Assemble(const string& text, spv_target_env env = kEnv) {
  Words words;
  EXPECT_TRUE(SpirvTools(env).Assemble(text, &words));
  return words;
}

string List(const Words& words, uint32_t options = SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES) {
  string text;
  EXPECT_TRUE(SpirvTools(kEnv).Disassemble(words, &text, options));
  return text;
}

MessageConsumer Into(string& log) {
  return [&log](spv_message_level_t level, const char*, const spv_position_t&, const char* text) {
    log += (level == SPV_MSG_ERROR ? "error: " : "") + string(text) + "\n";
  };
}

struct Compiler : Optimizer {
  Compiler() : Optimizer(kEnv) { SetMessageConsumer(Into(log)); }

  Compiler& Add(PassToken&& pass) {
    RegisterPass(std::move(pass));
    return *this;
  }

  // The listing of the result, or the messages. It runs in place, as compilers do.
  string On(const string& text = kShader) {
    const Words input = Assemble(text);
    Words words = input;
    if (Run(words.data(), words.size(), &words, options)) return List(words);
    EXPECT_EQ(words, input);
    return log;
  }

  OptimizerOptions options;
  string log;
};

TEST(StandIn, AssemblesAndDisassemblesWithOptions) {
  Words words = Assemble(kShader, SPV_ENV_VULKAN_1_2);
  EXPECT_EQ(words[1], 0x10500U);
  EXPECT_THAT(List(words, 0), AllOf(HasSubstr("; Bound:"), HasSubstr("\nOpCapability Shader"),
                                    Not(HasSubstr("%used"))));
  EXPECT_THAT(List(words, SPV_BINARY_TO_TEXT_OPTION_NO_HEADER | SPV_BINARY_TO_TEXT_OPTION_INDENT),
              testing::StartsWith("               OpCapability"));
  EXPECT_THAT(List(words, SPV_BINARY_TO_TEXT_OPTION_SHOW_BYTE_OFFSET), HasSubstr("0x00000014"));
  ASSERT_TRUE(SpirvTools(kEnv).Assemble("%90 = OpTypeVoid", &words,
                                        SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS));
  EXPECT_EQ(words.back(), 90U);
}

TEST(StandIn, TheCFunctionsGiveDiagnostics) {
  Context context(kEnv);
  const string text = "OpNop\n  OpNope";
  spv_binary binary = nullptr;
  spv_diagnostic diagnostic = nullptr;
  EXPECT_EQ(spvTextToBinary(context.CContext(), text.data(), text.size(), &binary, &diagnostic),
            SPV_ERROR_INVALID_TEXT);
  ASSERT_NE(diagnostic, nullptr);
  EXPECT_THAT(diagnostic->error, HasSubstr("OpNope"));
  EXPECT_EQ(diagnostic->position.line, 1U);
  EXPECT_EQ(diagnostic->position.column, 2U);
  spvDiagnosticDestroy(diagnostic);

  Words words = Assemble(kShader);
  EXPECT_EQ(spvValidateBinary(context.CContext(), words.data(), words.size(), &diagnostic),
            SPV_SUCCESS);
  EXPECT_EQ(diagnostic, nullptr);
  for (size_t count : {0, 3, 6, 40}) {
    EXPECT_NE(spvValidateBinary(context.CContext(), words.data(), count, &diagnostic), SPV_SUCCESS);
    EXPECT_NE(diagnostic, nullptr);
    spvDiagnosticDestroy(diagnostic);
  }
  EXPECT_FALSE(SpirvTools(SPV_ENV_MAX).IsValid());
}

TEST(StandIn, EachOptionOfTheValidatorReachesIt) {
  Words tight = Assemble(Replaced(kShader, "%void = OpTypeVoid", R"(
      OpDecorate %block Block
      OpMemberDecorate %block 0 Offset 4
      %void = OpTypeVoid
      %int = OpTypeInt 32 1
      %vector = OpTypeVector %int 4
      %block = OpTypeStruct %vector
      %pointer = OpTypePointer PushConstant %block
      %constants = OpVariable %pointer PushConstant)"));
  SpirvTools tools(kEnv);
  string log;
  tools.SetMessageConsumer(Into(log));
  EXPECT_FALSE(tools.Validate(tight));
  EXPECT_THAT(log, HasSubstr("error: "));
  ValidatorOptions options;
  options.SetScalarBlockLayout(true);
  EXPECT_TRUE(tools.Validate(tight.data(), tight.size(), options));
  for (auto set :
       {&ValidatorOptions::SetRelaxStructStore, &ValidatorOptions::SetRelaxBlockLayout,
        &ValidatorOptions::SetUniformBufferStandardLayout,
        &ValidatorOptions::SetWorkgroupScalarBlockLayout, &ValidatorOptions::SetSkipBlockLayout,
        &ValidatorOptions::SetAllowLocalSizeId, &ValidatorOptions::SetAllowOffsetTextureOperand,
        &ValidatorOptions::SetAllowVulkan32BitBitwise,
        &ValidatorOptions::SetBeforeHlslLegalization})
    (options.*set)(true);
  for (auto set :
       {spvValidatorOptionsSetBufferDescriptorLayout, spvValidatorOptionsSetImageDescriptorLayout,
        spvValidatorOptionsSetSamplerDescriptorLayout,
        spvValidatorOptionsSetTensorDescriptorLayout})
    set(options, 64, 16);
  for (int limit = 0; limit <= spv_validator_limit_max_id_bound; limit++)
    options.SetUniversalLimit(static_cast<spv_validator_limit>(limit), 1000);
  log.clear();
  EXPECT_TRUE(tools.Validate(tight.data(), tight.size(), options)) << log;
  Compiler compiler;
  compiler.options.set_validator_options(options);
  Words out;
  EXPECT_TRUE(compiler.Run(tight.data(), tight.size(), &out, compiler.options)) << compiler.log;
  EXPECT_FALSE(compiler.Run(tight.data(), tight.size(), &out));
  EXPECT_TRUE(compiler.Run(tight.data(), tight.size(), &out, ValidatorOptions(), true));
  options.SetUniversalLimit(spv_validator_limit_max_global_variables, 2);
  EXPECT_FALSE(tools.Validate(tight.data(), tight.size(), options));
}

TEST(StandIn, ParseDescribesOperands) {
  std::vector<spv_parsed_operand_t> operands;
  uint32_t bound = 0;
  auto header = [&](spv_endianness_t, const spv_parsed_header_t& parsed) {
    bound = parsed.bound;
    return SPV_SUCCESS;
  };
  auto instruction = [&](const spv_parsed_instruction_t& parsed) {
    operands.assign(parsed.operands, parsed.operands + parsed.num_operands);
    return string(spvOpcodeString(parsed.opcode)) == "Constant" ? SPV_REQUESTED_TERMINATION
                                                                : SPV_SUCCESS;
  };
  Words words = Assemble(kShader);
  EXPECT_FALSE(SpirvTools(kEnv).Parse(words, header, instruction));
  EXPECT_EQ(bound, words[3]);
  ASSERT_EQ(operands.size(), 3U);
  EXPECT_EQ(operands[0].type, SPV_OPERAND_TYPE_TYPE_ID);
  EXPECT_EQ(operands[2].type, SPV_OPERAND_TYPE_TYPED_LITERAL_NUMBER);
  EXPECT_EQ(operands[2].number_kind, SPV_NUMBER_FLOATING);
  EXPECT_EQ(operands[2].number_bit_width, 32U);
}

TEST(StandIn, PresetsKeepWhatTheyAreToldTo) {
  Compiler plain, keeping;
  plain.RegisterPerformancePasses();
  EXPECT_THAT(plain.On(), AllOf(Not(HasSubstr("OpFAdd")), Not(HasSubstr("%unused")),
                                Not(HasSubstr("%sampler"))));
  keeping.RegisterSizePasses(true);
  EXPECT_THAT(keeping.On(), AllOf(HasSubstr("%unused"), Not(HasSubstr("%sampler"))));
  keeping.options.set_preserve_bindings(true);
  keeping.options.set_preserve_spec_constants(true);
  EXPECT_THAT(keeping.On(), AllOf(HasSubstr("%sampler"), HasSubstr("%spare")));
  // As in SPIRV-Tools, preserving does not stop a pass whose job is to change a binding.
  EXPECT_THAT(keeping.Add(CreateSwitchDescriptorSetPass(0, 5)).On(), HasSubstr("DescriptorSet 5"));
}

TEST(StandIn, PreservingTheInterfaceHoldsForOnePass) {
  Compiler compiler;
  EXPECT_THAT(compiler.Add(CreateAggressiveDCEPass(true)).On(), HasSubstr("%unused"));
  EXPECT_THAT(compiler.Add(CreateAggressiveDCEPass(false)).On(), Not(HasSubstr("%unused")));
}

TEST(StandIn, TheLimitOnIdsHolds) {
  Compiler compiler;
  compiler.options.set_max_id_bound(Assemble(kShader)[3]);
  EXPECT_THAT(compiler.Add(CreateCCPPass()).On(), HasSubstr("ID overflow"));
}

TEST(StandIn, AnUnvalidatedMatrixOfIntegersIsNotFoldedAsFloats) {
  string types = Replaced(kShader, "%in =", R"(
      %int = OpTypeInt 32 1
      %column = OpTypeVector %int 2
      %matrix = OpTypeMatrix %column 2
      %three = OpConstant %int 3
      %threes = OpConstantComposite %column %three %three
      %all = OpConstantComposite %matrix %threes %threes
      %in =)");
  Compiler compiler;
  compiler.options.set_run_validator(false);
  compiler.RegisterSizePasses();
  EXPECT_THAT(compiler.On(Replaced(types, "OpFAdd %float %two %two", R"(OpCopyObject %float %two
      %nines = OpMatrixTimesScalar %matrix %all %three)")),
              HasSubstr("OpMatrixTimesScalar"));
  EXPECT_THAT(compiler.log, HasSubstr("can hold integers"));
}

TEST(StandIn, AModuleNewerThanTheGrammarPassesWithAWarning) {
  Words input = Assemble(kShader);
  input.insert(input.begin() + 5, {0x00020011, 28825});  // OpCapability, with an unknown one
  for (bool validates : {false, true}) {
    Compiler compiler;
    compiler.options.set_run_validator(validates);
    Words output;
    EXPECT_TRUE(
        compiler.RegisterSizePasses().Run(input.data(), input.size(), &output, compiler.options));
    EXPECT_EQ(output, input);
    EXPECT_THAT(compiler.log, AllOf(HasSubstr("28825"), Not(HasSubstr("error"))));
  }
}

TEST(StandIn, FlagsAreCheckedAsTheyAreRegistered) {
  Compiler compiler;
  EXPECT_TRUE(compiler.RegisterPassesFromFlags({"--strip-debug", "--scalar-replacement=9", "-O"}));
  for (const char* flag :
       {"--no-such-pass", "-x", "--scalar-replacement=many", "--loop-fusion=2"}) {
    compiler.log.clear();
    EXPECT_FALSE(compiler.RegisterPassFromFlag(flag));
    EXPECT_THAT(compiler.log, HasSubstr("error: ")) << flag;
  }
  std::vector<const char*> names = compiler.GetPassNames();
  EXPECT_THAT(std::vector<string>(names.begin(), names.end()),
              ElementsAre("strip-debug", "scalar-replacement", "O"));
  EXPECT_THAT(compiler.On(), AllOf(HasSubstr("OpReturn"), Not(HasSubstr("OpName"))));
}

TEST(StandIn, FactoriesPassOnTheirArguments) {
  using Texts = std::unordered_map<uint32_t, string>;
  using Bits = std::unordered_map<uint32_t, Words>;
  EXPECT_THAT(Compiler().Add(CreateSetSpecConstantDefaultValuePass(Texts{{1, "2.5"}})).On(),
              HasSubstr("%scale = OpSpecConstant %float 2.5"));
  EXPECT_THAT(Compiler()
                  .Add(CreateStripNonSemanticInfoPass())
                  .Add(CreateSetSpecConstantDefaultValuePass(Bits{{1, {0x40400000}}}))
                  .Add(CreateFreezeSpecConstantValuePass())
                  .On(),
              HasSubstr("%scale = OpConstant %float 3"));
  EXPECT_THAT(Compiler().Add(CreateModifyMaximalReconvergencePass(true)).On(),
              HasSubstr("MaximallyReconvergesKHR"));
  EXPECT_THAT(Compiler()
                  .Add(CreateSetSpecConstantDefaultValuePass(Texts{}))
                  .Add(CreateScalarReplacementPass(0))
                  .Add(CreateLoopUnrollPass(true))
                  .Add(CreateLoopUnrollPass(false, 2))
                  .Add(CreateReduceLoadSizePass(1.1))
                  .Add(CreateNullPass())
                  .On(),
              HasSubstr("OpReturn"));
}

TEST(StandIn, ACallThatCannotBeServedNamesItself) {
  EXPECT_THAT(Compiler().Add(CreateLoopFissionPass(4)).On(),
              HasSubstr("error: spvpass cannot serve CreateLoopFissionPass"));
  EXPECT_THAT(Compiler().Add(CreateAnalyzeLiveInputPass(nullptr, nullptr)).On(),
              HasSubstr("CreateAnalyzeLiveInputPass"));
}

TEST(StandIn, DeadOutputsGoAsInGlslang) {
  std::unordered_set<uint32_t> locations, built_ins;
  string fragment = Replaced(Replaced(kShader, "Vertex", "Fragment"), "OpName",
                             "OpExecutionMode %main OriginUpperLeft\nOpName");
  Compiler analysis;
  analysis.Add(CreateAnalyzeLiveInputPass(&locations, &built_ins)).On(fragment);
  EXPECT_THAT(locations, UnorderedElementsAre(3));
  EXPECT_EQ(analysis.log, "");
  Compiler compiler;
  compiler.Add(CreateEliminateDeadOutputStoresPass(&locations, &built_ins))
      .Add(CreateAggressiveDCEPass(false, true))
      .Add(CreateEliminateDeadOutputComponentsPass())
      .Add(CreateAggressiveDCEPass(false, true));
  locations = {1};
  EXPECT_THAT(compiler.On(), AllOf(HasSubstr("OpStore %second"), Not(HasSubstr("%first"))));
}

TEST(StandIn, PrintsEachPassAndItsTime) {
  std::ostringstream listings, times;
  Compiler compiler;
  compiler.SetPrintAll(&listings).SetTimeReport(&times).SetValidateAfterAll(true);
  compiler.Add(CreateStripDebugInfoPass()).On();
  string text = listings.str();
  size_t last = text.find("; IR after last pass");
  ASSERT_NE(last, string::npos);
  EXPECT_THAT(text.substr(0, last),
              AllOf(HasSubstr("before pass strip-debug"), HasSubstr("OpName")));
  EXPECT_THAT(text.substr(last), AllOf(HasSubstr("OpReturn"), Not(HasSubstr("OpName"))));
  EXPECT_THAT(times.str(), HasSubstr("strip-debug: "));
}

TEST(StandIn, TheCOptimizerRuns) {
  Words words = Assemble(kShader);
  spv_optimizer_t* optimizer = spvOptimizerCreate(kEnv);
  EXPECT_TRUE(spvOptimizerRegisterPassFromFlag(optimizer, "--strip-debug"));
  EXPECT_FALSE(spvOptimizerRegisterPassFromFlag(optimizer, "--no-such-pass"));
  spv_binary result = nullptr;
  ASSERT_EQ(spvOptimizerRun(optimizer, words.data(), words.size(), &result, OptimizerOptions()),
            SPV_SUCCESS);
  EXPECT_THAT(List({result->code, result->code + result->wordCount}), Not(HasSubstr("OpName")));
  spvBinaryDestroy(result);
  spvOptimizerDestroy(optimizer);
}

TEST(StandIn, LinksWithOptions) {
  const string start = "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n";
  const string function = "%v = OpTypeVoid\n%t = OpTypeFunction %v\n%f = OpFunction %v None %t\n";
  Words importer = Assemble(start + "OpDecorate %f LinkageAttributes \"f\" Import\n" + function +
                            "OpFunctionEnd");
  Words exporter = Assemble(start + "OpDecorate %f LinkageAttributes \"f\" Export\n" + function +
                                "%l = OpLabel\nOpReturn\nOpFunctionEnd",
                            SPV_ENV_UNIVERSAL_1_3);
  Context context(SPV_ENV_UNIVERSAL_1_5);
  string log;
  context.SetMessageConsumer(Into(log));
  LinkerOptions options;
  options.SetCreateLibrary(true);
  Words linked;
  EXPECT_NE(Link(context, {importer, exporter}, &linked, options), SPV_SUCCESS);
  EXPECT_THAT(log, HasSubstr("version"));
  options.SetUseHighestVersion(true);
  ASSERT_EQ(Link(context, {importer, exporter}, &linked, options), SPV_SUCCESS);
  EXPECT_THAT(List(linked), AllOf(HasSubstr("Export"), Not(HasSubstr("Import"))));
}

TEST(StandIn, ThreadsShareOptimizersAndPipelines) {
  Compiler shared;
  shared.RegisterSizePasses();
  const Words input = Assemble(kShader);
  const string expected = shared.On();
  std::vector<std::thread> threads;
  threads.reserve(4);
  for (uint32_t thread = 0; thread < 4; thread++) {
    threads.emplace_back([&, thread] {
      // In all, these are more pipelines than are kept.
      for (uint32_t set = 20 * thread; set < 20 * thread + 20; set++) {
        Words words;
        EXPECT_TRUE(shared.Run(input.data(), input.size(), &words));
        EXPECT_EQ(List(words), expected);
        EXPECT_THAT(Compiler().Add(CreateSwitchDescriptorSetPass(0, set)).On(),
                    HasSubstr("DescriptorSet " + std::to_string(set) + "\n"));
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
}

class UserPipeline : public testing::Test {
 protected:
  // Each test has a file of its own, as a process reads a pipeline once.
  static void Name(const string& file, const string& yaml) {
    std::ofstream(testing::TempDir() + file) << yaml;
    setenv("SPVPASS_PIPELINE", (testing::TempDir() + file).c_str(), 1);
  }

  void TearDown() override { unsetenv("SPVPASS_PIPELINE"); }
};

TEST_F(UserPipeline, ReplacesPresetsAndFollowsListsThatInline) {
  Name("strip.yaml", "passes: [strip-debug]");
  Compiler preset, list, small_job;
  preset.RegisterPerformancePasses().RegisterSizePasses();
  EXPECT_THAT(preset.On(), AllOf(HasSubstr("OpFAdd"), Not(HasSubstr("OpName"))));
  EXPECT_THAT(list.Add(CreateInlineExhaustivePass()).Add(CreateSimplificationPass()).On(),
              AllOf(HasSubstr("OpReturn"), Not(HasSubstr("OpFAdd")), Not(HasSubstr("OpName"))));
  EXPECT_THAT(small_job.Add(CreateCompactIdsPass()).On(), HasSubstr("OpName"));
}

TEST_F(UserPipeline, WithAnExtraOutputFailsTheRun) {
  Name("precompute.yaml", "passes: [{pass: precompute-uniforms, options: {set: 1, binding: 0}}]");
  string shader = Replaced(kShader, "%void =", R"(
    OpDecorate %block Block
    OpMemberDecorate %block 0 Offset 0
    OpDecorate %uniforms DescriptorSet 0
    OpDecorate %uniforms Binding 1
    %void =)");
  shader = Replaced(shader, "%main = OpFunction", R"(
    %uint = OpTypeInt 32 0
    %zero = OpConstant %uint 0
    %block = OpTypeStruct %float
    %to_block = OpTypePointer Uniform %block
    %to_member = OpTypePointer Uniform %float
    %uniforms = OpVariable %to_block Uniform
    %main = OpFunction)");
  shader = Replaced(shader, "%four = OpFAdd %float %two %two", R"(
    %member = OpAccessChain %to_member %uniforms %zero
    %u = OpLoad %float %member
    %sum = OpFAdd %float %u %two
    %ratio = OpFDiv %float %u %sum
    %four = OpFDiv %float %sum %ratio)");
  Words input = Assemble(shader), words;
  Compiler compiler;
  compiler.RegisterSizePasses();
  EXPECT_FALSE(compiler.Run(input.data(), input.size(), &words));
  EXPECT_THAT(compiler.log, HasSubstr("cannot be used without the extra output"));
}

TEST_F(UserPipeline, ThatDoesNotLoadFailsTheRun) {
  Name("broken.yaml", "passes:\n  - no-such-pass");
  Compiler compiler;
  compiler.RegisterSizePasses();
  EXPECT_THAT(compiler.On(), AllOf(HasSubstr("error: "), HasSubstr("broken.yaml:2")));
}

}  // namespace
