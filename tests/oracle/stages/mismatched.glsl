// Every input that has no matching output is reported.
//! refused
//! says: 1.spv: error:
//! says: location 0: the fragment stage reads vec4 ('longer'), but the vertex stage writes vec3 ('shorter').
//! says: location 1: the fragment stage reads ivec2 ('b'), but the vertex stage writes vec2 ('b').
//! says: location 2: the fragment stage reads uint ('c'), but the vertex stage writes int ('c').
//! says: location 3: the fragment stage reads float64_t ('d'), but the vertex stage writes vec2 ('d').
//! says: location 5: the fragment stage reads float (in 'e'), but the vertex stage writes nothing there.
//! vert:
layout(location = 0) out vec3 shorter;
layout(location = 1) out vec2 b;
layout(location = 2) out int c;
layout(location = 3) out vec2 d;
layout(location = 4) out float e;
void main() {
  float n = gl_VertexIndex;
  shorter = vec3(n);
  gl_Position = CORNER(gl_VertexIndex);
}
//! frag:
layout(location = 0) in vec4 longer;
layout(location = 1) flat in ivec2 b;
layout(location = 2) flat in uint c;
layout(location = 3) flat in double d;
layout(location = 4) in float e[2];
layout(location = 0) out uvec4 colour;
void main() { colour = uvec4(longer) + uvec4(b.x, c, d, e[1]); }
