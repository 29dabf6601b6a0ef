// Gives each step its pass and the values of its options. The step's own options come first, then
// those of each include around it, then the overrides.
#include <string.h>

#include "core/host/pipeline/loading.h"
#include "core/host/plugin/option_value.h"

typedef struct draft {
  loading* l;
  const plugin_export* target;
  spvp_value* values;
  const char** spellings;
  const node** given;
} draft;

static const char* label(const draft* d) {
  return arena_format(d->l->r.arena, "%s '%s'", export_kind_name(d->target->kind), d->target->name);
}

static void set_value(draft* d, uint32_t index, const node* value) {
  arena* a = d->l->r.arena;
  const spvp_option* option = &d->target->options[index];
  const char* what = arena_format(a, "option '%s' of %s", option->name, label(d));
  value_read(d->l, option, value, what, &d->values[index]);
  d->spellings[index] = node_spelling(a, value);
  d->given[index] = value;
}

static void set_argument(draft* d, uint32_t index, const char* argument) {
  set_value(d, index, value_of_argument(d->l, &d->target->options[index], argument));
}

static uint32_t index_of_option(const draft* d, const node* key) {
  const reader* r = &d->l->r;
  for (uint32_t i = 0; i < d->target->option_count; i++) {
    if (!strcmp(d->target->options[i].name, key->text)) return i;
  }
  suggestion nearest = {.typed = key->text, .length = strlen(key->text)};
  text known = {.heap = r->arena->heap};
  for (uint32_t i = 0; i < d->target->option_count; i++) {
    const char* name = d->target->options[i].name;
    suggestion_offer(&nearest, name);
    text_format(&known, "%s%s", i ? ", " : "", name);
  }
  reader_fail(r, key->place, "Unknown option '%s' of %s.%s\n  Its options: %s.", key->text,
              label(d), suggestion_hint(&nearest, r->arena),
              known.length ? text_string(&known) : "none");
}

static void set_all(draft* d, const node* options) {
  for (uint32_t i = 0; options && i < options->count; i++) {
    set_value(d, index_of_option(d, node_key(options, i)), node_value(options, i));
  }
}

// An OVERRIDE_OPTION, with the name of the steps that it is for.
typedef struct option_override {
  const pipeline_override* given;
  const char *pass, *key;
} option_override;

void resolve_option_overrides(loading* l) {
  for (uint32_t i = 0; i < l->config->override_count; i++) {
    const pipeline_override* o = &l->config->overrides[i];
    if (o->kind != OVERRIDE_OPTION) continue;
    const char* dot = strrchr(o->name, '.');
    const char* typed = dot ? arena_string(l->r.arena, o->name, (size_t)(dot - o->name)) : o->name;
    const node* pass = resolve_reference(l, node_scalar(&l->r, typed), 0, NULL);
    vec_push(&l->p->heap, &l->option_overrides,
             (option_override){o, pass->text, dot ? dot + 1 : ""});
  }
}

static void set_given(draft* d, const step* s) {
  const reader* r = &d->l->r;
  if (s->draft->argument && !d->target->option_count) {
    reader_fail(r, s->place, "The %s has no option to take '%s'.", label(d), s->draft->argument);
  }
  if (s->draft->argument) set_argument(d, 0, s->draft->argument);
  set_all(d, s->draft->options);
  for (const step* outer = s->listed_in; outer; outer = outer->listed_in) {
    if (outer->draft->options) set_all(d, node_get(outer->draft->options, s->name));
  }
  for (uint32_t i = 0; i < d->l->option_overrides.count; i++) {
    const option_override* o = &d->l->option_overrides.items[i];
    if (strcmp(o->pass, s->name)) continue;
    set_argument(d, index_of_option(d, node_scalar(r, o->key)), o->given->value);
  }
}

static void set_default(draft* d, uint32_t index, const step* s) {
  arena* a = d->l->r.arena;
  const spvp_option* option = &d->target->options[index];
  const char* fallback = option_default(a, option);
  if (!fallback) {
    reader_fail(&d->l->r, s->place, "The %s needs its option '%s', which takes %s.\n  %s", label(d),
                option->name, option_describe(a, option), option->summary);
  }
  d->values[index] = (spvp_value){.string = "", .key = ""};
  if (option->type == option_item_type(option)) option_parse(option, fallback, &d->values[index]);
}

static void complete_values(draft* d, const step* s) {
  for (uint32_t i = 0; i < d->target->option_count; i++) {
    if (!d->given[i]) set_default(d, i, s);
    value_load_files(d->l, &d->target->options[i], &d->values[i]);
  }
}

