// Atomics reach an image through a parameter and a struct.
RWTexture2D<uint> counts;
RWBuffer<uint> totals;
struct Targets { RWTexture2D<uint> image; RWBuffer<uint> list; };
void count(RWTexture2D<uint> image, uint2 at) { InterlockedAdd(image[at], 1); }
[numthreads(8, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  Targets t = {counts, totals};
  count(t.image, id.xy);
  uint before;
  InterlockedMax(t.list[id.x], id.y, before);
  t.image[id.yx] = before;
}
