// Two textures are swapped on each trip of an unrolled loop.
Texture2D first, second;
SamplerState smooth, sharp;
float4 main(float2 uv : TEXCOORD0) : SV_Position {
  Texture2D front = first, back = second;
  float4 sum = 0;
  [unroll] for (int i = 0; i < 3; i++) {
    sum += front.SampleLevel(smooth, uv, i);
    if (sum.x > 4) break;
    Texture2D spare = front;
    front = back;
    back = spare;
  }
  return sum;
}
