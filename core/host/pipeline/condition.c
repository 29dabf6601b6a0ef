// Reads and tests the conditions of `when`. Each `not` recurses, to at most DOCUMENT_MAX_DEPTH.
#include "core/host/pipeline/condition.h"

#include <string.h>

#include "core/host/grammar/environment.h"
#include "core/host/pipeline/format.h"
#include "core/host/platform/strings.h"
#include "core/host/support/text.h"

static const struct {
  const char* name;
  SpvExecutionModel model;
} stages[] = {
    {"vertex", SpvExecutionModelVertex},
    {"tessellation-control", SpvExecutionModelTessellationControl},
    {"tessellation-evaluation", SpvExecutionModelTessellationEvaluation},
    {"geometry", SpvExecutionModelGeometry},
    {"fragment", SpvExecutionModelFragment},
    {"compute", SpvExecutionModelGLCompute},
    {"kernel", SpvExecutionModelKernel},
    {"task", SpvExecutionModelTaskEXT},
    {"task", SpvExecutionModelTaskNV},
    {"mesh", SpvExecutionModelMeshEXT},
    {"mesh", SpvExecutionModelMeshNV},
    {"ray-generation", SpvExecutionModelRayGenerationKHR},
    {"intersection", SpvExecutionModelIntersectionKHR},
    {"any-hit", SpvExecutionModelAnyHitKHR},
    {"closest-hit", SpvExecutionModelClosestHitKHR},
    {"miss", SpvExecutionModelMissKHR},
    {"callable", SpvExecutionModelCallableKHR},
};

const char* format_stage_name(uint32_t index) {
  for (size_t i = 0; i < COUNT_OF(stages); i++) {
    if ((!i || strcmp(stages[i].name, stages[i - 1].name)) && !index--) return stages[i].name;
  }
  return NULL;
}

bool stage_has_model(const char* stage, SpvExecutionModel model) {
  const grammar_entry* named =
      grammar_enumerant_named(NULL, OPERAND_ExecutionModel, stage, strlen(stage));
  return named ? named->value == (uint32_t)model : !strcmp(stage, stage_name(model));
}

const char* stage_name(SpvExecutionModel model) {
  for (size_t i = 0; i < COUNT_OF(stages); i++) {
    if (stages[i].model == model) return stages[i].name;
  }
  return "unknown";
}

static void add_stage(const reader* r, condition* c, const node* n) {
  const grammar_entry* model =
      grammar_enumerant_named(NULL, OPERAND_ExecutionModel, n->text, strlen(n->text));
  if (model) {
    vec_push(r->arena->heap, &c->values, model->value);
    return;
  }
  const char* names[COUNT_OF(stages) + 1] = {0};
  for (uint32_t i = 0; i < COUNT_OF(stages); i++) {
    names[i] = format_stage_name(i);
    if (!strcmp(stages[i].name, n->text)) vec_push(r->arena->heap, &c->values, stages[i].model);
  }
  expect_word(r, n, "stage", names);
}

static void add_capability(const reader* r, const grammar* g, condition* c, const node* n) {
  suggestion nearest = {.typed = n->text, .length = strlen(n->text)};
  const grammar_entry* known =
      grammar_enumerant_named(g, OPERAND_Capability, n->text, nearest.length);
  if (known) {
    vec_push(r->arena->heap, &c->values, known->value);
    return;
  }
  grammar_table all = grammar_enumerants(NULL, OPERAND_Capability);
  for (uint32_t i = 0; i < all.count; i++)
    suggestion_offer(&nearest, grammar_name(NULL, &all.entries[i]));
  reader_fail(r, n->place, "Unknown capability '%s'.%s", n->text,
              suggestion_hint(&nearest, r->arena));
}

// The values that a key accepts, which it also appends to `description`.
static const node* read_alternatives(const reader* r, const node* key, const node* value,
                                     text* description) {
  const char* what = arena_format(r->arena, "`%s`", key->text);
  const node* list = expect_list(r, value, what);
  if (!list->count) reader_fail(r, key->place, "%s needs a value, or a list of them.", what);
  text_format(description, "%s is", key->text);
  for (uint32_t i = 0; i < list->count; i++) {
    text_format(description, "%s %s", i ? " or" : "", expect_text(r, list->items[i], what));
  }
  return list;
}

static const condition* read_module_test(const reader* r, const grammar* g, condition_kind kind,
                                         const node* key, const node* value,
                                         const condition* outer) {
  text description = {.heap = r->arena->heap};
  const node* list = read_alternatives(r, key, value, &description);
  condition* c = ARENA_NEW(r->arena, condition, 1);
  *c = (condition){.kind = kind, .text = text_string(&description), .outer = outer};
  for (uint32_t i = 0; i < list->count; i++) {
    vec_push(r->arena->heap, &c->names, list->items[i]->text);
    if (kind == WHEN_STAGE) add_stage(r, c, list->items[i]);
    if (kind == WHEN_CAPABILITY) add_capability(r, g, c, list->items[i]);
  }
  return c;
}

