// The payload stays, and unread outputs go, whether they are for vertices or for primitives.
//! task: ->
layout(local_size_x = 1) in;
taskPayloadSharedEXT float gain;
void main() {
  gain = 3.0;
  EmitMeshTasksEXT(1, 1, 1);
}
//! mesh: -> value@0 face@1
layout(local_size_x = 1) in;
layout(triangles, max_vertices = 3, max_primitives = 1) out;
taskPayloadSharedEXT float gain;
layout(location = 0) out float dead[];
layout(location = 1) out float value[];
layout(location = 2) perprimitiveEXT out float dead_face[];
layout(location = 3) perprimitiveEXT out float face[];
void main() {
  SetMeshOutputsEXT(3, 1);
  for (int n = 0; n < 3; n++) {
    dead[n] = n;
    value[n] = gain * n;
    gl_MeshVerticesEXT[n].gl_Position = CORNER(n);
  }
  dead_face[0] = gain;
  face[0] = gain;
  gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
}
//! frag: value@0 face@1 -> colour@0:4
#extension GL_EXT_mesh_shader : require
layout(location = 1) in float value;
layout(location = 3) perprimitiveEXT in float face;
layout(location = 0) out uvec4 colour;
void main() { colour = uvec4((value + face) * 16.0 + 0.37); }
