// Interpolation may round a constant, which `float: exact` has to keep.
//! flags: --float exact
//! vert: -> rounded@0:4
layout(location = 0) flat out vec4 copied;
layout(location = 1) out vec4 rounded;
void main() {
  float n = gl_VertexIndex;
  copied = rounded = vec4(0.1);
  gl_Position = CORNER(gl_VertexIndex);
}
//! frag: rounded@0:4 -> colour@0:4
layout(location = 0) flat in vec4 copied;
layout(location = 1) in vec4 rounded;
layout(location = 0) out uvec4 colour;
void main() { colour = floatBitsToUint(copied) + floatBitsToUint(rounded); }
