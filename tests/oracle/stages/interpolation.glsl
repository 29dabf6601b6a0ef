// An input that turns on sample shading stays, and one that is interpolated by hand is only moved.
//! vert: -> shaded@0 moved@1:2 fixed_value@2 other@3
layout(location = 1) sample out float shaded;
layout(location = 3) out vec2 moved;
layout(location = 4) out float fixed_value;
layout(location = 6) out float other;
void main() {
  float n = gl_VertexIndex;
  shaded = fixed_value = 1.0;
  moved = vec2(n, 3.0 * n);
  other = n;
  gl_Position = CORNER(gl_VertexIndex);
}
//! frag: shaded@0 moved@1:2 fixed_value@2 other@3 -> colour@0:4
layout(location = 1) sample in float shaded;
layout(location = 3) in vec2 moved;
layout(location = 4) in float fixed_value;
layout(location = 6) in float other;
layout(location = 0) out uvec4 colour;
void main() { colour = uvec4(vec4(interpolateAtOffset(moved, vec2(0.25)),
  interpolateAtCentroid(fixed_value), other) * 16.0 + 0.37); }
