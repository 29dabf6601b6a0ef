#version 450
// The stage before fade.frag. It also writes a normal, which that shader does not read.
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 tint;
layout(location = 0) out vec4 colour;
layout(location = 1) flat out int layers;
layout(location = 2) out vec3 normal;
layout(set = 0, binding = 0) uniform Camera {
  mat4 projection;
  float fog_density;
  float exposure;
} camera;

void main() {
  gl_Position = camera.projection * vec4(position, 1.0);
  colour = tint;
  layers = int(gl_Position.w * camera.fog_density);
  normal = normalize(position);
}
