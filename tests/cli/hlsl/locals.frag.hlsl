// Resources pass through locals, which are assigned again.
Texture2D first, second;
SamplerState smooth, sharp;
float4 main(float2 uv : TEXCOORD0) : SV_Target {
  Texture2D image = first;
  SamplerState state = smooth;
  float4 colour = image.Sample(state, uv);
  image = second;
  state = sharp;
  return colour + image.Sample(state, uv);
}
