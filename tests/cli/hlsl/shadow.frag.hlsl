// A comparison sampler and its texture are parameters.
Texture2D<float> depths;
SamplerComparisonState nearer;
float lit(Texture2D<float> map, SamplerComparisonState test, float2 uv) {
  return map.SampleCmp(test, uv, 0.5);
}
float4 main(float2 uv : TEXCOORD0) : SV_Target { return lit(depths, nearer, uv); }
