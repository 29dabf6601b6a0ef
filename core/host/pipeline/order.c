// Checks that each pass has the properties it needs. Under `order: auto`, a provider is moved up
// from later in the pipeline, or else added; what turns out to be added needlessly is dropped.
//
// A release may find that a shipped pass invalidates a property. So that this never breaks a stored
// pipeline, the provider then runs again whatever `order` says.
#include <string.h>

#include "core/host/pipeline/loading.h"

enum { MAX_REPAIRS = 128 };

typedef struct violation {
  step* consumer;       // NULL if there is none
  uint32_t property;    // its bit
  const step* spoiler;  // the step that invalidates it, or NULL
} violation;

// Looks back from `end` to `begin` for the step that last settles whether the consumer has the
// property. A provider counts only if it runs whenever the consumer does.
static const step* last_word(const pipeline* p, const violation* v, uint32_t begin, uint32_t end) {
  for (uint32_t at = end; at-- > begin;) {
    const step* s = p->steps.items[at];
    if (!s->binding) continue;
    if (s->binding->invalidates >> v->property & 1) return s;
    if (s->binding->provides >> v->property & 1 && condition_implies(v->consumer->when, s->when))
      return s;
  }
  return NULL;
}

static bool is_met(const pipeline* p, violation* v) {
  uint32_t position = v->consumer->position;
  const step* decider = last_word(p, v, 0, position);
  if (!decider) return false;
  // In each repeat that is entered after the provider, the last round's steps count too.
  for (uint32_t at = decider->position + 1;
       at < position && decider->binding->provides >> v->property & 1; at++) {
    const step* s = p->steps.items[at];
    if (s->kind != STEP_REPEAT || s->max_rounds < 2 || s->partner->position < position) continue;
    const step* later = last_word(p, v, position, s->partner->position);
    if (later) decider = later;
  }
  v->spoiler = decider->binding->provides >> v->property & 1 ? NULL : decider;
  return !v->spoiler;
}

static violation first_violation(const pipeline* p) {
  for (uint32_t at = 0; at < p->steps.count; at++) {
    step* s = p->steps.items[at];
    for (property_set rest = s->binding ? s->binding->needs : 0; rest; rest &= rest - 1) {
      violation v = {s, (uint32_t)__builtin_ctzll(rest), NULL};
      if (!is_met(p, &v)) return v;
    }
  }
  return (violation){0};
}

bool meets_needs(const pipeline* p) { return !first_violation(p).consumer; }

// The step to run again if a shipped pass has undone its work, or else NULL.
static const step* provider_undone_by_shipped(pipeline* p, const violation* v) {
  if (!v->spoiler || !plugin_set_ships(&p->plugins, v->spoiler->binding->target)) return NULL;
  for (uint32_t at = v->consumer->position; at--;) {
    const step* s = p->steps.items[at];
    if (s->binding && s->binding->provides >> v->property & 1 &&
        condition_implies(v->consumer->when, s->when))
      return s;
  }
  return NULL;
}

static step* later_provider(const pipeline* p, const violation* v) {
  int32_t repeats = 0;
  for (uint32_t at = v->consumer->position + 1; at < p->steps.count && repeats >= 0; at++) {
    step* s = p->steps.items[at];
    repeats += (s->kind == STEP_REPEAT) - (s->kind == STEP_END && s->partner->kind == STEP_REPEAT);
    if (!repeats && s->binding && s->binding->provides >> v->property & 1 && !s->draft->is_placed &&
        !s->is_pinned && condition_implies(v->consumer->when, s->when)) {
      return s;
    }
  }
  return NULL;
}

static const char* provider_among(plugin_vec plugins, const char* property) {
  for (uint32_t i = 0; i < plugins.count; i++) {
    for (uint32_t j = 0; j < plugins.items[i]->export_count; j++) {
      const plugin_export* e = &plugins.items[i]->exports[j];
      const char* at = e->kind == EXPORT_PASS ? e->pass.provides : "";
      for (size_t length; (length = next_property(&at)); at += length) {
        if (length == strlen(property) && !memcmp(at, property, length)) return e->name;
      }
    }
  }
  return NULL;
}

// The name of a pass that provides it: one in the pipeline, a loaded one or any other. Or NULL.
static const char* any_provider(pipeline* p, const violation* v) {
  for (uint32_t i = 0; i < p->bindings.count; i++) {
    if (p->bindings.items[i]->provides >> v->property & 1) return p->bindings.items[i]->action.name;
  }
  const char* property = p->properties.items[v->property];
  const char* name = provider_among(p->plugins.members, property);
  return name ? name : provider_among(plugin_set_scan(&p->plugins, NULL), property);
}

