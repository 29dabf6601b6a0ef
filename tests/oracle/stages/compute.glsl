// A compute shader has no neighbours.
//! refused
//! says: A compute shader is no stage of a graphics pipeline.
//! vert:
void main() {}
//! comp:
void main() {}
