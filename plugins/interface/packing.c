// Moves the varyings of a boundary down to the lowest free locations.
//
// Locations that one variable spans, in either stage, form a run that moves as a whole. So whatever
// shared a location before still does, and two stages that divide it differently still match.
//
// Direct3D matches varyings by their order. So an output that has to stay although the next stage
// has no input for it goes last, where it shifts no other.
#include "plugins/interface/boundary.h"

typedef struct location {
  bool is_used;
  bool has_input;
  bool is_fixed;    // it holds something that cannot move
  bool joins_next;  // one variable takes both
  bool is_taken;    // in the new assignment
  uint32_t moved_to;
} location;

// The members of a block may have locations of their own, in a type that other variables share.
static bool can_move(const side* s, const varying* v) {
  spvp_foreach_decoration (s->m, spvp_without_arrays(s->m, v->type), decoration) {
    if (spvp_decoration_kind(s->m, decoration) == SpvDecorationLocation) return false;
  }
  return !v->is_pinned && spvp_decoration(s->m, v->variable, SpvDecorationLocation);
}

static void mark_side(const side* s, bool is_input, location* all) {
  spvp_foreach_item (s->varyings, varying, v) {
    bool is_fixed = !can_move(s, v);
    uint32_t last = (leaf_of(s, v, v->leaf_count - 1)->end - 1) / 4;
    for (uint32_t i = 0; i < v->leaf_count; i++) {
      const leaf* l = leaf_of(s, v, i);
      for (uint32_t at = l->first / 4; at <= (l->end - 1) / 4; at++) {
        all[at].is_used = true;
        all[at].has_input |= is_input;
        all[at].is_fixed |= is_fixed;
        all[at].joins_next |= !is_fixed && at < last;
      }
    }
  }
}

static uint32_t run_length(const location* first) {
  uint32_t length = 1;
  while (first[length - 1].joins_next) length++;
  return length;
}

static bool is_fixed_run(const location* first, uint32_t length) {
  while (length && !first[length - 1].is_fixed) length--;
  return length != 0;
}

static bool has_input(const location* first, uint32_t length) {
  while (length && !first[length - 1].has_input) length--;
  return length != 0;
}

static uint32_t lowest_gap(const location* all, uint32_t length) {
  uint32_t start = 0;
  for (uint32_t at = 0; at < start + length; at++) {
    if (all[at].is_taken) start = at + 1;
  }
  return start;
}

// Places either the runs that go last, or the others. Around a fixed run there may be gaps, and a
// run that went last could end above the highest location. So then all are placed in ascending
// order, in which they only move down and a run's own place is still free.
static void assign(location* all, bool places_last) {
  bool may_reorder = !is_fixed_run(all, MOST_LOCATIONS);
  for (uint32_t first = 0, length = 0; first < MOST_LOCATIONS; first += length) {
    length = run_length(&all[first]);
    bool goes_last = may_reorder && !has_input(&all[first], length);
    if (!all[first].is_used || goes_last != places_last) continue;
    uint32_t start = is_fixed_run(&all[first], length) ? first : lowest_gap(all, length);
    for (uint32_t i = 0; i < length; i++) {
      all[first + i].moved_to = start + i;
      all[start + i].is_taken = true;
    }
  }
}

static void pack_side(spvp_module* m, const boundary* b, const side* own) {
  location all[MOST_LOCATIONS] = {{0}};
  mark_side(&b->out, false, all);
  mark_side(&b->in, true, all);
  assign(all, false);
  assign(all, true);
  spvp_foreach_item (own->varyings, varying, v) {
    uint32_t old = leaf_of(own, v, 0)->first / 4;
    if (all[old].moved_to != old)
      spvp_decorate_with(m, v->variable, SpvDecorationLocation, all[old].moved_to);
  }
}

spvp_status pack_locations(spvp_module* m) {
  boundary before = describe_boundary(m, spvp_previous_stage(m), m);
  boundary after = describe_boundary(m, m, spvp_next_stage(m));
  if (before.is_known) pack_side(m, &before, &before.in);
  if (after.is_known) pack_side(m, &after, &after.out);
  return SPVP_OK;
}
