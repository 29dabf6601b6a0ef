// Without the store to the unread element, lavapipe would give `after` a wrong value.
//! mesh: -> list@0 after@2
layout(local_size_x = 3) in;
layout(triangles, max_vertices = 3, max_primitives = 1) out;
layout(location = 0) out float list[][2];
layout(location = 2) flat out uvec2 after[];
void main() {
  SetMeshOutputsEXT(3, 1);
  int n = int(gl_LocalInvocationIndex);
  list[n][0] = 4.0;
  list[n][1] = 3.0;
  after[n] = uvec2(7, 9);
  gl_MeshVerticesEXT[n].gl_Position = CORNER(n);
  if (n == 0) gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
}
//! frag: list@0 after@2:2 -> colour@0:4
layout(location = 0) in float list[2];
layout(location = 2) flat in uvec2 after;
layout(location = 0) out uvec4 colour;
void main() { colour = uvec4(after, list[1] + 0.37, 1); }
