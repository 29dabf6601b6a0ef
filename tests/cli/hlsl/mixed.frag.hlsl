// A struct holds resources beside an array that is indexed at run time.
Texture2D first, second;
SamplerState smooth, sharp;
struct Kernel { Texture2D image; SamplerState state; float weights[4]; };
float4 blur(Kernel k, float2 uv, int count) {
  float4 sum = 0;
  for (int i = 0; i < count; i++) sum += k.image.SampleLevel(k.state, uv + i, 0) * k.weights[i];
  return sum;
}
float4 main(float2 uv : TEXCOORD0) : SV_Target {
  Kernel k;
  k.image = first;
  k.state = smooth;
  for (int i = 0; i < 4; i++) k.weights[i] = uv.x * i;
  return blur(k, uv, int(uv.y));
}
