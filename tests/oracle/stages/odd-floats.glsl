// Interpolation may change these constants, so only the flat negative zero is forwarded.
//! vert: -> negative_zero@0:4 infinity@1:4 nan@2:4 denormal@3:4
layout(location = 0) out vec4 negative_zero;
layout(location = 1) out vec4 infinity;
layout(location = 2) out vec4 nan;
layout(location = 3) out vec4 denormal;
layout(location = 4) flat out vec4 kept_sign;
void main() {
  float n = gl_VertexIndex;
  negative_zero = vec4(uintBitsToFloat(0x80000000u));
  infinity = vec4(uintBitsToFloat(0x7f800000u));
  nan = vec4(uintBitsToFloat(0x7fc00000u));
  denormal = vec4(uintBitsToFloat(1u));
  kept_sign = vec4(-0.0);
  gl_Position = CORNER(gl_VertexIndex);
}
//! frag: negative_zero@0:4 infinity@1:4 nan@2:4 denormal@3:4 -> colour@0:4
layout(location = 0) in vec4 negative_zero;
layout(location = 1) in vec4 infinity;
layout(location = 2) in vec4 nan;
layout(location = 3) in vec4 denormal;
layout(location = 4) flat in vec4 kept_sign;
layout(location = 0) out uvec4 colour;
void main() { colour = 
  floatBitsToUint(negative_zero) / 3u +
  floatBitsToUint(infinity) / 5u +
  floatBitsToUint(nan) / 7u +
  floatBitsToUint(denormal) / 9u +
  floatBitsToUint(kept_sign) / 11u; }
