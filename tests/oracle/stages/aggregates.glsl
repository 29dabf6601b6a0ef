// Blocks, arrays, 64-bit vectors and shared locations move as wholes. Member locations stay.
//! vert: -> high@0:2 low@0:2 wide@1:3 block@3 list@5 last@8:4
out Placed { layout(location = 7) vec4 value; } placed;
layout(location = 1) out vec2 low;
layout(location = 1, component = 2) out vec2 high;
layout(location = 3) flat out dvec3 wide;
layout(location = 8) out Block { vec4 unread; float read; } block;
layout(location = 11) out float list[2];
layout(location = 14) out mat4 dead;
layout(location = 20) out vec4 last;
void main() {
  float n = gl_VertexIndex;
  low = vec2(n);
  high = 2.0 * low;
  wide = dvec3(1, 2, 3) + n;
  block.unread = vec4(n);
  block.read = 3.0 * n;
  list = float[](n, 5.0 * n);
  dead = mat4(n);
  placed.value = last = vec4(7.0 * n);
  gl_Position = CORNER(gl_VertexIndex);
}
//! frag: high@0:2 low@0:2 wide@1:3 block@3 list@5 last@8:4 -> colour@0:4
in Placed { layout(location = 7) vec4 value; } placed;
layout(location = 1) in vec2 low;
layout(location = 1, component = 2) in vec2 high;
layout(location = 3) flat in dvec3 wide;
layout(location = 8) in Block { vec4 unread; float read; } block;
layout(location = 11) in float list[2];
layout(location = 20) in vec4 last;
layout(location = 0) out uvec4 colour;
void main() { colour = uvec4((vec4(low.x + high.y, wide.z, block.read, list[int(gl_FragCoord.x) & 1]) +
  placed.value + last) * 16.0 + 0.37); }
