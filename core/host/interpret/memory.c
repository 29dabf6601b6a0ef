// Reads and writes the bytes of objects.
#include "core/host/interpret/memory.h"

#include <string.h>

#include "core/host/interpret/checks.h"
#include "core/host/interpret/handle.h"
#include "core/host/interpret/inputs.h"
#include "core/host/interpret/interface.h"
#include "core/host/interpret/layout.h"
#include "core/host/interpret/objects.h"
#include "core/host/interpret/ordering.h"

enum { ADDRESS_BITS = 47, PRIVATE_ADDRESS_BITS = 36 };

static uint64_t address_of(uint64_t offset) { return offset & ((UINT64_C(1) << ADDRESS_BITS) - 1); }

static uint32_t owner_of(const machine* x, const object* o) {
  if (o->lifetime == LIFETIME_RUN) return 0;
  return o->lifetime == LIFETIME_WORKGROUP ? x->workgroup : x->self->number;
}

// A page of private memory passes to the next invocation that runs in the same context, and one of
// shared memory to the next workgroup.
static page* find_page(machine* x, uint32_t index, uint64_t offset, uint32_t owner, bool makes) {
  object* o = &x->objects.items[index];
  uint64_t address = offset;
  if (o->lifetime == LIFETIME_INVOCATION) {
    address ^= (uint64_t)x->self->context << PRIVATE_ADDRESS_BITS;
  }
  uint64_t key = (uint64_t)index << (ADDRESS_BITS - 4) | address / PAGE_BYTES;
  uint32_t known = hash_map_get(&x->pages_by_address, key);
  page* p = known ? x->pages.items[known - 1] : NULL;
  if (p && p->owner == owner) return o->recent = p;
  if (!makes) return NULL;
  if (!p) {
    p = ARENA_RAW(&x->arena, page, 1);
    vec_push(x->heap, &x->pages, p);
    *hash_map_slot(&x->pages_by_address, key) = x->pages.count;
  }
  p->offset = offset;
  p->object = index;
  p->owner = owner;
  memset(p->positions, 0, sizeof p->positions);
  return o->recent = p;
}

// NULL if nothing was written there and `makes` is false.
static page* page_at(machine* x, uint32_t index, uint64_t offset, bool makes) {
  const object* o = &x->objects.items[index];
  offset = address_of(offset) / PAGE_BYTES * PAGE_BYTES;
  uint32_t owner = owner_of(x, o);
  if (o->recent && o->recent->offset == offset && o->recent->owner == owner) return o->recent;
  return find_page(x, index, offset, owner, makes);
}

void memory_forget(machine* x, uint32_t index) {
  uint64_t size = x->objects.items[index].size;
  if (size > (uint64_t)MAX_SCALARS * sizeof(uint64_t)) machine_refuse(x);
  for (uint64_t offset = 0; offset < size && !x->stop; offset += PAGE_BYTES, x->steps++) {
    page* p = page_at(x, index, offset, false);
    if (p) memset(p->positions, 0, sizeof p->positions);
  }
}

extent* memory_extent(machine* x, scalar pointer) {
  place where = x->objects.items[pointer.object].place;
  where.offset = pointer.bits / DESCRIPTOR_STRIDE;
  if (x->original) x = x->original;
  uint32_t* known = hash_map_slot(&x->extents_by_buffer, place_hash(where));
  if (!*known) {
    vec_push(x->heap, &x->extents, (extent){0});
    *known = x->extents.count;
  }
  return &x->extents.items[*known - 1];
}

bool memory_was_overrun(const machine* x) {
  for (uint32_t i = 0; i < x->extents.count; i++) {
    extent e = x->extents.items[i];
    if (e.end && e.reach > e.end) return true;
  }
  return false;
}

static void note_reach(machine* x, scalar pointer, uint8_t format) {
  place_kind kind = x->objects.items[pointer.object].place.kind;
  if (kind != PLACE_STORAGE && kind != PLACE_UNIFORM && kind != PLACE_ALIASED) return;
  extent* e = memory_extent(x, pointer);
  uint64_t reach = pointer.bits % DESCRIPTOR_STRIDE + format_size(format);
  if (reach > e->reach) e->reach = reach;
}

