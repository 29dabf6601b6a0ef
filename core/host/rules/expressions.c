// Reads the expressions of a rule by recursive descent, to a depth of at most RULES_MAX_DEPTH.
#include <string.h>

#include "core/host/rules/reader.h"
#include "core/host/support/suggest.h"

// NOLINTBEGIN(misc-no-recursion): read_parenthesised limits the depth.

enum { ANY_TYPE = SPVP_RULE_BOOL | SPVP_RULE_INTEGERS | SPVP_RULE_FLOATS };

// An operation's operands, and where each was written.
typedef struct operand_list {
  spvp_rule_node node;
  const rule_token* tokens[SPVP_RULE_MAX_OPERANDS];
} operand_list;

static rule_reader* reader_of(const rule_scope* s) { return s->draft->reader; }

// Words

// The next token, or of a word with alternatives the one that this reading takes.
static rule_token take_alternative(rule_scope* s) {
  rule_reader* r = reader_of(s);
  rule_token t = *s->next++;
  uint32_t count = 1;
  for (const char* c = t.word; *c; c++) count += *c == '|';
  if (count == 1) return t;
  if (s->is_definition) rules_fail(r, t.place, "a definition may not have alternatives.");
  if (s->alternative_count && s->alternative_count != count) {
    rules_fail(r, t.place, "this word has %u alternatives, but an earlier one in the rule has %u.",
               count, s->alternative_count);
  }
  s->alternative_count = count;
  for (uint32_t i = 0; i < s->alternative; i++) {
    size_t skipped = strcspn(t.word, "|") + 1;
    t.word += skipped;
    t.place.column += (uint32_t)skipped;
  }
  t.word = arena_string(r->arena, t.word, strcspn(t.word, "|"));
  if (!*t.word) rules_fail(r, t.place, "an alternative is missing here.");
  return t;
}

// Takes a suffix such as ":i32" off a word, and returns the types that it allows.
static uint8_t take_types(rule_reader* r, rule_token* t) {
  static const struct {
    char name[8];
    uint8_t types;
  } suffixes[] = {
      {"bool", SPVP_RULE_BOOL}, {"int", SPVP_RULE_INTEGERS}, {"float", SPVP_RULE_FLOATS},
      {"i8", SPVP_RULE_I8},     {"i16", SPVP_RULE_I16},      {"i32", SPVP_RULE_I32},
      {"i64", SPVP_RULE_I64},   {"f16", SPVP_RULE_F16},      {"f32", SPVP_RULE_F32},
      {"f64", SPVP_RULE_F64},
  };
  const char* colon = strchr(t->word, ':');
  if (!colon || colon == t->word) return ANY_TYPE;
  size_t length = (size_t)(colon - t->word);
  t->word = arena_string(r->arena, t->word, length);
  suggestion near = {.typed = colon + 1, .length = strlen(colon + 1)};
  for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
    if (!strcmp(suffixes[i].name, near.typed)) return suffixes[i].types;
  }
  for (size_t i = 0; i < COUNT_OF(suffixes); i++) suggestion_offer(&near, suffixes[i].name);
  t->place.column += (uint32_t)length + 1;
  rules_fail(r, t->place, "'%s' is not a type.%s", near.typed, suggestion_hint(&near, r->arena));
}

// Names

static const rule_name* find_name(const rule_scope* s, const char* word) {
  for (const rule_name* name = s->names; name < s->names + s->name_count; name++) {
    if (!strcmp(name->word, word)) return name;
  }
  return NULL;
}

static uint8_t read_variable(rule_scope* s, const rule_token* t) {
  rule_reader* r = reader_of(s);
  const rule_name* known = find_name(s, t->word);
  if (known) return known->node;
  bool is_constant = *t->word == '$';
  suggestion near = {.typed = t->word, .length = strlen(t->word)};
  if (!rules_is_name(t->word + is_constant)) {
    rules_fail_expecting(r, t, "a name, a literal or '('", "");
  }
  if (!s->is_pattern) {
    for (uint32_t i = 0; i < s->name_count; i++) suggestion_offer(&near, s->names[i].word);
    rules_fail(r, t->place, "the %s does not have '%s'.%s",
               s->is_definition ? "list of parameters" : "pattern", t->word,
               suggestion_hint(&near, r->arena));
  }
  spvp_rule_node variable = {.kind = SPVP_NODE_VARIABLE,
                             .flags = is_constant ? SPVP_NODE_IS_CONSTANT : 0};
  uint8_t node = draft_add(s->draft, t, variable, ANY_TYPE);
  s->names[s->name_count++] = (rule_name){t->word, node};
  return node;
}

