// Chooses numbers to nudge, and replaces them as a module runs.
#include "core/host/interpret/nudge.h"

enum {
  MOST_TRIES = 24,  // For one block. A loop may need a nudge in each iteration.
  TRIES_PER_DIFFERENCE = 4,
  MOST_SEARCHED = 16,  // Instructions behind a condition.
  WORTHWHILE_PERCENT = 1,
};

// Counters, indices, masks and most constants do not look like this.
static bool looks_random(scalar s) {
  if ((s.format != 32 && s.format != 64) || s.flags & VALUE_UNRELIABLE) return false;
  int changes = __builtin_popcount((uint32_t)(s.bits ^ s.bits >> 1));
  return changes >= 7 && (signed_of(s) >= 1 << 18 || signed_of(s) < -(1 << 18));
}

static void add_culprit(culprits* found, uint64_t bits) {
  for (uint32_t i = 0; i < found->count; i++) {
    if (found->bits[i] == bits) return;
  }
  found->bits[found->count++] = bits;
}

void nudge_find_culprits(const machine* x, spvp_inst condition, culprits* found) {
  spvp_inst queue[MOST_SEARCHED] = {condition};
  uint32_t count = 1;
  for (uint32_t i = 0; i < count && found->count < COUNT_OF(found->bits); i++) {
    const slot* s = &x->slots[queue[i]];
    if (s->is_global || s->count != 1) continue;
    scalar number = first_scalar(x, queue[i]);
    if (looks_random(number)) add_culprit(found, number.bits);
    if (s->code < SpvOpConvertFToU || s->code > SpvOpBitCount) continue;
    spvp_foreach_input (x->m, queue[i], input) {
      if (count < MOST_SEARCHED) queue[count++] = input;
    }
  }
}

void nudge_apply(machine* x, value result) {
  for (scalar* s = result.at; s < result.at + result.count; s++) {
    if (!looks_random(*s)) continue;
    const nudge* n = x->inputs->nudges;
    while (n && n->from != s->bits) n = n->earlier;
    if (!n) continue;
    s->bits = n->to;
    x->used_nudges[n->index] = true;
  }
}

nudging nudging_make(heap* h, const spvp_module* original) {
  nudging n = {.arena.heap = h};
  n.by_goal = ARENA_NEW(&n.arena, uint32_t, original->handle_bound);
  n.is_suspect = ARENA_NEW(&n.arena, bool, original->handle_bound);
  return n;
}

void nudging_free(nudging* n) {
  vec_free(n->arena.heap, &n->obstructions);
  arena_release(&n->arena);
}

// Whether the run's last nudge applied, and left room for another.
static bool can_be_continued(const machine* original, const nudge* last) {
  return !last || (last->index + 1 < MOST_NUDGES && original->used_nudges[last->index]);
}

void nudging_learn(nudging* n, const machine* original, recipe made_from) {
  const nudge* last = made_from.nudges;
  if (original->stop || !can_be_continued(original, last)) return;
  const probes* p = original->probes;
  for (const blocked_goal* b = p->blocked.items; b < p->blocked.items + p->blocked.count; b++) {
    uint32_t* index = &n->by_goal[b->goal];
    // A nudge that changed no decision leads nowhere.
    if (!b->culprits.count || (last && last->to == *b->culprits.bits)) continue;
    // A run without undefined behaviour is the better start.
    if (*index && !last && original->fault.reason) continue;
    if (!*index) {
      vec_push(n->arena.heap, &n->obstructions, (obstruction){.goal = b->goal});
      *index = n->obstructions.count;
    }
    n->obstructions.items[*index - 1].base = made_from;
    n->obstructions.items[*index - 1].culprits = b->culprits;
  }
}

bool nudging_next(nudging* n, const spvp_module* original, const coverage* c, recipe* out) {
  heap* h = n->arena.heap;
  bool* is_seen = coverage_copy_marks(h, c, original);
  obstruction* best = NULL;
  uint32_t negligible = (uint64_t)c->blocks.count * WORTHWHILE_PERCENT / 100;
  uint32_t most = 0;
  for (uint32_t i = 0; i < n->obstructions.count; i++) {
    obstruction* o = &n->obstructions.items[i];
    if (o->tries >= MOST_TRIES) continue;
    uint32_t gain = coverage_count_unseen(h, c, original, o->goal, is_seen);
    if (gain <= most || (gain <= negligible && !n->is_suspect[o->goal])) continue;
    most = gain;
    best = o;
  }
  heap_free(h, is_seen);
  if (!best) return false;
  n->current = best - n->obstructions.items;
  // The nearest culprit is the surest, but the changed module may never compute it.
  uint64_t pick = ++best->tries % 3 == 1 && !best->has_differed ? 0 : digest_mix(0, best->tries);
  uint64_t from = best->culprits.bits[pick % best->culprits.count];
  uint64_t flipped = (uint16_t)digest_mix(from, best->tries) | 1;
  const nudge* earlier = best->base.nudges;
  nudge* added = ARENA_RAW(&n->arena, nudge, 1);
  *added = (nudge){earlier, from, from ^ flipped, earlier ? earlier->index + 1 : 0};
  *out = best->base;
  out->nudges = added;
  return true;
}

void nudging_note_difference(nudging* n, const machine* original) {
  obstruction* o = &n->obstructions.items[n->current];
  if (!original->reached[original->slots[o->goal].index]) return;
  o->has_differed = true;
  o->tries += TRIES_PER_DIFFERENCE - 1;
  spvp_foreach (original->program->blocks, block) {
    n->is_suspect[block] |= original->reached[original->slots[block].index];
  }
}

bool nudging_has_difference(const nudging* n, const coverage* c) {
  for (uint32_t i = 0; i < n->obstructions.count; i++) {
    const obstruction* o = &n->obstructions.items[i];
    if (o->has_differed && !c->is_met[o->goal]) return true;
  }
  return false;
}
