#version 450
// SPIRV-Cross cannot load a 64-bit integer from a buffer in HLSL, so the member that nothing uses
// must not be loaded along with the one that is used.
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(local_size_x = 8) in;
struct Particle { uint64_t handle; uvec2 cell; uvec4 history; };
layout(binding = 0) readonly buffer Particles { Particle particles[]; };
layout(binding = 1) buffer Results { uint results[]; };

void main() {
  uint id = gl_GlobalInvocationID.x;
  Particle particle = particles[id];
  results[id] = particle.history.x + particle.history.w;
}