static bool may_access(machine* x, scalar pointer, uint8_t format) {
  if (!machine_relies_on(x, pointer)) return false;
  if (pointer.format != FORMAT_POINTER || pointer.object >= x->objects.count || !format) {
    machine_refuse(x);
    return false;
  }
  uint64_t size = x->objects.items[pointer.object].size;
  if (size && (pointer.bits >= size || format_size(format) > size - pointer.bits)) {
    machine_fault(x, "accesses memory outside its variable");
    return false;
  }
  if (!x->original && x->inputs->survey->has_array_lengths) note_reach(x, pointer, format);
  return true;
}

uint8_t* resource_byte(const interpret_resource* resource, uint64_t offset) {
  if (resource->kind == RESOURCE_IMAGE) {
    uint64_t column = texel_coordinate(offset, 0);
    uint64_t texel = (uint64_t)texel_coordinate(offset, 1) * resource->width + column;
    uint64_t byte = offset % TEXEL_COMPONENT_BYTES;
    if (column >= resource->width || texel_coordinate(offset, 2) || byte >= 4) return NULL;
    offset = (texel * 4 + texel_component(offset)) * sizeof(uint32_t) + byte;
  }
  return offset / sizeof(uint32_t) < resource->word_count ? (uint8_t*)resource->words + offset
                                                          : NULL;
}

static scalar read_resource(const interpret_resource* resource, uint64_t offset, uint8_t format) {
  uint64_t bits = 0;
  for (uint32_t i = 0; i < format_size(format); i++) {
    const uint8_t* byte = resource_byte(resource, offset + i);
    if (!byte) return scalar_undefined(format);
    bits |= (uint64_t)*byte << 8 * i;
  }
  return scalar_of(format, bits);
}

static scalar read_unwritten(machine* x, scalar pointer, uint8_t format) {
  const object* o = &x->objects.items[pointer.object];
  if (o->contents) return read_resource(o->contents, pointer.bits, format);
  if (o->varyings && o->varyings->is_input) {
    varying v = interface_find(x, pointer);
    if (v.format == format) return input_read_varying(x, v, pointer.flags & POINTER_VOLATILE);
    machine_refuse(x);
  }
  place where = o->place;
  if (where.kind == PLACE_NONE) return scalar_undefined(format);
  where.offset = address_of(pointer.bits);
  where.invocation = owner_of(x, o);
  if (where.kind == PLACE_DESCRIPTOR && format == FORMAT_HANDLE) {
    return (scalar){handle_of(where), .format = format, .flags = pointer.flags & POINTER_INDEXED};
  }
  return input_read_memory(x, where, format);
}

// The bits of an inexact float, or of a variable's address, are not ours to rely on.
static scalar byte_of(const machine* x, scalar whole, uint32_t position) {
  scalar byte = scalar_of(8, whole.bits >> 8 * position);
  byte.flags = whole.flags & (VALUE_UNRELIABLE | VALUE_NARROWED);
  bool is_inexact = x->has_bounds && (whole.object || whole.flags & VALUE_EITHER_ZERO);
  if (is_inexact) byte.flags |= VALUE_UNSTABLE;
  return byte;
}

// Puts a scalar together from whatever stores wrote its bytes.
static scalar read_bytes(machine* x, scalar pointer, uint8_t format) {
  scalar s = scalar_of(format, 0);
  uint64_t written = 0;
  const page* p = NULL;
  for (uint32_t i = 0; i < format_size(format); i++) {
    uint32_t at = (pointer.bits + i) % PAGE_BYTES;
    if (!i || !at) p = page_at(x, pointer.object, pointer.bits + i, false);
    if (!p || !p->positions[at]) continue;
    uint32_t position = p->positions[at] - 1;
    scalar byte = byte_of(x, p->scalars[at - position], position);
    s.bits |= byte.bits << 8 * i;
    s.flags |= byte.flags;
    written |= UINT64_C(0xFF) << 8 * i;
  }
  if (!written) return read_unwritten(x, pointer, format);
  if (written != scalar_of(8 * format_size(format), UINT64_MAX).bits) {
    scalar rest = read_unwritten(x, pointer, format);
    s.bits |= rest.bits & ~written;
    s.flags |= rest.flags;
  }
  s.bits = scalar_of(format, s.bits).bits;
  return s;
}

