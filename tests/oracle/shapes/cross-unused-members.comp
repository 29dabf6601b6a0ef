#version 450
// Without its unused members, the struct no longer fills the array's stride, and SPIRV-Cross cannot
// spell the block.
layout(local_size_x = 8) in;
struct Bone { uvec4 rotation; uvec4 scale; uvec4 parents; };
layout(binding = 0) uniform Skeleton { Bone bones[8]; };
layout(binding = 1) buffer Results { uint results[]; };

void main() {
  uint id = gl_GlobalInvocationID.x;
  results[id] = bones[id & 7u].scale.z;
}
