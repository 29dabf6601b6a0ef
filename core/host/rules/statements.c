// Reads the statements of rule files: the version, rules, lowerings and definitions.
#include <string.h>

#include "core/host/rules/reader.h"
#include "core/host/support/suggest.h"

static const struct {
  char name[16];
  uint32_t mask;
} FLAGS[] = {
    {"NotNaN", SpvFPFastMathModeNotNaNMask},
    {"NotInf", SpvFPFastMathModeNotInfMask},
    {"NSZ", SpvFPFastMathModeNSZMask},
    {"AllowRecip", SpvFPFastMathModeAllowRecipMask},
    {"AllowContract", SpvFPFastMathModeAllowContractMask},
    {"AllowReassoc", SpvFPFastMathModeAllowReassocMask},
    {"AllowTransform", SpvFPFastMathModeAllowTransformMask},
};

// Fails at a word that stands where a keyword or a flag should.
__attribute__((noreturn)) static void fail_at_word(rule_reader* r, const rule_token* t,
                                                   const char* expected) {
  static const char keywords[][8] = {"rule", "lower", "define", "if", "needs"};
  suggestion near = {.typed = t->word, .length = strlen(t->word)};
  for (size_t i = 0; i < COUNT_OF(keywords); i++) suggestion_offer(&near, keywords[i]);
  for (size_t i = 0; i < COUNT_OF(FLAGS); i++) suggestion_offer(&near, FLAGS[i].name);
  bool is_new = rules_is_name(t->word) && near.best && strcmp(near.best, t->word) != 0;
  rules_fail_expecting(r, t, expected, is_new ? suggestion_hint(&near, r->arena) : "");
}

static void expect(rule_reader* r, const rule_token** next, const char* word) {
  if (!rules_token_is(*next, word)) {
    rules_fail_expecting(r, *next, arena_format(r->arena, "'%s'", word), "");
  }
  ++*next;
}

static const char* take_name(rule_reader* r, const rule_token** next) {
  const rule_token* t = (*next)++;
  if (!rules_is_name(t->word)) rules_fail_expecting(r, t, "a name", "");
  if (strlen(t->word) > SPVP_RULE_MAX_NAME) {
    rules_fail(r, t->place, "a name may have at most %d characters.", SPVP_RULE_MAX_NAME);
  }
  return t->word;
}

// Conditions

static bool is_constant(const rule_draft* d, uint8_t node) {
  return d->nodes[node].flags & SPVP_NODE_IS_CONSTANT;
}

static bool has_range(const rule_draft* d, uint8_t node) {
  return is_constant(d, node) || node <= d->rule.pattern;
}

static bool can_be_decided(const rule_draft* d, uint8_t condition) {
  const spvp_rule_node* n = &d->nodes[condition];
  if (is_constant(d, condition) || n->kind == SPVP_NODE_UNIFORM) {
    return is_constant(d, condition) || n->operands[0] <= d->rule.pattern;
  }
  if (condition <= d->rule.pattern) return false;
  bool is_ordering = n->swapped && n->swapped != n->operation;
  if (is_ordering) return has_range(d, n->operands[0]) && has_range(d, n->operands[1]);
  const spvp_rule_node* masked = &d->nodes[n->operands[0]];
  return n->operation == SpvOpIEqual && is_constant(d, n->operands[1]) &&
         masked->operation == SpvOpBitwiseAnd && masked->operands[0] <= d->rule.pattern &&
         is_constant(d, masked->operands[1]);
}

static void read_conditions(rule_scope* s) {
  rule_draft* d = s->draft;
  do {
    const rule_token* start = s->next;
    if (d->rule.condition_count == SPVP_RULE_MAX_CONDITIONS) {
      rules_fail(d->reader, start->place, "a rule may have at most %d conditions.",
                 SPVP_RULE_MAX_CONDITIONS);
    }
    uint8_t condition = rules_read_expression(s);
    draft_limit_type(d, condition, SPVP_RULE_BOOL, start);
    if (!can_be_decided(d, condition)) {
      rules_fail(d->reader, start->place,
                 "this condition cannot be decided. Use only constants, an ordering such as "
                 "(ULessThan x 8), known bits as in (IEqual (BitwiseAnd x 3) 0), or (uniform x).");
    }
    d->rule.conditions[d->rule.condition_count++] = condition;
  } while (rules_token_is(s->next, "("));
}

// Rules

static void read_flags(rule_scope* s) {
  do {
    size_t i = 0;
    while (i < COUNT_OF(FLAGS) && !rules_token_is(s->next, FLAGS[i].name)) i++;
    if (i == COUNT_OF(FLAGS)) fail_at_word(s->draft->reader, s->next, "a fast-math flag");
    s->draft->rule.needs |= FLAGS[i].mask;
    s->next++;
  } while (*s->next->word && !rules_token_is(s->next, "if"));
}

