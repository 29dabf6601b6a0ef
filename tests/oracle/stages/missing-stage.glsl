// Tessellation takes two stages.
//! refused
//! says: stage cannot directly follow the vertex stage
//! vert:
void main() {}
//! tese:
layout(triangles) in;
void main() {}
