// A global array of textures is copied into a struct, and indexed at run time.
Texture2D layers[4];
SamplerState smooth;
cbuffer Choice { int which; };
struct Set { Texture2D images[4]; SamplerState state; };
float4 pick(Set s, float2 uv) {
  Texture2D image = s.images[which];
  return image.Sample(s.state, uv);
}
float4 main(float2 uv : TEXCOORD0) : SV_Target {
  Set s;
  s.images = layers;
  s.state = smooth;
  return pick(s, uv);
}