size_t next_property(const char** at) {
  *at += strspn(*at, " ");
  return strcspn(*at, " ");
}

static property_set intern_properties(loading* l, const char* names, diag_place place) {
  pipeline* p = l->p;
  property_set set = 0;
  for (size_t length; (length = next_property(&names)); names += length) {
    const char* name = arena_string(&p->arena, names, length);
    uint32_t bit = 0;
    while (bit < p->properties.count && strcmp(p->properties.items[bit], name)) bit++;
    if (bit == PLAN_MAX_PROPERTIES) {
      reader_fail(&l->r, place, "The passes declare more than %d properties.", PLAN_MAX_PROPERTIES);
    }
    if (bit == p->properties.count) vec_push(&p->heap, &p->properties, name);
    set |= UINT64_C(1) << bit;
  }
  return set;
}

static binding* add_binding(const draft* d, diag_place place) {
  pipeline* p = d->l->p;
  const plugin_export* target = d->target;
  binding* b = ARENA_NEW(&p->arena, binding, 1);
  *b = (binding){
      .action = {target->name, target->plugin->name,
                 export_kind_name(target->kind == EXPORT_CHECK ? EXPORT_CHECK : EXPORT_PASS)},
      .target = target,
      .values = d->values,
      .spellings = d->spellings,
      .given = d->given,
      .place = place,
      .index = p->bindings.count};
  if (target->kind == EXPORT_PASS) {
    b->needs = intern_properties(d->l, target->pass.needs, place);
    b->provides = intern_properties(d->l, target->pass.provides, place);
    b->invalidates = intern_properties(d->l, target->pass.invalidates, place) & ~b->provides;
  }
  vec_push(&p->heap, &p->bindings, b);
  return b;
}

static const binding* intern_binding(const draft* d, diag_place place) {
  const pipeline* p = d->l->p;
  for (uint32_t i = 0; i < p->bindings.count; i++) {
    const binding* b = p->bindings.items[i];
    if (b->target == d->target &&
        option_values_equal(b->values, d->values, d->target->option_count))
      return b;
  }
  return add_binding(d, place);
}

static draft new_draft(loading* l, const plugin_export* target) {
  return (draft){l, target, ARENA_NEW(l->r.arena, spvp_value, target->option_count),
                 ARENA_NEW(l->r.arena, const char*, target->option_count),
                 ARENA_NEW(l->r.arena, const node*, target->option_count)};
}

binding* bind_anew(loading* l, const step* s, const plugin_export* target) {
  draft d = new_draft(l, target);
  set_given(&d, s);
  complete_values(&d, s);
  return add_binding(&d, s->place);
}

void bind_step(loading* l, step* s, export_kind kind) {
  const plugin_export* target = s->draft->target;
  if (!target) target = plugin_set_require(&l->p->plugins, kind, s->name, s->place);
  if (!target && find_shipped(l, s->name)) {
    diag_report(l->r.sink, DIAG_NOTE, s->place,
                "'%s' is a pipeline. Use `include: %s` as a step, or -p %s.", s->name, s->name,
                s->name);
  }
  if (!target) reader_stop(&l->r);
  draft d = new_draft(l, target);
  set_given(&d, s);
  if (s->left_out) return;
  complete_values(&d, s);
  s->binding = intern_binding(&d, s->place);
}

void check_option_overrides(loading* l) {
  const step_vec* lists[] = {&l->p->steps, &l->checks};
  for (uint32_t i = 0; i < l->option_overrides.count && !l->config->allow_unused_options; i++) {
    const option_override* o = &l->option_overrides.items[i];
    suggestion nearest = {.typed = o->pass, .length = strlen(o->pass)};
    bool is_used = false;
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
      for (uint32_t j = 0; j < lists[list]->count && !is_used; j++) {
        const step* s = lists[list]->items[j];
        if (s->kind != STEP_PASS) continue;
        is_used = !strcmp(o->pass, s->name);
        suggestion_offer(&nearest, s->name);
      }
    }
    // The kinds of a fuzz step have bindings, but are no steps.
    for (uint32_t j = 0; j < l->p->bindings.count && !is_used; j++) {
      is_used = !strcmp(o->pass, l->p->bindings.items[j]->action.name);
    }
    if (is_used) continue;
    reader_fail(&l->r, (diag_place){0},
                "The option %s is for '%s', which is not in the pipeline.%s", o->given->name,
                o->pass, suggestion_hint(&nearest, l->r.arena));
  }
}
