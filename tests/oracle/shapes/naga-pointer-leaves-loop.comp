#version 450
// The element that ends the search is written afterwards, through the same pointer.
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer Inputs { uvec4 rows[]; };
layout(binding = 1) buffer Results { uint results[]; };

void main() {
  uint id = gl_GlobalInvocationID.x;
  uint slot = id * 8u;
  while ((results[slot] & 3u) != 0u && slot < id * 8u + 7u) slot++;
  results[slot] = rows[id].x;
}