__attribute__((noreturn)) static void fail_need(loading* l, const violation* v,
                                                const char* advice) {
  arena* a = l->r.arena;
  const char* cause = v->spoiler ? arena_format(a, "%s invalidates", step_label(a, v->spoiler))
                                 : "no earlier step is sure to provide";
  reader_fail(&l->r, v->consumer->place, "Pass '%s' needs the property '%s', which %s. %s",
              v->consumer->name, l->p->properties.items[v->property], cause, advice);
}

static const char* require_provider(loading* l, const violation* v) {
  const char* name = any_provider(l->p, v);
  if (!name) fail_need(l, v, "No pass that can be found provides it: declare the plugin of one.");
  return name;
}

__attribute__((noreturn)) static void fail_listed(loading* l, const violation* v) {
  arena* a = l->r.arena;
  const step* later = later_provider(l->p, v);
  const char* fix = later ? arena_format(a, "Move %s", step_label(a, later))
                          : arena_format(a, "Add '%s'", require_provider(l, v));
  fail_need(l, v, arena_format(a, "%s just before it, or set `order: auto`.", fix));
}

// A provider that is needed, at any remove, by a step of its own pass.
static void refuse_cycle(loading* l, const violation* v, const char* provider) {
  text cycle = {.heap = &l->p->heap};
  for (const step* s = v->consumer; s; s = s->serves) {
    text_format(&cycle, " -> %s", s->name);
    if (strcmp(s->name, provider)) continue;
    reader_fail(
        &l->r, s->place,
        "Ordering cycle: %s%s. Each of these passes provides a property that the next needs.",
        provider, text_string(&cycle));
  }
}

// A further run of a pass that the pipeline has takes the same options.
static step* new_provider(loading* l, const violation* v) {
  step* s = create_step(l, (step){.name = require_provider(l, v),
                                  .place = v->consumer->place,
                                  .when = v->consumer->when});
  for (uint32_t at = 0; at < l->p->steps.count && !s->binding; at++) {
    const step* other = l->p->steps.items[at];
    if (!strcmp(other->name, s->name)) s->binding = other->binding;
  }
  if (!s->binding) bind_step(l, s, EXPORT_PASS);
  return s;
}

static void put_before_consumer(loading* l, step* s, const violation* v, const char* verb) {
  arena* a = l->r.arena;
  refuse_cycle(l, v, s->name);
  insert_step(l->p, s, v->consumer->position);
  s->serves = v->consumer;
  s->draft->is_placed = true;
  s->reason = arena_format(a, "%s, because '%s' needs '%s'", verb, v->consumer->name,
                           l->p->properties.items[v->property]);
  if (v->spoiler)
    s->reason = arena_format(a, "%s, which '%s' invalidates", s->reason, v->spoiler->name);
}

static step* run_again(loading* l, const violation* v, const step* provider) {
  step* s = create_step(l, (step){.name = provider->name,
                                  .place = v->consumer->place,
                                  .when = v->consumer->when,
                                  .binding = provider->binding});
  put_before_consumer(l, s, v, "added");
  return s;
}

// Returns the step if it was added.
static step* repair(loading* l, const violation* v) {
  step* moved = later_provider(l->p, v);
  step* s = moved ? moved : new_provider(l, v);
  if (moved) remove_step(l->p, s);
  put_before_consumer(l, s, v, moved ? "moved here" : "added");
  return moved ? NULL : s;
}

void check_properties(loading* l) {
  pipeline* p = l->p;
  step_vec added = {0};
  uint32_t repairs = 0;
  for (violation v; (v = first_violation(p)).consumer; repairs++) {
    const step* undone = provider_undone_by_shipped(p, &v);
    if (!undone && !p->settings.choices[CHOICE_AUTO_ORDER]) fail_listed(l, &v);
    if (repairs == MAX_REPAIRS) fail_need(l, &v, "No order was found that meets every need.");
    step* s = undone ? run_again(l, &v, undone) : repair(l, &v);
    if (s) vec_push(&p->heap, &added, s);
  }
  for (uint32_t i = 0; i < added.count; i++) {
    step* s = added.items[i];
    remove_step(p, s);
    if (!meets_needs(p)) insert_step(p, s, s->position);
  }
}
