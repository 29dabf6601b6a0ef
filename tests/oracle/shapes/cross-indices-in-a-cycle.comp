#version 450
// Each index is replaced by a load at the next one, so no order of the three phis is right for
// SPIRV-Cross.
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer Table { uint table[]; };
layout(binding = 1) buffer Results { uint results[]; };

void main() {
  uint id = gl_GlobalInvocationID.x;
  uint x = id, y = id + 5u, z = table[id] >> 27;
  for (uint left = (table[id] & 3u) + 2u; left != 0u; left--) {
    uint first = table[x] >> 27;
    x = table[y] >> 27;
    y = table[z] >> 27;
    z = first;
  }
  results[id] = x << 16 | y << 8 | z;
}
