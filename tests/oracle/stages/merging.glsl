// Varyings share a vector only if they are interpolated alike, and unread lanes are dropped.
//! vert: -> uv@0:4 linear@1 whole@2 id@3:3
layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 fog;
layout(location = 2) noperspective out float linear;
layout(location = 3) flat out float whole;
layout(location = 4) flat out int count;
layout(location = 5) flat out ivec2 id;
layout(location = 6) out float depth;
void main() {
  float n = gl_VertexIndex;
  uv = vec2(n, 5.0 - n);
  fog = n * vec4(2, 3, 4, 5);
  linear = whole = depth = 7.0 * n + 1.0;
  count = gl_VertexIndex + 3;
  id = count * ivec2(2, 3);
  if (n == 1.0) uv.y = fog.x;
  gl_Position = CORNER(gl_VertexIndex);
}
//! frag: uv@0:4 linear@1 whole@2 id@3:3 -> colour@0:4
layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 fog;
layout(location = 2) noperspective in float linear;
layout(location = 3) flat in float whole;
layout(location = 4) flat in int count;
layout(location = 5) flat in ivec2 id;
layout(location = 6) in float depth;
layout(location = 0) out uvec4 colour;
void main() { colour = uvec4(vec4(uv.yx, fog.z, depth) * 16.0 + 0.37) + 99u * uvec4(vec4(linear, whole, count, id.x * 7 + id.y) * 16.0 + 0.37); }
