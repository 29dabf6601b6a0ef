#version 450
// naga refuses a shift whose result has another type than its operand.
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer Table { uint table[]; };
layout(binding = 1) buffer Results { uint results[]; };

void main() {
  uint id = gl_GlobalInvocationID.x;
  results[id] = (int(table[id]) << 2) > -9 ? id : 100u;
}
