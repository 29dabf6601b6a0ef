// The application binds the first inputs and the last outputs, so they keep their locations.
//! not drawn: it has vertex attributes, and no fragment shader
//! vert: second@5:4 -> kept@0:4
layout(location = 3) in vec4 first;
layout(location = 5) in vec4 second;
layout(location = 0) out vec4 dead;
layout(location = 1) out vec4 kept;
void main() {
  float n = gl_VertexIndex;
  dead = first;
  kept = second;
  gl_Position = CORNER(gl_VertexIndex);
}
//! geom: kept@0 -> a@4:2 b@9
layout(points) in;
layout(points, max_vertices = 1) out;
layout(location = 1) in vec4 kept[];
layout(location = 4) out vec2 a;
layout(location = 9) out float b;
void main() {
  a = kept[0].xy;
  b = 1.0;
  EmitVertex();
}
