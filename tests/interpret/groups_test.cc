// Verdicts on invocations that run together: subgroups, quads, helpers and cooperative matrices.
#include "tests/interpret/pairs.h"

namespace pairs {
namespace {

const std::string kExtensions = R"(
    #extension GL_KHR_shader_subgroup_arithmetic : require
    #extension GL_KHR_shader_subgroup_ballot : require
    #extension GL_KHR_shader_subgroup_clustered : require
    #extension GL_KHR_shader_subgroup_quad : require
    #extension GL_KHR_shader_subgroup_rotate : require
    #extension GL_KHR_shader_subgroup_shuffle : require
    #extension GL_KHR_shader_subgroup_shuffle_relative : require
    #extension GL_KHR_shader_subgroup_vote : require
    #extension GL_EXT_demote_to_helper_invocation : require
    #extension GL_EXT_terminate_invocation : require
    #extension GL_EXT_maximal_reconvergence : require
    #define LANE gl_SubgroupInvocationID
    )";

const std::string kCompute = kExtensions + R"(
    layout(local_size_x = 16) in;
    layout(binding = 0) buffer B { uint n, m; uint v[16], o[16]; float f[16]; };
    shared uint tile[16];
    #define I gl_LocalInvocationIndex
    #define V v[I]
    #define O o[I]
    )";

TEST(Subgroups, OperationsEqualTheirDefinitions) {
  Expect(Glsl(SpvExecutionModelGLCompute, kCompute),
         {
             {kSame, "O = subgroupInclusiveAdd(V);", "O = subgroupExclusiveAdd(V) + V;"},
             {kDifferent, "O = subgroupInclusiveAdd(V);", "O = subgroupExclusiveAdd(V);"},
             {kSame, "O = subgroupMin(V);", "O = ~subgroupMax(~V);"},
             {kSame, "O = subgroupExclusiveAnd(V);", "O = ~subgroupExclusiveOr(~V);"},
             {kSame, "O = subgroupAdd(V & 1);",
              "O = subgroupBallotBitCount(subgroupBallot((V & 1) != 0));"},
             {kSame, "O = uint(subgroupElect());",
              "O = uint(subgroupBallotFindLSB(subgroupBallot(true)) == LANE);"},
             {kSame, "O = uint(subgroupAll(V > 1));", "O = uint(!subgroupAny(V <= 1));"},
             {kSame, "O = uint(subgroupAllEqual(V));",
              "O = uint(subgroupAll(V == subgroupBroadcastFirst(V)));"},
             {kSame, "O = subgroupQuadSwapVertical(V);", "O = subgroupShuffleXor(V, 2);"},
             {kDifferent, "O = subgroupQuadSwapVertical(V);", "O = subgroupQuadSwapDiagonal(V);"},
             {kSame, "O = subgroupQuadBroadcast(V, 3);", "O = subgroupShuffle(V, LANE | 3);"},
             {kSame, "O = subgroupClusteredXor(V, 2);", "O = V ^ subgroupShuffleXor(V, 1);"},
             {kSame, "O = subgroupClusteredRotate(V, 1, 2);", "O = subgroupShuffleXor(V, 1);"},
             {kSame, "O = subgroupShuffleUp(V, 1);", "O = subgroupShuffle(V, max(LANE, 1) - 1);"},
             {kDifferent, "O = subgroupShuffle(V, max(LANE, 1) - 1);",
              "O = subgroupShuffleUp(V, 1);", "changed:  undefined"},
             {kSame, "O = subgroupBallotExclusiveBitCount(subgroupBallot(V > 1));",
              "O = subgroupBallotBitCount(subgroupBallot(V > 1) & gl_SubgroupLtMask);"},
             {kSame, "f[I] = subgroupAdd(f[I] * 0.3);", "f[I] = subgroupAdd(f[I]) * 0.3;"},
         });
}

TEST(Subgroups, HaveSeveralSizesUnlessOneIsGiven) {
  const Maker make = Glsl(SpvExecutionModelGLCompute, kCompute);
  Pair pair = {kDifferent, "O = subgroupAdd(V);", "O = subgroupClusteredAdd(V, 8);", "subgroup = "};
  Expect(make, {pair});
  equiv_options options = {};
  options.subgroup_size = 8;
  Expect(make, {{kSame, pair.original, pair.changed}}, options);
}

