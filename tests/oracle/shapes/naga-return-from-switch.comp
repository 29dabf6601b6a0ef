#version 450
// Inlining can turn the early return into a branch from the case to the merge block of a loop
// around the switch. naga then leaves only the switch.
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer Table { uint table[]; };
layout(binding = 1) buffer Results { uint results[]; };

void mark(uint id) {
  switch (table[id] & 3u) {
    case 1u: return;
    case 2u: results[id] ^= 5u; break;
  }
  results[id] += 7u;
}

void main() {
  mark(gl_GlobalInvocationID.x);
  results[gl_GlobalInvocationID.x] *= 3u;
}
