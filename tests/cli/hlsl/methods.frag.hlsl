// Member functions use the resources of their struct.
Texture2D first, second;
SamplerState smooth, sharp;
struct Lookup {
  Texture2D image;
  SamplerState state;
  float4 at(float2 uv) { return image.Sample(state, uv); }
  float4 twice(float2 uv) { return at(uv) + at(uv.yx); }
};
float4 main(float2 uv : TEXCOORD0) : SV_Target {
  Lookup l = {first, smooth};
  return l.twice(uv);
}
