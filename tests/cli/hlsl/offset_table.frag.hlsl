// Texel offsets come from a table and from nested loops, none of which has a hint.
Texture2D image;
SamplerState smooth;
static const int2 taps[3] = {int2(-1, 0), int2(0, 1), int2(2, 2)};
float4 tap(float2 uv, int2 offset) { return image.Sample(smooth, uv, offset); }
float4 main(float2 uv : TEXCOORD0) : SV_Target {
  float4 sum = 0;
  for (int i = 0; i < 3; i++) sum += tap(uv, taps[i]);
  for (int y = -1; y <= 1; y++) {
    for (int x = y; x <= 1; x++) sum += tap(uv, int2(x, y));
    if (sum.a > 4) break;
  }
  return sum;
}
