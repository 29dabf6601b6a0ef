// The locations of an array are not known until its length is.
//! says: neither checked nor optimised, because a variable has no location, or specialisation
//! vert: -> dead@0 list@4
layout(constant_id = 0) const int count = 2;
layout(location = 0) out float dead;
layout(location = 4) out float list[count];
void main() {
  float n = gl_VertexIndex;
  dead = list[0] = list[1] = n;
  gl_Position = CORNER(gl_VertexIndex);
}
//! frag: list@4 -> colour@0:4
layout(constant_id = 0) const int count = 2;
layout(location = 4) in float list[count];
layout(location = 0) out uvec4 colour;
void main() { colour = uvec4(list[1] * 16.0 + 0.37); }
