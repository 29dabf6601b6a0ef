// Buffers are parameters, beside one with a counter.
struct Item { float4 position; float mass; };
StructuredBuffer<Item> items;
RWStructuredBuffer<Item> moved;
AppendStructuredBuffer<uint> heavy;
RWByteAddressBuffer bytes;
Item fetch(StructuredBuffer<Item> from, uint at) { return from[at]; }
void put(RWStructuredBuffer<Item> to, uint at, Item item) { to[at] = item; }
void tally(RWByteAddressBuffer to, uint at) { to.Store(at * 4, to.Load(0) + 1); }
[numthreads(8, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  Item item = fetch(items, id.x);
  put(moved, id.x, item);
  if (item.mass > 1) heavy.Append(id.x);
  tally(bytes, id.x);
}
