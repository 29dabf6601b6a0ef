// The interpreter's verdicts on pairs of shaders.
#include "tests/interpret/pairs.h"

namespace pairs {
namespace {

const std::string kResources = R"(
    layout(binding = 0) buffer B { float a, b, c, f; int i, j, n; uint u[]; };
    layout(binding = 0) buffer Halves { uvec2 halves; };
    layout(binding = 1) uniform U { layout(row_major) mat3 m; };
    layout(binding = 2) uniform sampler2D first;
    layout(binding = 3) uniform sampler2D second;
    layout(binding = 4, r32f) uniform image2D image;
    layout(constant_id = 7) const int kSpec = 2;
    int calls = 0;
    int Ticket() { return calls++; })";

// Vulkan 1.1 has the older forms of buffers and of `discard`, which the other tables lack.
Maker Compute() {
  return Glsl(SpvExecutionModelGLCompute, kResources + R"(
      layout(local_size_x = 4) in;
      shared int tile[4];
      #define ID gl_LocalInvocationIndex)",
              1);
}

Maker Fragment() {
  return Glsl(SpvExecutionModelFragment, kResources + R"(
      layout(location = 1) in vec2 uv;
      layout(location = 0) out vec4 colour;)",
              1);
}

TEST(Equiv, Compute) {
  Expect(Compute(),
         {
             {kSame, "n = i * 2;", "n = i + i;"},
             {kSame, "n = n;", ""},
             {kDifferent, "n = i - j;", "n = j - i;", "set 0, binding 0, byte 24"},
             {kDifferent, "", "n = 100;", "changed:  100"},
             {kDifferent, "n = i >> 1;", "n = int(uint(i) >> 1);", "byte 16 = -"},
             {kDifferent, "n = i == 123456 ? 1 : 0;", "n = 0;"},
             {kDifferent, "n = kSpec;", "n = 2;", "SpecId 7"},
             {kDifferent, "Ticket(); n = Ticket();", "n = Ticket();"},
             {kDifferent, "f = m[0][1];", "f = m[1][0];", "binding 1, byte 16"},
             {kDifferent, "atomicAdd(n, 1);", "atomicMax(n, 1);"},
             {kDifferent, "tile[ID] = 0; barrier(); tile[ID] = i; barrier(); u[ID] = tile[3 - ID];",
              "tile[ID] = 0; barrier(); tile[ID] = i; u[ID] = tile[3 - ID];"},
             {kDifferent, "if (ID == 0) tile[0] = i; barrier(); u[ID] = tile[0];",
              "if (ID == 0) tile[0] = i; u[ID] = tile[0];"},
             {kDifferent, "n = kSpec == 10 ? 1 : 0;", "n = 0;", "SpecId 7 = 10"},
             {kDifferent, "n = kSpec / 2;", "n = kSpec >> 1;", "SpecId 7 = -"},
             {kDifferent, "n = a == 0.3 || b > 5000 ? 1 : 0;", "n = a == 0.3 ? 1 : 0;"},
             {kDifferent, "n = gl_GlobalInvocationID.x > 40 ? 1 : 0;", "n = 0;"},
             // Inputs are bytes, whatever type reads them.
             {kSame, "u[0] = floatBitsToUint(b);", "u[0] = halves.y;"},
             {kSame, "u[0] = halves.y;", "u[0] = floatBitsToUint(b);"},
             {kDifferent, "u[0] = floatBitsToUint(b);", "u[0] = halves.x;"},
             // What is undefined in the original may become anything, but not the other way round.
             {kSame, "int x; n = x;", "n = 5;"},
             {kDifferent, "n = 5;", "int x; n = x;", "changed:  undefined"},
             {kSame, "int t[2] = {1, 2}; n = t[i];", "n = i == 0 ? 1 : 2;"},
             {kDifferent, "if (j != 0 && j != -1) n = i / j;",
              "int q = i / (j == 0 ? 1 : j); if (j != 0 && j != -1) n = q;", "overflows"},
             {kSame, "n = i / j;", "n = j == 0 ? 9 : i / j;"},
             {kSame, "u[i] = 1;", "u[min(i, u.length() - 1)] = 1;"},
             {kSame, "n = u.length(); u[i] = 1;", "n = u.length(); if (i < n) u[i] = 1;"},
             {kSame, "n = u.length(); u[99] = 1;", "u[99] = 1; n = u.length();"},
             {kDifferent, "u[i] = 1;", "u[min(i, u.length() - 2)] = 1;"},
             {kDifferent, "if (i < u.length()) u[i] = 1;", "u[i] = 1;"},
             {kUndecided, "n = u.length(); u[999] = 777;", "n = u.length();", "past its length"},
             {kUndecided, "int x; if (x > 0) n = 1;", "n = 2;", "undefined value"},
             {kUndecided, "n = 1;", "while (i == i) n = 1;", "step budget"},
         });
}

