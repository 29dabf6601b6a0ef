// The draw in which a graphics job runs, and the fixed shaders of its other stages.
//
// A fragment job covers the target with one triangle. Any other draws kPrimitives triangles or
// patches of three vertices. They become points, each of which gives one pixel the uvec4 at
// location 0. A patch is a quad with tessellation levels of 1, so it gives its four corners.
#ifndef TESTS_ORACLE_DRAW_H_
#define TESTS_ORACLE_DRAW_H_

#include <spirv/unified1/spirv.h>

#include <vector>

#include "tests/oracle/job.h"

namespace oracle {

constexpr uint32_t kPrimitives = 16;

constexpr bool DrawsPoints(Stage stage) {
  return stage != Stage::kCompute && stage != Stage::kFragment;
}

// A triangle that left the viewport would be clipped into two, and the quads along the cut would
// have helper invocations. So the viewport of a fragment job is larger than its target.
constexpr uint32_t kViewportSide = 16;

constexpr uint32_t TargetSide(Stage stage) {
  return DrawsPoints(stage) ? kViewportSide : kTargetSide;
}

// The position of a point that lands on the pixel of that number.
constexpr char kPixelMacro[] =
    "#define PIXEL(n) vec4((vec2((n) % 16u, (n) / 16u) + 0.5) / 8.0 - 1.0, 0.0, 1.0)\n";

// A component of the ivec4 at location 0. Every pixel of a fragment job has that of vertex 0.
constexpr int32_t VertexInput(uint32_t vertex, uint32_t component) {
  constexpr int32_t kFirst[] = {3, -5, 7, 11};
  return kFirst[component] + static_cast<int32_t>(vertex * (component + 1));
}

// A component of the ivec4 at location 1 of a patch, for a tessellation evaluation job.
constexpr int32_t PatchInput(uint32_t patch, uint32_t component) {
  return static_cast<int32_t>(patch * 5 + component) - 9;
}

struct FixedShader {
  SpvExecutionModel model;
  Words module;
};

// The stages of the draw, but for the job's own.
std::vector<FixedShader> CompileFixedShaders(Stage stage);

}  // namespace oracle

#endif  // TESTS_ORACLE_DRAW_H_
