// Unread outputs go, even one that the stage reads back. The rest move down.
//! vert: -> kept@0:4
layout(location = 0) out vec4 undeclared;
layout(location = 1) out vec4 unused;
layout(location = 2) out float reread;
layout(location = 7) out vec4 kept;
void main() {
  float n = gl_VertexIndex;
  undeclared = unused = vec4(n);
  reread = n + 2.0;
  kept = reread * vec4(1, 2, 3, 4);
  gl_Position = CORNER(gl_VertexIndex);
}
//! frag: kept@0:4 -> colour@0:4
layout(location = 1) in vec4 unused;
layout(location = 7) in vec4 kept;
layout(location = 9) in vec4 never_written;
layout(location = 0) out uvec4 colour;
void main() { colour = uvec4(kept * 16.0 + 0.37); }
