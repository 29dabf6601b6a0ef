#version 450
// The load in the loop's header is used only after the loop, where SPIRV-Cross writes it.
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer Table { uint table[]; };
layout(binding = 1) buffer Results { uint results[]; };

void main() {
  uint id = gl_GlobalInvocationID.x;
  uint wanted = (table[id] & 3u) + 1u, row = 0u, found;
  for (;;) {
    found = table[row];
    if (row == wanted) break;
    row++;
  }
  results[id] = found;
}
