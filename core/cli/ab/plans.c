// Tells whether two pipelines would do the same, however they were written.
#include <string.h>

#include "core/cli/ab/internal.h"
#include "core/cli/describe/plan_text.h"
#include "core/host/plugin/option_value.h"

const char* ab_pass_name(arena* a, const binding* b) {
  if (b->target->kind != EXPORT_PASS) return NULL;
  const char* name = b->action.name;
  for (uint32_t i = 0; i < b->target->option_count; i++) {
    if (b->spellings[i])
      name = arena_format(a, "%s %s=%s", name, b->target->options[i].name, b->spellings[i]);
  }
  return name;
}

static bool fuzz_plans_are_equal(const fuzz_plan* a, const fuzz_plan* b) {
  bool equal = a->kinds.count == b->kinds.count && !a->donors.count && !b->donors.count;
  for (uint32_t i = 0; equal && i < a->kinds.count; i++) {
    const fuzz_kind *left = &a->kinds.items[i], *right = &b->kinds.items[i];
    equal = left->target->name == right->target->name && left->weight == right->weight &&
            option_values_equal(left->values, right->values, left->target->option_count);
  }
  return equal;
}

// A plugin's file is loaded once, so its names have one address for all pipelines.
static bool bindings_are_equal(const binding* a, const binding* b) {
  if (!a || !b) return a == b;
  if (a->target->name != b->target->name || a->record || b->record) return false;
  return option_values_equal(a->values, b->values, a->target->option_count) &&
         (!a->plan || (b->plan && fuzz_plans_are_equal(a->plan, b->plan)));
}

static bool drivers_are_equal(const step* a, const step* b) {
  for (uint32_t i = 0; a->drivers && i < a->drivers->count; i++) {
    if (!repeat_is_driven_by(b, a->drivers->items[i]->text)) return false;
  }
  return a->drivers ? b->drivers && a->drivers->count == b->drivers->count : !b->drivers;
}

static bool steps_are_equal(const step* a, const step* b) {
  return a->kind == b->kind && a->max_rounds == b->max_rounds && drivers_are_equal(a, b) &&
         bindings_are_equal(a->binding, b->binding) &&
         (!a->binding ||
          (condition_implies(a->when, b->when) && condition_implies(b->when, a->when)));
}

// The next step that runs a pass, or opens or closes a repeat; or NULL.
static const step* next_step(const pipeline_plan* p, uint32_t* at) {
  while (*at < p->steps.count) {
    const step* s = p->steps.items[(*at)++];
    const step* opening = s->kind == STEP_END ? s->partner : s;
    if (s->binding || (opening->kind == STEP_REPEAT && !opening->left_out)) return s;
  }
  return NULL;
}

static bool settings_are_equal(const pipeline_plan* a, const pipeline_plan* b, heap* h) {
  text texts[] = {{.heap = h}, {.heap = h}};
  for (size_t i = 0; i < COUNT_OF(texts); i++) {
    // The steps are compared as they were finally ordered, so `order` itself does not matter.
    pipeline_settings settings = *(i ? b : a)->settings;
    settings.choices[CHOICE_AUTO_ORDER] = false;
    settings_describe(&settings, &texts[i]);
  }
  return !strcmp(text_string(&texts[0]), text_string(&texts[1]));
}

bool ab_plans_are_equal(const pipeline* first, const pipeline* second, heap* h) {
  const pipeline_plan *a = plan_of(first), *b = plan_of(second);
  bool equal = settings_are_equal(a, b, h) && a->checks.count == b->checks.count;
  for (uint32_t i = 0; equal && i < a->checks.count; i++)
    equal = bindings_are_equal(a->checks.items[i], b->checks.items[i]);
  for (uint32_t at_a = 0, at_b = 0; equal;) {
    const step *left = next_step(a, &at_a), *right = next_step(b, &at_b);
    if (!left || !right) return left == right;
    equal = steps_are_equal(left, right);
  }
  return false;
}
