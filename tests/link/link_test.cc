// `spvpass link`, judged by spirv-val and compared with spirv-link.
#include "tests/link/fixture.h"

namespace {

constexpr char kTypes[] = R"(
  %void = OpTypeVoid
  %uint = OpTypeInt 32 0
  %seven = OpConstant %uint 7
  %pair = OpTypeStruct %uint %uint
  %to_pair = OpTypePointer CrossWorkgroup %pair
  %to_uint = OpTypePointer CrossWorkgroup %uint
  %get_type = OpTypeFunction %uint %to_pair
)";

std::string Header(const std::string& more) {
  return "; Version: 1.2\nOpCapability Addresses\nOpCapability Kernel\nOpCapability Linkage\n"
         "OpMemoryModel Physical64 OpenCL\n" +
         more + kTypes;
}

const std::string kProgram = Header(R"(
  OpEntryPoint Kernel %main "main"
  OpName %pair "Mine"
  OpDecorate %get LinkageAttributes "get" Import
  OpDecorate %total LinkageAttributes "total" Import)") +
                             R"(
  %main_type = OpTypeFunction %void %to_pair
  %total = OpVariable %to_uint CrossWorkgroup
  %get = OpFunction %uint None %get_type
  %unnamed = OpFunctionParameter %to_pair
  OpFunctionEnd
  %main = OpFunction %void None %main_type
  %data = OpFunctionParameter %to_pair
  %entry = OpLabel
  %got = OpFunctionCall %uint %get %data
  OpStore %total %got
  OpReturn
  OpFunctionEnd
)";

const std::string kLibrary = Header(R"(
  OpName %pair "Theirs"
  OpDecorate %get LinkageAttributes "get" Export
  OpDecorate %total LinkageAttributes "total" Export)") +
                             R"(
  %total = OpVariable %to_uint CrossWorkgroup %seven
  %get = OpFunction %uint None %get_type
  %given = OpFunctionParameter %to_pair
  %entry = OpLabel
  OpReturnValue %seven
  OpFunctionEnd
)";

class LinkTest : public LinkFixture {
 protected:
  void SetUp() override {
    LinkFixture::SetUp();
    Assemble("a", kProgram);
    Assemble("b", kLibrary);
  }

  static void Assemble(const std::string& name, const std::string& text) {
    WriteFile(name + ".spvasm", text);
    ASSERT_EQ(Shell("spvpass as " + name + ".spvasm -o " + name + ".spv"), "");
  }

  static std::string Link(const std::string& arguments, const std::string& env = "spv1.6") {
    return Result("spvpass link " + arguments, env);
  }

  // Both linkers must succeed, with as many functions, variables, types and symbols.
  static std::string LinkLikeThePeer(const std::string& arguments) {
    const std::string theirs = Result("spirv-link " + arguments);
    std::string ours = Link(arguments);
    EXPECT_THAT(theirs, IsValid());
    EXPECT_THAT(ours, IsValid());
    for (const char* part : {"OpFunctionEnd", "OpLabel", "OpVariable", "OpType", "OpCapability",
                             " Import", " Export", "OpBitcast", "Version: 1.2"}) {
      EXPECT_EQ(Count(ours, part), Count(theirs, part)) << part << " with " << arguments;
    }
    return ours;
  }

  static void ExpectRefused(const std::string& arguments, const std::string& message) {
    EXPECT_THAT(Shell("spirv-link " + arguments), StartsWith("FAILED"));
    EXPECT_THAT(Link(arguments), AllOf(StartsWith("FAILED"), HasSubstr(message)));
    EXPECT_FALSE(fs::exists("out.spv"));
  }
};

TEST_F(LinkTest, EachFlagDoesWhatItDoesInSpirvLink) {
  EXPECT_THAT(LinkLikeThePeer("a.spv b.spv --verify-ids"), Not(HasSubstr("Linkage")));
  LinkLikeThePeer("b.spv a.spv --target-env opencl2.2");
  EXPECT_EQ(Count(LinkLikeThePeer("a.spv b.spv --create-library"), " Export"), 2U);
  Assemble("b", Replaced(Replaced(kLibrary, "\"get\"", "\"other\""), "Theirs", "Mine"));
  EXPECT_EQ(Count(LinkLikeThePeer("a.spv b.spv --allow-partial-linkage"), " Import"), 1U);
  EXPECT_THAT(Link("b.spv a.spv --allow-partial-linkage"), IsValid());
  Assemble("b", Replaced(kLibrary, "1.2", "1.1"));
  ExpectRefused("a.spv b.spv", "b.spv: error: This is SPIR-V 1.1, but 'a.spv' is 1.2");
  LinkLikeThePeer("b.spv a.spv --use-highest-version");
  ExpectRefused("a.spv --target-env spv1.1", "spv1.1 takes nothing newer than 1.1");
  Assemble("b", Replaced(kLibrary, "Struct %uint %uint", "Struct %uint"));
  ExpectRefused("a.spv b.spv", "The symbol 'get' has another type in 'b.spv'");
  EXPECT_THAT(LinkLikeThePeer("a.spv b.spv --allow-pointer-mismatch"), HasSubstr("OpBitcast"));
}

