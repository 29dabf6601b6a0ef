#version 450
// SPIRV-Cross assigns phis in order, and writes a load where its value is used. If the counter's
// phi comes first, the load sees the next trip's counter.
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer Table { uint table[]; };
layout(binding = 1) buffer Results { uint results[]; };

void main() {
  uint id = gl_GlobalInvocationID.x;
  uint count = (table[id] & 3u) + 3u;
  uint bits = id;
  for (uint row = 0u; row < count; row++) bits ^= table[row];
  results[id] = bits;
}
