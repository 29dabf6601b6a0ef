// An input with a value for each vertex is only moved.
//! not drawn: lavapipe lacks the extension
//! vert: -> corners@0:2 other@1
layout(location = 2) out vec2 corners;
layout(location = 4) out float other;
void main() {
  float n = gl_VertexIndex;
  corners = vec2(n);
  other = n;
  gl_Position = CORNER(gl_VertexIndex);
}
//! frag: corners@0 other@1 -> colour@0:4
#extension GL_EXT_fragment_shader_barycentric : require
layout(location = 2) pervertexEXT in vec2 corners[];
layout(location = 4) in float other;
layout(location = 0) out uvec4 colour;
void main() { colour = uvec4(corners[0], corners[2].x, other); }
