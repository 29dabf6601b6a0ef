// Reads and tests the conditions of `when`.
#include "core/pipeline/condition.h"

#include <string.h>

#include "core/support/text.h"

static const char* const keys[] = {[WHEN_STAGE] = "stage",
                                   [WHEN_CAPABILITY] = "capability",
                                   [WHEN_EXTENSION] = "extension",
                                   "define",
                                   NULL};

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

const char* condition_stage_name(uint32_t index) {
  for (size_t i = 0; i < COUNT_OF(stages); i++) {
    if ((!i || strcmp(stages[i].name, stages[i - 1].name)) && !index--) return stages[i].name;
  }
  return NULL;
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
    names[i] = condition_stage_name(i);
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

static const char* defined_value(const pipeline_config* config, const char* name, size_t length) {
  for (uint32_t i = config->override_count; i--;) {
    const pipeline_override* o = &config->overrides[i];
    if (o->kind == OVERRIDE_DEFINE && !strncmp(o->name, name, length) && !o->name[length])
      return o->value;
  }
  return NULL;
}

// KEY: VALUE. This and the next return the test if it fails.
static const char* test_define(const reader* r, const pipeline_config* config, const node* key,
                               const node* value) {
  text description = {.heap = r->arena->heap};
  const node* list = read_alternatives(r, key, value, &description);
  const char* defined = defined_value(config, key->text, strlen(key->text));
  for (uint32_t i = 0; defined && i < list->count; i++) {
    if (!strcmp(defined, list->items[i]->text)) return NULL;
  }
  return text_string(&description);
}

// define: KEY, define: KEY=VALUE, or define: {KEY: VALUE, ...}.
static const char* test_defines(const reader* r, const pipeline_config* config, const node* value) {
  if (value->kind == NODE_MAP) {
    const char* failed = NULL;
    for (uint32_t i = 0; i < value->count; i++) {
      const char* test = test_define(r, config, node_key(value, i), node_value(value, i));
      if (!failed) failed = test;
    }
    return failed;
  }
  const char* test = expect_text(r, value, "`define`");
  size_t length = strcspn(test, "=");
  const char* defined = defined_value(config, test, length);
  if (defined && (!test[length] || !strcmp(defined, test + length + 1))) return NULL;
  return arena_format(r->arena, "%s is defined", test);
}

// Any other key is a define's, unless it looks like a slip.
static void refuse_near_miss(const reader* r, const pipeline_config* config, const node* key) {
  suggestion nearest = {.typed = key->text, .length = strlen(key->text)};
  for (size_t i = 0; keys[i]; i++) suggestion_offer(&nearest, keys[i]);
  if (!nearest.best || defined_value(config, key->text, nearest.length)) return;
  reader_fail(r, key->place,
              "Unknown key '%s'.%s For a define of that name, write `define: %s=VALUE`.", key->text,
              suggestion_hint(&nearest, r->arena), key->text);
}

const char* condition_read(const reader* r, const node* when, const pipeline_config* config,
                           const grammar* g, const condition** chain) {
  const char* failed = NULL;
  when = expect_map(r, when, "`when`");
  for (uint32_t i = 0; i < when->count; i++) {
    const node *key = node_key(when, i), *value = node_value(when, i);
    uint32_t kind = 0;
    while (keys[kind] && strcmp(keys[kind], key->text)) kind++;
    if (kind <= WHEN_EXTENSION) {
      *chain = read_module_test(r, g, (condition_kind)kind, key, value, *chain);
      continue;
    }
    if (!keys[kind]) refuse_near_miss(r, config, key);
    const char* test =
        keys[kind] ? test_defines(r, config, value) : test_define(r, config, key, value);
    if (!failed) failed = test;
  }
  return failed;
}

static bool accepts(const condition* c, const ir_module* ir, spvp_inst inst) {
  const spvp_module* m = &ir->view;
  if (c->kind == WHEN_EXTENSION) {
    for (uint32_t i = 0; i < c->names.count; i++) {
      if (!strcmp(c->names.items[i], spvp_string(m, inst, 0))) return true;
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

static bool holds_alone(const condition* c, const ir_module* ir) {
  static const spvp_inst sections[] = {[WHEN_STAGE] = SPVP_ENTRY_POINTS,
                                       [WHEN_CAPABILITY] = SPVP_CAPABILITIES,
                                       [WHEN_EXTENSION] = SPVP_EXTENSIONS};
  spvp_foreach_in (&ir->view, sections[c->kind], inst) {
    if (accepts(c, ir, inst)) return true;
  }
  return false;
}

bool condition_holds(const condition* c, const ir_module* ir) {
  while (c && holds_alone(c, ir)) c = c->outer;
  return !c;
}

bool condition_implies(const condition* a, const condition* b) {
  for (; b; b = b->outer) {
    const condition* same = a;
    while (same && strcmp(same->text, b->text)) same = same->outer;
    if (!same) return false;
  }
  return true;
}
