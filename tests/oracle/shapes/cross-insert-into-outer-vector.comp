#version 450
// Each trip changes its own copy of a vector. SPIRV-Cross may change the original instead.
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer Inputs { uvec4 rows[]; };
layout(binding = 1) buffer Results { uint results[]; };

void main() {
  uint id = gl_GlobalInvocationID.x;
  uvec4 start = rows[id] * 3u, total = uvec4(0u);
  for (uint i = 0u; i < (rows[id].w & 3u) + 2u; i++) {
    uvec4 copy = start;
    copy.y = copy[i & 1u] + 5u;
    total += copy;
  }
  results[id] = total.x ^ total.y;
}
