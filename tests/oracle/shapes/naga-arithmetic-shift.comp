#version 450
// naga shifts in copies of the sign bit only if the operand's type is signed.
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer Table { uint table[]; };
layout(binding = 1) buffer Results { uint results[]; };

void main() {
  uint id = gl_GlobalInvocationID.x;
  results[id] = uint(int(table[id]) >> 9) + id;
}
