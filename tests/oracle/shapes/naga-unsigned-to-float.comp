#version 450
// naga converts by the operand's type, so the cast to uint must stay.
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer Table { uint table[]; };
layout(binding = 1) buffer Results { uint results[]; };

void main() {
  uint id = gl_GlobalInvocationID.x;
  results[id] = floatBitsToUint(float(uint(min(int(table[id]), 77))));
}
