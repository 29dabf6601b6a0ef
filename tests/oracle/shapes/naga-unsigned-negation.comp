#version 450
// naga refuses to negate an unsigned value.
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer Table { uint table[]; };
layout(binding = 1) buffer Results { uint results[]; };

void main() {
  uint id = gl_GlobalInvocationID.x;
  results[id] = (0u - table[id]) ^ id;
}
