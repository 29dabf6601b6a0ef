// Places the steps that have `after` or `before`. The listed steps keep their order, and each
// floating step gets one of the gaps between them: after every step that it names in `after`,
// before every one in `before`, and as near to them as it can be without entering a repeat.
#include <string.h>

#include "core/host/pipeline/loading.h"

enum { NO_GAP = -1 };

// A floating step, with all that it holds or `after-each` ties to it.
// Gap N is just before listed step N.
typedef struct floater {
  step* step;
  int32_t listed_gap;
  int32_t earliest, latest;  // from its anchors; `earliest` also through other floaters
  int32_t gap;
  const struct floater* pushed_by;  // the floater that `earliest` came through
  bool* follows;                    // by floater: it must come after that one
  bool is_sorted;
} floater;

typedef struct layout {
  loading* l;
  uint32_t first;
  step_vec listed;
  VEC(floater) floaters;
  int32_t* homes;  // by position: the index in `listed`, or -1 less the floater's
  VEC(floater*) sorted;
} layout;

static void separate(layout* y) {
  pipeline* p = y->l->p;
  y->homes = ARENA_NEW(&p->arena, int32_t, p->steps.count);
  uint32_t anchors = 0;
  for (uint32_t at = y->first; at < p->steps.count;) {
    step* s = p->steps.items[at];
    if (!s->draft->after && !s->draft->before) {
      y->homes[at++] = (int32_t)y->listed.count;
      vec_push(&p->heap, &y->listed, s);
      continue;
    }
    anchors += (s->draft->after ? s->draft->after->count : 0) +
               (s->draft->before ? s->draft->before->count : 0);
    if (anchors > MAX_ANCHORS) {
      reader_fail(&y->l->r, s->place, "The pipeline has more than %d anchors.", MAX_ANCHORS);
    }
    uint32_t last = last_position_with_followers(p, s);
    while (at <= last) y->homes[at++] = -1 - (int32_t)y->floaters.count;
    vec_push(&p->heap, &y->floaters,
             (floater){.step = s,
                       .listed_gap = (int32_t)y->listed.count,
                       .earliest = NO_GAP,
                       .latest = INT32_MAX});
  }
  for (uint32_t i = 0; i < y->floaters.count; i++) {
    y->floaters.items[i].follows = ARENA_NEW(&p->arena, bool, y->floaters.count);
  }
}

static void constrain(layout* y, uint32_t index, const step* anchor, bool is_after) {
  floater* f = &y->floaters.items[index];
  int32_t home = y->homes[is_after ? last_position(anchor) : anchor->position];
  if (home < 0 && is_after) f->follows[-1 - home] = true;
  if (home < 0 && !is_after) y->floaters.items[-1 - home].follows[index] = true;
  if (home >= 0 && is_after && home + 1 > f->earliest) f->earliest = home + 1;
  if (home >= 0 && !is_after && home < f->latest) f->latest = home;
}

static void find_anchor(layout* y, uint32_t index, const node* name, bool is_after) {
  step_vec anchors = find_anchors(y->l, y->first, y->floaters.items[index].step,
                                  is_after ? "after" : "before", name);
  for (uint32_t i = 0; i < anchors.count; i++) constrain(y, index, anchors.items[i], is_after);
  vec_free(&y->l->p->heap, &anchors);
}

// `cycle` holds steps of which each must run after the next, and the last after the first.
__attribute__((noreturn)) static void fail_cycle(const layout* y, const step_vec* cycle) {
  arena* a = y->l->r.arena;
  text names = {.heap = a->heap}, places = {.heap = a->heap};
  for (uint32_t i = cycle->count; i--;) {
    const step* s = cycle->items[i];
    text_format(&names, "%s -> ", s->name);
    text_format(&places, "\n  %s must run before '%s'", step_label(a, s),
                cycle->items[i ? i - 1 : cycle->count - 1]->name);
  }
  reader_fail(&y->l->r, cycle->items[0]->place,
              "Ordering cycle: %s%s. Remove an `after` or a `before`.%s", text_string(&names),
              vec_last(cycle)->name, text_string(&places));
}

// The floater itself if it has none.
static const floater* unsorted_predecessor(const layout* y, const floater* f) {
  for (uint32_t i = 0; i < y->floaters.count; i++) {
    if (f->follows[i] && !y->floaters.items[i].is_sorted) return &y->floaters.items[i];
  }
  return f;
}

// Every floater that is left has a predecessor that is left, so following them ends in a cycle.
__attribute__((noreturn)) static void fail_among_floaters(const layout* y, const floater* start) {
  for (uint32_t i = 0; i < y->floaters.count; i++) start = unsorted_predecessor(y, start);
  step_vec cycle = {0};
  const floater* f = start;
  do {
    vec_push(&y->l->p->heap, &cycle, f->step);
    f = unsorted_predecessor(y, f);
  } while (f != start);
  fail_cycle(y, &cycle);
}

