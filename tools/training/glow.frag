#version 460
// Blurs the bright parts of a picture, and adds them to it.
layout(binding = 0) uniform Settings {
  vec2 direction;
  float threshold;
  float strength;
} settings;
layout(binding = 1) uniform sampler2D picture;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;

vec3 bright_part(vec2 at) {
  vec3 colour = texture(picture, at).rgb;
  return dot(colour, vec3(0.21, 0.72, 0.07)) > settings.threshold ? colour : vec3(0.0);
}

void main() {
  const float weights[4] = float[](0.31, 0.22, 0.09, 0.03);
  vec2 stride = settings.direction / textureSize(picture, 0);
  vec3 glow = bright_part(uv) * weights[0];
  for (int i = 1; i < 4; i++) {
    glow += bright_part(uv + stride * i) * weights[i];
    glow += bright_part(uv - stride * i) * weights[i];
  }
  result = vec4(texture(picture, uv).rgb + glow * settings.strength, 1.0);
}
