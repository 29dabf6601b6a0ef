// Makes steps, and keeps the list of them in order, for every stage of loading.
#include <string.h>

#include "core/host/pipeline/loading.h"

step* create_step(loading* l, step s) {
  step* created = ARENA_RAW(l->r.arena, step, 1);
  *created = s;
  created->draft = ARENA_NEW(l->r.arena, step_draft, 1);
  return created;
}

void number_steps(pipeline* p) {
  for (uint32_t i = 0; i < p->steps.count; i++) p->steps.items[i]->position = i;
}

uint32_t last_position(const step* s) { return s->partner ? s->partner->position : s->position; }

uint32_t last_position_with_followers(const pipeline* p, const step* s) {
  uint32_t last = last_position(s);
  while (last + 1 < p->steps.count) {
    const step* next = p->steps.items[last + 1];
    if (!next->draft->leader || next->draft->leader->position < s->position) break;
    last = last_position(next);
  }
  return last;
}

const char* step_label(arena* a, const step* s) {
  if (!s->place.file) return arena_format(a, "'%s'", s->name);
  return arena_format(a, "'%s' (%s:%u)", s->name, s->place.file, s->place.line);
}

void insert_step(pipeline* p, step* s, uint32_t position) {
  vec_reserve(&p->heap, &p->steps, 1);
  step** at = p->steps.items + position;
  memmove(at + 1, at, (p->steps.count++ - position) * sizeof *at);
  *at = s;
  number_steps(p);
}

void remove_step(pipeline* p, const step* s) {
  step** at = p->steps.items + s->position;
  memmove(at, at + 1, (--p->steps.count - s->position) * sizeof *at);
  number_steps(p);
}
