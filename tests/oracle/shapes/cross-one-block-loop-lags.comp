#version 450
// The first loop can become a single block whose phi the second loop reads. SPIRV-Cross then uses
// a variable that it has not declared.
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer Table { uint table[]; };
layout(binding = 1) buffer Results { uint results[]; };

void main() {
  uint id = gl_GlobalInvocationID.x;
  uint count = (table[id] & 3u) + 3u, salt = table[id + 64u];
  uint next = 0u, last;
  do {
    last = next++;
  } while (next < count && (salt >> next & 7u) != 0u);
  uint total = 1u;
  for (uint pass = 0u; pass < count; pass++) total += last ^ pass;
  results[id] = total;
}
