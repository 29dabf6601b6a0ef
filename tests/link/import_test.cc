// A pass imports functions from libraries that glslang wrote.
#include "tests/link/fixture.h"

namespace {

class ImportTest : public LinkFixture {
 protected:
  void SetUp() override {
    LinkFixture::SetUp();
    Compile("main.comp", kMain, "");
  }

  static std::string Step(const std::string& names, const std::string& more = "") {
    return "{pass: import, options: {library: lib.spv, names: [" + names + "]" + more + "}}";
  }

  static std::string Run(const std::string& steps, const std::string& env = "vulkan1.0") {
    WriteFile("p.yaml", "target-env: " + env + "\npasses: [" + steps + "]");
    return Result(
        "spvpass run --checked --plugin tree/tests/link/libimporter.so -p p.yaml main.spv -o "
        "out.spv",
        env);
  }

  static constexpr char kMain[] = R"(
    layout(local_size_x = 8) in;
    layout(binding = 0) buffer Data { uint words[]; };
    void main() { words[gl_LocalInvocationIndex] = 1; })";

  static constexpr char kCounter[] = R"(
    struct Pair { float a; int b; };
    Pair state;
    const float table[3] = float[](1, 2, 4);
    float step_once() { state.a += sqrt(table[state.b]); return state.a; }
    float first() { return step_once(); }
    float second(const float x) { return step_once() * x; }
    double unused(const double x) { return x * x; })";
};

TEST_F(ImportTest, WhatAFunctionNeedsComesOnceAndNothingElse) {
  Compile("lib.comp", kCounter, "--no-link");
  for (const std::string& steps :
       {Step("first, second, first"), Step("first") + ", " + Step("second, first"),
        Step("first, second", ", undo: true")}) {
    const std::string text = Run(steps);
    EXPECT_THAT(text, AllOf(IsValid(), Not(HasSubstr("Float64")), Not(HasSubstr("Linkage"))));
    EXPECT_EQ(Count(text, "OpFunctionEnd"), 4U) << steps;
    EXPECT_EQ(Count(text, "OpVariable %_ptr_Private"), 1U) << steps;
    EXPECT_EQ(Count(text, "OpExtInstImport"), 1U);
  }
  EXPECT_THAT(Run(Step("unused")), AllOf(IsValid(), HasSubstr("OpCapability Float64")));
}

TEST_F(ImportTest, ACopyThatWasRemovedOrChangedIsNotUsedAgain) {
  Compile("lib.comp", kCounter, "--no-link");
  EXPECT_THAT(Run(Step("first") + ", {include: performance}, " + Step("second, first")),
              AllOf(IsValid(), HasSubstr("Sqrt")));
  Compile("lib.comp", R"(
    struct Pair { float a, b; };
    Pair state;
    float first() { return state.a; }
    float second() { return state.b; })",
          "--no-link");
  EXPECT_THAT(Run(Step("first") + ", eliminate-dead-members, " + Step("second")),
              AllOf(IsValid(), HasSubstr("OpTypeStruct %float %float")));
}

TEST_F(ImportTest, BuiltInsAndDescriptorsAreSharedButNotTheWorkgroupSize) {
  Compile("lib.comp", R"(
    layout(local_size_x = 3) in;
    layout(binding = 0) buffer Other { uint others[]; };
    uvec3 mark() { others[gl_LocalInvocationIndex] = gl_WorkGroupID.x; return gl_WorkGroupSize; })",
          "--no-link");
  const std::string text = Run(Step("mark"));
  EXPECT_THAT(text, IsValid());
  for (const char* once : {"BuiltIn LocalInvocationIndex", "Binding 0", "BuiltIn WorkgroupId",
                           "BuiltIn WorkgroupSize"}) {
    EXPECT_EQ(Count(text, once), 1U) << once;
  }
}

TEST_F(ImportTest, DebugInformationComesOnlyIntoAModuleThatHasIt) {
  for (const auto& [flag, mark] :
       {std::pair{"-g", "OpLine"}, {"-gVS", "DebugFunctionDefinition"}}) {
    Compile("lib.comp", kCounter, std::string("--no-link ") + flag);
    Compile("main.comp", kMain, "");
    EXPECT_THAT(Run(Step("second")), AllOf(IsValid(), Not(HasSubstr("lib.comp"))));
    Compile("main.comp", kMain, flag);
    const size_t before = Count(Shell("spvpass dis main.spv"), mark);
    const std::string text = Run(Step("second") + ", " + Step("first"));
    EXPECT_THAT(text, IsValid());
    EXPECT_EQ(Count(text, "OpString \"lib.comp\""), 1U);
    EXPECT_GE(Count(text, mark), before + 3);
    EXPECT_THAT(Run(Step("second") + ", {include: performance}"), IsValid());
  }
}

