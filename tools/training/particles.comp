#version 460
// Moves particles that attract each other, a tile at a time, and lists those that have died.
layout(local_size_x = 64) in;
struct Particle {
  vec4 position;
  vec3 velocity;
  float age;
};
layout(binding = 0) buffer Particles { Particle particles[]; };
layout(binding = 1) buffer Dead {
  uint dead_count;
  uint dead[];
};
layout(binding = 2) uniform Settings {
  vec4 walls[6];
  float step_time, softening, lifetime;
  uint count;
} settings;
layout(binding = 3, rgba8) uniform writeonly image2D trails;
shared vec4 tile[64];

float next_random(inout uint state) {
  state = state * 1664525u + 1013904223u;
  state ^= state >> 15;
  return float(state & 0xFFFFFFu) / 16777216.0;
}

bool is_outside(vec3 at, out vec3 normal) {
  for (int i = 0; i < 6; i++) {
    normal = settings.walls[i].xyz;
    if (dot(normal, at) + settings.walls[i].w < 0.0) return true;
  }
  return false;
}

void main() {
  uint index = min(gl_GlobalInvocationID.x, settings.count - 1u), seed = index * 9781u;
  Particle p = particles[index];
  vec3 pull = vec3(0.0), normal;
  for (uint first = 0u; first < settings.count; first += 64u) {
    uint other = first + gl_LocalInvocationID.x;
    tile[gl_LocalInvocationID.x] = other < settings.count ? particles[other].position : vec4(0.0);
    barrier();
    for (int i = 0; i < 64; i++) {
      vec3 offset = tile[i].xyz - p.position.xyz;
      pull += offset * tile[i].w * inversesqrt(pow(dot(offset, offset) + settings.softening, 3.0));
    }
    barrier();
  }
  float jitter[3];
  for (int i = 0; i < 3; i++) jitter[i] = next_random(seed) - 0.5;
  p.velocity += (pull + vec3(jitter[0], jitter[1], jitter[2])) * settings.step_time;
  if (is_outside(p.position.xyz, normal)) p.velocity = reflect(p.velocity, normal) * 0.8;
  p.position.x += p.velocity.x * settings.step_time;
  p.position.y += p.velocity.y * settings.step_time;
  p.position.z += p.velocity.z * settings.step_time;
  p.age += settings.step_time;
  if (p.age > settings.lifetime) dead[atomicAdd(dead_count, 1u)] = index;
  particles[index] = p;
  imageStore(trails, ivec2((p.position.xy * 0.5 + 0.5) * imageSize(trails)), vec4(abs(p.velocity), 1));
}
