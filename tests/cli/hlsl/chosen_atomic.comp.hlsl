// An atomic and a store go to an image that each invocation chooses.
RWTexture2D<uint> even, odd;
[numthreads(8, 1, 1)]
void main(uint2 id : SV_DispatchThreadID) {
  RWTexture2D<uint> target = even;
  if (id.x & 1) target = odd;
  uint before;
  InterlockedAdd(target[uint2(0, 0)], 1, before);
  target[id + 1] = before;
}
