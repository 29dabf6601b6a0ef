// What the ranges, induction variables and bounds on trips find in small shaders.
#include <cmath>
#include <sstream>

#include "tests/analysis/shader.h"

namespace {

std::string Bounds(spvp_module* m, spvp_inst value, spvp_inst at) {
  std::ostringstream text;
  text.precision(4);
  if (spvp_is_float(m, spvp_type_of(m, value))) {
    spvp_float_range r = spvp_float_range_at(m, value, at);
    text << r.min << " to " << r.max << (r.may_be_nan ? " or NaN" : "");
    return text.str();
  }
  spvp_int_range r = spvp_int_range_at(m, value, at);
  if (r.signed_min == INT32_MIN && r.signed_max == INT32_MAX && !r.unsigned_min) return "any";
  if (spvp_is_signed(m, spvp_type_of(m, value))) {
    text << r.signed_min << " to " << r.signed_max;
  } else {
    text << r.unsigned_min << " to " << r.unsigned_max;
  }
  return text.str();
}

std::string LowByte(spvp_module* m, spvp_inst value, spvp_inst at) {
  spvp_int_range r = spvp_int_range_at(m, value, at);
  std::string text;
  for (int bit = 8; bit--;)
    text += r.known_ones >> bit & 1 ? '1' : r.known_zeros >> bit & 1 ? '0' : '?';
  return text;
}

TEST(Ranges, FollowArithmeticAndBuiltIns) {
  ExpectAnswers(R"(void main() {
    see(u);                                    // any
    see((u & 15) * 3 + 1);                     // 1 to 46
    see(int(u >> 28) - 20);                    // -20 to -5
    see(u % 10);                               // 0 to 9
    see(u % (u & 7));                          // any
    see(1u << (u & 63));                       // any
    see(clamp(s, -3, 7) * -2);                 // -14 to 6
    see(abs(s >> 24));                         // 0 to 128
    see(bitCount(u & 0xff));                   // 0 to 8
    see(bitfieldExtract(u, 3, 5));             // 0 to 31
    see((u & 255) < 256);                      // 1 to 1
    see(uvec2(u & 1, 100).yx);                 // 0 to 100
    see((uvec2(u & 1, 100) + 1).x);            // 1 to 2
    see(gl_LocalInvocationID.x);               // 0 to 7
    see((gl_LocalInvocationID * 2).y);         // 0 to 2
    see(id);                                   // 0 to 15
    see(gl_SubgroupInvocationID);              // 0 to 127
    see(uint(unpackUnorm4x8(u).x * 100));      // 0 to 100
    see(uint(clamp(f, 0, 1) * 100));           // any
  })",
                Bounds);
}

TEST(Ranges, KnowBits) {
  ExpectAnswers(R"(void main() {
    see(u * 12 + 1);                           // ??????01
    see((u << 4 | 3) + 4);                     // ????0111
    see((u & 0x0f) ^ 0xa0);                    // 1010????
    uint x = u;
    if ((x & 6) == 4) see(x);                  // ?????10?
    for (uint i = 2; i < u; i += 8) see(i);    // ?????010
  })",
                LowByte);
}

TEST(Ranges, UseDominatingConditions) {
  ExpectAnswers(R"(void main() {
    uint x = u;
    int y = s;
    if (x < 10) {
      see(x + 1);                              // 1 to 10
      if (x != 0) see(x);                      // 1 to 9
    } else {
      see(x);                                  // 10 to 4294967295
    }
    see(x);                                    // any
    if (y >= -2 && y < 5) see(y);              // -2 to 4
    if (y > 0 && words[0] > 0 && y < 9) see(y);  // 1 to 8
    if (y < 0 || y > 5) see(y);                // any
    if (uint(y) < 8) see(y);                   // 0 to 7
    see(x < 20 ? x : 20);                      // 0 to 20
    switch (y) {
      case 3: case 5: see(y);                  // 3 to 5
      case 7: see(y);                          // any
    }
    if (x > 99) return;
    see(x);                                    // 0 to 99
  })",
                Bounds, {"ssa-rewrite"});
}

TEST(Ranges, BoundWhatLoopsCarry) {
  ExpectAnswers(R"(void main() {
    uint i, sum = 5, hash = 0;
    for (i = 0; i < 10; i++) {
      see(i);                                  // 0 to 9
      see(sum);                                // 5 to 35
      see(hash);                               // 0 to 255
      sum += 3;
      hash = (hash * 31 + u) & 255;
    }
    see(i);                                    // 10 to 10
    for (int j = 7; j >= 0; j--) see(j);       // 0 to 7
    for (int j = 0; j < s; j++) see(j);        // 0 to 2147483646
    for (int j = 0; j <= s; j++) see(j);       // any
    for (uint j = id; j < 64; j += 16) {
      for (uint k = 0; k < j; k++) see(k);     // 0 to 62
    }
    float fade = 1;
    while (words[0] > 0) fade *= 0.5;
    see(fade);                                 // 0 to 1
  })",
                Bounds);
}

TEST(Ranges, AllowForRelaxedPrecision) {
  ExpectAnswers(R"(void main() {
    mediump int small = s & 255;
    mediump int sum = small + small;
    see(sum);                                  // 0 to 510
    see(sum * sum);                            // any
    mediump float big = float(u & 255);
    see(big * big);                            // 0 to inf
  })",
                Bounds);
}

