// A struct of resources is returned, and passed on by value.
Texture2D first, second;
SamplerState smooth, sharp;
struct Material { Texture2D image; SamplerState state; float4 tint; };
Material make(Texture2D image) {
  Material m;
  m.image = image;
  m.state = smooth;
  m.tint = 0.5;
  return m;
}
float4 shade(Material m, float2 uv) { return m.image.Sample(m.state, uv) * m.tint; }
float4 main(float2 uv : TEXCOORD0) : SV_Target { return shade(make(first), uv) + shade(make(second), uv); }
