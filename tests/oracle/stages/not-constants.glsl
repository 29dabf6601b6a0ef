// These are written on only some paths, differ between paths, or may be specialised.
//! vert: -> sometimes@0:4 two@1:4 special@2:4
layout(constant_id = 0) const float gain = 3.0;
layout(location = 0) flat out vec4 sometimes;
layout(location = 1) out vec4 two;
layout(location = 2) out vec4 special;
void main() {
  float n = gl_VertexIndex;
  if (n < 7.0) sometimes = vec4(1);
  two = vec4(1);
  if (n == 1.0) two = vec4(2);
  special = vec4(gain);
  gl_Position = CORNER(gl_VertexIndex);
}
//! frag: sometimes@0:4 two@1:4 special@2:4 -> colour@0:4
layout(location = 0) flat in vec4 sometimes;
layout(location = 1) in vec4 two;
layout(location = 2) in vec4 special;
layout(location = 0) out uvec4 colour;
void main() { colour = uvec4((sometimes + two + special) * 16.0 + 0.37); }
