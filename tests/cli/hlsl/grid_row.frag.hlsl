// A row of an array of arrays of textures is a parameter.
Texture2D grid[2][3];
SamplerState smooth;
cbuffer Choice { int row, column; };
float4 pick(Texture2D images[3], float2 uv) { return images[column].Sample(smooth, uv); }
float4 main(float2 uv : TEXCOORD0) : SV_Target { return pick(grid[1], uv); }
