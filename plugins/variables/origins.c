// Finds the memory that a value is a copy of. A front end may have rebuilt the value element by
// element, in a type with another layout.
#include "origins.h"

enum { DEEPEST_VALUE = 16, MOST_STEPS = 1 << 16 };

// Marks an index that is a value rather than a number.
static const uint64_t IS_VALUE = 1ULL << 32;

static bool append(place* p, uint64_t index) {
  if (p->depth == DEEPEST_PLACE) return false;
  p->indices[p->depth++] = index;
  return true;
}

bool find_place(const spvp_module* m, spvp_inst pointer, place* p) {
  spvp_inst chains[DEEPEST_PLACE];
  uint32_t count = 0;
  for (; spvp_is_access_chain(m, pointer); pointer = spvp_chain_base(m, pointer)) {
    if (count == DEEPEST_PLACE || spvp_is(m, pointer, SPVP_NON_UNIFORM)) return false;
    chains[count++] = pointer;
  }
  *p = (place){.base = pointer};
  while (count--) {
    spvp_foreach (spvp_chain_indices(m, chains[count]), index) {
      bool is_number = spvp_is_scalar_constant(m, index) && spvp_constant_signed(m, index) >= 0 &&
                       spvp_constant_signed(m, index) <= INT32_MAX;
      if (!append(p, is_number ? spvp_constant_bits(m, index) : IS_VALUE | index)) return false;
    }
  }
  return spvp_pointee_of(m, pointer) && !spvp_is(m, pointer, SPVP_NON_UNIFORM);
}

spvp_type type_at(const spvp_module* m, const place* p) {
  spvp_type type = spvp_pointee_of(m, p->base);
  for (uint32_t i = 0; i < p->depth; i++) {
    type = spvp_element_type(m, type, p->indices[i] & IS_VALUE ? 0 : (uint32_t)p->indices[i]);
  }
  return type;
}

bool is_same_place(const place* a, const place* b) {
  return a->base == b->base && a->depth == b->depth &&
         !memcmp(a->indices, b->indices, a->depth * sizeof *a->indices);
}

bool drop_path(place* p, const place* path) {
  if (p->depth < path->depth) return false;
  p->depth -= path->depth;
  for (uint32_t i = 0; i < path->depth; i++) {
    if (path->indices[i] & IS_VALUE || path->indices[i] != p->indices[p->depth + i]) return false;
  }
  return true;
}

spvp_inst emit_pointer(spvp_module* m, spvp_inst load, const place* p) {
  spvp_inst start = spvp_load_pointer(m, load);
  place loaded = {0};
  if (!find_place(m, start, &loaded) || loaded.depth > p->depth) {
    start = p->base;
    loaded.depth = 0;
  }
  if (loaded.depth == p->depth) return start;
  uint32_t indices[DEEPEST_PLACE];
  for (uint32_t i = loaded.depth; i < p->depth; i++) {
    uint32_t index = (uint32_t)p->indices[i];
    indices[i] = p->indices[i] & IS_VALUE ? index : spvp_uint(m, index);
  }
  return spvp_emit_chain(m, spvp_before(m, load), start,
                         spvp_span_of(indices + loaded.depth, p->depth - loaded.depth));
}

static bool trace_load(tracer* t, spvp_inst load, place* p) {
  spvp_module* m = t->m;
  spvp_inst pointer = spvp_load_pointer(m, load);
  SpvStorageClass storage = spvp_storage_of(m, pointer);
  // What an address points to may be less aligned than the loads from the copy assume.
  if (storage == SpvStorageClassFunction || !spvp_is_plain_access(m, load) ||
      spvp_is_physical_pointer(m, spvp_type_of(m, pointer))) {
    return false;
  }
  spvp_stability stability = spvp_stability_of(m, pointer);
  bool is_buffer = storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassUniform;
  if (stability != SPVP_READ_ONLY && (stability != SPVP_ORDINARY || !is_buffer)) return false;
  if (t->first_load && spvp_parent(m, t->first_load) != spvp_parent(m, load)) return false;
  if (!t->first_load || spvp_precedes(m, load, t->first_load)) t->first_load = load;
  return find_place(m, pointer, p);
}

// NOLINTBEGIN(misc-no-recursion): no deeper than `depth`.
static bool trace(tracer* t, spvp_inst value, place* p, int depth);

static bool trace_construction(tracer* t, spvp_inst value, place* p, int depth) {
  const spvp_module* m = t->m;
  uint32_t count = spvp_operand_count(m, value);
  for (uint32_t i = 0; i < count; i++) {
    place part = {0}, path = {.depth = 1, .indices = {i}};
    if (!trace(t, spvp_operand(m, value, i), &part, depth) || !drop_path(&part, &path))
      return false;
    if (i && !is_same_place(&part, p)) return false;
    *p = part;
  }
  return count && spvp_opcode(m, type_at(m, p)) == spvp_opcode(m, spvp_type_of(m, value)) &&
         spvp_element_count(m, type_at(m, p)) == count;
}

static bool trace(tracer* t, spvp_inst value, place* p, int depth) {
  const spvp_module* m = t->m;
  if (!depth || ++t->steps > MOST_STEPS || spvp_is(m, value, SPVP_NON_UNIFORM)) return false;
  switch (spvp_opcode(m, value)) {
    case SpvOpLoad:
      return trace_load(t, value, p);
    case SpvOpCopyObject:
    case SpvOpCopyLogical:
      return trace(t, spvp_source(m, value), p, depth - 1);
    case SpvOpCompositeExtract:
      if (!trace(t, spvp_source(m, value), p, depth - 1)) return false;
      spvp_foreach (spvp_extract_indices(m, value), index) {
        if (!append(p, index)) return false;
      }
      return true;
    case SpvOpCompositeConstruct:
      return trace_construction(t, value, p, depth - 1);
    default:
      return false;
  }
}
// NOLINTEND(misc-no-recursion)

bool find_origin(tracer* t, spvp_inst value, place* p) { return trace(t, value, p, DEEPEST_VALUE); }
