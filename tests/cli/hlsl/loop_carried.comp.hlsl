// A struct with an image is updated in a loop that does not unroll.
RWTexture2D<float4> canvas;
struct Pen { RWTexture2D<float4> image; uint2 at; };
void advance(inout Pen p) {
  p.image[p.at] = 1;
  p.at.x++;
}
[numthreads(8, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  Pen p = {canvas, id.xy};
  while (p.at.x < id.z) {
    if (p.at.y == 3) break;
    advance(p);
  }
}
