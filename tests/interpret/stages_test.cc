// Verdicts on what each stage passes on, and on storage images.
#include "tests/interpret/pairs.h"

namespace pairs {
namespace {

TEST(Stages, Geometry) {
  Expect(
      Glsl(SpvExecutionModelGeometry, R"(
             layout(triangles) in;
             layout(line_strip, max_vertices = 3) out;
             layout(location = 0) in float shade[];
             layout(location = 0) out float passed;
             void E(int i) { gl_Position = gl_in[i].gl_Position; passed = shade[i]; EmitVertex(); })"),
      {
          {kSame, "for (int i = 0; i < 3; i++) E(i); EndPrimitive();", "E(0); E(1); E(2);"},
          {kDifferent, "E(0); E(1);", "E(1); E(0);", "vertex or primitive 0"},
          {kDifferent, "E(0); E(1); EndPrimitive(); E(2);", "E(0); E(1); E(2);", "starts a strip"},
          {kDifferent, "E(0); E(1);", "E(0); E(1); E(2);", "no such vertex"},
          {kDifferent, "E(0); E(0);", "E(0); EmitVertex();", "changed:  undefined"},
          {kSame, "E(0); E(1); passed = 1;", "E(0); E(1);"},
      });
  Expect(Glsl(SpvExecutionModelGeometry, R"(
             layout(points) in;
             layout(points, max_vertices = 2) out;
             layout(location = 0, stream = 0) out float a;
             layout(location = 1, stream = 1) out float b;
             void A() { a = 1; EmitStreamVertex(0); }
             void B() { b = 2; EmitStreamVertex(1); })"),
         {
             {kSame, "A(); B();", "B(); A();"},
             {kSame, "A(); EndStreamPrimitive(0); A();", "A(); A();"},
             {kSame, "if (gl_InvocationID == 0) A();", "A();"},
             {kDifferent, "A(); B();", "A(); b = 2; EmitStreamVertex(0);", "stream 1"},
         });
}

TEST(Stages, Tessellation) {
  const std::string share = "p[I] = v[I]; barrier(); q[I] = p[(I + 1) % 3];";
  Expect(Glsl(SpvExecutionModelTessellationControl, R"(
             layout(vertices = 3) out;
             layout(location = 0) in float v[];
             layout(location = 0) out float p[];
             layout(location = 1) out float q[];
             #define I gl_InvocationID)"),
         {
             {kSame, share, "p[I] = v[I]; q[I] = v[(I + 1) % 3];"},
             {kDifferent, share, "p[I] = v[I]; q[I] = p[(I + 1) % 3];"},
             {kSame, "gl_TessLevelOuter[1] = v[2];", "if (I == 0) gl_TessLevelOuter[1] = v[2];"},
             {kDifferent, "gl_TessLevelOuter[1] = v[2];", "gl_TessLevelOuter[1] = v[1];",
              "TessLevelOuter, component 1"},
         });
  Expect(Glsl(SpvExecutionModelTessellationEvaluation, R"(
             layout(quads) in;
             layout(location = 0) in float v[];
             layout(location = 1) patch in float w;
             layout(location = 0) out float o;)"),
         {
             {kSame, "o = v[1] * gl_TessCoord.x + w;", "o = w + gl_TessCoord.x * v[1];"},
             {kDifferent, "o = v[1] * gl_TessCoord.x;", "o = v[1] * gl_TessCoord.y;"},
             {kDifferent, "o = v[1];", "o = v[3];"},
         });
}

TEST(Stages, TaskAndMesh) {
  const std::string common = R"(
      #extension GL_EXT_mesh_shader : require
      layout(local_size_x = 4) in;
      struct Payload { uint ids[4]; };
      taskPayloadSharedEXT Payload p;
      layout(binding = 0) uniform U { uint n; };
      #define I gl_LocalInvocationIndex
      )";
  Expect(Glsl(SpvExecutionModelTaskEXT, common),
         {
             {kSame, "p.ids[I] = n * 2; EmitMeshTasksEXT(n, 1, 1);",
              "p.ids[I] = n + n; EmitMeshTasksEXT(n, 1, 1);"},
             {kDifferent, "EmitMeshTasksEXT(n, 1, 1);", "EmitMeshTasksEXT(1, n, 1);"},
             {kDifferent, "p.ids[I] = n; EmitMeshTasksEXT(1, 1, 1);", "EmitMeshTasksEXT(1, 1, 1);",
              "TaskPayloadWorkgroupEXT"},
         });
  const std::string counts = "SetMeshOutputsEXT(4, 2);";
  Expect(Glsl(SpvExecutionModelMeshEXT, common + R"(
             layout(triangles, max_vertices = 4, max_primitives = 2) out;
             #define AT(i) gl_MeshVerticesEXT[i].gl_Position = vec4(p.ids[i]);)"),
         {
             {kSame, counts + "AT(I)", counts + "AT(3 - I)"},
             {kDifferent, counts + "AT(I)", counts + "if (I < 3) AT(I)", "vertex or primitive 3"},
             {kDifferent, counts, "SetMeshOutputsEXT(4, 1);"},
             {kDifferent, counts + "AT(I)", "AT(I)" + counts, "not announced"},
             {kDifferent, "SetMeshOutputsEXT(3, 2); if (I < 3) AT(I)",
              "SetMeshOutputsEXT(3, 2); AT(I)", "not announced"},
             {kDifferent, counts + "gl_PrimitiveTriangleIndicesEXT[1] = uvec3(0, 1, 2);",
              counts + "gl_PrimitiveTriangleIndicesEXT[1] = uvec3(0, 2, 1);"},
         });
}

const std::string kRays = R"(
    #extension GL_EXT_ray_tracing : require
    #extension GL_EXT_ray_query : require
    #extension GL_EXT_ray_tracing_position_fetch : require
    layout(binding = 0) uniform accelerationStructureEXT scene;
    layout(binding = 1) buffer B { float a, b, o; };
    )";

TEST(Stages, ATracedRayIsAnEffectThatMayChangeItsPayload) {
  Expect(Glsl(SpvExecutionModelRayGenerationKHR, kRays + R"(
             layout(location = 0) rayPayloadEXT float p;
             layout(location = 1) callableDataEXT float d;
             #define TRACE(t) traceRayEXT(scene, 0, 255, 0, 0, 0, vec3(0), 0, vec3(1), t, 0);)"),
         {
             {kSame, "p = a; TRACE(b * 2) o = p;", "p = 0; p = a; TRACE(b + b) o = p;"},
             {kDifferent, "p = a; TRACE(b) o = p;", "p = a; TRACE(b) o = a;"},
             {kDifferent, "p = a; TRACE(b)", "TRACE(b)", "OpTraceRayKHR"},
             {kDifferent, "TRACE(a) TRACE(b)", "TRACE(b) TRACE(a)", "side effect 1"},
             {kDifferent, "TRACE(a)", "TRACE(a) TRACE(a)", "original: does not happen"},
             {kDifferent, "d = 1; executeCallableEXT(0, 1); o = d;",
              "d = 1; executeCallableEXT(0, 1); o = 1;"},
         });
}

TEST(Stages, HitShaders) {
  Expect(Glsl(SpvExecutionModelAnyHitKHR, kRays + "layout(location = 0) rayPayloadInEXT vec2 p;"),
         {
             {kSame, "p.x = p.x; p.y = gl_HitTEXT;", "p.y = gl_HitTEXT;"},
             {kDifferent, "p.y = 9;", "p = vec2(9);", "IncomingRayPayloadKHR, byte 0"},
             {kDifferent, "if (a > b) ignoreIntersectionEXT;", "if (a > b) terminateRayEXT;"},
             {kDifferent, "p = gl_HitKindEXT == 254 ? gl_HitTriangleVertexPositionsEXT[0].xy : p;",
              "vec2 v = gl_HitTriangleVertexPositionsEXT[0].xy; if (gl_HitKindEXT == 254) p = v;",
              "no triangle"},
         });
  Expect(Glsl(SpvExecutionModelIntersectionKHR, kRays + "hitAttributeEXT float h;"),
         {{kDifferent, "h = 7; reportIntersectionEXT(a, 0); h = 8; reportIntersectionEXT(b, 0);",
           "reportIntersectionEXT(a, 0); h = 8; reportIntersectionEXT(b, 0);"},
          {kDifferent, "reportIntersectionEXT(a, 0); o = gl_RayTmaxEXT;",
           "o = gl_RayTmaxEXT; reportIntersectionEXT(a, 0);"}});
}

TEST(Stages, ARayQueryChangesAsItProceeds) {
  const std::string start =
      "rayQueryEXT q; rayQueryInitializeEXT(q, scene, 0, 255, vec3(0), 0, vec3(1), a);";
  Expect(Glsl(SpvExecutionModelGLCompute, kRays + "#define T rayQueryGetIntersectionTEXT(q, true)"),
         {
             {kSame, start + "while (rayQueryProceedEXT(q)); o = T + T;",
              start + "while (rayQueryProceedEXT(q)); o = T * 2;"},
             {kDifferent, start + "rayQueryProceedEXT(q); o = T;",
              start + "o = T; rayQueryProceedEXT(q);"},
         });
}

TEST(StorageImages, HoldTexelsInTheirFormat) {
  Expect(Glsl(SpvExecutionModelGLCompute, R"(
             layout(binding = 0) buffer B { vec4 a, o; ivec2 p, q; uint n; };
             layout(binding = 1, rgba32f) uniform image2D wide;
             layout(binding = 2, rgba8) uniform image2D narrow;
             layout(binding = 3, r32f) uniform image2D red;
             layout(binding = 4, r32ui) uniform uimage2D counts;)"),
         {
             {kSame, "imageStore(wide, p, a); o = imageLoad(wide, p);",
              "imageStore(wide, p, a); o = a;"},
             {kDifferent, "imageStore(narrow, p, a); o = imageLoad(narrow, p);",
              "imageStore(narrow, p, a); o = clamp(a, 0, 1);"},
             {kSame, "imageStore(red, p, a); o = imageLoad(red, p);",
              "imageStore(red, p, a.xxxx); o = vec4(a.x, 0, 0, 1);"},
             {kSame, "imageStore(narrow, p, clamp(a, 0, 1));", "imageStore(narrow, p, a);"},
             {kSame, "imageStore(wide, p, o); imageStore(wide, p, a);", "imageStore(wide, p, a);"},
             {kDifferent, "imageStore(wide, p, o); imageStore(wide, q, a);",
              "imageStore(wide, q, a); imageStore(wide, p, o);", "binding 1, texel"},
             {kSame, "imageStore(counts, p, uvec4(n)); n = imageAtomicAdd(counts, p, 2);",
              "imageStore(counts, p, uvec4(n + 2));"},
         });
}

}  // namespace
}  // namespace pairs
