// Moves steps to meet the preferences of their passes, under `order: auto`. It adds no step, and a
// preference that it cannot meet safely stays missed.
//
// Each sweep takes every missed preference in turn, and moves the step that should come first up to
// just before the other, or else the other down to just after it. A move can undo another, so
// sweeps go on until one moves nothing. Preferences that contradict each other never get there, and
// are given up.
#include "core/host/pipeline/loading.h"
#include "core/host/pipeline/preferences.h"

enum { MAX_SWEEPS = 32 };

typedef struct mover {
  loading* l;
  preference_vec preferences;
  bool *has_moved, *is_given_up;  // by preference; the first is about the latest sweep
} mover;

static bool is_pinned(const step* s) {
  while (s && !s->is_pinned) s = s->listed_in;
  return s != NULL;
}

static bool is_reorderable(const binding* b) {
  return b->target->pass.flags & (SPVP_PASS_OPTIMIZES | SPVP_PASS_REORDERABLE) && !b->plan;
}

static bool may_cross(const preference* wanted, const step* s, const step* crossed) {
  const binding *a = s->binding, *b = crossed->binding;
  if (!b) return true;
  if (is_pinned(crossed)) return false;
  return (is_reorderable(a) && is_reorderable(b)) ||
         (a->target == wanted->owner && wanted->is_other[b->index]) ||
         (b->target == wanted->owner && wanted->is_other[a->index]);
}

static bool holds(const step* group, const step* s) {
  return group->position < s->position && s->position < group->partner->position;
}

// The outermost repeat that holds `s` but not `other`, or else `s`.
static const step* repeat_around(const pipeline* p, const step* s, const step* other) {
  for (uint32_t at = 0; at < s->position; at++) {
    const step* group = p->steps.items[at];
    if (group->kind == STEP_REPEAT && holds(group, s) && !holds(group, other)) return group;
  }
  return s;
}

// The position that `s` gets by passing `other`, with the repeat that it is in, and the steps that
// `after-each` ties to either.
static uint32_t destination(const pipeline* p, const step* s, const step* other) {
  const step* passed = repeat_around(p, other, s);
  while (passed->draft->leader) passed = passed->draft->leader;
  return s->position > other->position ? passed->position : last_position_with_followers(p, passed);
}

// A step neither leaves a repeat nor enters one, since that would change how often it runs.
static bool try_move(pipeline* p, const preference* wanted, step* s, const step* other) {
  if (s->draft->is_placed || is_pinned(s) || repeat_around(p, s, other) != s) return false;
  uint32_t from = s->position, to = destination(p, s, other);
  for (uint32_t at = from < to ? from : to; at <= (from < to ? to : from); at++) {
    if (at != from && !may_cross(wanted, s, p->steps.items[at])) return false;
  }
  remove_step(p, s);
  insert_step(p, s, to);
  if (meets_needs(p)) return true;
  remove_step(p, s);
  insert_step(p, s, from);
  return false;
}

static uint32_t listing_depth(const step* s) {
  uint32_t depth = 0;
  while ((s = s->listed_in)) depth++;
  return depth;
}

// The user's own step moves sooner than one of an included pipeline. A pass that wants to follow
// all optimisers goes to them, as moving only the last of them would not help.
static bool mend(loading* l, const preference* wanted) {
  pipeline* p = l->p;
  missed_preference miss = preference_judge(p, wanted);
  if (!miss.wanted_first) return false;
  step* pair[] = {p->steps.items[miss.wanted_first->position],
                  p->steps.items[miss.wanted_second->position]};
  bool only_second = wanted->declared->kind == SPVP_AFTER_OPTIMIZING;
  uint32_t which = only_second || listing_depth(pair[1]) < listing_depth(pair[0]);
  for (uint32_t tries = only_second ? 1 : 2; tries--; which = !which) {
    if (!try_move(p, wanted, pair[which], pair[!which])) continue;
    pair[which]->serves = pair[!which];
    pair[which]->reason =
        arena_format(l->r.arena, "moved here, because %s. %s",
                     preference_text(l->r.arena, wanted, miss), wanted->declared->reason);
    return true;
  }
  return false;
}

// False if it gave up some preferences, and has to start again without them.
static bool settle(mover* m) {
  for (uint32_t sweep = 0; sweep < MAX_SWEEPS; sweep++) {
    bool has_moved = false;
    for (uint32_t i = 0; i < m->preferences.count; i++) {
      m->has_moved[i] = !m->is_given_up[i] && mend(m->l, &m->preferences.items[i]);
      has_moved |= m->has_moved[i];
    }
    if (!has_moved) return true;
  }
  for (uint32_t i = 0; i < m->preferences.count; i++) m->is_given_up[i] |= m->has_moved[i];
  return false;
}

typedef struct saved_step {
  step* where;
  step contents;
} saved_step;

void follow_preferences(loading* l) {
  pipeline* p = l->p;
  if (!p->settings.choices[CHOICE_AUTO_ORDER]) return;
  mover m = {.l = l, .preferences = preferences_of(p, l->r.arena)};
  m.has_moved = ARENA_NEW(l->r.arena, bool, m.preferences.count);
  m.is_given_up = ARENA_NEW(l->r.arena, bool, m.preferences.count);
  saved_step* listed = ARENA_RAW(l->r.arena, saved_step, p->steps.count);
  for (uint32_t at = 0; at < p->steps.count; at++)
    listed[at] = (saved_step){p->steps.items[at], *p->steps.items[at]};
  while (!settle(&m)) {
    for (uint32_t at = 0; at < p->steps.count; at++) {
      p->steps.items[at] = listed[at].where;
      *listed[at].where = listed[at].contents;
    }
  }
}
