// Verdicts on what no value shows: execution modes, the qualifiers of varyings, and the order in
// which other invocations see memory.
#include "tests/interpret/pairs.h"

namespace pairs {
namespace {

TEST(Declarations, ExecutionModes) {
  Expect(Glsl(SpvExecutionModelGLCompute, "layout(binding = 0) buffer B { uint n; };"),
         {
             {kDifferent, "layout(local_size_x = 4) in;@ n = 1;",
              "layout(local_size_y = 4) in;@ n = 1;", "changed:  1 x 4 x 1"},
         });
  Expect(Glsl(SpvExecutionModelTessellationEvaluation, "#define C gl_TessCoord"),
         {
             {kDifferent, "layout(quads, cw) in;@", "layout(quads, ccw) in;@", "VertexOrderCw"},
             {kDifferent, "layout(quads) in;@", "layout(quads, point_mode) in;@",
              "adds an execution mode"},
             {kSame, "layout(triangles) in;@ gl_Position.x = C.z;",
              "layout(triangles) in;@ gl_Position.x = 1 - C.x - C.y;"},
             {kDifferent, "layout(quads) in;@ gl_Position.x = C.z;",
              "layout(quads) in;@ gl_Position.x = 1 - C.x - C.y;"},
         });
}

TEST(Declarations, Varyings) {
  const std::string copy = "layout(location = 0) in float v;@ o = v;";
  Expect(Glsl(SpvExecutionModelFragment, "layout(location = 0) out float o;"),
         {
             {kDifferent, "noperspective " + copy, copy, "lacks the decoration NoPerspective"},
             {kDifferent, copy, "centroid " + copy, "adds the decoration Centroid"},
             {kDifferent, "o = 1;", "o = 1; gl_SampleMask[0] = 0;", "SampleMask"},
         });
  const std::string place = "gl_Position = p;";
  const std::string clip = "gl_ClipDistance[0] = p.x;";
  Expect(
      Glsl(SpvExecutionModelVertex, "layout(location = 0) in vec4 p;"),
      {
          {kDifferent, "invariant gl_Position;@" + place, place, "Invariant"},
          {kSame, place, "invariant gl_Position;@" + place},
          {kDifferent, place, place + clip, "ClipDistance"},
          {kSame, "if (p.y > 0)" + clip, clip},
          {kDifferent, "layout(location = 0, xfb_stride = 32, xfb_offset = 0) out vec4 q;@ q = p;",
           "layout(location = 0, xfb_stride = 32, xfb_offset = 16) out vec4 q;@ q = p;", "Offset"},
      });
}

TEST(Ordering, WhatCouldRaceIsUndecided) {
  const std::string store = "data[I] = 7;";
  const std::string fence = "memoryBarrierBuffer();";
  const std::string publish = "atomicAdd(flag, 1);";
  const std::string await = "uint seen = atomicOr(flag, 0);";
  const std::string load = "uint v = data[I];";
  const std::string use = "o[I] = v + seen;";
  const std::string message = store + fence + publish;
  Expect(
      Glsl(SpvExecutionModelGLCompute, R"(
             layout(local_size_x = 4) in;
             layout(binding = 0) coherent buffer B { uint flag, data[4], o[4]; };
             #define I gl_LocalInvocationIndex)"),
      {
          {kUndecided, message, store + publish, "memory barrier"},
          {kUndecided, message, fence + store + publish, "memory barrier"},
          {kUndecided, message, store + publish + fence, "memory barrier"},
          {kUndecided, message, store + "groupMemoryBarrier();" + publish, "weakens"},
          {kUndecided, await + fence + load + use, await + load + fence + use, "memory barrier"},
          {kSame, store + fence + fence + publish, store + "memoryBarrier();" + publish},
          {kSame, store + publish, message},
          {kUndecided, publish, "flag++;", "atomic"},
          {kUndecided, "layout(binding = 1) coherent buffer C { uint c; };@ c = 7;",
           "layout(binding = 1) buffer C { uint c; };@ c = 7;", "coherent"},
          {kUndecided, "if (flag == 1) o[0] = 7;", "o[0] = flag == 1 ? 7 : o[0];", "leaves alone"},
          {kDifferent, "barrier(); if (data[I] > 1) return; o[I] = 1;",
           "if (data[I] > 1) return; barrier(); o[I] = 1;", "only a part of its workgroup"},
      });
}

}  // namespace
}  // namespace pairs
