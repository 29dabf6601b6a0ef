// A captured output is neither removed nor moved.
//! not drawn: the runner has no transform feedback
//! vert: -> captured@4:4 both@5 other@6
layout(location = 4, xfb_offset = 0) out vec4 captured;
layout(location = 5, xfb_offset = 16) out float both;
layout(location = 6) out float other;
void main() {
  float n = gl_VertexIndex;
  captured = vec4(n);
  both = other = n;
  gl_Position = CORNER(gl_VertexIndex);
}
//! frag: both@5 other@6 -> colour@0:4
layout(location = 5) in float both;
layout(location = 6) in float other;
layout(location = 0) out uvec4 colour;
void main() { colour = uvec4(both + other); }
