// Objects and their bytes.
#include <string.h>

#include "core/host/interpret/machine.h"

enum { ADDRESS_BITS = 47, PRIVATE_ADDRESS_BITS = 36, MAX_OBJECTS = 1 << 20 };

static uint32_t add_object(machine* x, object o) {
  if (x->objects.count == MAX_OBJECTS) machine_refuse(x);
  vec_push(x->heap, &x->objects, o);
  return x->objects.count - 1;
}

uint32_t memory_object_at(machine* x, place where) {
  where.offset = 0;
  uint32_t* known = hash_map_slot(&x->objects_by_place, place_hash(where));
  if (!*known) *known = add_object(x, (object){.place = where}) + 1;
  return *known - 1;
}

static uint32_t given_object(machine* x, place where, const given* contents) {
  for (uint32_t i = 0; contents && i < x->objects.count; i++) {
    const given* other = x->objects.items[i].contents;
    if (other && other->words == contents->words) return i;
  }
  uint32_t index = memory_object_at(x, where);
  x->objects.items[index].contents = contents;
  return index;
}

static uint32_t decoration_number(const spvp_module* m, spvp_inst target, SpvDecoration kind) {
  return spvp_decoration_value(m, spvp_decoration(m, target, kind));
}

static uint32_t resource_object(machine* x, spvp_inst variable, place_kind kind) {
  const spvp_module* m = x->m;
  uint64_t set = decoration_number(m, variable, SpvDecorationDescriptorSet);
  place where = {kind, 0, set << 32 | decoration_number(m, variable, SpvDecorationBinding), 0};
  if (!spvp_decoration(m, variable, SpvDecorationBinding)) {
    // Buffers without a binding cannot be told apart from one module to the next.
    if (kind == PLACE_STORAGE && spvp_is_used(m, variable)) machine_refuse(x);
    where.number = ~(uint64_t)decoration_number(m, variable, SpvDecorationLocation);
  }
  if (kind == PLACE_STORAGE && x->inputs->aliases &&
      spvp_decoration(m, variable, SpvDecorationAliased)) {
    where = (place){.kind = PLACE_ALIASED};
  }
  return given_object(x, where, set ? NULL : input_given(x, GIVEN_BUFFER, where.number));
}

static uint32_t linked_object(machine* x, spvp_inst linkage) {
  place where = {.kind = PLACE_LINKED};
  for (const char* c = spvp_string(x->m, linkage, 2); *c; c++) {
    where.number = mix(where.number, (uint8_t)*c);
  }
  return memory_object_at(x, where);
}

// All Workgroup blocks are views of the same bytes.
static uint32_t shared_block_object(machine* x) {
  uint32_t index = memory_object_at(x, (place){.kind = PLACE_NONE});
  x->objects.items[index].lifetime = LIFETIME_WORKGROUP;
  return index;
}

uint32_t memory_declare(machine* x, spvp_inst variable) {
  const spvp_module* m = x->m;
  bool is_typed = spvp_opcode(m, variable) == SpvOpVariable;
  spvp_type type = is_typed ? spvp_pointee_of(m, variable) : spvp_operand(m, variable, 1);
  object own = {.lifetime = LIFETIME_INVOCATION, .size = layout_of(x, type)->size};
  type = spvp_without_arrays(m, type);
  spvp_inst linkage = spvp_decoration(m, variable, SpvDecorationLinkageAttributes);
  bool is_kernel = spvp_operand(m, spvp_first(m, SPVP_MEMORY_MODEL), 1) == SpvMemoryModelOpenCL;
  switch (spvp_operand(m, variable, 0)) {
    case SpvStorageClassFunction:
    case SpvStorageClassInput:
    case SpvStorageClassOutput:
      return add_object(x, own);
    case SpvStorageClassPrivate:
      return linkage ? linked_object(x, linkage) : add_object(x, own);
    case SpvStorageClassWorkgroup:
      if (spvp_decoration(m, type, SpvDecorationBlock)) return shared_block_object(x);
      own.lifetime = LIFETIME_WORKGROUP;
      return add_object(x, own);
    case SpvStorageClassPushConstant:
      return given_object(x, (place){.kind = PLACE_PUSH_CONSTANTS},
                          input_given(x, GIVEN_PUSH_CONSTANTS, 0));
    case SpvStorageClassStorageBuffer:
      return resource_object(x, variable, PLACE_STORAGE);
    case SpvStorageClassUniform:
      return resource_object(
          x, variable,
          spvp_decoration(m, type, SpvDecorationBufferBlock) ? PLACE_STORAGE : PLACE_UNIFORM);
    case SpvStorageClassUniformConstant:
    case SpvStorageClassCrossWorkgroup:
      if (!is_kernel) return resource_object(x, variable, PLACE_DESCRIPTOR);
      own.lifetime = LIFETIME_RUN;
      return linkage ? linked_object(x, linkage) : add_object(x, own);
    default:
      if (spvp_is_used(m, variable)) machine_refuse(x);
      return add_object(x, own);
  }
}

