// Structs of resources are nested in an array in a struct, and copied whole.
Texture2D first, second;
SamplerState smooth, sharp;
struct Material { Texture2D image; SamplerState state; float4 tint; };
struct Layers { Material layer[2]; float blend; };
float4 shade(Material m, float2 uv) { return m.image.Sample(m.state, uv); }
float4 main(float2 uv : TEXCOORD0) : SV_Target {
  Layers a;
  a.layer[0].image = first;
  a.layer[0].state = smooth;
  a.layer[1] = a.layer[0];
  a.layer[1].image = second;
  a.blend = uv.x;
  Layers b = a;
  return lerp(shade(b.layer[0], uv), shade(b.layer[1], uv), b.blend);
}
