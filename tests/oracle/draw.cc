// The sources of the fixed shaders.
#include "tests/oracle/draw.h"

#include "tests/oracle/glsl.h"

namespace oracle {
namespace {

constexpr char kCoveringTriangle[] = R"(
layout(location = 0) flat out ivec4 varying0;
void main() {
  varying0 = ivec4(3, -5, 7, 11);
  gl_Position = vec4((gl_VertexIndex & 1) * 2 - 1, (gl_VertexIndex & 2) - 1, 0, 1);
})";

constexpr char kNumberedVertices[] = R"(
layout(location = 0) out ivec4 corner;
void main() { corner = ivec4(3, -5, 7, 11) + gl_VertexIndex * ivec4(1, 2, 3, 4); })";

constexpr char kPatches[] = R"(
layout(vertices = 3) out;
layout(location = 0) in ivec4 given[];
layout(location = 0) out ivec4 corners[];
layout(location = 1) patch out ivec4 perPatch;
void main() {
  corners[gl_InvocationID] = given[gl_InvocationID];
  perPatch = gl_PrimitiveID * 5 + ivec4(0, 1, 2, 3) - 9;
  gl_TessLevelOuter = float[](1.0, 1.0, 1.0, 1.0);
  gl_TessLevelInner = float[](1.0, 1.0);
})";

constexpr char kCornersOfPatches[] = R"(
layout(quads, point_mode) in;
layout(location = 0) in uvec4 colours[];
layout(location = 1) patch in uvec4 tint;
layout(location = 0) flat out uvec4 colour;
void main() {
  uint corner = uint(gl_TessCoord.x) + 2u * uint(gl_TessCoord.y);
  colour = colours[corner] ^ tint;
  gl_Position = PIXEL(uint(gl_PrimitiveID) * 4u + corner);
  gl_PointSize = 1.0;
})";

constexpr char kColouredPoints[] = R"(
layout(location = 0) flat in uvec4 given;
layout(location = 0) out uvec4 colour;
void main() { colour = given; })";

FixedShader CompileFixed(SpvExecutionModel model, const char* text) {
  const std::string source = std::string("#version 450\n") + kPixelMacro + text;
  return {model, CompileEntryPoint(source, {model, "main"}, 0).module};
}

}  // namespace

std::vector<FixedShader> CompileFixedShaders(Stage stage) {
  if (stage == Stage::kFragment) return {CompileFixed(SpvExecutionModelVertex, kCoveringTriangle)};
  std::vector<FixedShader> shaders = {CompileFixed(SpvExecutionModelVertex, kNumberedVertices),
                                      CompileFixed(SpvExecutionModelFragment, kColouredPoints)};
  if (stage == Stage::kTessControl) {
    shaders.push_back(CompileFixed(SpvExecutionModelTessellationEvaluation, kCornersOfPatches));
  } else if (stage == Stage::kTessEvaluation) {
    shaders.push_back(CompileFixed(SpvExecutionModelTessellationControl, kPatches));
  }
  return shaders;
}

}  // namespace oracle