TEST_F(ImportTest, ALibraryMayHaveAnotherVersion) {
  Compile("lib.comp", R"(
    #extension GL_KHR_shader_subgroup_arithmetic : require
    layout(binding = 1) buffer Log { uint last; };
    const float table[3] = float[](1, 2, 4);
    vec2 pick(const bool b, const vec2 x, const int i) { return (b ? x : vec2(1)) * table[i]; }
    void note() { last = 1; }
    uint sum(const uint x) { return subgroupAdd(x); })",
          "--no-link --target-env vulkan1.3");
  EXPECT_THAT(Run(Step("pick, note")),
              AllOf(IsValid(), HasSubstr("Version: 1.0"), Not(HasSubstr("GroupNonUniform")),
                    HasSubstr("SPV_KHR_storage_buffer_storage_class")));
  EXPECT_THAT(Run(Step("sum"), "vulkan1.1"), AllOf(IsValid(), HasSubstr("Version: 1.3")));
  EXPECT_THAT(Run(Step("sum")), AllOf(HasSubstr("'sum'"), HasSubstr("needs SPIR-V 1.3")));

  Compile("main.comp", kMain, "--target-env vulkan1.3");
  Compile("lib.comp", kCounter, "--no-link");
  EXPECT_THAT(Run(Step("first"), "vulkan1.3"), IsValid());
  Compile("lib.comp", "layout(binding = 1) buffer Log { uint last; }; void note() { last = 1; }",
          "--no-link");
  EXPECT_THAT(Run(Step("note"), "vulkan1.3"), HasSubstr("'note': its BufferBlock does not exist"));
}

TEST_F(ImportTest, AMissingOrDoubledFunctionIsNamed) {
  Compile("lib.comp", "int f(const int x) { return x; } float f(const float x) { return x; }",
          "--no-link");
  EXPECT_THAT(Run(Step("g")),
              AllOf(StartsWith("FAILED"), HasSubstr("'g': the library exports no")));
  EXPECT_THAT(Run(Step("f")), AllOf(StartsWith("FAILED"), HasSubstr("'f': the library defines it"),
                                    HasSubstr("'f(i1;'"), HasSubstr("'f(f1;'")));
  EXPECT_THAT(Run(Step("'f(f1;'")), AllOf(IsValid(), HasSubstr("OpFunctionCall %float")));
  EXPECT_THAT(Run("{pass: import, options: {names: [f]}}"), HasSubstr("no library was given"));
}

TEST_F(ImportTest, ACallThatFitsNoOverloadIsNamed) {
  Compile("main.frag", "layout(location = 0) out vec2 v; void main() { v = pow(v, v); }", "");
  Compile("lib.comp", "float power(float x, float y) { return x; }", "--no-link");
  WriteFile("p.yaml",
            "{target: {lacks: Pow}, passes: [{pass: emulate, options: {library: lib.spv}}]}");
  EXPECT_THAT(Result("spvpass run --plugin tree/sdk/examples/libemulation.so -p p.yaml main.spv -o "
                     "out.spv"),
              AllOf(StartsWith("FAILED"), HasSubstr("'power': its type does not match the call"),
                    HasSubstr("%v2float %v2float %v2float")));
}

TEST_F(ImportTest, TheVendorExamplesPassTheirCases) {
  for (const std::string name : {"emulation", "narrowing", "non-uniform", "uniform-atomic"}) {
    EXPECT_THAT(Shell("spvpass test --plugin tree/sdk/examples/lib" + name +
                      ".so tree/sdk/examples/" + name + "/tests"),
                Not(StartsWith("FAILED")));
  }
}

TEST_F(ImportTest, TheExampleLibraryIsWhatItsSourceCompilesTo) {
  EXPECT_THAT(Shell("glslang -V --no-link tree/sdk/examples/emulation/library.comp -o new.spv && "
                    "spvpass dis new.spv | diff - tree/sdk/examples/emulation/library.spvasm"),
              Not(StartsWith("FAILED")));
}

}  // namespace
