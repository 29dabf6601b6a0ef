// A global array of textures is passed whole, and indexed at run time.
Texture2D layers[4];
SamplerState smooth;
cbuffer Choice { int which; };
float4 pick(Texture2D images[4], float2 uv) { return images[which].Sample(smooth, uv); }
float4 main(float2 uv : TEXCOORD0) : SV_Target { return pick(layers, uv); }