// Operations

static operand_list read_operands(rule_scope* s, const rule_token* head, uint32_t count) {
  operand_list list = {.node = {.kind = SPVP_NODE_OPERATION, .operand_count = (uint8_t)count}};
  uint32_t found = 0;
  for (; !rules_token_is(s->next, ")"); found++) {
    if (!*s->next->word || rules_token_is(s->next, "=>")) {
      rules_fail(reader_of(s), head->place, "the '(' before '%s' is not closed.", head->word);
    }
    const rule_token* start = s->next;
    uint8_t operand = rules_read_expression(s);
    if (found >= count) continue;
    list.tokens[found] = start;
    list.node.operands[found] = operand;
  }
  s->next++;
  if (found != count) {
    rules_fail(reader_of(s), head->place, "'%s' takes %u operand%s, but has %u.", head->word, count,
               count == 1 ? "" : "s", found);
  }
  return list;
}

static uint8_t types_of_letter(const rule_operation* o, char letter, bool is_folded) {
  if (letter == 'b') return SPVP_RULE_BOOL;
  if (letter == 'i' || letter == 's') return SPVP_RULE_INTEGERS;
  if (letter == 'f') return SPVP_RULE_FLOATS;
  if (letter == 'n') return SPVP_RULE_INTEGERS | SPVP_RULE_FLOATS;
  return o->written_types && !is_folded ? o->written_types : o->types;
}

static uint8_t read_core_operation(rule_scope* s, const rule_token* head, const rule_operation* o) {
  rule_draft* d = s->draft;
  const char* letters = o->signature + 1;
  operand_list list = read_operands(s, head, (uint32_t)strlen(letters));
  spvp_rule_node* n = &list.node;
  n->operation = o->operation;
  n->swapped = o->swapped;
  n->flags = o->flags;
  bool is_folded = !s->is_pattern && !s->is_definition;
  for (uint32_t i = 0; letters[i]; i++) {
    is_folded &= d->nodes[n->operands[i]].flags & SPVP_NODE_IS_CONSTANT;
    if (strchr("sS", letters[i])) n->flags |= SPVP_NODE_SCALAR_OPERAND << i;
  }
  if (is_folded) n->flags |= SPVP_NODE_IS_CONSTANT;
  uint8_t node = draft_add(d, head, *n, types_of_letter(o, o->signature[0], is_folded));
  uint8_t of_main_type = o->signature[0] == 'T' ? node : n->operands[0];
  for (uint32_t i = 0; letters[i]; i++) {
    draft_limit_type(d, n->operands[i], types_of_letter(o, letters[i], is_folded), list.tokens[i]);
    if (strchr("TS", letters[i])) draft_unify(d, of_main_type, n->operands[i], list.tokens[i]);
  }
  return node;
}

// The definition is read again for each use, with the operands for its parameters.
static uint8_t read_private_operation(rule_scope* s, const rule_token* head, uint32_t index) {
  rule_draft* d = s->draft;
  const rule_definition* definition = &d->reader->definitions.items[index];
  operand_list list = read_operands(s, head, definition->parameter_count);
  rule_scope inner = {
      .draft = d, .next = definition->body, .depth = s->depth, .is_definition = true};
  for (uint32_t i = 0; i < definition->parameter_count; i++) {
    inner.names[inner.name_count++] = (rule_name){definition->parameters[i], list.node.operands[i]};
  }
  uint8_t first = d->rule.node_count;
  list.node.definition = rules_read_expression(&inner);
  for (uint8_t i = first; i < d->rule.node_count; i++) d->nodes[i].flags |= SPVP_NODE_IN_DEFINITION;
  list.node.operation = SPVP_PRIVATE(index);
  list.node.flags = SPVP_NODE_SAME_SIGNS;
  uint8_t node = draft_add(d, head, list.node, ANY_TYPE);
  draft_unify(d, node, list.node.definition, head);
  return node;
}

static uint8_t read_once(rule_scope* s, const rule_token* head) {
  uint8_t node = read_operands(s, head, 1).node.operands[0];
  if (!s->is_pattern || s->depth == 1 || s->draft->nodes[node].kind != SPVP_NODE_OPERATION) {
    rules_fail(reader_of(s), head->place, "'once' goes around an inner operation of a pattern.");
  }
  s->draft->nodes[node].flags |= SPVP_NODE_ONCE;
  return node;
}