scalar memory_peek(machine* x, scalar pointer, uint8_t format) {
  const page* p = page_at(x, pointer.object, pointer.bits, false);
  uint32_t at = pointer.bits % PAGE_BYTES;
  if (p && p->positions[at] == 1 && p->scalars[at].format == format) return p->scalars[at];
  if (!p && at + format_size(format) <= PAGE_BYTES) return read_unwritten(x, pointer, format);
  return read_bytes(x, pointer, format);
}

uint8_t memory_format_at(machine* x, scalar pointer) {
  const page* p = page_at(x, pointer.object, pointer.bits, false);
  uint32_t at = pointer.bits % PAGE_BYTES;
  return p && p->positions[at] == 1 ? p->scalars[at].format : 0;
}

static void split_into_bytes(const machine* x, page* p, uint32_t start) {
  scalar whole = p->scalars[start];
  for (uint32_t i = 0; i < format_size(whole.format); i++) {
    p->scalars[start + i] = byte_of(x, whole, i);
    p->positions[start + i] = 1;
  }
}

// The scalar must lie within one page.
static void put_in_page(machine* x, uint32_t index, uint64_t offset, scalar s) {
  page* p = page_at(x, index, offset, true);
  uint32_t at = offset % PAGE_BYTES;
  if (p->positions[at] != 1 || p->scalars[at].format != s.format) {
    uint32_t size = format_size(s.format);
    for (uint32_t i = at; i < at + size; i++) {
      if (p->positions[i]) split_into_bytes(x, p, i + 1 - p->positions[i]);
    }
    for (uint32_t i = 0; i < size; i++) p->positions[at + i] = i + 1;
  }
  p->scalars[at] = s;
}

static void put(machine* x, scalar pointer, scalar s) {
  uint32_t size = format_size(s.format);
  if (pointer.bits % PAGE_BYTES + size <= PAGE_BYTES) {
    put_in_page(x, pointer.object, pointer.bits, s);
    return;
  }
  for (uint32_t i = 0; i < size; i++) {
    put_in_page(x, pointer.object, pointer.bits + i, byte_of(x, s, i));
  }
}

static void check_race(machine* x, scalar pointer, access_kind kind) {
  if (is_out_of_order(x, pointer, kind) && !x->original) machine_fault(x, "has a data race");
}

// Each volatile access to a scalar is an output, so the changed module may add one but lose none.
static void note_volatile(machine* x, scalar pointer, access_kind kind) {
  const object* o = &x->objects.items[pointer.object];
  place where = o->place;
  if (where.kind == PLACE_NONE || where.kind == PLACE_DESCRIPTOR || where.kind == PLACE_PAYLOAD ||
      x->self->is_helper) {
    return;
  }
  where.invocation = x->self->number;
  where.offset = address_of(pointer.bits);
  where.element = kind == ACCESS_WRITE;
  where.element += 2 * ++*hash_map_slot(&x->volatile_accesses, place_hash(where));
  vec_push(x->heap, &x->outputs, (observation){where, scalar_of(FORMAT_BOOL, true)});
}

scalar memory_read(machine* x, scalar pointer, uint8_t format) {
  if (!may_access(x, pointer, format)) return scalar_undefined(format);
  if (x->inputs->survey->has_ordering) ordering_access(x, pointer, ACCESS_READ);
  if (x->interleaves) check_race(x, pointer, ACCESS_READ);
  if (pointer.flags & POINTER_VOLATILE) note_volatile(x, pointer, ACCESS_READ);
  scalar s = memory_peek(x, pointer, format);
  if (pointer.flags & VALUE_HALF) relax_precision(x, &s);
  return s;
}