TEST(Equiv, AHistoryKeepsEndlessRunsFromBeingRepeated) {
  const std::string endless = Compute()("while (i == 2) {} n = 1;");
  const std::string plain = Compute()("n = 1;");
  equiv_history history = {};
  equiv_options options = {};
  options.history = &history;
  const equiv_report first = Compare(endless, plain, options);
  EXPECT_EQ(first.verdict, kSame);
  EXPECT_LT(first.compared_runs, first.runs);
  EXPECT_EQ(Compare(plain, plain, options).compared_runs, first.compared_runs);
}

TEST(Equiv, RelaxedFloatsHideRoundingAlone) {
  Expect(Compute(), {
                        {kSame, "f = (a + b) + c;", "f = a + (b + c);"},
                        {kSame, "f = (a + 1000.1) - 1000.1;", "f = a;"},
                        {kSame, "f = (a + 0.9) + 0.1;", "f = a + 1.0;"},
                        {kSame, "f = floor(a * 0.1 * 10.0);", "f = floor(a);"},
                        {kSame, "n = int(a / 49.0 * 49.0);", "n = int(a);"},
                        {kSame, "if (a * 0.1 * 10.0 == a) n = 1; f = 1;", "n = 1; f = 1;"},
                        {kSame, "n = floatBitsToInt(a * 0.0); f = 1;", "n = 0; f = 1;"},
                        {kSame, "f = a * (1.0 - c) + b * c;", "f = mix(a, b, c);"},
                        {kSame, "f = sqrt(a) * 0.0;", "f = 0.0;"},
                        {kDifferent, "f = a * 0.1;", "f = a * 0.1001;"},
                        {kDifferent, "f = floor(a * 0.3);", "f = ceil(a * 0.3);"},
                        {kDifferent, "n = a < b ? 1 : 0;", "n = a <= b ? 1 : 0;"},
                    });
  equiv_options exact = {};
  exact.exact_floats = true;
  Expect(Compute(), {{kDifferent, "f = (a + b) + c;", "f = a + (b + c);"}}, exact);
}

TEST(Equiv, Fragment) {
  Expect(
      Fragment(),
      {
          {kSame, "colour = texture(first, uv * 0.1 * 3.0);", "colour = texture(first, uv * 0.3);"},
          {kDifferent, "colour = texture(first, uv);", "colour = texture(first, uv.yx);"},
          {kDifferent, "colour = texture(first, uv);", "colour = texture(second, uv);"},
          {kDifferent, "colour.x = dFdx(uv.x);", "colour.x = dFdy(uv.x);", "location 1"},
          {kSame, "colour = texelFetchOffset(first, ivec2(i), 1, ivec2(0));",
           "colour = texelFetch(first, ivec2(i), 1);"},
          {kSame, "colour = textureGatherOffset(first, uv, ivec2(0), 1);",
           "colour = textureGather(first, uv, 1);"},
          {kDifferent, "colour = textureOffset(first, uv, ivec2(0, 1));",
           "colour = texture(first, uv);"},
          {kUndecided, "colour = textureOffset(first, uv, ivec2(0, 1));",
           "colour = texture(first, uv + vec2(0, 1) / textureSize(first, 0));", "by hand"},
          {kSame, "colour.x = 1;", "colour = vec4(1);"},
          {kDifferent, "colour = vec4(1);", "colour.x = 1;", "location 0, component 1"},
          {kDifferent, "if (uv.x < 0) discard;", "", "discarded"},
          {kSame, "colour = vec4(1); discard;", "discard;"},
          {kDifferent, "n = 1; discard;", "discard;"},
          {kDifferent, "imageStore(image, ivec2(i), vec4(a));", "", "binding 4, texel ("},
          {kDifferent, "imageStore(image, ivec2(i), vec4(a));",
           "imageStore(image, ivec2(i), vec4(b));"},
          {kDifferent, "imageStore(image, ivec2(i), vec4(a)); colour = imageLoad(image, ivec2(j));",
           "colour = imageLoad(image, ivec2(j)); imageStore(image, ivec2(i), vec4(a));"},
          {kSame, "imageStore(image, ivec2(1), vec4(a)); colour = imageLoad(image, ivec2(2));",
           "colour = imageLoad(image, ivec2(2)); imageStore(image, ivec2(1), vec4(a));"},
          {kDifferent, "colour = max(texture(first, uv), 0);", "colour = texture(first, uv);"},
          {kDifferent, "if (texture(first, uv).a == 0) discard;", "", "discarded"},
          {kDifferent, "colour.x = gl_FragCoord.x > 500 ? 1 : 0;", "colour.x = 0;"},
      });
}