TEST(Subgroups, AtomicsMayBeGathered) {
  const std::string gather = R"(
      uint total = subgroupAdd(V), base = 0;
      if (subgroupElect()) base = atomicAdd(n, total);
      O = subgroupBroadcastFirst(base) + subgroupExclusiveAdd(V);)";
  Expect(Glsl(SpvExecutionModelGLCompute, kCompute),
         {
             {kSame, "O = atomicAdd(n, V);", gather},
             {kSame, "if (V > 1) O = atomicAdd(n, V);", "if (V > 1) {" + gather + "}"},
             {kDifferent, gather, "O = atomicAdd(n, subgroupAdd(V));"},
             // The tickets come in another order, which no device promises.
             {kUndecided, "O = atomicAdd(n, V + 1); tile[I] = atomicAdd(n, 1); v[I] = tile[I];",
              "O = atomicAdd(n, V + 1); subgroupElect(); v[I] = atomicAdd(n, 1);"},
         });
}

TEST(Subgroups, FollowControlFlow) {
  Expect(
      Glsl(SpvExecutionModelGLCompute,
           kCompute + "uint Sum(uint a) { if (a == 1) return 7; return subgroupAdd(a); }"),
      {
          {kDifferent, "if (V > 1) O = subgroupAdd(V);",
           "uint s = subgroupAdd(V); if (V > 1) O = s;"},
          {kSame, "if (V > 1) O = subgroupAdd(V);",
           "uint s = subgroupAdd(V > 1 ? V : 0); if (V > 1) O = s;"},
          {kSame, "if (V > 1) O = subgroupMax(V); O += subgroupAdd(1);",
           "uint s = subgroupAdd(1); if (V > 1) O = subgroupMax(V); O += s;"},
          {kDifferent, "if (V > 1) O = subgroupAdd(1); else O = subgroupAdd(1);",
           "O = subgroupAdd(1);"},
          {kSame, "O = Sum(V) + subgroupOr(V);",
           "uint s = 7; if (V != 1) s = subgroupAdd(V); O = s + subgroupOr(V);"},
          {kSame, "for (uint k = 0; k < (V & 1) + 1; k++) O += subgroupAdd(1);",
           "O += subgroupAdd(1); if ((V & 1) != 0) O += subgroupAdd(1);"},
          {kDifferent, "for (uint k = 0; ; k++) if (k == (V & 1)) { O = subgroupAdd(1); break; }",
           "O = subgroupAdd(1);"},
          {kSame, "for (;;) if (subgroupBroadcastFirst(V) == V) { O = V; break; }", "O = V;"},
          {kDifferent, "tile[I] = V; subgroupBarrier(); O = tile[I ^ 1];",
           "tile[I] = V; O = tile[I ^ 1];"},
      });
}

// Only with the execution mode must invocations meet again inside divergent control flow.
TEST(Subgroups, ReconvergeOnlyAsPromised) {
  const std::string after = "if (LANE != 0) { if ((I & 1) != 0) tile[I] = 1; O = subgroupAdd(1); }";
  const std::string apart =
      "if (LANE != 0) { if ((I & 1) != 0) O = subgroupAdd(1); else O = subgroupAdd(1); }";
  Expect(Glsl(SpvExecutionModelGLCompute, kCompute),
         {{kUndecided, after, apart, "leaves to the device"}});
  Expect(Glsl(SpvExecutionModelGLCompute,
              kCompute + "\n#define main() main() [[maximally_reconverges]]"),
         {{kDifferent, after, apart}});
}

