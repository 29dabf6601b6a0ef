#version 460
// Places the vertices of an animated mesh.
layout(set = 0, binding = 0) uniform Camera {
  mat4 projection;
  mat4 view;
  vec4 sun;
} camera;
layout(set = 1, binding = 0) readonly buffer Skeleton { mat4 bones[]; };
layout(push_constant) uniform Instance {
  mat4 model;
  vec2 scroll;
} instance;
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in ivec4 joints;
layout(location = 4) in vec4 weights;
layout(location = 0) out vec3 view_normal;
layout(location = 1) out vec2 scrolled_uv;
layout(location = 2) out vec3 to_eye;
layout(location = 3) out vec3 to_sun;

void main() {
  mat4 skin = weights.x * bones[joints.x] + weights.y * bones[joints.y] +
              weights.z * bones[joints.z] + weights.w * bones[joints.w];
  vec4 placed = camera.view * instance.model * skin * vec4(position.xyz, 1.0);
  gl_Position = camera.projection * placed;
  view_normal = normalize(transpose(inverse(mat3(camera.view * instance.model * skin))) * normal);
  scrolled_uv = uv + instance.scroll;
  to_eye = -placed.xyz;
  to_sun = mat3(camera.view) * camera.sun.xyz - placed.xyz;
}