// An exported function that switches on a 64-bit argument, and stores through another.
std::string KernelFunction(const std::string& literal) {
  return R"(
      OpCapability Kernel
      OpCapability Addresses
      OpCapability Linkage
      OpCapability Int64
      OpMemoryModel Physical64 OpenCL
      OpDecorate %f LinkageAttributes "f" Export
      %long = OpTypeInt 64 0
      %one = OpConstant %long 1
      %pointer = OpTypePointer CrossWorkgroup %long
      %type = OpTypeFunction %long %long %pointer
      %f = OpFunction %long None %type
      %selector = OpFunctionParameter %long
      %base = OpFunctionParameter %pointer
      %entry = OpLabel
      OpSwitch %selector %end )" +
         literal + R"( %case
      %case = OpLabel
      %next = OpInBoundsPtrAccessChain %pointer %base %one
      OpStore %next %selector
      OpBranch %end
      %end = OpLabel
      OpReturnValue %selector
      OpFunctionEnd)";
}

TEST(Equiv, KernelFunctions) {
  const std::string wide = KernelFunction("0x100000001");
  const equiv_report same = Compare(wide, wide);
  EXPECT_EQ(same.verdict, kSame) << same.text;
  EXPECT_EQ(same.blocks, 3U);
  const equiv_report different = Compare(wide, KernelFunction("1"));
  EXPECT_EQ(different.verdict, kDifferent);
  EXPECT_THAT(different.text, testing::HasSubstr("argument 0"));
}

// An exported function that gives a number, with a buffer that is both typed and untyped.
std::string BufferFunction(const std::string& number) {
  return R"(
      OpCapability Shader
      OpCapability Linkage
      OpCapability UntypedPointersKHR
      OpExtension "SPV_KHR_untyped_pointers"
      OpMemoryModel Logical GLSL450
      OpDecorate %f LinkageAttributes "f" Export
      OpDecorate %typed Binding 0
      OpDecorate %untyped Binding 0
      OpDecorate %block Block
      OpMemberDecorate %block 0 Offset 0
      OpDecorate %array ArrayStride 4
      %uint = OpTypeInt 32 0
      %array = OpTypeRuntimeArray %uint
      %block = OpTypeStruct %array
      %to_block = OpTypePointer StorageBuffer %block
      %to_any = OpTypeUntypedPointerKHR StorageBuffer
      %typed = OpVariable %to_block StorageBuffer
      %untyped = OpUntypedVariableKHR %to_any StorageBuffer %block
      %one = OpConstant %uint 1
      %type = OpTypeFunction %uint
      %f = OpFunction %uint None %type
      %entry = OpLabel
      %number = )" +
         number + R"(
      OpReturnValue %number
      OpFunctionEnd)";
}

TEST(Equiv, AnUntypedPointerMeasuresAnArrayAsATypedOneDoes) {
  const std::string untyped = BufferFunction("OpUntypedArrayLengthKHR %uint %block %untyped 0");
  const equiv_report same = Compare(BufferFunction("OpArrayLength %uint %typed 0"), untyped);
  EXPECT_EQ(same.verdict, kSame) << same.text;
  EXPECT_EQ(Compare(BufferFunction("OpCopyObject %uint %one"), untyped).verdict, kDifferent);
}