TEST_F(LinkTest, ItActsAsSpirvLinkAndNeverOverwritesAnInput) {
  EXPECT_THAT(Result("ln -s tree/stage/bin/spvpass spirv-link && ./spirv-link a.spvasm b.spv"),
              IsValid());
  EXPECT_THAT(Shell("spvpass link a.spv b.spv -o a.spv"), HasSubstr("is also an input"));
}

TEST_F(LinkTest, AFaultySymbolIsNamed) {
  ExpectRefused("a.spv", "a.spv: error: No module defines the symbol 'get'");
  ExpectRefused("a.spv", "No module defines the symbol 'total'");
  ExpectRefused("a.spv b.spv b.spvasm", "The symbol 'get' is already defined in 'b.spv'");
  ExpectRefused("a.spv a.spv b.spv", "The Kernel entry point 'main' is also defined");
  Assemble("b",
           Replaced(kLibrary, "OpDecorate %get", "OpDecorate %total Constant OpDecorate %get"));
  ExpectRefused("a.spv b.spv", "The symbol 'total' has other decorations in 'b.spv'");
  Assemble("b", Replaced(kLibrary, "Physical64", "Physical32"));
  ExpectRefused("a.spv b.spv", "addressing model Physical32, but 'a.spv' has Physical64");
}

TEST_F(LinkTest, OneOfTheDefinitionsThatMayRepeatIsKept) {
  Assemble("b",
           Replaced(Replaced(Replaced(kLibrary, "Export", "LinkOnceODR"), "Export", "LinkOnceODR"),
                    "OpMemoryModel", "OpExtension \"SPV_KHR_linkonce_odr\" OpMemoryModel"));
  const std::string text = Link("a.spv b.spv b.spv");
  EXPECT_THAT(text, IsValid());
  EXPECT_EQ(Count(text, "OpFunctionEnd"), 2U);
}

TEST_F(LinkTest, AWeakDefinitionGivesWay) {
  Assemble("a", kProgram);
  Assemble("b", kLibrary);
  Assemble(
      "weak",
      Replaced(Replaced(Replaced(kLibrary, "Export", "WeakAMD"), "Export", "WeakAMD"),
               "OpMemoryModel",
               "OpCapability WeakLinkageAMD OpExtension \"SPV_AMD_weak_linkage\" OpMemoryModel"));
  for (const char* inputs : {"a.spv weak.spv b.spv", "a.spv b.spv weak.spv", "a.spv weak.spv"}) {
    const std::string text = Link(inputs);
    EXPECT_THAT(text, IsValid()) << inputs;
    EXPECT_EQ(Count(text, "OpFunctionEnd"), 2U) << inputs;
  }
}

TEST_F(LinkTest, TypesThatLeadBackToThemselvesAreMerged) {
  for (const auto& [name, text] : {std::pair{"a", kProgram}, {"b", kLibrary}}) {
    Assemble(name, Replaced(text, "%pair = OpTypeStruct %uint",
                            "OpTypeForwardPointer %to_pair CrossWorkgroup\n"
                            "%pair = OpTypeStruct %to_pair"));
  }
  const std::string text = Link("a.spv b.spv");
  EXPECT_THAT(text, IsValid());
  EXPECT_EQ(Count(text, "OpTypeStruct"), 1U);
}

TEST_F(LinkTest, AnImportFindsItsOverloadAndItsEntryPointGetsTheVariables) {
  Compile("lib.comp", R"(
    int f(const int x) { return x; }
    uint f(const uint x) { return x + gl_LocalInvocationIndex; })",
          "--no-link -gVS");
  Assemble("a", R"(; Version: 1.0
    OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" OpExecutionMode %main LocalSize 1 1 1
    OpDecorate %f LinkageAttributes "f" Import
    %void = OpTypeVoid %uint = OpTypeInt 32 0 %one = OpConstant %uint 1
    %main_type = OpTypeFunction %void %f_type = OpTypeFunction %uint %uint
    %f = OpFunction %uint None %f_type %x = OpFunctionParameter %uint OpFunctionEnd
    %main = OpFunction %void None %main_type %entry = OpLabel
    %y = OpFunctionCall %uint %f %one OpReturn OpFunctionEnd)");
  EXPECT_THAT(Link("a.spv lib.spv", "vulkan1.0"),
              AllOf(IsValid(), HasSubstr("OpFunctionCall %uint %f_u1_"),
                    HasSubstr("\"main\" %gl_LocalInvocationIndex")));
}