static void read_pattern(rule_scope* s) {
  rule_draft* d = s->draft;
  const rule_token* start = s->next;
  s->is_pattern = true;
  d->rule.pattern = rules_read_expression(s);
  s->is_pattern = false;
  if (d->nodes[d->rule.pattern].kind != SPVP_NODE_OPERATION) {
    rules_fail_expecting(d->reader, start, "a pattern, which is an operation in parentheses", "");
  }
  uint32_t swaps = 0;
  for (uint32_t i = 0; i <= d->rule.pattern; i++) {
    swaps += d->nodes[i].swapped && !(d->nodes[i].flags & SPVP_NODE_IN_DEFINITION);
  }
  if (swaps > SPVP_RULE_MAX_SWAPS) {
    rules_fail(d->reader, start->place,
               "a pattern may have at most %d operations that match either way round.",
               SPVP_RULE_MAX_SWAPS);
  }
}

static void read_result(rule_scope* s) {
  rule_draft* d = s->draft;
  const rule_token* start = s->next;
  d->rule.result = rules_read_expression(s);
  draft_unify(d, d->rule.pattern, d->rule.result, start);
  if (d->rule.result == d->rule.pattern || d->nodes[d->rule.result].kind == SPVP_NODE_UNIFORM) {
    rules_fail(d->reader, start->place, "this cannot be a rule's result.");
  }
}

// Reads one alternative of a rule, and returns how many it has.
static uint32_t read_alternative(rule_reader* r, const rule_token* tokens, uint32_t alternative) {
  if (r->rules.count == RULES_MAX_RULES) {
    rules_fail(r, tokens->place, "there may be at most %d rules.", RULES_MAX_RULES);
  }
  rule_draft d = {.reader = r, .rule.line = tokens->place.line};
  rule_scope s = {.draft = &d, .next = tokens + 1, .alternative = alternative};
  d.rule.is_lowering = rules_token_is(tokens, "lower");
  const char* name = take_name(r, &s.next);
  memcpy(d.rule.name, name, strlen(name));
  read_pattern(&s);
  expect(r, &s.next, "=>");
  read_result(&s);
  while (*s.next->word) {
    const rule_token* keyword = s.next++;
    if (rules_token_is(keyword, "if")) {
      read_conditions(&s);
    } else if (rules_token_is(keyword, "needs")) {
      read_flags(&s);
    } else {
      fail_at_word(r, keyword, "'if', 'needs' or a new line with the next rule");
    }
  }
  rules_check_cost(&d);
  draft_finish(&d);
  return s.alternative_count;
}

static void read_rule(rule_reader* r, const rule_token* tokens) {
  uint32_t first = r->rules.count;
  uint32_t count = read_alternative(r, tokens, 0);
  for (uint32_t i = 1; i < count; i++) read_alternative(r, tokens, i);
  const char* name = tokens[1].word;
  uint32_t* number = hash_map_slot_bytes(&r->rule_numbers, name, strlen(name));
  if (*number) {
    rules_fail(r, tokens[1].place, "there is already a rule '%s', at %s:%u.", name,
               r->paths.items[*number - 1], r->rules.items[*number - 1].line);
  }
  *number = first + 1;
}

// Definitions

// Reads the body once by itself, so that a mistake shows even if no rule uses the operation.
static void check_definition(rule_reader* r, const rule_definition* definition) {
  rule_draft d = {.reader = r};
  rule_scope s = {.draft = &d, .next = definition->body, .is_definition = true};
  for (uint32_t i = 0; i < definition->parameter_count; i++) {
    rule_token t = {definition->parameters[i], definition->body->place};
    uint8_t node = draft_add(&d, &t, (spvp_rule_node){.kind = SPVP_NODE_VARIABLE}, UINT8_MAX);
    s.names[s.name_count++] = (rule_name){t.word, node};
  }
  rules_read_expression(&s);
  if (*s.next->word) fail_at_word(r, s.next, "a new line with the next rule");
}

static void read_parameters(rule_reader* r, const rule_token** next, rule_definition* definition) {
  do {
    diag_place place = (*next)->place;
    const char* name = take_name(r, next);
    if (definition->parameter_count == SPVP_RULE_MAX_OPERANDS) {
      rules_fail(r, place, "an operation may have at most %d operands.", SPVP_RULE_MAX_OPERANDS);
    }
    for (uint32_t i = 0; i < definition->parameter_count; i++) {
      if (!strcmp(definition->parameters[i], name)) {
        rules_fail(r, place, "the name '%s' is already taken.", name);
      }
    }
    definition->parameters[definition->parameter_count++] = name;
  } while (!rules_token_is(*next, ")"));
  ++*next;
}