__attribute__((noreturn)) static void fail_through_listed(const layout* y, const floater* f) {
  step_vec cycle = {0};
  vec_push(&y->l->p->heap, &cycle, f->step);
  for (const floater* at = f->pushed_by; at; at = at->pushed_by) {
    vec_push(&y->l->p->heap, &cycle, at->step);
  }
  for (int32_t i = f->earliest - 1; i >= f->latest; i--) {
    step* s = y->listed.items[i];
    bool is_anchor = i == f->earliest - 1 || i == f->latest;
    if (is_anchor || s->kind == STEP_PASS) vec_push(&y->l->p->heap, &cycle, s);
  }
  fail_cycle(y, &cycle);
}

// In one gap, the steps that follow an anchor come before those that lead to one.
static floater* next_to_sort(const layout* y) {
  floater *best = NULL, *waiting = y->floaters.items;
  for (uint32_t i = 0; i < y->floaters.count; i++) {
    floater* f = &y->floaters.items[i];
    if (f->is_sorted) continue;
    waiting = f;
    if ((!best || (f->step->draft->after && !best->step->draft->after)) &&
        unsorted_predecessor(y, f) == f) {
      best = f;
    }
  }
  if (!best) fail_among_floaters(y, waiting);
  return best;
}

static void sort_floaters(layout* y) {
  while (y->sorted.count < y->floaters.count) {
    floater* f = next_to_sort(y);
    for (uint32_t i = 0; i < y->floaters.count; i++) {
      const floater* other = &y->floaters.items[i];
      if (!f->follows[i] || other->earliest <= f->earliest) continue;
      f->earliest = other->earliest;
      f->pushed_by = other;
    }
    if (f->earliest > f->latest) fail_through_listed(y, f);
    f->is_sorted = true;
    vec_push(&y->l->p->heap, &y->sorted, f);
  }
}

// The nearest gap, later or earlier, that is in no repeat but those the floater was written in.
static int32_t outside_repeats(const layout* y, const floater* f, int32_t gap, bool later) {
  for (int32_t begin = 0; begin < gap; begin++) {
    const step* s = y->listed.items[begin];
    if (s->kind != STEP_REPEAT) continue;
    int32_t end = y->homes[s->partner->position];
    if (gap <= end && (f->listed_gap <= begin || f->listed_gap > end))
      return later ? end + 1 : begin;
  }
  return gap;
}

static void choose_gap(layout* y, floater* f) {
  int32_t latest = f->latest;
  for (uint32_t i = 0; i < y->floaters.count; i++) {
    const floater* other = &y->floaters.items[i];
    if (other->follows[f - y->floaters.items] && other->gap < latest) latest = other->gap;
  }
  if (f->step->draft->after && f->earliest != NO_GAP) {
    f->gap = outside_repeats(y, f, f->earliest, true);
    if (f->gap > latest) f->gap = f->earliest;
  } else if (latest != INT32_MAX) {
    f->gap = outside_repeats(y, f, latest, false);
    if (f->gap < f->earliest) f->gap = latest;
  } else {
    f->gap = f->listed_gap;
  }
}

static void explain(arena* a, step* s) {
  text reason = {.heap = a->heap};
  const node* sides[] = {s->draft->after, s->draft->before};
  for (size_t side = 0; side < COUNT_OF(sides); side++) {
    for (uint32_t i = 0; sides[side] && i < sides[side]->count; i++) {
      text_format(&reason, "%s %s %s", reason.length ? "," : "floats", side ? "before" : "after",
                  sides[side]->items[i]->text);
    }
  }
  s->reason = text_string(&reason);
  s->draft->after = s->draft->before = NULL;
  s->draft->is_placed = true;
}

static void merge(layout* y) {
  pipeline* p = y->l->p;
  step** merged = ARENA_RAW(&p->arena, step*, p->steps.count);
  uint32_t count = 0;
  for (uint32_t gap = 0; gap <= y->listed.count; gap++) {
    for (uint32_t i = 0; i < y->sorted.count; i++) {
      step* s = y->sorted.items[i]->step;
      if (y->sorted.items[i]->gap != (int32_t)gap) continue;
      uint32_t last = last_position_with_followers(p, s);
      for (uint32_t at = s->position; at <= last; at++) merged[count++] = p->steps.items[at];
      explain(&p->arena, s);
    }
    if (gap < y->listed.count) merged[count++] = y->listed.items[gap];
  }
  memcpy(p->steps.items + y->first, merged, count * sizeof *merged);
  number_steps(p);
}

void place_floating_steps(loading* l, uint32_t first) {
  copy_after_anchors(l, first);
  layout y = {.l = l, .first = first};
  separate(&y);
  if (!y.floaters.count) return;
  for (uint32_t i = 0; i < y.floaters.count; i++) {
    const step* s = y.floaters.items[i].step;
    for (uint32_t j = 0; s->draft->after && j < s->draft->after->count; j++)
      find_anchor(&y, i, s->draft->after->items[j], true);
    for (uint32_t j = 0; s->draft->before && j < s->draft->before->count; j++)
      find_anchor(&y, i, s->draft->before->items[j], false);
  }
  sort_floaters(&y);
  for (uint32_t i = y.sorted.count; i--;) choose_gap(&y, y.sorted.items[i]);
  merge(&y);
}
