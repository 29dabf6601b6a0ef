#version 450
// naga divides and compares by the operands' types.
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer Table { uint table[]; };
layout(binding = 1) buffer Results { uint results[]; };

void main() {
  uint id = gl_GlobalInvocationID.x;
  int value = int(table[id]);
  results[id] = uint(value / 7) + uint(value < int(table[id + 1u])) + uint(max(value, -3)) / 5u;
}