// Reads `width`, or with a scope one of the questions about uniformity.
static uint8_t read_query(rule_scope* s, const rule_token* head, SpvScope scope) {
  spvp_rule_node node = read_operands(s, head, 1).node;
  if (s->is_pattern || (scope && (s->depth > 1 || s->is_definition))) {
    rules_fail(reader_of(s), head->place,
               "'%s' may not stand here. Use it in a condition, after 'if'.", head->word);
  }
  node.kind = scope ? SPVP_NODE_UNIFORM : SPVP_NODE_WIDTH;
  node.flags = scope ? 0 : SPVP_NODE_IS_CONSTANT;
  node.integer = scope;
  return draft_add(s->draft, head, node, scope ? SPVP_RULE_BOOL : SPVP_RULE_INTEGERS);
}

__attribute__((noreturn)) static void fail_unknown(rule_reader* r, const rule_token* head) {
  static const char words[][20] = {"once", "width", "uniform", "subgroup-uniform"};
  if (!rules_is_name(head->word)) rules_fail_expecting(r, head, "an operation", "");
  const char* typed = head->word + (strncmp(head->word, "Op", 2) ? 0 : 2);
  suggestion near = {.typed = typed, .length = strlen(typed)};
  for (uint32_t i = 0; i < rules_operation_count; i++)
    suggestion_offer(&near, rules_operations[i].name);
  for (uint32_t i = 0; i < r->privates.count; i++)
    suggestion_offer(&near, r->privates.items[i].name);
  for (size_t i = 0; i < COUNT_OF(words); i++) suggestion_offer(&near, words[i]);
  rules_fail(r, head->place,
             "'%s' is neither a lane-wise operation nor one that a 'define' gives.%s", head->word,
             suggestion_hint(&near, r->arena));
}

static uint8_t read_operation(rule_scope* s, const rule_token* head) {
  rule_reader* r = reader_of(s);
  if (rules_token_is(head, "once")) return read_once(s, head);
  if (rules_token_is(head, "width")) return read_query(s, head, 0);
  if (rules_token_is(head, "uniform")) return read_query(s, head, SpvScopeWorkgroup);
  if (rules_token_is(head, "subgroup-uniform")) return read_query(s, head, SpvScopeSubgroup);
  const rule_operation* core = rules_find_operation(head->word);
  if (core) return read_core_operation(s, head, core);
  uint32_t number = hash_map_get_bytes(&r->private_numbers, head->word, strlen(head->word));
  if (!number) fail_unknown(r, head);
  return read_private_operation(s, head, number - 1);
}

// Reads what follows a '('.
static uint8_t read_parenthesised(rule_scope* s) {
  rule_reader* r = reader_of(s);
  if (++s->depth > RULES_MAX_DEPTH) {
    rules_fail(r, s->next[-1].place, "operations may be nested at most %d deep.", RULES_MAX_DEPTH);
  }
  rule_token head = take_alternative(s);
  uint8_t types = take_types(r, &head);
  uint8_t node = read_operation(s, &head);
  draft_limit_type(s->draft, node, types, &head);
  s->depth--;
  return node;
}

// Reads `t@(...)`, whose first word has been taken.
static uint8_t read_named(rule_scope* s, const rule_token* t) {
  rule_reader* r = reader_of(s);
  const char* word = arena_string(r->arena, t->word, strlen(t->word) - 1);
  if (!rules_is_name(word)) rules_fail_expecting(r, t, "a name before '@'", "");
  if (!rules_token_is(s->next++, "(")) rules_fail_expecting(r, s->next - 1, "'(' after '@'", "");
  uint8_t node = read_parenthesised(s);
  if (find_name(s, word)) rules_fail(r, t->place, "the name '%s' is already taken.", word);
  if (s->name_count >= SPVP_RULE_MAX_NODES) rules_fail(r, t->place, "the rule has too many names.");
  s->names[s->name_count++] = (rule_name){word, node};
  return node;
}

uint8_t rules_read_expression(rule_scope* s) {
  rule_token t = take_alternative(s);
  if (rules_token_is(&t, "(")) return read_parenthesised(s);
  if (*t.word && t.word[strlen(t.word) - 1] == '@') return read_named(s, &t);
  uint8_t types = take_types(reader_of(s), &t);
  uint8_t node = 0;
  if (!rules_read_literal(s->draft, &t, s->is_pattern, &node)) node = read_variable(s, &t);
  draft_limit_type(s->draft, node, types, &t);
  return node;
}

// NOLINTEND(misc-no-recursion)
