// A struct of resources is picked from a local array, and changed in a loop of unknown length.
Texture2D first, second, layers[4];
SamplerState smooth, sharp;
cbuffer Settings { uint count; };
struct Material { Texture2D image; SamplerState filter; float gain; };
float4 main(float2 uv : TEXCOORD0) : SV_Target {
  Material all[2];
  all[0].image = first;
  all[0].filter = smooth;
  all[0].gain = 1;
  all[1].image = second;
  all[1].filter = sharp;
  all[1].gain = 2;
  float4 sum = 0;
  for (uint i = 0; i < count; i++) {
    Material chosen = all[uv.x > sum.x];
    sum += chosen.image.Sample(chosen.filter, uv) * chosen.gain;
    all[i & 1].image = layers[i & 3];
  }
  return sum;
}
