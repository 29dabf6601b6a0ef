// Statics hold resources, and are set in one function and used in another.
Texture2D first, second;
SamplerState smooth, sharp;
struct Material { Texture2D image; SamplerState state; float4 tint; };
static Material current;
static Texture2D fallback = second;
void bind() {
  current.image = first;
  current.state = smooth;
}
float4 shade(float2 uv) {
  return current.image.Sample(current.state, uv) + fallback.Sample(sharp, uv);
}
float4 main(float2 uv : TEXCOORD0) : SV_Target {
  bind();
  return shade(uv);
}
