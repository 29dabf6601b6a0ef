// Replaces each step that has `after-each` by a copy after each of its anchors, inside repeats too:
//
//   [a, {repeat: {}, passes: [b, a]}, {pass: x, after-each: a}]  ->  a x [ b a x ]
#include "core/host/pipeline/loading.h"

// The steps that are copied together: one, what it holds, and those already tied to it.
typedef struct original {
  const step* head;
  uint32_t first, count;
} original;

// A step of the original becomes its copy, and any other stays as it is.
static const step* in_copy(original from, step* const* copies, const step* s) {
  return s && s->position - from.first < from.count ? copies[s->position - from.first] : s;
}

static void append_copy(loading* l, step_vec* steps, original from, const step* anchor,
                        bool is_further) {
  if (steps->count + from.count > PLAN_MAX_STEPS) {
    reader_fail(&l->r, from.head->place, "The pipeline has more than %d steps.", PLAN_MAX_STEPS);
  }
  for (uint32_t i = 0; i < from.count; i++) {
    const step* s = l->p->steps.items[from.first + i];
    vec_push(&l->p->heap, steps, create_step(l, *s));
    *vec_last(steps)->draft = *s->draft;
  }
  step** copies = steps->items + steps->count - from.count;
  for (uint32_t i = 0; i < from.count; i++) {
    step* s = copies[i];
    s->partner = in_copy(from, copies, s->partner);
    s->listed_in = in_copy(from, copies, s->listed_in);
    s->draft->leader = in_copy(from, copies, s->draft->leader);
    s->draft->is_placed = true;
    s->is_further_copy |= is_further;
  }
  copies[0]->draft->leader = anchor;
  copies[0]->draft->after_each = NULL;
  copies[0]->reason = arena_format(l->r.arena, "after each %s", anchor->name);
}

// By position, the anchor whose copy goes just after that step, or NULL. Where two anchors end
// together, one copy serves both.
static const step** find_places(loading* l, uint32_t first, const step* s) {
  const step** places = heap_zeroed(&l->p->heap, l->p->steps.count, sizeof(const step*));
  const node* names = s->draft->after_each;
  for (uint32_t i = 0; i < names->count; i++) {
    step_vec anchors = find_anchors(l, first, s, "after", names->items[i]);
    for (uint32_t j = 0; j < anchors.count; j++)
      places[last_position_with_followers(l->p, anchors.items[j])] = anchors.items[j];
    vec_free(&l->p->heap, &anchors);
  }
  return places;
}

static void replace_by_copies(loading* l, uint32_t first, const step* s) {
  pipeline* p = l->p;
  original from = {s, s->position, last_position_with_followers(p, s) + 1 - s->position};
  const step** places = find_places(l, first, s);
  step_vec steps = {0};
  uint32_t copy_count = 0;
  for (uint32_t at = 0; at < p->steps.count; at++) {
    if (at - from.first >= from.count) vec_push(&p->heap, &steps, p->steps.items[at]);
    if (places[at]) append_copy(l, &steps, from, places[at], copy_count++);
  }
  heap_free(&p->heap, (void*)places);
  vec_free(&p->heap, &p->steps);
  p->steps = steps;
  number_steps(p);
}

static const step* next_to_copy(const pipeline* p, uint32_t first) {
  for (uint32_t at = first; at < p->steps.count; at++) {
    if (p->steps.items[at]->draft->after_each) return p->steps.items[at];
  }
  return NULL;
}

void copy_after_anchors(loading* l, uint32_t first) {
  uint32_t anchors = 0;
  for (const step* s; (s = next_to_copy(l->p, first));) {
    anchors += s->draft->after_each->count;
    if (anchors > MAX_ANCHORS)
      reader_fail(&l->r, s->place, "The pipeline has more than %d anchors.", MAX_ANCHORS);
    replace_by_copies(l, first, s);
  }
}
