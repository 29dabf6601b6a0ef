// Each fragment shader would need a vertex shader of its own.
//! refused
//! says: This is a second fragment shader.
//! vert:
void main() {}
//! frag:
void main() {}
//! frag:
void main() {}
