// Compares outputs, side effects and written memory, by their bits first and then within bounds.
#include "core/host/interpret/compare.h"

#include <math.h>

#include "core/host/interpret/inputs.h"
#include "core/host/interpret/interface.h"
#include "core/host/interpret/memory.h"
#include "core/host/interpret/objects.h"
#include "core/host/interpret/rounding.h"

// The bounds of rounding.c are estimates, so a difference must exceed them this many times.
#define TOLERANCE 8
// An unstable value has no bound, but it still agrees with one that is this few roundings away.
#define UNSTABLE_ROUNDINGS 16

static bool is_close(scalar a, scalar b, bool is_unstable) {
  if (a.format != b.format || !format_is_float(a.format)) return false;
  double size = fmin(fabs(real_of(a)), fabs(real_of(b)));
  double bound = size * rounding_unit(a.format);
  bound = is_unstable ? bound * UNSTABLE_ROUNDINGS : bound + a.error + b.error;
  return fabs(real_of(a) - real_of(b)) <= TOLERANCE * bound;
}

static bool is_nan(scalar s) { return format_is_float(s.format) && isnan(real_of(s)); }

static bool has_lost_precision(scalar a, scalar b) {
  if (a.flags & VALUE_HALF || format_width(b.format) <= 16) return false;
  return b.flags & VALUE_HALF ||
         (b.format == (FORMAT_FLOAT | 64) && b.flags & ~a.flags & VALUE_SINGLE);
}

static agreement agreement_of(const machine* x, scalar a, scalar b) {
  if (!a.format) return DIFFERS;
  bool is_unstable = (a.flags | b.flags) & VALUE_UNSTABLE;
  if (a.flags & VALUE_ARBITRARY) return AGREES_EXACTLY;
  if (!b.format || b.flags & VALUE_ARBITRARY) return is_unstable ? DIFFERS_UNSTABLY : DIFFERS;
  agreement found = DIFFERS;
  // Devices choose the bits of the NaNs that they compute.
  if (a.bits == b.bits || (is_unstable && is_nan(a) && is_nan(b))) {
    found = AGREES_EXACTLY;
  } else if (x->has_bounds && !x->inputs->exact_floats && is_close(a, b, is_unstable)) {
    found = AGREES_WITHIN_BOUNDS;
  } else if (is_unstable) {
    return DIFFERS_UNSTABLY;
  }
  return found != DIFFERS && has_lost_precision(a, b) ? DIFFERS_IN_PRECISION : found;
}

static void compare(comparison* c, const machine* x, place where, scalar a, scalar b) {
  agreement found = agreement_of(x, a, b);
  if (found > DIFFERS_UNSTABLY && where.kind == PLACE_UNINTERPRETED) found = DIFFERS_UNMODELLED;
  if (found > c->agreement) *c = (comparison){found, {where, a}, {where, b}};
}

// Finds a run's outputs by place. Two runs mostly list theirs in the same order.
typedef struct output_index {
  machine* x;
  hash_map by_place;
} output_index;

static scalar find_output(output_index* index, uint32_t guess, observation wanted) {
  const observation_vec* all = &index->x->outputs;
  if (guess < all->count && place_is_equal(all->items[guess].place, wanted.place)) {
    return all->items[guess].value;
  }
  for (uint32_t i = index->by_place.count ? all->count : 0; i < all->count; i++) {
    *hash_map_slot(&index->by_place, place_hash(all->items[i].place)) = i + 1;
  }
  uint32_t at = hash_map_get(&index->by_place, place_hash(wanted.place));
  if (at) return all->items[at - 1].value;
  // A payload that a module does not write keeps the value that came in.
  if (wanted.place.kind != PLACE_PAYLOAD) return (scalar){0};
  wanted.place.element = 0;
  return input_read_memory(index->x, wanted.place, wanted.value.format);
}

// The changed module may write an Output that the original leaves undefined, but add no effect.
static bool may_be_added(place where) {
  if (where.kind == PLACE_EFFECT || where.kind == PLACE_UNINTERPRETED) return where.offset != 0;
  return where.kind != PLACE_STREAM && where.kind != PLACE_PAYLOAD;
}

// For a shader that never writes one of these, the hardware has a default.
static bool has_default(SpvBuiltIn built_in) {
  return built_in == SpvBuiltInClipDistance || built_in == SpvBuiltInCullDistance ||
         built_in == SpvBuiltInLayer || built_in == SpvBuiltInViewportIndex ||
         built_in == SpvBuiltInSampleMask || built_in == SpvBuiltInFragDepth ||
         built_in == SpvBuiltInFragStencilRefEXT || built_in == SpvBuiltInCullPrimitiveEXT ||
         built_in == SpvBuiltInPrimitiveShadingRateKHR || built_in == SpvBuiltInViewportMaskNV;
}

static bool overrides_default(const machine* original, place where) {
  SpvBuiltIn built_in = (uint32_t)where.number;
  return where.kind == PLACE_BUILT_IN && has_default(built_in) &&
         !interface_may_write(original, built_in);
}

static void compare_outputs(comparison* c, machine* a, machine* b) {
  output_index in_a = {a, {.heap = a->heap}};
  output_index in_b = {b, {.heap = b->heap}};
  for (uint32_t i = 0; i < a->outputs.count; i++) {
    observation expected = a->outputs.items[i];
    compare(c, a, expected.place, expected.value, find_output(&in_b, i, expected));
  }
  for (uint32_t i = 0; i < b->outputs.count; i++) {
    observation found = b->outputs.items[i];
    if (may_be_added(found.place) && !overrides_default(a, found.place)) continue;
    compare(c, a, found.place, find_output(&in_a, i, found), found.value);
  }
}

// Looks at each scalar that `writer` stored, in both machines.
static void compare_writes(comparison* c, machine* a, machine* b, machine* writer) {
  for (uint32_t i = 0; i < writer->pages.count && c->agreement < DIFFERS; i++) {
    const page* p = writer->pages.items[i];
    object written = writer->objects.items[p->object];
    place where = written.place;
    if (where.kind == PLACE_NONE || written.lifetime != LIFETIME_RUN) continue;
    scalar in_a = pointer_to(object_at(a, where), 0);
    scalar in_b = pointer_to(object_at(b, where), 0);
    for (uint32_t at = 0; at < PAGE_BYTES; at++) {
      if (p->positions[at] != 1) continue;
      uint8_t format = p->scalars[at].format;
      in_a.bits = in_b.bits = where.offset = p->offset + at;
      if (writer == b && memory_format_at(a, in_a) == format) continue;
      scalar expected = memory_peek(a, in_a, format);
      compare(c, a, where, expected, memory_peek(b, in_b, format));
    }
  }
}

comparison compare_runs(machine* original, machine* changed) {
  comparison c = {0};
  compare_outputs(&c, original, changed);
  compare_writes(&c, original, changed, original);
  compare_writes(&c, original, changed, changed);
  return c;
}
