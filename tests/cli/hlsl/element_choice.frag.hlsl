// A run-time branch chooses between elements of one array.
Texture2D layers[4];
SamplerState smooth;
cbuffer Choice { int which; };
float4 main(float2 uv : TEXCOORD0) : SV_Target {
  Texture2D image = layers[0];
  if (which > 2) image = layers[3];
  return image.Sample(smooth, uv);
}
