// Lifts a grid by a height map, and fades it into fog.
struct Vertex {
  float3 position : POSITION;
  float2 uv : TEXCOORD0;
  float4 colour : COLOR0;
};
struct Varyings {
  float4 position : SV_Position;
  float3 normal : NORMAL;
  float2 uv : TEXCOORD0;
  float4 colour : COLOR0;
};
cbuffer Scene : register(b0) {
  float4x4 world, view_projection;
  float4 fog;
  float3 eye;
  float texel;
};
Texture2D heights : register(t1);
SamplerState linear_sampler : register(s2);

float height_at(float2 uv) { return heights.SampleLevel(linear_sampler, uv, 0).r * 40.0; }

Varyings main(Vertex vertex) {
  Varyings result = (Varyings)0;
  float height = height_at(vertex.uv);
  float2 slope = float2(height_at(vertex.uv + float2(texel, 0)), height_at(vertex.uv + float2(0, texel)));
  float4 placed = mul(world, float4(vertex.position.x, height, vertex.position.z, 1.0));
  result.position = mul(view_projection, placed);
  result.normal = mul((float3x3)world, normalize(float3(height - slope.x, 1.0, height - slope.y)));
  result.uv = vertex.uv * 16.0;
  result.colour = lerp(vertex.colour, float4(fog.rgb, 1.0), saturate(distance(eye, placed.xyz) * fog.a));
  return result;
}