// What the keys of one `when` say about the load, as opposed to a module.
typedef struct verdict {
  const char* failed;  // the first test that fails, or NULL
  text all;            // every test, joined by "and"
} verdict;

static void add_test(verdict* v, const char* test, bool holds) {
  text_format(&v->all, "%s%s", v->all.length ? " and " : "", test);
  if (!holds && !v->failed) v->failed = test;
}

// A NULL value stands for any.
static bool is_defined(const reader* r, condition_scope* scope, const char* key, const char* value,
                       diag_place place) {
  vec_push(r->arena->heap, &scope->tested->defines, (define_test){key, value, place});
  const char* defined = define_value(scope->config, key);
  return defined && (!value || define_values_match(defined, value));
}

// KEY: VALUE.
static void test_define(const reader* r, condition_scope* scope, const node* key, const node* value,
                        verdict* v) {
  text description = {.heap = r->arena->heap};
  const node* list = read_alternatives(r, key, value, &description);
  bool holds = false;
  for (uint32_t i = 0; i < list->count; i++)
    holds |= is_defined(r, scope, key->text, list->items[i]->text, key->place);
  add_test(v, text_string(&description), holds);
}

// define: KEY, define: KEY=VALUE, or define: {KEY: VALUE, ...}.
static void test_defines(const reader* r, condition_scope* scope, const node* value, verdict* v) {
  if (value->kind == NODE_MAP) {
    for (uint32_t i = 0; i < value->count; i++)
      test_define(r, scope, node_key(value, i), node_value(value, i), v);
    return;
  }
  const char* test = expect_text(r, value, "`define`");
  size_t length = strcspn(test, "=");
  add_test(v, arena_format(r->arena, "%s is defined", test),
           is_defined(r, scope, arena_string(r->arena, test, length),
                      test[length] ? test + length + 1 : NULL, value->place));
}

static const environment* find_environment(const char* name) {
  for (size_t i = 0; i < ENVIRONMENT_COUNT; i++) {
    if (os_equal_ignoring_case(environments[i].name, name)) return &environments[i];
  }
  return NULL;
}

static const environment* expect_environment(const reader* r, const node* n) {
  const environment* env = find_environment(n->text);
  if (env) return env;
  suggestion nearest = {.typed = n->text, .length = strlen(n->text)};
  for (size_t i = 0; i < ENVIRONMENT_COUNT; i++) suggestion_offer(&nearest, environments[i].name);
  reader_fail(r, n->place,
              "Unknown target environment '%s'.%s To test a define instead, write "
              "`define: target-env=%s`.",
              n->text, suggestion_hint(&nearest, r->arena), n->text);
}

static void test_target(const reader* r, condition_scope* scope, const node* key, const node* value,
                        verdict* v) {
  text description = {.heap = r->arena->heap};
  const node* list = read_alternatives(r, key, value, &description);
  bool holds = false;
  for (uint32_t i = 0; i < list->count; i++)
    holds |= expect_environment(r, list->items[i]) == scope->target;
  vec_push(r->arena->heap, &scope->tested->targets, (target_test){scope->target, key->place});
  add_test(v, text_string(&description), holds);
}

// Any other key is a define's, unless it looks like a slip. Many names are as near to `not` as a
// slip is, and some to `target-env`, so for those two the value has to fit as well.
static void refuse_near_miss(const reader* r, const pipeline_config* config, const node* key,
                             const node* value) {
  suggestion nearest = {.typed = key->text, .length = strlen(key->text)};
  const node* first = value->kind == NODE_LIST && value->count ? value->items[0] : value;
  for (const format_key* known = NULL; (known = format_next_key(MAP_WHEN, known));) {
    if (known->type == VALUE_WHEN && first->kind != NODE_MAP) continue;
    if (known->type == VALUE_ENVIRONMENT && !find_environment(first->text)) continue;
    suggestion_offer(&nearest, known->name);
  }
  if (!nearest.best || define_value(config, key->text)) return;
  reader_fail(r, key->place,
              "Unknown key '%s'.%s For a define of that name, write `define: %s=VALUE`.", key->text,
              suggestion_hint(&nearest, r->arena), key->text);
}

static const char* describe_chain(arena* a, const condition* c) {
  const char* all = c->text;
  while ((c = c->outer)) all = arena_format(a, "%s and %s", c->text, all);
  return all;
}

