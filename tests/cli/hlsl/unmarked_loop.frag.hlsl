// A local array of textures is indexed by a counted loop that has no hint.
Texture2D first, second;
SamplerState smooth, sharp;
float4 main(float2 uv : TEXCOORD0) : SV_Target {
  Texture2D images[2];
  images[0] = first;
  images[1] = second;
  float4 sum = 0;
  for (int i = 0; i < 2; i++) sum += images[i].Sample(smooth, uv);
  return sum;
}
