// A run tells which input each missed goal depends on, and by how much it was missed. The next run
// moves that input by the same amount, which is right if the input was compared directly (as in
// Aschermann et al., "Redqueen", 2019). Further tries use the secant method.
#include "core/host/interpret/steer.h"

#include <math.h>

enum { MOST_TRIES = 3, MOST_OBSTACLES = 12, MOST_BLOCK_PURSUITS = 6 };

steering steering_make(heap* h, const spvp_module* original, bool* is_met) {
  uint32_t bound = original->handle_bound;
  steering s = {.arena.heap = h, .m = original};
  s.probes.is_met = is_met;
  s.probes.noted_in = ARENA_NEW(&s.arena, uint32_t, bound);
  s.probes.blocked_in = ARENA_NEW(&s.arena, uint32_t, bound);
  s.pursuits = ARENA_NEW(&s.arena, uint8_t, bound);
  s.is_queued = ARENA_NEW(&s.arena, bool, bound);
  return s;
}

void steering_free(steering* s) {
  vec_free(s->arena.heap, &s->frontier);
  vec_free(s->arena.heap, &s->blocks.all);
  vec_free(s->arena.heap, &s->boundaries.all);
  arena_release(&s->arena);
}

static scalar moved_by(scalar s, double distance) {
  if (format_is_float(s.format)) return scalar_of_real(s.format, real_of(s) + distance);
  double whole = distance < 0 ? floor(distance) : ceil(distance);
  return scalar_of(s.format, s.bits + (uint64_t)(int64_t)fmax(fmin(whole, 0x1p62), -0x1p62));
}

static double difference(scalar a, scalar b) {
  if (format_is_float(a.format)) return real_of(a) - real_of(b);
  return (double)signed_of(scalar_of(a.format, a.bits - b.bits));
}

static const attempt* dequeue(attempt_queue* queue) {
  return queue->taken < queue->all.count ? &queue->all.items[queue->taken++] : NULL;
}

static bool take(steering* s, bool with_boundaries) {
  for (;;) {
    const attempt* next = s->frontier.count ? &vec_pop(&s->frontier) : dequeue(&s->blocks);
    if (!next && with_boundaries) next = dequeue(&s->boundaries);
    if (!next) return false;
    s->is_queued[next->goal] = false;
    if (s->probes.is_met[next->goal]) continue;
    s->current = *next;
    return true;
  }
}

bool steering_next(steering* s, bool with_boundaries, recipe* out) {
  if (!s->current.goal && !take(s, with_boundaries)) return false;
  override* changed = ARENA_RAW(&s->arena, override, 1);
  *changed = (override){s->current.base.overrides, s->current.place_hash, s->current.next.bits};
  *out = s->current.base;
  out->overrides = changed;
  s->current.tries++;
  return true;
}

static attempt attempt_from(const machine* original, recipe made_from, lead l) {
  observation input = original->read_inputs.items[l.origin - 1];
  return (attempt){.base = made_from,
                   .goal = l.goal,
                   .obstacle = l.obstacle,
                   .place_hash = place_hash(input.place),
                   .input = input.value,
                   .next = moved_by(input.value, l.distance),
                   .distance = l.distance};
}

// Chooses another value for the attempt's input, given the distance that the last one left.
static bool refine(attempt* a, double distance) {
  if (a->tries == MOST_TRIES) return false;
  if (distance == a->distance) {
    // The input may be a set of flags, of which the wrong one was changed.
    a->next = scalar_of(a->input.format, ~a->input.bits);
    return a->tries == 1 && !format_is_float(a->input.format);
  }
  double step = distance * difference(a->next, a->input) / (a->distance - distance);
  a->input = a->next;
  a->distance = distance;
  a->next = moved_by(a->input, step);
  return isfinite(step);
}

// A condition may have several parts. Once one holds, its input is kept and the next is taken on.
static bool pursue(steering* s, const machine* original, recipe made_from) {
  attempt* a = &s->current;
  const lead* l = s->probes.leads.items;
  const lead* end = l + s->probes.leads.count;
  while (l < end && l->goal != a->goal) l++;
  if (l == end || s->probes.is_met[a->goal]) return false;
  if (l->obstacle == a->obstacle) return refine(a, l->distance);
  uint32_t obstacles = a->obstacles + 1;
  // Other origins may avoid undoing what an earlier step did.
  made_from.salt = digest_mix(made_from.salt, obstacles);
  *a = attempt_from(original, made_from, *l);
  a->obstacles = obstacles;
  return obstacles < MOST_OBSTACLES && spvp_opcode(s->m, a->goal) == SpvOpLabel;
}

void steering_learn(steering* s, const machine* original, recipe made_from) {
  spvp_inst pursued = made_from.overrides ? s->current.goal : 0;
  if (pursued && !pursue(s, original, made_from)) s->current.goal = 0;
  for (uint32_t i = 0; i < s->probes.leads.count; i++) {
    lead l = s->probes.leads.items[i];
    bool is_block = spvp_opcode(s->m, l.goal) == SpvOpLabel;
    if (l.goal == pursued || s->probes.is_met[l.goal] || s->is_queued[l.goal] ||
        s->pursuits[l.goal] >= (is_block ? MOST_BLOCK_PURSUITS : 1)) {
      continue;
    }
    s->pursuits[l.goal]++;
    s->is_queued[l.goal] = true;
    attempt_queue* queue = is_block ? &s->blocks : &s->boundaries;
    if (is_block && s->pursuits[l.goal] == 1) {
      vec_push(s->arena.heap, &s->frontier, attempt_from(original, made_from, l));
    } else {
      vec_push(s->arena.heap, &queue->all, attempt_from(original, made_from, l));
    }
  }
}
