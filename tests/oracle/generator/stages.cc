// The fixed text of each stage.
#include "tests/oracle/generator/stages.h"

#include "tests/oracle/draw.h"

namespace oracle {
namespace {

// In the order of Stage.
constexpr struct StageText {
  const char* declarations;
  const char* prologue;
  const char* epilogue;
} kStages[] = {
    {R"(layout(local_size_x = 8) in;
#define ID gl_GlobalInvocationID.x
shared uint tile[8];
)",
     nullptr, nullptr},
    {R"(layout(location = 0) flat in ivec4 varying0;
layout(location = 0) out uvec4 colour;
#define ID (uint(gl_FragCoord.y) * 8u + uint(gl_FragCoord.x))
)",
     "colour = uvec4(1u);", "colour.yw = uvec2(hash, ID);"},
    {R"(layout(triangles, invocations = 4) in;  // keep
layout(points, max_vertices = 4) out;  // keep
layout(location = 0) in ivec4 corners[];
layout(location = 0) flat out uvec4 colour;
#define ID uint(gl_PrimitiveIDIn * 4 + gl_InvocationID)
uint emitted = 0u;
#define EMIT(value) colour = value; gl_Position = PIXEL(ID * 4u + emitted); gl_PointSize = 1.0; EmitVertex(); emitted++
)",
     nullptr, "EMIT(uvec4(hash, ID, emitted, 1u));"},
    {R"(layout(vertices = 4) out;  // keep
layout(location = 0) in ivec4 corners[];
layout(location = 0) out uvec4 colours[];
layout(location = 1) patch out uvec4 tint;
#define ID uint(gl_PrimitiveID * 4 + gl_InvocationID)
)",
     "colours[gl_InvocationID] = uvec4(1u); if (gl_InvocationID == 0) { tint = uvec4(hash); "
     "gl_TessLevelOuter = float[](float(hash % 7u != 0u), 1.0, 1.0, 1.0); "
     "gl_TessLevelInner = float[](1.0, 1.0); } barrier();",
     "colours[gl_InvocationID].yw = uvec2(hash, ID);"},
    {R"(layout(quads, point_mode) in;  // keep
layout(location = 0) in ivec4 corners[];
layout(location = 1) patch in ivec4 perPatch;
layout(location = 0) flat out uvec4 colour;
#define ID (uint(gl_PrimitiveID) * 4u + uint(gl_TessCoord.x) + 2u * uint(gl_TessCoord.y))
)",
     "colour = uvec4(1u); gl_Position = PIXEL(ID); gl_PointSize = 1.0;",
     "colour.yw = uvec2(hash, ID);"},
};

const StageText& TextOf(const State& state) { return kStages[static_cast<int>(state.stage)]; }

}  // namespace

void WriteStageInterface(State& state) {
  if (DrawsPoints(state.stage)) state.text += kPixelMacro;
  state.text += TextOf(state).declarations;
}

void AddStageInputsToScope(State& state) {
  const Type* ivec4 = state.types.Basic(kInt, 4);
  if (state.stage == Stage::kFragment) state.variables.push_back({"varying0", ivec4, false, 2});
  if (!DrawsPoints(state.stage)) return;
  for (const char* input : {"corners[0]", "corners[2]", "corners[hash % 3u]"}) {
    state.variables.push_back({input, ivec4, false, 4});
  }
  if (state.stage == Stage::kTessEvaluation) {
    state.variables.push_back({"perPatch", ivec4, false, 6});
  }
}

void WriteStagePrologue(State& state) {
  if (TextOf(state).prologue != nullptr) state.Line(Cat({TextOf(state).prologue, kKeepMark}));
}

void WriteStageEpilogue(State& state) {
  if (TextOf(state).epilogue != nullptr) state.Line(TextOf(state).epilogue);
}

}  // namespace oracle
