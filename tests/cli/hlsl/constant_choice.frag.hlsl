// Constant conditions choose resources, by early returns and a switch.
Texture2D first, second;
SamplerState smooth, sharp;
static const bool detailed = true;
Texture2D choose(bool fine) {
  if (fine) return first;
  return second;
}
SamplerState filtering(int mode) {
  switch (mode) {
    case 0: return smooth;
    default: return sharp;
  }
}
float4 main(float2 uv : TEXCOORD0) : SV_Target {
  Texture2D a = choose(detailed), b = choose(!detailed);
  return a.Sample(filtering(1), uv) + b.Sample(filtering(0), uv);
}
