// Emitting a vertex leaves the outputs undefined, so a constant has to be written before each.
//! vert: ->
void main() {
  float n = gl_VertexIndex;
  gl_Position = CORNER(gl_VertexIndex);
}
//! geom: -> once@0:4 a@1:2
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 0) out vec4 each;
layout(location = 1) flat out vec4 once;
layout(location = 2) out float a;
layout(location = 3) out float b;
void main() {
  once = vec4(2);
  for (int n = 0; n < 3; n++) {
    each = vec4(3);
    a = n;
    b = 5.0 - a;
    gl_Position = gl_in[n].gl_Position;
    EmitVertex();
  }
}
//! frag: once@0:4 a@1:2 -> colour@0:4
layout(location = 0) in vec4 each;
layout(location = 1) flat in vec4 once;
layout(location = 2) in float a;
layout(location = 3) in float b;
layout(location = 0) out uvec4 colour;
void main() { colour = uvec4((each * a + once * b) * 16.0 + 0.37); }