// A helper invocation can write only the memory that it keeps to itself.
static bool is_suppressed(const machine* x, scalar pointer) {
  return x->self->is_helper && x->objects.items[pointer.object].lifetime != LIFETIME_INVOCATION;
}

// Even a store of the value that is there already can undo that of an invocation outside the run.
static void note_added_store(machine* x, scalar pointer) {
  const object* o = &x->objects.items[pointer.object];
  if (x->added_store.reason || o->lifetime != LIFETIME_RUN || o->place.kind == PLACE_NONE) return;
  const page* p = page_at(x->original, object_at(x->original, o->place), pointer.bits, false);
  if (p && p->positions[pointer.bits % PAGE_BYTES]) return;
  x->added_store = (incident){"stores to memory that the original leaves alone", x->current};
}

void memory_write(machine* x, scalar pointer, scalar s) {
  if (!may_access(x, pointer, s.format) || is_suppressed(x, pointer)) return;
  if (x->inputs->survey->has_ordering) ordering_access(x, pointer, ACCESS_WRITE);
  if (x->program->model == SpvExecutionModelMeshEXT) check_mesh_output(x, pointer);
  if (x->original) note_added_store(x, pointer);
  if (x->interleaves) {
    bool changes =
        !memory_format_at(x, pointer) || memory_peek(x, pointer, s.format).bits != s.bits;
    if (changes) check_race(x, pointer, ACCESS_WRITE);
  }
  if (pointer.flags & VALUE_HALF) relax_precision(x, &s);
  if (pointer.flags & POINTER_VOLATILE) note_volatile(x, pointer, ACCESS_WRITE);
  // Only HLSL that is yet to be legalised keeps a handle in a variable, and there it may diverge.
  if (s.format == FORMAT_HANDLE) s.flags &= ~POINTER_INDEXED;
  put(x, pointer, s);
}

scalar memory_update(machine* x, scalar pointer, uint8_t format, bool shows_order,
                     scalar (*update)(machine* x, const operation* op, scalar old),
                     const operation* op) {
  if (!may_access(x, pointer, format) || is_suppressed(x, pointer)) return scalar_undefined(format);
  ordering_access(x, pointer, ACCESS_ATOMIC);
  if (x->interleaves && is_out_of_order(x, pointer, ACCESS_ATOMIC) && shows_order) {
    x->depends_on_schedule = true;
  }
  scalar old = memory_peek(x, pointer, format);
  put(x, pointer, update(x, op, old));
  return old;
}

// Where a scalar of a value lies, and its format.
static uint8_t locate(const machine* x, const part* whole, uint32_t index, scalar* pointer) {
  const layout* l = layout_of(x, whole->type);
  if (l->format && l->scalars * format_size(l->format) == l->size && !whole->matrix) {
    pointer->bits = whole->offset + (uint64_t)index * format_size(l->format);
    return l->format;
  }
  part leaf = part_scalar(x, *whole, index);
  pointer->bits = leaf.offset;
  pointer->flags = leaf.flags;
  return layout_of(x, leaf.type)->format;
}

void memory_load(machine* x, scalar pointer, spvp_type type, value out) {
  part whole = {
      .type = type, .offset = pointer.bits, .matrix = pointer.matrix, .flags = pointer.flags};
  for (uint32_t i = 0; i < out.count; i++) {
    uint8_t format = locate(x, &whole, i, &pointer);
    out.at[i] = memory_read(x, pointer, format);
  }
}

void memory_store(machine* x, scalar pointer, spvp_type type, value v) {
  part whole = {
      .type = type, .offset = pointer.bits, .matrix = pointer.matrix, .flags = pointer.flags};
  if (layout_of(x, type)->scalars != v.count) machine_refuse(x);
  x->steps += v.count;
  for (uint32_t i = 0; i < v.count && !x->stop; i++) {
    locate(x, &whole, i, &pointer);
    memory_write(x, pointer, v.at[i]);
  }
}
