// `preserve: [interface]` leaves every varying as it is.
//! flags: --preserve interface
//! vert: -> dead@1 a@3 b@5
layout(location = 1) out float dead;
layout(location = 3) out float a;
layout(location = 5) out float b;
void main() {
  float n = gl_VertexIndex;
  dead = a = n;
  b = 2.0;
  gl_Position = CORNER(gl_VertexIndex);
}
//! frag: dead@1 a@3 b@5 -> colour@0:4
layout(location = 1) in float dead;
layout(location = 3) in float a;
layout(location = 5) in float b;
layout(location = 0) out uvec4 colour;
void main() { colour = uvec4((a + b) * 16.0 + 0.37); }
