#version 450
// The first loop can become a single block that is its own continue target. SPIRV-Cross then gives
// the second loop's continue expression the wrong trip's values.
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer Table { uint table[]; };
layout(binding = 1) buffer Results { uint results[]; };

void main() {
  uint id = gl_GlobalInvocationID.x;
  uint count = (table[id] & 3u) + 3u, salt = table[id + 64u];
  uint front = 1u, back = 6u, trips = 0u;
  do {
    uint held = front;
    front = back;
    back = held;
    trips++;
  } while (trips < count && (salt + front) % 5u != 0u);
  uint total = front;
  for (uint pass = 0u; pass < count; pass++) total = total * 3u + back;
  results[id] = total;
}
