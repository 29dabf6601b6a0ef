// A value for each vertex is no value for the patch.
//! refused
//! says: reads patch float ('value'), but the tessellation control stage writes float ('value').
//! tesc:
layout(vertices = 3) out;
layout(location = 0) out float value[];
void main() { value[gl_InvocationID] = 1.0; }
//! tese:
layout(triangles) in;
layout(location = 0) patch in float value;
void main() { gl_Position = vec4(value); }
