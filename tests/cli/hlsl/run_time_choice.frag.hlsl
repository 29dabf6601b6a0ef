// A run-time branch chooses between two textures.
Texture2D first, second;
SamplerState smooth, sharp;
float4 main(float2 uv : TEXCOORD0) : SV_Target {
  Texture2D image = first;
  if (uv.x > 0) image = second;
  return image.Sample(smooth, uv);
}