TEST(Quads, GiveDerivativesAndKeepHelpers) {
  Expect(Glsl(SpvExecutionModelFragment, kExtensions + R"(
             layout(binding = 0) buffer B { uint n; };
             layout(binding = 1) uniform sampler2D t;
             layout(location = 0) in vec2 uv;
             layout(location = 1) flat in float level;
             layout(location = 0) out vec4 c;)"),
         {
             {kSame, "c.x = dFdxFine(uv.x * uv.y);",
              "float p = uv.x * uv.y, d = subgroupQuadSwapHorizontal(p) - p;"
              "c.x = (LANE & 1) == 0 ? d : -d;"},
             {kSame, "c.x = fwidth(uv.x);", "c.x = abs(dFdx(uv.x)) + abs(dFdy(uv.x));"},
             {kSame, "c.x = dFdx(uv.x * uv.y);", "c.x = dFdxCoarse(uv.x * uv.y);"},
             {kSame, "c.x = dFdx(uv.x * uv.y);", "c.x = dFdxFine(uv.x * uv.y);"},
             {kDifferent, "c.x = dFdxFine(uv.x * uv.y);", "c.x = dFdx(uv.x * uv.y);"},
             {kDifferent, "c.x = dFdxFine(uv.x * uv.y);", "c.x = dFdxCoarse(uv.x * uv.y);"},
             {kSame, "c.xy = vec2(dFdx(level), dFdy(gl_FragCoord.y));", "c.xy = vec2(0, 1);"},
             {kSame, "c = texture(t, uv);", "c = textureGrad(t, uv, dFdx(uv), dFdy(uv));"},
             {kDifferent, "c = texture(t, uv);", "c = textureLod(t, uv, 0);"},
             {kSame, "c = textureProj(t, vec3(uv, 2));", "c = texture(t, uv / 2);"},
             {kDifferent, "vec4 s = texture(t, uv); c = vec4(0); if (uv.x > 0.5) c = s;",
              "c = vec4(0); if (uv.x > 0.5) c = texture(t, uv);", "undefined"},
             {kSame, "c = vec4(0); if (uv.x > 0.5) c = texture(t, uv);",
              "vec4 s = texture(t, uv); c = vec4(0); if (uv.x > 0.5) c = s;"},
             {kDifferent, "if (uv.x > 0.5) demote; c = texture(t, uv);",
              "if (uv.x > 0.5) terminateInvocation; c = texture(t, uv);"},
             {kSame, "if (uv.x > 0.5) terminateInvocation; c = texture(t, uv);",
              "if (uv.x > 0.5) demote; c = texture(t, uv);"},
             {kSame, "demote; n = 5;", "demote;"},
             {kDifferent, "if (uv.x > 0.5) demote; c.x = dFdx(float(helperInvocationEXT()));",
              "bool h = helperInvocationEXT(); if (uv.x > 0.5) demote; c.x = dFdx(float(h));"},
             // A helper may win the election, and its atomics do nothing.
             {kDifferent, "atomicAdd(n, 1);",
              "uint s = subgroupAdd(1); if (subgroupElect()) atomicAdd(n, s);"},
             {kSame, "atomicAdd(n, 1);",
              "if (!gl_HelperInvocation) {"
              "uint s = subgroupAdd(1); if (subgroupElect()) atomicAdd(n, s); }"},
         });
}

TEST(CooperativeMatrices, LoadMultiplyAndStore) {
  const std::string product =
      "LOAD(a, 0, 0); LOAD(b, 64, 0); c = C(1); c = coopMatMulAdd(a, b, c);";
  Expect(Glsl(SpvExecutionModelGLCompute, R"(
             #extension GL_KHR_cooperative_matrix : require
             #extension GL_KHR_memory_scope_semantics : require
             layout(local_size_x = 32) in;
             layout(binding = 0) buffer In { float v[]; };
             layout(binding = 1) buffer Out { float o[]; };
             #define MATRIX(use) coopmat<float, gl_ScopeSubgroup, 8, 8, use>
             #define C MATRIX(gl_MatrixUseAccumulator)
             MATRIX(gl_MatrixUseA) a; MATRIX(gl_MatrixUseB) b; C c;
             #define LOAD(m, at, order) coopMatLoad(m, v, at, 8, order)
             #define STORE(order) coopMatStore(c, o, 0, 8, order);
             )"),
         {
             {kSame, product + "STORE(0)",
              "for (uint i = gl_LocalInvocationIndex; i < 64; i += 32) { float s = 1;"
              "for (uint k = 0; k < 8; k++) s += v[i / 8 * 8 + k] * v[64 + k * 8 + i % 8];"
              "o[i] = s; }"},
             {kDifferent, product + "STORE(0)", product + "STORE(1)"},
             {kSame, "LOAD(c, 0, 1); STORE(0)", "LOAD(c, 0, 0); STORE(1)"},
             {kSame, "LOAD(c, 0, 0); c = c * 2.0; STORE(0)",
              "LOAD(c, 0, 0); for (int i = 0; i < c.length(); i++) c[i] += c[i]; STORE(0)"},
         });
}

}  // namespace
}  // namespace pairs
