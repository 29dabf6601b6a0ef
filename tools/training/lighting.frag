#version 460
// Forward shading with a microfacet model, cascaded shadows and image-based lighting.
struct Light {
  vec4 position;
  vec4 direction;
  vec3 colour;
  float range;
  int kind;
};
struct Surface {
  vec3 position, normal, view, albedo, reflectance;
  float roughness, metalness;
};

layout(constant_id = 0) const int SHADOW_TAPS = 2;
layout(constant_id = 1) const bool IS_MASKED = true;
layout(set = 0, binding = 0) uniform Frame {
  mat4 view;
  mat4 cascades[4];
  vec4 splits;
  vec3 eye;
  float exposure;
  uint light_count;
} frame;
layout(set = 0, binding = 1) readonly buffer Lights { Light lights[]; };
layout(set = 0, binding = 2) uniform sampler2DArrayShadow shadows;
layout(set = 0, binding = 3) uniform samplerCube sky;
layout(set = 1, binding = 0) uniform sampler2D maps[4];
layout(push_constant) uniform Material {
  vec4 tint;
  vec2 factors;
  float cutoff;
  uint flags;
} material;
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec2 uv;
layout(location = 0) out vec4 result;

const float PI = 3.14159265;
vec3 diffuse_sum = vec3(0.0), specular_sum = vec3(0.0);

float saturate(float x) { return clamp(x, 0.0, 1.0); }
bool has(uint bit) { return (material.flags & (1u << bit)) != 0u; }

vec3 bumped_normal() {
  vec3 n = normalize(normal);
  if (!has(0u)) return n;
  vec3 t = normalize(tangent.xyz - n * dot(n, tangent.xyz));
  return normalize(mat3(t, cross(n, t) * tangent.w, n) * (texture(maps[1], uv).xyz * 2.0 - 1.0));
}

float distribution(float cosine, float roughness) {
  float width = roughness * roughness * roughness * roughness;
  float spread = cosine * cosine * (width - 1.0) + 1.0;
  return width / (PI * spread * spread);
}

float masking(float cosine, float roughness) {
  float k = (roughness + 1.0) * (roughness + 1.0) / 8.0;
  return cosine / (cosine * (1.0 - k) + k);
}

vec3 fresnel(vec3 head_on, float cosine) { return head_on + (1.0 - head_on) * pow(1.0 - cosine, 5.0); }

float sunlight(vec3 at) {
  float depth = (frame.view * vec4(at, 1.0)).z;
  int cascade = 0;
  for (int i = 0; i < 3; i++) {
    if (depth < frame.splits[i]) cascade = i + 1;
  }
  vec4 projected = frame.cascades[cascade] * vec4(at, 1.0);
  projected.xyz /= projected.w;
  if (projected.z > 1.0 || projected.z < 0.0) return 1.0;
  vec2 texel = 1.0 / vec2(textureSize(shadows, 0).xy);
  float lit = 0.0, taps = 0.0;
  for (int y = -SHADOW_TAPS; y <= SHADOW_TAPS; y++) {
    for (int x = -1; x <= 1; x++) {
      lit += texture(shadows, vec4(projected.xy * 0.5 + 0.5 + vec2(x, y) * texel, cascade, projected.z));
      taps += 1.0;
    }
  }
  return lit / taps;
}

void reflect_light(Surface s, vec3 to_light, vec3 radiance) {
  vec3 halfway = normalize(s.view + to_light);
  float incoming = saturate(dot(s.normal, to_light)), outgoing = saturate(dot(s.normal, s.view));
  if (incoming <= 0.0) return;
  vec3 share = fresnel(s.reflectance, saturate(dot(halfway, s.view)));
  float lobe = distribution(saturate(dot(s.normal, halfway)), s.roughness);
  lobe *= masking(incoming, s.roughness) * masking(outgoing, s.roughness);
  specular_sum += radiance * share * lobe / (4.0 * outgoing + 0.001);
  diffuse_sum += radiance * (vec3(1.0) - share) * (1.0 - s.metalness) * s.albedo / PI * incoming;
}

void add_light(Surface s, Light light) {
  vec3 offset = light.position.xyz - s.position;
  float fade = saturate(1.0 - pow(length(offset) / light.range, 4.0)) / dot(offset, offset);
  switch (light.kind) {
    case 0:
      reflect_light(s, -light.direction.xyz, light.colour * sunlight(s.position));
      break;
    case 1:
      reflect_light(s, normalize(offset), light.colour * fade);
      break;
    default:
      fade *= smoothstep(light.position.w, light.direction.w, dot(normalize(-offset), light.direction.xyz));
      reflect_light(s, normalize(offset), light.colour * fade);
  }
}

void main() {
  vec4 base = texture(maps[0], uv) * material.tint;
  if (IS_MASKED && base.a < material.cutoff) discard;
  vec2 finish = has(1u) ? texture(maps[2], uv).gb * material.factors : material.factors;
  Surface s;
  s.position = position;
  s.normal = gl_FrontFacing ? bumped_normal() : -bumped_normal();
  s.view = normalize(frame.eye - position);
  s.albedo = pow(base.rgb, vec3(2.2));
  s.roughness = max(finish.x, 0.04);
  s.metalness = finish.y;
  s.reflectance = mix(vec3(0.04), s.albedo, s.metalness);
  for (uint i = 0u; i < frame.light_count; i++) {
    if (lights[i].range == 0.0) continue;
    add_light(s, lights[i]);
  }
  vec3 mirrored = textureLod(sky, reflect(-s.view, s.normal), s.roughness * 8.0).rgb;
  specular_sum += mirrored * fresnel(s.reflectance, saturate(dot(s.normal, s.view)));
  vec3 colour = diffuse_sum + specular_sum;
  if (has(2u)) colour += texture(maps[3], uv).rgb;
  colour *= frame.exposure;
  result.rgb = pow(colour / (colour + 1.0), vec3(1.0 / 2.2));
  result.a = base.a;
}
