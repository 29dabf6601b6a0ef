// A global struct holds resources.
struct Material { Texture2D image; SamplerState state; };
Material stone;
float4 shade(Material m, float2 uv) { return m.image.Sample(m.state, uv); }
float4 main(float2 uv : TEXCOORD0) : SV_Target { return shade(stone, uv); }
