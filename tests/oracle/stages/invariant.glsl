// Folding could change how an invariant result is rounded, so no constant is forwarded to it.
//! vert: -> scale@0
layout(location = 2) out float scale;
void main() {
  float n = gl_VertexIndex;
  scale = 2.0;
  gl_Position = CORNER(gl_VertexIndex);
}
//! geom: scale@0 ->
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
invariant gl_Position;
layout(location = 2) in float scale[];
void main() {
  for (int n = 0; n < 3; n++) {
    gl_Position = gl_in[n].gl_Position * scale[n];
    EmitVertex();
  }
}
//! frag: -> colour@0:4
layout(location = 0) out uvec4 colour;
void main() { colour = uvec4(gl_FragCoord); }
