#version 450
// SPIRV-Cross writes OpSRem with a division that takes its signedness from the operands' types.
#extension GL_EXT_spirv_intrinsics : require
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer Table { uint table[]; };
layout(binding = 1) buffer Results { uint results[]; };

// GLSL's own operator is OpSMod.
spirv_instruction(id = 138) int signed_remainder(int dividend, int divisor);

void main() {
  uint id = gl_GlobalInvocationID.x;
  results[id] = uint(signed_remainder(int(table[id]), int(table[id + 1u] % 90u + 3u)));
}
