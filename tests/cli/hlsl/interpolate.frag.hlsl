// An input is interpolated through a struct and a parameter.
struct Inputs { float4 position : SV_Position; float2 uv : TEXCOORD0; };
float2 centred(float2 value) { return EvaluateAttributeAtCentroid(value); }
float4 main(Inputs i) : SV_Target {
  return float4(centred(i.uv), EvaluateAttributeAtSample(i.uv, 1));
}
