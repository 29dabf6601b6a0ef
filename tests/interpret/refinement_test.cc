// What the second module may not add, what is not modelled, and what inputs are steered to.
#include "tests/interpret/pairs.h"

extern "C" {
#include "core/host/grammar/private.h"
}

namespace pairs {
namespace {

// A vertex shader whose code makes the integer %r of the inputs %i, %j and %f.
Maker VertexShader() {
  return Assembly(R"(
      OpCapability Shader
      OpCapability Float16
      %glsl = OpExtInstImport "GLSL.std.450"
      OpMemoryModel Logical GLSL450
      OpEntryPoint Vertex %main "main" %in_i %in_j %in_f %out
      OpDecorate %in_i Location 0
      OpDecorate %in_j Location 1
      OpDecorate %in_f Location 2
      OpDecorate %out Location 0
      DECORATIONS
      %void = OpTypeVoid
      %action = OpTypeFunction %void
      %bool = OpTypeBool
      %int = OpTypeInt 32 1
      %half = OpTypeFloat 16
      %float = OpTypeFloat 32
      %zero = OpConstant %int 0
      %width = OpConstant %int 32
      %false = OpConstantFalse %bool
      %none = OpConstant %float 0
      %one = OpConstant %float 1
      %limit = OpConstant %float 1e9
      %to_int = OpTypePointer Input %int
      %to_float = OpTypePointer Input %float
      %to_out = OpTypePointer Output %int
      %in_i = OpVariable %to_int Input
      %in_j = OpVariable %to_int Input
      %in_f = OpVariable %to_float Input
      %out = OpVariable %to_out Output
      %main = OpFunction %void None %action
      %entry = OpLabel
      %i = OpLoad %int %in_i
      %j = OpLoad %int %in_j
      %f = OpLoad %float %in_f
      CODE
      OpStore %out %r
      OpReturn
      OpFunctionEnd)");
}

TEST(Refinement, AddsNoFalseDecoration) {
  std::vector<Pair> all;
  for (const std::string code : {"%r = OpIAdd %int %i %j", "%r = OpISub %int %i %j",
                                 "%r = OpIMul %int %i %j", "%r = OpShiftLeftLogical %int %i %j"}) {
    for (const std::string claim : {"NoSignedWrap", "NoUnsignedWrap", "Uniform"}) {
      const std::string claimed = "OpDecorate %r " + claim + "|" + code;
      all.push_back({kDifferent, code, claimed, "is decorated"});
      all.push_back({kSame, claimed, code});
    }
  }
  const std::string zero = "%r = OpISub %int %i %i";
  all.push_back({kSame, zero, "OpDecorate %r NoSignedWrap\nOpDecorate %r Uniform|" + zero});
  Expect(VertexShader(), all);
}

TEST(Refinement, UsesNoPoison) {
  const std::string shift = R"(
      %fits = OpULessThan %bool %j %width
      %shifted = OpShiftRightLogical %int %i %j
      %set = OpINotEqual %bool %shifted %zero
      )";
  const std::string use = "\n%r = OpSelect %int %both %i %zero";
  const std::string selected = shift + "%both = OpSelect %bool %fits %set %false" + use;
  const std::string joined = shift + "%both = OpLogicalAnd %bool %fits %set" + use;
  Expect(VertexShader(), {{kDifferent, selected, joined, "poison"}, {kSame, joined, selected}});
}

TEST(Refinement, LowersNoPrecision) {
  const std::string bits = "\n%r = OpBitcast %int %g";
  const std::string square = "%g = OpFMul %float %f %f" + bits;
  const std::string relaxed = "OpDecorate %g RelaxedPrecision|" + square;
  const std::string count = "%r = OpIAdd %int %i %j";
  Expect(VertexShader(),
         {
             {kDifferent, square, relaxed, "lower precision"},
             {kSame, relaxed, square},
             {kDifferent, count, "OpDecorate %r RelaxedPrecision|" + count, "lower precision"},
         });
  Expect(Glsl(SpvExecutionModelGLCompute, R"(
             #extension GL_EXT_shader_explicit_arithmetic_types : require
             layout(binding = 0) buffer B { float a, o; double c, d; };)"),
         {
             {kDifferent, "o = a * a;", "o = float16_t(a) * float16_t(a);", "lower precision"},
             {kSame, "mediump float m = a; o = m * m;", "o = float16_t(a) * float16_t(a);"},
             {kDifferent, "if (a * a > 2) o = 1;", "mediump float m = a; if (m * m > 2) o = 1;",
              "lower precision"},
             {kDifferent, "o = a * a > 2 ? 1 : 0;", "mediump float m = a; o = m * m > 2 ? 1 : 0;",
              "lower precision"},
             {kDifferent, "d = c * c;", "d = float(c) * float(c);", "lower precision"},
             {kDifferent, "precise float r = (a + 12582912.0) - 12582912.0; o = r;", "o = a;"},
         });
}

TEST(Refinement, StaysInTheDomainOfAFunction) {
  Expect(Glsl(SpvExecutionModelGLCompute, "layout(binding = 0) buffer B { float a, b, c, o; };"),
         {
             {kDifferent, "o = a * a;", "o = pow(a, 2);", "changed:  undefined"},
             {kSame, "o = pow(a, 2);", "o = a * a;"},
             {kDifferent, "o = abs(a);", "o = sqrt(a) * sqrt(a);"},
             {kDifferent, "o = min(max(a, b), c);", "o = clamp(a, b, c);"},
             {kSame, "if (a > 0) o = log(a);", "float l = log(a); if (a > 0) o = l;"},
         });
}

TEST(Refinement, KeepsWhatAMinimumDoesWithANan) {
  const std::string bits = "\n%r = OpConvertFToS %int %g";
  Expect(VertexShader(), {{kDifferent,
                           "%low = OpExtInst %float %glsl NMin %f %one\n"
                           "%g = OpExtInst %float %glsl NMax %low %none" +
                               bits,
                           "%g = OpExtInst %float %glsl NClamp %f %none %one" + bits, "= nan"}});
}

TEST(Refinement, KeepsWhatAComparisonDoesWithANanUnlessFloatsAreFast) {
  const Maker shader =
      Glsl(SpvExecutionModelGLCompute, "layout(binding = 0) buffer B { float a, b; bool o; };");
  Expect(shader, {{kDifferent, "o = a < b;", "o = !(a >= b);", "= nan"},
                  {kDifferent, "o = isnan(a);", "o = false;", "= nan"},
                  {kDifferent, "o = isinf(a);", "o = false;", "inf"},
                  {kSame, "o = isnan(a);", "o = a != a;"},
                  {kSame, "o = isnan(a * 0);", "o = false;"}});
  equiv_options fast = {};
  fast.fast_floats = true;
  Expect(shader, {{kSame, "o = a < b;", "o = !(a >= b);"}}, fast);
  Expect(shader, {{kSame, "o = isnan(a);", "o = false;"}}, fast);
}

TEST(Refinement, OnlyTheOriginalsNotNanLetsAComparisonChange) {
  const Maker shader = Assembly(R"(
      OpCapability Shader
      OpCapability FloatControls2
      OpExtension "SPV_KHR_float_controls2"
      OpMemoryModel Logical GLSL450
      OpEntryPoint Vertex %main "main" %in %out
      DECORATIONS
      OpDecorate %in Location 0
      OpDecorate %out Location 0
      %void = OpTypeVoid
      %action = OpTypeFunction %void
      %bool = OpTypeBool
      %int = OpTypeInt 32 0
      %float = OpTypeFloat 32
      %no_flags = OpConstant %int 0
      %not_nan = OpConstant %int 1
      %one = OpConstant %float 1
      %to_in = OpTypePointer Input %float
      %to_out = OpTypePointer Output %int
      %in = OpVariable %to_in Input
      %out = OpVariable %to_out Output
      %main = OpFunction %void None %action
      %entry = OpLabel
      %f = OpLoad %float %in
      CODE
      %r = OpSelect %int %c %not_nan %no_flags
      OpStore %out %r
      OpReturn
      OpFunctionEnd)");
  const std::string ordered = "|%c = OpFOrdLessThan %bool %f %one";
  const std::string unordered = "|%c = OpFUnordLessThan %bool %f %one";
  const auto under = [&](equiv_verdict verdict, const std::string& flags) {
    return Pair{verdict, flags + ordered, flags + unordered};
  };
  Expect(shader, {under(kSame, "OpExecutionModeId %main FPFastMathDefault %float %not_nan"),
                  under(kDifferent, "OpExecutionModeId %main FPFastMathDefault %float %no_flags"),
                  under(kSame, "OpDecorate %c FPFastMathMode NotNaN"),
                  under(kDifferent, "OpDecorate %c FPFastMathMode NSZ"),
                  {kDifferent, ordered, "OpDecorate %c FPFastMathMode NotNaN" + unordered}});
}

TEST(Arithmetic, IntegerDotProducts) {
  const std::string sum =
      "ivec4 p = ivec4(unpack8(a)) * ivec4(unpack8(b)); o = p.x + p.y + p.z + p.w;";
  Expect(Glsl(SpvExecutionModelGLCompute, R"(
             #extension GL_EXT_integer_dot_product : require
             #extension GL_EXT_shader_explicit_arithmetic_types : require
             layout(binding = 0) buffer B { int a, o; uint b; };)"),
         {
             {kSame, sum, "o = dotPacked4x8EXT(a, b);"},
             {kDifferent, sum, "o = dotPacked4x8EXT(a, int(b));"},
             {kDifferent, "o += dotPacked4x8EXT(a, b);", "o = dotPacked4x8AccSatEXT(a, b, o);"},
         });
}

TEST(Refinement, KeepsIndicesUniformAndAccessesVolatile) {
  Expect(Glsl(SpvExecutionModelGLCompute, R"(
             #extension GL_EXT_nonuniform_qualifier : require
             layout(local_size_x = 4) in;
             layout(binding = 0) buffer B { uint n; volatile uint flag; float o[]; };
             layout(binding = 1) uniform U { float u; } blocks[2];
             layout(binding = 2) uniform sampler2D t[2];
             layout(push_constant) uniform P { float table[2]; };
             #define I gl_LocalInvocationIndex
             #define T(i) textureLod(t[i], vec2(0.5), 0).x)"),
         {
             {kDifferent, "o[I] = I < 2 ? T(0) : T(1);", "o[I] = T(I / 2);", "NonUniform"},
             {kSame, "o[I] = I < 2 ? T(0) : T(1);", "o[I] = T(nonuniformEXT(I / 2));"},
             {kSame, "o[I] = (n & 1) == 0 ? T(0) : T(1);", "o[I] = T(n & 1);"},
             {kDifferent, "o[I] = blocks[nonuniformEXT(I / 2)].u;", "o[I] = blocks[I / 2].u;",
              "NonUniform"},
             {kDifferent, "o[I] = I < 2 ? table[0] : table[1];", "o[I] = table[I / 2];",
              "push constants"},
             {kDifferent, "n = flag + flag;", "n = 2 * flag;", "byte 4, volatile read 2"},
             {kSame, "n = 2 * flag;", "n = flag + flag;"},
             {kDifferent, "while (flag == 0); n = 1;", "n = 1;"},
             {kDifferent, "if (abs(o[0]) < 1e9) n = int(o[0]);",
              "int k = int(o[0]); if (abs(o[0]) < 1e9) n = k;", "cannot hold it"},
         });
}

// A kernel function whose code makes %r of the integers %i and %j, and the memory at %p.
TEST(Kernels, ComputeWithOpenClAndKeepAlignment) {
  const std::string second_byte = R"(
      %bytes = OpBitcast %to_char %p
      %second = OpInBoundsPtrAccessChain %to_char %bytes %one
      %packed = OpBitcast %to_int %second
      %r = OpLoad %int %packed)";
  const auto of_float = [](const std::string& name) {
    return "%x = OpConvertUToF %float %i\n%y = OpExtInst %float %cl " + name +
           " %x\n%r = OpBitcast %int %y";
  };
  Expect(Assembly(R"(
             OpCapability Kernel
             OpCapability Addresses
             OpCapability Linkage
             OpCapability Int8
             %cl = OpExtInstImport "OpenCL.std"
             OpMemoryModel Physical32 OpenCL
             OpDecorate %f LinkageAttributes "f" Export
             DECORATIONS
             %bool = OpTypeBool
             %char = OpTypeInt 8 0
             %int = OpTypeInt 32 0
             %float = OpTypeFloat 32
             %int2 = OpTypeVector %int 2
             %one = OpConstant %int 1
             %three = OpConstant %int 3
             %most = OpConstant %int 31
             %to_char = OpTypePointer CrossWorkgroup %char
             %to_int = OpTypePointer CrossWorkgroup %int
             %type = OpTypeFunction %int %int %int %to_int
             %f = OpFunction %int None %type
             %i = OpFunctionParameter %int
             %j = OpFunctionParameter %int
             %p = OpFunctionParameter %to_int
             %entry = OpLabel
             CODE
             OpReturnValue %r
             OpFunctionEnd)"),
         {
             {kSame, "%r = OpExtInst %int %cl u_min %i %j",
              "%less = OpULessThan %bool %i %j\n%r = OpSelect %int %less %i %j"},
             {kDifferent, "%r = OpExtInst %int %cl u_min %i %j",
              "%r = OpExtInst %int %cl s_min %i %j"},
             {kDifferent, "%r = OpExtInst %int %cl u_add_sat %i %j", "%r = OpIAdd %int %i %j"},
             {kSame, "%r = OpExtInst %int %cl rotate %i %one",
              "%a = OpIAdd %int %i %i\n%b = OpShiftRightLogical %int %i %most\n"
              "%r = OpBitwiseOr %int %a %b"},
             {kSame, "%v = OpExtInst %int2 %cl vloadn %one %p 2\n%r = OpCompositeExtract %int %v 1",
              "%q = OpPtrAccessChain %to_int %p %three\n%r = OpLoad %int %q"},
             {kDifferent, "%r = OpIMul %int %i %j", "%r = OpExtInst %int %cl u_mul24 %i %j"},
             {kSame, "%r = OpExtInst %int %cl u_mul24 %i %j", "%r = OpIMul %int %i %j"},
             {kDifferent, of_float("sin"), of_float("half_sin"), "lower precision"},
             {kSame, of_float("native_sin"), of_float("sin")},
             {kSame, of_float("native_log10"), of_float("log10")},
             {kSame, of_float("half_exp10"), of_float("exp10")},
             {kSame, of_float("round"), of_float("rint")},
             {kDifferent, second_byte + " Aligned 1", second_byte, "less aligned"},
         });
}

bool Saturate(const spvp_calculator* c, spvp_numbers* result) {
  const spvp_numbers clamp[] = {c->operands[0], spvp_real_numbers(c, c->shape, 0),
                                spvp_real_numbers(c, c->shape, 1)};
  return spvp_calculate(c, SPVP_GLSL(GLSLstd450NClamp), c->shape, clamp, 3, result);
}

// It multiplies by its data and adds a literal, without the host's help.
bool Scale(const spvp_calculator* c, spvp_numbers* result) {
  result->bits[0] =
      c->operands[0].bits[0] * *static_cast<const int*>(c->data) + c->operands[1].bits[0];
  return true;
}

TEST(PrivateInstructions, AreJudgedByTheirDefinitionsOrNotAtAll) {
  static constexpr int kFactor = 2;
  const char* const unary = "IdResultType IdResult IdRef";
  const spvp_instruction opcodes[] = {
      {"OpSaturateACME", 60000, SPVP_BEHAVIOR_PURE, unary, nullptr, Saturate, nullptr},
      {"OpScaleACME", 60001, SPVP_BEHAVIOR_PURE, "IdResultType IdResult IdRef LiteralInteger",
       nullptr, Scale, &kFactor},
      {"OpSecretACME", 60002, SPVP_BEHAVIOR_PURE, unary, nullptr, nullptr, nullptr},
      {"OpSendACME", 60003, SPVP_BEHAVIOR_ANY, "IdRef", nullptr, nullptr, nullptr}};
  spvp_extension extension = {};
  extension.opcodes = SPVP_ARRAY(opcodes);
  GuardedHeap h;
  arena memory = {&h, nullptr, nullptr, nullptr};
  grammar g = {};
  h.Run([&] { ASSERT_EQ(grammar_extend(&g, &memory, "acme", &extension), nullptr); });
  const std::string bits = "\n%r = OpBitcast %int %g";
  const std::string saturate = "%g = OpSaturateACME %float %f" + bits;
  const std::string secret = "%r = OpSecretACME %int %i";
  const std::string copy = "%r = OpCopyObject %int %i";
  Expect(VertexShader(),
         {
             {kSame, "%g = OpExtInst %float %glsl FClamp %f %none %one" + bits, saturate},
             {kDifferent, "%g = OpExtInst %float %glsl FMin %f %one" + bits, saturate},
             {kSame, "%r = OpIAdd %int %i %i", "%r = OpScaleACME %int %i 0"},
             {kDifferent, "%r = OpIAdd %int %i %i", "%r = OpScaleACME %int %i 1"},
             {kSame, secret, "%k = OpIAdd %int %i %zero\n%r = OpSecretACME %int %k"},
             {kUndecided, copy, secret, "not modelled.\n  at: "},
             {kUndecided, secret, "%r = OpSecretACME %int %j", "not modelled"},
             {kUndecided, copy, "OpSendACME %i\n%r = OpCopyObject %int %j", "OpSendACME"},
             {kDifferent, "OpSendACME %i\n" + copy, "OpSendACME %i\n%r = OpCopyObject %int %j"},
         },
         {}, &g);
}

Maker Steered() {
  return Glsl(SpvExecutionModelGLCompute,
              "layout(binding = 0) buffer B { uint x, y, z, o; vec3 v; };");
}

TEST(Steering, ReachesBlocksAndBoundaries) {
  Expect(Steered(),
         {
             {kDifferent, "if (x * 3 + 77 == 3000080) o = 900;", ""},
             {kDifferent, "if (x + 5 == 1000 && y - x == 4000 && z == y + 12345) o = 900;", ""},
             {kDifferent, "switch (x - 1000) { case 5000: o = 900; }", ""},
             {kDifferent, "if ((x & 0x100000) != 0 && (y & 0x400) != 0 && z == 1) o = 900;", ""},
             {kDifferent, "if (all(greaterThan(v * 2 - 7, vec3(1000, 2000, 3000)))) o = 900;", ""},
             {kDifferent, "if (uintBitsToFloat(x) + 1 == 300.5) o = 900;", ""},
             {kDifferent, "o = uint(x + 123 < 777777);", "o = uint(x + 123 <= 777777);"},
             {kDifferent, "o = (x + 17) / 99991;",
              "o = (max(x + 17, 1) - 1) / 99991 + uint(x == -17);"},
             {kDifferent, "o = x / 7;", "uint low; umulExtended(x, 613566757u, o, low);"},
         });
}

TEST(Steering, SameNeedsAShareOfTheBlocks) {
  const std::string out_of_reach =
      "if (x * x == 2) { if (y > 1) o = 1; if (y > 2) o = 2; if (y > 3) o = 3; }";
  Expect(Steered(),
         {{kUndecided, out_of_reach, out_of_reach, "only 2 of the original's 9 blocks"}});
}

// glslang folds literals, so these conditions are as they look after `freeze-spec-const`.
TEST(Steering, BlocksThatConstantsRuleOutDoNotCount) {
  const auto count_blocks = [](const std::string& condition) {
    const std::string module = VertexShader()(condition + R"(
        OpSelectionMerge %end None
        OpBranchConditional %c %then %end
        %then = OpLabel
        OpBranch %end
        %end = OpLabel
        %r = OpCopyObject %int %i)");
    return Compare(module, module).blocks;
  };
  const std::string both =
      "%no = OpSLessThan %bool %zero %zero\n%maybe = OpSLessThan %bool %i %j\n";
  EXPECT_EQ(count_blocks("%c = OpSLessThan %bool %zero %zero"), 2U);
  EXPECT_EQ(count_blocks("%c = OpFOrdLessThan %bool %one %none"), 2U);
  EXPECT_EQ(count_blocks("%c = OpFOrdLessThan %bool %none %one"), 3U);
  EXPECT_EQ(count_blocks(both + "%c = OpLogicalAnd %bool %maybe %no"), 2U);
  EXPECT_EQ(count_blocks(both + "%c = OpLogicalOr %bool %maybe %no"), 3U);
  EXPECT_EQ(count_blocks(both + "%c = OpSelect %bool %no %maybe %no"), 2U);
  EXPECT_EQ(count_blocks(both + "%c = OpSelect %bool %maybe %no %maybe"), 2U);
  EXPECT_EQ(count_blocks(both + "%c = OpSelect %bool %maybe %maybe %no"), 3U);
  const auto short_circuit = [&](const std::string& first, const std::string& second) {
    return both + "OpBranch %left\n%left = OpLabel\nOpSelectionMerge %join None\n" +
           "OpBranchConditional " + first + " %right %join\n%right = OpLabel\nOpBranch %join\n" +
           "%join = OpLabel\n%c = OpPhi %bool " + first + " %left " + second + " %right";
  };
  EXPECT_EQ(count_blocks(short_circuit("%no", "%maybe")), 4U);
  EXPECT_EQ(count_blocks(short_circuit("%maybe", "%no")), 5U);
  EXPECT_EQ(count_blocks(short_circuit("%maybe", "%maybe")), 6U);
}

TEST(Steering, BlocksThatAFixedSpecConstantRulesOutDoNotCount) {
  const std::string code = "@if (kCount + 1 > 3) { if (y > 1) o = 1; if (y > 2) o = 2; }";
  const std::string open = Steered()("layout(constant_id = 0) const int kCount = 1;" + code);
  const std::string fixed = Steered()("const int kCount = 1;" + code);
  equiv_options options = {};
  options.may_specialise = true;
  const equiv_report report = Compare(open, fixed, options);
  EXPECT_EQ(report.verdict, kSame) << report.text;
  EXPECT_EQ(report.blocks, 2U);
  EXPECT_EQ(Compare(open, open, options).blocks, 7U);
  EXPECT_EQ(Compare(open, fixed).verdict, kDifferent);
}

// Each return stops half of the inputs that get as far as it.
std::string BehindAHash(const std::string& end, int returns = 40) {
  std::string code = "uint h = x * 2654435761u + 12345678u;";
  for (int i = 0; i < returns; i++) {
    code += "h = (h ^ h >> 15) * 2246822519u + 1; if (h % 10 < 5) return; o += h;";
  }
  return code + end;
}

TEST(Steering, NudgesGetPastAHashButProveNoDifference) {
  const equiv_report same =
      Compare(Steered()(BehindAHash("z = y * 2;")), Steered()(BehindAHash("z = y + y;")));
  EXPECT_EQ(same.verdict, kSame) << same.text;
  EXPECT_GE(same.reached_blocks * 10, same.blocks * 9);
  EXPECT_GT(same.nudged_runs, 0U);
  Expect(Steered(), {{kUndecided, BehindAHash("z = 1;"), BehindAHash("z = 2;"), "was nudged"}});
}

TEST(Steering, OneRunCanBeNudgedPastAHundredConditions) {
  Expect(Steered(), {{kSame, BehindAHash("z = y * 2;", 240), BehindAHash("z = y + y;", 240)}});
}

// The first few calls reach all of the callee's blocks, and `main` never tests a condition.
TEST(Steering, NudgesGetPastADiscardInACalledFunction) {
  const Maker fragment = Glsl(SpvExecutionModelFragment, R"(
      layout(location = 0) flat in uint x;
      layout(location = 0) out uint o;
      uint h;
      void test() { h = (h ^ h >> 15) * 2246822519u + 1; if (h % 10 < 5) discard; })");
  std::string calls = "h = x * 2654435761u + 12345678u;";
  for (int i = 0; i < 40; i++) calls += "do { test(); break; } while (true);";
  Expect(fragment, {{kSame, calls + "o = x * 2;", calls + "o = x + x;"},
                    {kUndecided, calls + "o = 1;", calls + "o = 2;", "was nudged"}});
}

TEST(Limits, AModuleThatNeedsTooMuchMemoryIsUndecided) {
  const std::string copies = "float a[200000]; a[x] = 1; barrier(); float b[] = a; o = b[y];";
  Expect(Glsl(SpvExecutionModelGLCompute, R"(
             layout(local_size_x = 1024) in;
             layout(binding = 0) buffer B { uint x, y; float o; };)"),
         {{kUndecided, copies, copies, "more memory than the interpreter allows"}});
}

}  // namespace
}  // namespace pairs