static void read_definition(rule_reader* r, const rule_token* next) {
  expect(r, &next, "(");
  diag_place place = next->place;
  spvp_private_operation operation = {.name = take_name(r, &next), .capability = UINT32_MAX};
  size_t length = strlen(operation.name);
  if (rules_find_operation(operation.name) ||
      hash_map_get_bytes(&r->private_numbers, operation.name, length)) {
    rules_fail(r, place, "the operation '%s' is already defined.", operation.name);
  }
  if (r->privates.count == RULES_MAX_RULES) {
    rules_fail(r, place, "there may be at most %d definitions.", RULES_MAX_RULES);
  }
  rule_definition definition = {0};
  read_parameters(r, &next, &definition);
  expect(r, &next, "=>");
  definition.body = next;
  check_definition(r, &definition);
  const char* problem =
      r->context ? r->context->find(r->context->data, definition.parameter_count, &operation)
                 : NULL;
  if (problem) rules_fail(r, place, "'%s' %s", operation.name, problem);
  vec_push(r->arena->heap, &r->privates, operation);
  vec_push(r->arena->heap, &r->definitions, definition);
  *hash_map_slot_bytes(&r->private_numbers, operation.name, length) = r->privates.count;
}

// Files

static void read_version(rule_reader* r) {
  diag_place start = r->place;
  const rule_token* t = rules_next_statement(r);
  if (!t || !rules_token_is(t, "version")) {
    rules_fail(r, t ? t->place : start, "a rule file must start with the line 'version 1'.");
  }
  if (!rules_token_is(t + 1, "1")) {
    rules_fail_expecting(r, t + 1, "version 1", " Another version needs a newer spvpass.");
  }
  if (*t[2].word) fail_at_word(r, t + 2, "a new line with 'rule', 'lower' or 'define'");
}

static void read_file(rule_reader* r, const rule_text* file) {
  r->at = file->bytes;
  r->end = file->bytes + file->size;
  r->place = (diag_place){file->path, 1, 1};
  if (file->size > RULES_MAX_BYTES) {
    rules_fail(r, r->place, "a rule file may have at most %d MiB.", RULES_MAX_BYTES >> 20);
  }
  read_version(r);
  for (const rule_token* tokens; (tokens = rules_next_statement(r));) {
    if (rules_token_is(tokens, "define")) {
      read_definition(r, tokens + 1);
    } else {
      read_rule(r, tokens);
    }
  }
}

typedef struct reading {
  rule_reader reader;
  const rule_text* texts;
  uint32_t count;
  rule_files* files;
} reading;

static const void* copy_items(arena* a, const void* items, size_t count, size_t size) {
  return count ? memcpy(arena_alloc(a, count, size), items, count * size) : NULL;
}

#define KEEP(r, v) \
  copy_items((r)->arena, (const void*)(r)->v.items, (r)->v.count, sizeof *(r)->v.items)

static void read_files(void* data) {
  reading* job = data;
  rule_reader* r = &job->reader;
  for (uint32_t i = 0; i < job->count; i++) read_file(r, &job->texts[i]);
  rules_check_loops(r);
  job->files->set = (spvp_rule_set){.rule_count = r->rules.count,
                                    .node_count = r->nodes.count,
                                    .private_count = r->privates.count,
                                    .has_lowerings = r->has_lowerings,
                                    .lowered = {KEEP(r, lowered), r->lowered.count}};
  job->files->set.rules = KEEP(r, rules);
  job->files->set.nodes = KEEP(r, nodes);
  job->files->set.privates = KEEP(r, privates);
  job->files->paths = (const char* const*)KEEP(r, paths);
  job->files->sources = KEEP(r, sources);
}

bool rules_read(arena* a, const rule_text* texts, uint32_t count, const rule_context* context,
                diag_sink* sink, rule_files* files) {
  heap* h = a->heap;
  reading job = {{.arena = a, .sink = sink, .context = context}, texts, count, files};
  rule_reader* r = &job.reader;
  r->rule_numbers.heap = r->private_numbers.heap = h;
  bool is_read = heap_guard(h, read_files, &job);
  vec_free(h, &r->rules);
  vec_free(h, &r->paths);
  vec_free(h, &r->nodes);
  vec_free(h, &r->sources);
  vec_free(h, &r->privates);
  vec_free(h, &r->definitions);
  hash_map_free(&r->rule_numbers);
  hash_map_free(&r->private_numbers);
  vec_free(h, &r->lowered);
  if (!is_read && !h->was_abandoned) heap_resume_jump(h);
  return is_read;
}