TEST(Ranges, BoundFloats) {
  ExpectAnswers(R"(void main() {
    float x = f;
    float t = float(u & 1);
    see(x);                                    // -inf to inf or NaN
    see(x * x);                                // 0 to inf or NaN
    see(clamp(x, 0, 1));                       // 0 to 1 or NaN
    see(1 - t * t);                            // 0 to 1
    see(t / (t + 1));                          // 0 to 1
    see(1 / t);                                // -inf to inf or NaN
    see(sqrt(t + 3));                          // 1.732 to 2
    see(sqrt(t - 1));                          // 0 to 1 or NaN
    see(sin(t));                               // -1 to 1
    see(sin(x));                               // -inf to inf or NaN
    see(exp2(t) > 0);                          // 1 to 1
    see(length(vec2(x, t)));                   // 0 to inf or NaN
    see(mix(2.0, 4.0, t));                     // 2 to 4
    if (x > 1 && x < 3) see(x);                // 1 to 3
    if (!(x > 1)) see(x);                      // -inf to 1 or NaN
    if (!isnan(x)) see(abs(x));                // 0 to inf
  })",
                Bounds);
}

TEST(Ranges, AllowForTheErrorThatVulkanPermits) {
  ExpectAnswers(R"(void main() {
    float t = float(u & 1);
    see(t * t);                                // within
    see(t * 0.5 + 0.5);                        // within
    see(t / 1);                                // beyond
    see(abs(cos(t)));                          // beyond
    see(sqrt(t));                              // beyond
  })",
                [](spvp_module* m, spvp_inst value, spvp_inst at) {
                  return spvp_is_between(m, value, at, 0, 1) ? "within" : "beyond";
                });
}

TEST(Ranges, KnowTheSignOfZeroOnlyWhereItIsPreserved) {
  for (bool is_preserved : {false, true}) {
    TestModule t(std::string(R"(OpCapability Shader
      %glsl = OpExtInstImport "GLSL.std.450"
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main")") +
                 (is_preserved ? " OpExecutionMode %main SignedZeroInfNanPreserve 32" : "") + R"(
      %void = OpTypeVoid  %signature = OpTypeFunction %void  %float = OpTypeFloat 32
      %x = OpSpecConstant %float 1
      %main = OpFunction %void None %signature  %entry = OpLabel
      %101 = OpExtInst %float %glsl FAbs %x
      %102 = OpFNegate %float %101
      %103 = OpFAdd %float %101 %101
      OpReturn  OpFunctionEnd)");
    t.Run([&] {
      EXPECT_EQ(spvp_float_range_at(t.m, t[101], 0).may_be_negative_zero, !is_preserved);
      EXPECT_TRUE(spvp_float_range_at(t.m, t[102], 0).may_be_negative_zero);
      EXPECT_EQ(spvp_float_range_at(t.m, t[103], 0).may_be_negative_zero, !is_preserved);
    });
  }
}

TEST(Induction, FindsLinearFunctionsOfCounters) {
  ExpectAnswers(
      R"(void main() {
    uint step = u, square = 0;
    for (int i = s; i < 64; i += 2) {
      see(i);                                  // 1 * phi + 0, stride 2
      see(uint(i) * 4 + 1);                    // 4 * phi + 1, stride 8
      see(10 - (i << 1));                      // -2 * phi + 10, stride -4
      see(i * i);                              // none
      see(square);                             // none
      square += i;
    }
    for (uint i = 0; i < 64; i += step) see(i);   // 1 * phi + 0, with a step
    for (uint i = 9; i > 0; i--) see(i);       // 1 * phi + 0, stride -1
    for (uint i = 1; i < 64; i *= 2) see(i);   // none
  })",
      [](spvp_module* m, spvp_inst value, spvp_inst) -> std::string {
        spvp_induction found = spvp_induction_of(m, value);
        if (!found.phi) return "none";
        return std::to_string(found.scale) + " * phi + " + std::to_string(found.offset) +
               (found.step ? ", with a step" : ", stride " + std::to_string(found.stride));
      });
}

TEST(Induction, BoundsTrips) {
  ExpectAnswers(R"(void main() {
    for (uint i = 0; i < 10; i++) see(i);           // 10
    for (uint i = 0; i < 1000000; i += 3) see(i);   // 333334
    for (uint i = 0; i < (u & 15); i++) see(i);     // 15
    for (uint i = id; i < 64; i += 16) see(i);      // 4
    for (uint i = 1; i != 64; i *= 2) see(i);       // 6
    for (uint i = 0; i <= u; i++) see(i);           // none
    for (uint i = 0; i < u; i += 2) see(i);         // none
    uint j = 0;
    do {
      see(j);                                       // 1000
    } while (++j < 1000);
  })",
                [](spvp_module* m, spvp_inst, spvp_inst at) {
                  const spvp_loops* loops = spvp_get_loops(m, spvp_function_of(m, at));
                  uint64_t trips = spvp_max_trips(m, spvp_loop_of(loops, spvp_parent(m, at)));
                  return trips == UINT64_MAX ? "none" : std::to_string(trips);
                });
}

TEST(Liveness, CountsScalars) {
  ExpectAnswers(R"(void main() {
    uvec4 four = v;
    uint one = u;
    see(0);                                         // 5
    words[0] = (four + four).x;
    for (uint i = 0; i < 3; i++) {
      words[1] = one;
      see(0);                                       // 2
    }
    see(0);                                         // 0
  })",
                [](spvp_module* m, spvp_inst, spvp_inst at) {
                  return std::to_string(spvp_live_scalars(spvp_get_liveness(m), at));
                });
}

TEST(Liveness, AddsTheCalleeToWhatIsLiveAcrossACall) {
  ExpectAnswers(R"(void copy() { words[0] = (v + v.wzyx).x; }
  void main() {
    uint one = u;
    copy();
    see(one);                                       // 9
  })",
                [](spvp_module* m, spvp_inst, spvp_inst at) {
                  spvp_function main = spvp_function_of(m, at);
                  return std::to_string(spvp_live_scalars(spvp_get_liveness(m), main));
                });
}

}  // namespace
