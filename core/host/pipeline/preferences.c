// Judges preferences. One is met if some run of the pass that should come first is followed by some
// run of the other, even in the next round of a repeat. A pipeline that lists a pass both before
// and after another therefore meets the wishes of both.
#include "core/host/pipeline/preferences.h"

#include <string.h>

#include "core/host/pipeline/loading.h"

static bool lists(const char* names, const char* name) {
  for (size_t length; (length = next_property(&names)); names += length) {
    if (length == strlen(name) && !memcmp(names, name, length)) return true;
  }
  return false;
}

static const spvp_preference* declared_at(const plugin_export* e, uint32_t index) {
  return (const spvp_preference*)e->pass.preferences.items + index;
}

static bool prefers_the_end(const plugin_export* e) {
  for (uint32_t i = 0; i < e->pass.preferences.count; i++) {
    if (declared_at(e, i)->kind == SPVP_AFTER_OPTIMIZING) return true;
  }
  return false;
}

// A plugin means its own pass, if it has one of that name.
static bool means(const plugin* asker, const char* name, const plugin_export* e) {
  if (lists(e->pass.provides, name)) return true;
  const char* colon = strchr(name, ':');
  if (colon) {
    return !strcmp(colon + 1, e->own_name) && strlen(e->plugin->name) == (size_t)(colon - name) &&
           !memcmp(name, e->plugin->name, (size_t)(colon - name));
  }
  const plugin_export* own = plugin_export_named(asker, EXPORT_PASS, name);
  return own ? own == e : !strcmp(name, e->name);
}

// `name` is NULL for SPVP_AFTER_OPTIMIZING.
static void add_preference(preference_vec* all, const pipeline* p, arena* a, preference made,
                           const char* name) {
  bool* is_other = ARENA_NEW(a, bool, p->bindings.count);
  bool has_other = false;
  for (uint32_t i = 0; i < p->bindings.count; i++) {
    const plugin_export* e = p->bindings.items[i]->target;
    if (e->kind != EXPORT_PASS || e == made.owner) continue;
    is_other[i] = name ? means(made.owner->plugin, name, e)
                       : e->pass.flags & SPVP_PASS_OPTIMIZES && !prefers_the_end(e);
    has_other |= is_other[i];
  }
  made.is_other = is_other;
  if (has_other) vec_push(a->heap, all, made);
}

static bool is_finishing_pass(const pipeline* p, const plugin_export* e) {
  for (uint32_t i = 0; i < p->finishers.count; i++) {
    const binding* b = p->finishers.items[i]->binding;
    if (b && b->target == e) return true;
  }
  return false;
}

static void add_preferences(preference_vec* all, const pipeline* p, arena* a,
                            const plugin_export* e) {
  for (uint32_t i = 0; i < e->pass.preferences.count; i++) {
    preference made = {.owner = e, .declared = declared_at(e, i)};
    // A finishing pass follows every step, wherever else the pipeline lists it.
    if (made.declared->kind != SPVP_BEFORE && is_finishing_pass(p, e)) continue;
    if (made.declared->kind == SPVP_AFTER_OPTIMIZING) add_preference(all, p, a, made, NULL);
    const char* at = made.declared->others;
    for (size_t length; (length = next_property(&at)); at += length)
      add_preference(all, p, a, made, arena_string(a, at, length));
  }
}

preference_vec preferences_of(const pipeline* p, arena* a) {
  preference_vec all = {0};
  for (uint32_t i = 0; i < p->bindings.count; i++) {
    const plugin_export* e = p->bindings.items[i]->target;
    uint32_t first = 0;
    while (p->bindings.items[first]->target != e) first++;
    if (first == i && e->kind == EXPORT_PASS) add_preferences(&all, p, a, e);
  }
  return all;
}

// Whether a change by `later` earns another round of a repeat that holds both steps.
static bool comes_round_to(const pipeline* p, const step* later, const step* earlier) {
  for (uint32_t at = 0; at < earlier->position; at++) {
    const step* s = p->steps.items[at];
    if (s->kind == STEP_REPEAT && s->max_rounds > 1 && s->partner->position > later->position &&
        repeat_is_driven_by(s, later->name))
      return true;
  }
  return false;
}

typedef struct step_range {
  const step *first, *last;
} step_range;

static void extend(step_range* range, const step* s) {
  *range = (step_range){range->first ? range->first : s, s};
}

missed_preference preference_judge(const pipeline* p, const preference* wanted) {
  step_range own = {0}, others = {0};
  for (uint32_t at = 0; at < p->steps.count; at++) {
    const step* s = p->steps.items[at];
    if (s->binding && s->binding->target == wanted->owner) extend(&own, s);
    if (s->binding && wanted->is_other[s->binding->index]) extend(&others, s);
  }
  if (!own.first || !others.first) return (missed_preference){0};
  spvp_preference_kind kind = wanted->declared->kind;
  const step* first = kind == SPVP_BEFORE  ? own.first
                      : kind == SPVP_AFTER ? others.first
                                           : others.last;
  const step* second = kind == SPVP_BEFORE ? others.last : own.last;
  if (first->position < second->position || comes_round_to(p, first, second))
    return (missed_preference){0};
  return (missed_preference){first, second};
}

const char* preference_text(arena* a, const preference* wanted, missed_preference miss) {
  bool is_before = wanted->declared->kind == SPVP_BEFORE;
  return arena_format(a, "'%s' does better %s '%s'", wanted->owner->name,
                      is_before ? "before" : "after",
                      (is_before ? miss.wanted_second : miss.wanted_first)->name);
}
