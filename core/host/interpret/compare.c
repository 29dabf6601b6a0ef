// Compares what two runs let the world see: outputs, side effects and written memory.
#include <math.h>

#include "core/host/interpret/machine.h"

// The bounds of rounding.c are estimates, so a difference must exceed them this many times.
#define TOLERANCE 8

static bool is_close(scalar a, scalar b) {
  if (a.form != b.form || !form_is_float(a.form)) return false;
  double size = fmin(fabs(real_of(a)), fabs(real_of(b)));
  double bound = (double)a.error + b.error + size * rounding_unit(a.form);
  return fabs(real_of(a) - real_of(b)) <= TOLERANCE * bound;
}

static bool is_inexact(scalar s) {
  return form_is_float(s.form) && (s.error != 0 || s.doubt & DOUBT_ZERO_SIGN);
}

static void compare(comparison* c, bool exact_floats, observation expected, observation found) {
  scalar a = expected.value;
  scalar b = found.value;
  if (c->differs || (a.doubt & DOUBT_ANY) == DOUBT_UNDEFINED) return;
  bool is_comparable = !b.form || a.form == b.form || !(is_inexact(a) || is_inexact(b));
  if ((a.doubt | b.doubt) & DOUBT_UNSURE || !is_comparable) {
    c->unsure++;
  } else if (b.form && !(b.doubt & DOUBT_UNDEFINED) &&
             (a.bits == b.bits || (!exact_floats && is_close(a, b)))) {
    c->agreed += expected.place.kind != PLACE_DISCARD || a.bits;
  } else {
    *c = (comparison){.differs = true, .expected = expected, .found = found};
  }
}

static void compare_outputs(comparison* c, machine* a, machine* b) {
  hash_map by_place = {.heap = b->heap};
  for (uint32_t i = 0; i < b->outputs.count; i++) {
    *hash_map_slot(&by_place, place_hash(b->outputs.items[i].place)) = i + 1;
  }
  for (uint32_t i = 0; i < a->outputs.count; i++) {
    observation expected = a->outputs.items[i];
    uint32_t at = hash_map_get(&by_place, place_hash(expected.place));
    compare(c, a->inputs->exact_floats, expected,
            at ? b->outputs.items[at - 1] : (observation){.place = expected.place});
  }
}

static void compare_effects(comparison* c, const machine* a, const machine* b) {
  for (uint32_t i = 0; !c->differs && (i < a->effects.count || i < b->effects.count); i++) {
    observation expected = i < a->effects.count ? a->effects.items[i] : (observation){0};
    observation found = i < b->effects.count ? b->effects.items[i] : (observation){0};
    if (place_hash(expected.place) == place_hash(found.place)) {
      compare(c, a->inputs->exact_floats, expected, found);
    } else {
      *c = (comparison){.differs = true, .expected = expected, .found = found};
    }
  }
}

static scalar pointer_at(machine* x, place where) {
  return (scalar){.bits = where.offset, .object = memory_object_at(x, where), .form = FORM_POINTER};
}

// Looks at each scalar that `writer` stored, in both machines.
static void compare_writes(comparison* c, machine* a, machine* b, machine* writer) {
  for (uint32_t i = 0; i < writer->pages.count && !c->differs; i++) {
    const page* p = writer->pages.items[i];
    place where = writer->objects.items[p->object].place;
    for (uint32_t at = 0; at < PAGE_BYTES && where.kind != PLACE_NONE; at++) {
      uint8_t form = p->bytes[at].form;
      if (!form) continue;
      where.offset = p->offset + at - p->positions[at];
      if (!memory_is_whole(writer, pointer_at(writer, where), form)) {
        where.offset = p->offset + at;
        form = 8;
      } else if (p->positions[at]) {
        continue;
      }
      scalar in_a = pointer_at(a, where);
      if (writer == b && memory_is_whole(a, in_a, form)) continue;
      compare(c, a->inputs->exact_floats, (observation){where, memory_read(a, in_a, form)},
              (observation){where, memory_read(b, pointer_at(b, where), form)});
    }
  }
}

comparison compare_runs(machine* original, machine* changed) {
  comparison c = {0};
  compare_outputs(&c, original, changed);
  compare_effects(&c, original, changed);
  compare_writes(&c, original, changed, original);
  compare_writes(&c, original, changed, changed);
  return c;
}