// NULL if nothing was written there and `makes` is false.
static page* page_at(machine* x, uint32_t index, uint64_t offset, bool makes) {
  const object* o = &x->objects.items[index];
  offset = spvp_truncate(offset, ADDRESS_BITS) / PAGE_BYTES * PAGE_BYTES;
  uint64_t address = offset;
  uint32_t owner = o->lifetime == LIFETIME_WORKGROUP ? x->workgroup : 0;
  if (o->lifetime == LIFETIME_INVOCATION) {
    owner = x->self->number;
    address ^= (uint64_t)x->self->seat << PRIVATE_ADDRESS_BITS;
  }
  uint64_t key = (uint64_t)index << (ADDRESS_BITS - 3) | address / PAGE_BYTES;
  uint32_t known = hash_map_get(&x->pages_by_address, key);
  page* p = known ? x->pages.items[known - 1] : NULL;
  if (p && p->owner == owner) return p;
  if (!makes) return NULL;
  if (!p) {
    p = ARENA_RAW(&x->arena, page, 1);
    vec_push(x->heap, &x->pages, p);
    *hash_map_slot(&x->pages_by_address, key) = x->pages.count;
  }
  *p = (page){.offset = offset, .object = index, .owner = owner};
  return p;
}

void memory_forget(machine* x, uint32_t index) {
  uint64_t size = x->objects.items[index].size;
  if (size > (uint64_t)MAX_SCALARS * PAGE_BYTES) machine_refuse(x);
  for (uint64_t offset = 0; offset < size && !x->stop; offset += PAGE_BYTES, x->steps++) {
    page* p = page_at(x, index, offset, false);
    if (p) p->owner = 0;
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

static void note_reach(machine* x, scalar pointer, uint8_t form) {
  place_kind kind = x->objects.items[pointer.object].place.kind;
  if (x->original || (kind != PLACE_STORAGE && kind != PLACE_UNIFORM && kind != PLACE_ALIASED)) {
    return;
  }
  extent* e = memory_extent(x, pointer);
  uint64_t reach = pointer.bits % DESCRIPTOR_STRIDE + form_size(form);
  if (reach > e->reach) e->reach = reach;
}

static bool may_access(machine* x, scalar pointer, uint8_t form) {
  if (!machine_relies_on(x, pointer)) return false;
  if (pointer.form != FORM_POINTER || pointer.object >= x->objects.count || !form) {
    machine_refuse(x);
    return false;
  }
  uint64_t size = x->objects.items[pointer.object].size;
  if (size && (pointer.bits >= size || form_size(form) > size - pointer.bits)) {
    machine_stop(x, STOP_UNDEFINED, "accesses memory outside its variable");
  }
  note_reach(x, pointer, form);
  return !x->stop;
}

static scalar unwritten(machine* x, scalar pointer, uint8_t form) {
  const object* o = &x->objects.items[pointer.object];
  scalar s = {.form = form, .doubt = DOUBT_UNDEFINED};
  if (o->contents) {
    uint64_t size = (uint64_t)o->contents->word_count * sizeof(uint32_t);
    if (pointer.bits >= size || form_size(form) > size - pointer.bits) return s;
    memcpy(&s.bits, (const char*)o->contents->words + pointer.bits, form_size(form));
    return scalar_of(form, s.bits);
  }
  place where = o->place;
  where.offset = spvp_truncate(pointer.bits, ADDRESS_BITS);
  return where.kind == PLACE_NONE ? s : input_read_memory(x, where, form);
}

// The stores that the bytes of a scalar come from; NULL for one that was never written.
typedef struct sources {
  const scalar* stores[sizeof(uint64_t)];
  uint8_t positions[sizeof(uint64_t)];
  uint32_t written;
  bool is_whole;
} sources;

static sources sources_of(machine* x, scalar pointer, uint32_t size) {
  sources s = {.is_whole = true};
  const page* p = NULL;
  for (uint32_t i = 0; i < size; i++) {
    uint32_t at = (pointer.bits + i) % PAGE_BYTES;
    if (!i || !at) p = page_at(x, pointer.object, pointer.bits + i, false);
    if (!p || !p->bytes[at].form) continue;
    s.stores[i] = &p->bytes[at];
    s.positions[i] = p->positions[at];
    s.written++;
    s.is_whole &= s.positions[i] == i;
  }
  s.is_whole &= s.written == size && s.stores[0] && form_size(s.stores[0]->form) == size;
  return s;
}

bool memory_is_whole(machine* x, scalar pointer, uint8_t form) {
  return sources_of(x, pointer, form_size(form)).is_whole;
}

scalar memory_read(machine* x, scalar pointer, uint8_t form) {
  if (!may_access(x, pointer, form)) return (scalar){.form = form, .doubt = DOUBT_UNDEFINED};
  uint32_t size = form_size(form);
  sources from = sources_of(x, pointer, size);
  if (from.is_whole && from.stores[0] && from.stores[0]->form == form) return *from.stores[0];
  scalar s = from.written < size ? unwritten(x, pointer, form) : scalar_of(form, 0);
  for (uint32_t i = 0; i < size; i++) {
    const scalar* store = from.stores[i];
    if (!store) continue;
    s.bits &= ~(UINT64_C(0xFF) << 8 * i);
    s.bits |= (store->bits >> 8 * from.positions[i] & 0xFF) << 8 * i;
    s.doubt |= store->doubt & DOUBT_ANY;
    // The bits of an inexact float, or of a variable's address, are not ours to rely on.
    if (store->object || store->doubt & DOUBT_ZERO_SIGN) s.doubt |= DOUBT_UNSURE;
  }
  s.bits = spvp_truncate(s.bits, form_width(form));
  return s;
}

void memory_write(machine* x, scalar pointer, scalar s) {
  if (!may_access(x, pointer, s.form)) return;
  page* p = NULL;
  for (uint32_t i = 0; i < form_size(s.form); i++) {
    uint32_t at = (pointer.bits + i) % PAGE_BYTES;
    if (!i || !at) p = page_at(x, pointer.object, pointer.bits + i, true);
    p->bytes[at] = s;
    p->positions[at] = i;
  }
}

void memory_load(machine* x, scalar pointer, spvp_type type, value out) {
  part whole = {.type = type, .offset = pointer.bits, .matrix = pointer.matrix};
  for (uint32_t i = 0; i < out.count; i++) {
    part leaf = part_scalar(x, whole, i);
    pointer.bits = leaf.offset;
    out.at[i] = memory_read(x, pointer, layout_of(x, leaf.type)->form);
  }
}

void memory_store(machine* x, scalar pointer, spvp_type type, value v) {
  part whole = {.type = type, .offset = pointer.bits, .matrix = pointer.matrix};
  if (layout_of(x, type)->scalars != v.count) machine_refuse(x);
  x->steps += v.count;
  for (uint32_t i = 0; i < v.count && !x->stop; i++) {
    pointer.bits = part_scalar(x, whole, i).offset;
    memory_write(x, pointer, v.at[i]);
  }
}
