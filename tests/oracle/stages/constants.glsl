// Constants are forwarded lane by lane, and decide branches that then free further varyings.
//! vert: -> tint@0:4
layout(location = 0) flat out int mode;
layout(location = 1) out vec4 unlit;
layout(location = 2) out vec4 tint;
layout(location = 3) out float either;
void main() {
  float n = gl_VertexIndex;
  mode = 2;
  unlit = vec4(n);
  tint = vec4(n, 2.0 * n, 3.0 * n, 0.5);
  either = 3.0;
  if (n == 1.0) either = 3.0;
  gl_Position = CORNER(gl_VertexIndex);
}
//! frag: tint@0:4 -> colour@0:4
layout(location = 0) flat in int mode;
layout(location = 1) in vec4 unlit;
layout(location = 2) in vec4 tint;
layout(location = 3) in float either;
layout(location = 0) out uvec4 colour;
void main() {
  if (mode == 2) colour = uvec4((tint + either) * 16.0 + 0.37);
  else colour = uvec4(unlit * 16.0 + 0.37);
}
