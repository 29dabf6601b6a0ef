// A sample's texel offset comes from a buffer.
Texture2D image;
SamplerState smooth;
cbuffer Settings { int2 offset; };
float4 main(float2 uv : TEXCOORD0) : SV_Target { return image.Sample(smooth, uv, offset); }