// An exported function that stores to one argument and loads from the other, in the given order.
std::string TwoPointers(const std::string& decoration, bool loads_first) {
  const std::string load = "%loaded = OpLoad %int %a\n";
  const std::string store = "OpStore %b %big\n";
  return R"(
      OpCapability Kernel
      OpCapability Addresses
      OpCapability Linkage
      OpMemoryModel Physical64 OpenCL
      OpDecorate %f LinkageAttributes "f" Export
      )" +
         decoration + R"(
      %int = OpTypeInt 32 0
      %big = OpConstant %int 1000
      %pointer = OpTypePointer CrossWorkgroup %int
      %type = OpTypeFunction %int %pointer %pointer
      %f = OpFunction %int None %type
      %a = OpFunctionParameter %pointer
      %b = OpFunctionParameter %pointer
      %entry = OpLabel
      )" +
         (loads_first ? load + store : store + load) + "OpReturnValue %loaded\nOpFunctionEnd";
}

TEST(Equiv, KernelArgumentsAliasUnlessTheOriginalRulesItOut) {
  const std::string moved = TwoPointers("", true);
  EXPECT_EQ(Compare(TwoPointers("", false), moved).verdict, kDifferent);
  EXPECT_EQ(Compare(TwoPointers("OpDecorate %b FuncParamAttr NoAlias", false), moved).verdict,
            kSame);
  EXPECT_EQ(Compare(TwoPointers("OpDecorate %a Restrict", false), moved).verdict, kSame);
}

// Exported functions that each pass a number to one that loops. The last of them passes `last`.
std::string SharedLoop(int entries, const std::string& last) {
  std::string decorations, functions;
  for (int i = 0; i < entries; i++) {
    const std::string n = std::to_string(i);
    decorations += "OpDecorate %f" + n + " LinkageAttributes \"f" + n + "\" Export\n";
    functions += "%f" + n + " = OpFunction %int None %plain\n%l" + n + " = OpLabel\n%r" + n +
                 " = OpFunctionCall %int %sum " + (i + 1 < entries ? "%one" : last) +
                 "\nOpReturnValue %r" + n + "\nOpFunctionEnd\n";
  }
  return R"(
      OpCapability Kernel
      OpCapability Addresses
      OpCapability Linkage
      OpMemoryModel Physical64 OpenCL
      )" +
         decorations + R"(
      %bool = OpTypeBool
      %int = OpTypeInt 32 0
      %one = OpConstant %int 1
      %bound = OpConstant %int 1000
      %plain = OpTypeFunction %int
      %unary = OpTypeFunction %int %int
      %sum = OpFunction %int None %unary
      %step = OpFunctionParameter %int
      %entry = OpLabel
      OpBranch %loop
      %loop = OpLabel
      %total = OpPhi %int %one %entry %next %loop
      %next = OpIAdd %int %total %step
      %more = OpULessThan %bool %next %bound
      OpBranchConditional %more %loop %end
      %end = OpLabel
      OpReturnValue %next
      OpFunctionEnd
      )" +
         functions;
}

TEST(Equiv, ManyEntriesShareTheirStepsAndEachIsStillCompared) {
  const equiv_report few = Compare(SharedLoop(2, "%one"), SharedLoop(2, "%one"));
  EXPECT_EQ(few.verdict, kSame) << few.text;
  const equiv_report many = Compare(SharedLoop(200, "%one"), SharedLoop(200, "%bound"));
  EXPECT_EQ(many.verdict, kDifferent);
  EXPECT_THAT(many.text, testing::HasSubstr("f199"));
  EXPECT_LT(many.runs / 200, few.runs / 2 / 2);
}

TEST(Equiv, OutputsWithoutLocationsAreUndecided) {
  const std::string module = R"(
      OpCapability Shader
      OpMemoryModel Logical GLSL450
      OpEntryPoint Fragment %main "main" %a %b
      OpExecutionMode %main OriginUpperLeft
      %void = OpTypeVoid
      %action = OpTypeFunction %void
      %float = OpTypeFloat 32
      %one = OpConstant %float 1
      %two = OpConstant %float 2
      %output = OpTypePointer Output %float
      %a = OpVariable %output Output
      %b = OpVariable %output Output
      %main = OpFunction %void None %action
      %entry = OpLabel
      OpStore %a %one
      OpStore %b %two
      OpReturn
      OpFunctionEnd)";
  EXPECT_EQ(Compare(module, module).verdict, kUndecided);
}

}  // namespace
}  // namespace pairs