TEST_F(LinkTest, ShadersKeepTheirWorkgroupSizesAndTheNamesOfTheirBlocks) {
  const std::string body = "{ uint n; }; void main() { n = gl_WorkGroupSize.x; }";
  Compile("a.comp", "layout(local_size_x = 4) in; layout(binding = 0) buffer A " + body, "");
  const std::string rename = "-e other --source-entrypoint main";
  Compile("b.comp", "layout(local_size_x = 9) in; layout(binding = 0) buffer B " + body, rename);
  EXPECT_THAT(
      Link("a.spv b.spv", "vulkan1.0"),
      AllOf(IsValid(), HasSubstr("%main LocalSize 4 1 1"), HasSubstr("%other LocalSize 9 1 1"),
            Not(HasSubstr("BuiltIn WorkgroupSize")), HasSubstr("\"A\""), HasSubstr("\"B\"")));
  Compile("b.comp", "layout(local_size_x_id = 0) in; layout(binding = 0) buffer B " + body, rename);
  EXPECT_THAT(Link("a.spv b.spv"),
              AllOf(StartsWith("FAILED"), HasSubstr("WorkgroupSize of 'other'")));
}

TEST_F(LinkTest, DescriptionsThatReferForwardsKeepTheirOrder) {
  Assemble("b", R"(; Version: 1.2
    OpCapability Addresses OpCapability Kernel OpCapability Linkage
    OpExtension "SPV_KHR_non_semantic_info" OpExtension "SPV_KHR_relaxed_extended_instruction"
    %set = OpExtInstImport "NonSemantic.Notes" OpMemoryModel Physical64 OpenCL
    %void = OpTypeVoid
    %first = OpExtInstWithForwardRefsKHR %void %set 1 %second
    %second = OpExtInst %void %set 2 %first)");
  EXPECT_THAT(Link("a.spv b.spv --allow-partial-linkage"), IsValid());
}

class VariantTest : public LinkTest {
 protected:
  void SetUp() override {
    LinkTest::SetUp();
    ASSERT_EQ(Shell("spvpass link --create-library a.spv b.spv -o base.spv"), "");
    const std::string only_function =
        Replaced(kLibrary, "OpDecorate %total LinkageAttributes \"total\" Export", "");
    Assemble("fast", Replaced(only_function, "OpMemoryModel", "OpCapability Int64 OpMemoryModel"));
    WriteFile("t.csv", "module,target,features\nfast.spv,4,9/10\n");
    WriteFile("r.csv", "module,category,family,op,architecture\nfast.spv,1,7,174,1\n");
  }
};

TEST_F(VariantTest, TheDriverChoosesBetweenTheFunctions) {
  const std::string arguments =
      "base.spv fast.spv --fnvar-targets t.csv --fnvar-architectures r.csv --fnvar-capabilities";
  const std::string ours = Link(arguments);
  const std::string theirs = Result("spirv-link " + arguments);
  EXPECT_THAT(ours, AllOf(IsValid(), HasSubstr("OpSpecConstantTargetINTEL %bool 4 9 10"),
                          HasSubstr("OpSpecConstantArchitectureINTEL %bool 1 7 174 1"),
                          HasSubstr("OpConditionalCapabilityINTEL %fast_spv Int64")));
  for (const char* part : {"OpFunctionCall", "OpConditionalCopyObjectINTEL", "OpFunctionEnd",
                           "OpSpecConstantCapabilitiesINTEL", "OpEntryPoint"}) {
    EXPECT_EQ(Count(ours, part), Count(theirs, part)) << part << theirs;
  }
}

TEST_F(VariantTest, ATableIsReadAsASpreadsheetSavesIt) {
  const std::string command = "base.spv fast.spv --fnvar-targets t.csv";
  const std::string clean = Link(command);
  EXPECT_THAT(clean, IsValid());
  WriteFile("t.csv", "\xEF\xBB\xBFmodule, target,features \r\n\r\n\"fast.spv\",\t4,\"9/10\"");
  EXPECT_EQ(Link(command), clean);
  const std::pair<const char*, const char*> faults[] = {
      {"fast.spv,4,9//10", "t.csv:2: error: '9//10' is not a list"},
      {"fast.spv,4294967296,", "'4294967296' is not a decimal number"},
      {"fast.spv,4", "This row has 2 fields"},
      {"slow.spv,4,", "'slow.spv' is not among the inputs"}};
  for (const auto& [row, message] : faults) {
    WriteFile("t.csv", std::string("module,target,features\n") + row);
    EXPECT_THAT(Link(command), AllOf(StartsWith("FAILED"), HasSubstr(message)));
  }
  WriteFile("t.csv", "fast.spv,4,9\n");
  EXPECT_THAT(Link(command), HasSubstr("The first row must be module,target,features"));
}

}  // namespace
