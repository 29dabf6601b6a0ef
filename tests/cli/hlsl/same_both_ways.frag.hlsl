// A run-time branch sets the same texture on both paths, after a discard.
Texture2D first, second;
SamplerState smooth, sharp;
void choose(float x, out Texture2D image, inout SamplerState state) {
  if (x < 0) discard;
  if (x > 1) {
    image = first;
    return;
  }
  image = first;
  state = sharp;
}
float4 main(float2 uv : TEXCOORD0) : SV_Target {
  Texture2D image;
  SamplerState state = sharp;
  choose(uv.x, image, state);
  return image.Sample(state, uv);
}
