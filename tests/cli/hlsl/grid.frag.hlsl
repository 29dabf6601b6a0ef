// Textures are in an array of arrays.
Texture2D grid[2][3];
SamplerState smooth;
cbuffer Choice { int row, column; };
float4 main(float2 uv : TEXCOORD0) : SV_Target {
  Texture2D image = grid[row][column];
  return image.Sample(smooth, uv);
}
