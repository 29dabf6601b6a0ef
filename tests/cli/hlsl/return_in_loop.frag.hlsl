// A resource is returned from inside a counted loop.
Texture2D first, second;
SamplerState smooth, sharp;
Texture2D find(int key) {
  [unroll] for (int i = 0; i < 3; i++) {
    if (i == key) return first;
  }
  return second;
}
float4 main(float2 uv : TEXCOORD0) : SV_Target {
  Texture2D found = find(1), missed = find(7);
  return found.Sample(smooth, uv) + missed.Sample(smooth, uv);
}
