// Streams may use the same locations, and the application chooses which one is drawn.
//! not drawn: the runner has no transform feedback
//! says: the geometry shader has several streams
//! geom: -> first@2 second@3
layout(points) in;
layout(points, max_vertices = 2) out;
layout(location = 2, stream = 0) out float first;
layout(location = 3, stream = 1) out float second;
void main() {
  first = 1.0;
  EmitStreamVertex(0);
  second = 2.0;
  EmitStreamVertex(1);
}
//! frag: first@2 -> colour@0:4
layout(location = 2) in float first;
layout(location = 0) out uvec4 colour;
void main() { colour = uvec4(first); }