// NOLINTBEGIN(misc-no-recursion)

static void read_keys(const reader* r, condition_scope* scope, const node* when, verdict* v,
                      const condition** chain);

// It holds unless every key of the map does.
static void read_not(const reader* r, condition_scope* scope, const node* map, verdict* v,
                     const condition** chain) {
  if (map->kind != NODE_MAP || !map->count)
    reader_fail(r, map->place, "`not` needs a condition, such as `not: {config: debug}`.");
  verdict inner = {.all.heap = r->arena->heap};
  const condition* negated = NULL;
  read_keys(r, scope, map, &inner, &negated);
  if (inner.failed || !negated) {
    const char* test = inner.failed ? inner.failed : text_string(&inner.all);
    add_test(v, arena_format(r->arena, "not (%s)", test), inner.failed != NULL);
    return;
  }
  condition* c = ARENA_NEW(r->arena, condition, 1);
  *c = (condition){.kind = WHEN_NOT,
                   .negated = negated,
                   .text = arena_format(r->arena, "not (%s)", describe_chain(r->arena, negated)),
                   .outer = *chain};
  *chain = c;
}

static void read_keys(const reader* r, condition_scope* scope, const node* when, verdict* v,
                      const condition** chain) {
  for (uint32_t i = 0; i < when->count; i++) {
    const node *key = node_key(when, i), *value = node_value(when, i);
    const format_key* known = format_key_named(MAP_WHEN, key->text);
    if (!known) {
      refuse_near_miss(r, scope->config, key, value);
      test_define(r, scope, key, value, v);
    } else if (known->type == VALUE_DEFINE) {
      test_defines(r, scope, value, v);
    } else if (known->type == VALUE_ENVIRONMENT) {
      test_target(r, scope, key, value, v);
    } else if (known->type == VALUE_WHEN) {
      bool is_list = value->kind == NODE_LIST && value->count;
      for (uint32_t j = 0; j < (is_list ? value->count : 1); j++)
        read_not(r, scope, is_list ? value->items[j] : value, v, chain);
    } else {
      condition_kind kind = known->type == VALUE_STAGE        ? WHEN_STAGE
                            : known->type == VALUE_CAPABILITY ? WHEN_CAPABILITY
                                                              : WHEN_EXTENSION;
      *chain = read_module_test(r, scope->grammar, kind, key, value, *chain);
    }
  }
}

// NOLINTEND(misc-no-recursion)

const char* condition_read(const reader* r, const node* when, condition_scope* scope,
                           const condition** chain) {
  verdict v = {.all.heap = r->arena->heap};
  read_keys(r, scope, expect_map(r, when, "`when`"), &v, chain);
  return v.failed;
}

static bool accepts(const condition* c, const ir_module* ir, spvp_inst inst) {
  const spvp_module* m = &ir->view;
  if (c->kind == WHEN_EXTENSION) {
    for (uint32_t i = 0; i < c->names.count; i++) {
      if (os_equal_ignoring_case(c->names.items[i], spvp_string(m, inst, 0))) return true;
    }
    return false;
  }
  uint32_t declared = spvp_operand(m, inst, 0);
  capability_set implied = {0};
  if (c->kind == WHEN_CAPABILITY) capability_set_declare(ir->grammar, &implied, declared);
  spvp_foreach (c->values, value) {
    if (value == declared || capability_set_has(&implied, value)) return true;
  }
  return false;
}

static bool holds_alone(const condition* c, const ir_module* ir, spvp_inst entry) {
  if (entry && c->kind == WHEN_STAGE) return accepts(c, ir, entry);
  static const spvp_inst sections[] = {[WHEN_STAGE] = SPVP_ENTRY_POINTS,
                                       [WHEN_CAPABILITY] = SPVP_CAPABILITIES,
                                       [WHEN_EXTENSION] = SPVP_EXTENSIONS};
  spvp_foreach_in (&ir->view, sections[c->kind], inst) {
    if (accepts(c, ir, inst)) return true;
  }
  return false;
}

// NOLINTNEXTLINE(misc-no-recursion)
bool condition_holds(const condition* c, const ir_module* ir, spvp_inst entry) {
  while (c && (c->kind == WHEN_NOT ? !condition_holds(c->negated, ir, entry)
                                   : holds_alone(c, ir, entry)))
    c = c->outer;
  return !c;
}

const char* condition_text(const condition* c) { return c->text; }

const condition* condition_next(const condition* c) { return c->outer; }

bool condition_implies(const condition* a, const condition* b) {
  for (; b; b = b->outer) {
    const condition* same = a;
    while (same && strcmp(same->text, b->text)) same = same->outer;
    if (!same) return false;
  }
  return true;
}
