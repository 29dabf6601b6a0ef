// Dead varyings and constants cross every stage. An output that other invocations read stays, and
// goes last, because Direct3D matches varyings by their order.
//! vert: -> value@0
layout(location = 0) out float dead;
layout(location = 1) out float one;
layout(location = 2) out float value;
void main() {
  float n = gl_VertexIndex;
  dead = value = n;
  one = 1.0;
  gl_Position = CORNER(gl_VertexIndex);
}
//! tesc: value@0 -> next@0 per_patch@1 shared_value@2
layout(vertices = 3) out;
layout(location = 0) in float dead[];
layout(location = 1) in float one[];
layout(location = 2) in float value[];
layout(location = 0) out float still_dead[];
layout(location = 1) out float two[];
layout(location = 2) out float shared_value[];
layout(location = 3) out float next[];
layout(location = 4) patch out float dead_patch;
layout(location = 5) patch out float per_patch;
void main() {
  still_dead[gl_InvocationID] = dead[gl_InvocationID];
  two[gl_InvocationID] = 2.0 * one[gl_InvocationID];
  shared_value[gl_InvocationID] = value[gl_InvocationID];
  barrier();
  next[gl_InvocationID] = shared_value[(gl_InvocationID + 1) % 3];
  dead_patch = per_patch = value[2];
  gl_TessLevelOuter = float[](1, 1, 1, 1);
  gl_TessLevelInner = float[](1, 1);
}
//! tese: next@0 per_patch@1 -> sum@0
layout(triangles) in;
layout(location = 0) in float still_dead[];
layout(location = 1) in float two[];
layout(location = 3) in float next[];
layout(location = 5) patch in float per_patch;
layout(location = 0) out float unread;
layout(location = 1) out float three;
layout(location = 2) out float sum;
void main() {
  int n = int(gl_TessCoord.y + 2.0 * gl_TessCoord.z);
  unread = still_dead[n];
  three = two[n] + 1.0;
  sum = next[n] + per_patch;
  gl_Position = CORNER(n);
}
//! frag: sum@0 -> colour@0:4
layout(location = 1) in float three;
layout(location = 2) in float sum;
layout(location = 0) out uvec4 colour;
void main() { colour = uvec4((three * sum) * 16.0 + 0.37); }
