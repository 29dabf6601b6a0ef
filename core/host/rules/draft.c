// Collects the nodes of one rule, and infers their types by unification.
#include "core/host/rules/reader.h"

uint32_t rules_width_of(uint32_t type) {
  static const uint8_t widths[] = {1, 8, 16, 32, 64, 16, 32, 64};
  return widths[__builtin_ctz(type)];
}

bool rules_allow_types(const spvp_rule_set* set, const spvp_rule* rule, const uint8_t* types) {
  const spvp_rule_node* nodes = set->nodes + rule->first_node;
  for (const spvp_rule_node* node = nodes; node < nodes + rule->node_count; node++) {
    uint32_t from = rules_width_of(types[nodes[node->operands[0]].type]);
    bool is_kept = from == rules_width_of(types[node->type]);
    if (node->flags & (is_kept ? SPVP_NODE_CHANGES_WIDTH : SPVP_NODE_KEEPS_WIDTH)) return false;
  }
  return true;
}

uint8_t draft_add(rule_draft* d, const rule_token* t, spvp_rule_node node, uint8_t types) {
  uint8_t index = d->rule.node_count++;
  if (index == SPVP_RULE_MAX_NODES) {
    rules_fail(d->reader, t->place,
               "a rule may have at most %d names, literals and operations, counting those of the "
               "definitions that it uses.",
               SPVP_RULE_MAX_NODES);
  }
  d->nodes[index] = node;
  d->tokens[index] = *t;
  d->same_type_as[index] = index;
  d->types[index] = types;
  return index;
}

static uint8_t representative(const rule_draft* d, uint8_t node) {
  while (d->same_type_as[node] != node) node = d->same_type_as[node];
  return node;
}

static const char* describe(const rule_draft* d, uint8_t types) {
  static const struct {
    uint8_t types;
    char name[12];
  } words[] = {
      {SPVP_RULE_BOOL, "a boolean"}, {SPVP_RULE_INTEGERS, "an integer"},
      {SPVP_RULE_FLOATS, "a float"}, {SPVP_RULE_I8, "i8"},
      {SPVP_RULE_I16, "i16"},        {SPVP_RULE_I32, "i32"},
      {SPVP_RULE_I64, "i64"},        {SPVP_RULE_F16, "f16"},
      {SPVP_RULE_F32, "f32"},        {SPVP_RULE_F64, "f64"},
  };
  const char* phrase = "";
  for (size_t i = 0; i < COUNT_OF(words); i++) {
    if (words[i].types & ~types) continue;
    types &= (uint8_t)~words[i].types;
    phrase = arena_format(d->reader->arena, "%s%s%s", phrase, *phrase ? " or " : "", words[i].name);
  }
  return phrase;
}

void draft_limit_type(rule_draft* d, uint8_t node, uint8_t types, const rule_token* at) {
  uint8_t* own = &d->types[representative(d, node)];
  if (!(*own & types)) {
    rules_fail(d->reader, at->place, "'%s' is %s, where %s is needed.", d->tokens[node].word,
               describe(d, *own), describe(d, types));
  }
  *own &= types;
}

void draft_unify(rule_draft* d, uint8_t expected, uint8_t node, const rule_token* at) {
  draft_limit_type(d, node, d->types[representative(d, expected)], at);
  d->same_type_as[representative(d, expected)] = representative(d, node);
}

static uint8_t default_type(uint8_t types) {
  if (types & SPVP_RULE_I32) return SPVP_RULE_I32;
  return types & SPVP_RULE_F32 ? SPVP_RULE_F32 : types & -types;
}

// Numbers the types of the nodes that a match binds, or else those of the rest.
static void number_types(rule_draft* d, uint8_t* numbers, bool of_bound_nodes) {
  spvp_rule* rule = &d->rule;
  for (uint8_t i = 0; i < rule->node_count; i++) {
    bool is_bound = i <= rule->pattern && !(d->nodes[i].flags & SPVP_NODE_IN_DEFINITION);
    if (is_bound != of_bound_nodes) continue;
    uint8_t root = representative(d, i);
    uint8_t types = is_bound ? d->types[root] : default_type(d->types[root]);
    // All nodes that can have only one type share a variable.
    for (uint8_t t = 0; t < rule->type_count && !numbers[root] && !(types & (types - 1)); t++) {
      if (rule->types[t] == types) numbers[root] = t + 1;
    }
    if (!numbers[root]) {
      if (rule->type_count == SPVP_RULE_MAX_TYPES) {
        rules_fail(d->reader, d->tokens[i].place, "a rule may have at most %d independent types.",
                   SPVP_RULE_MAX_TYPES);
      }
      rule->types[rule->type_count] = types;
      numbers[root] = ++rule->type_count;
    }
    d->nodes[i].type = numbers[root] - 1;
  }
}

void draft_finish(rule_draft* d) {
  rule_reader* r = d->reader;
  heap* h = r->arena->heap;
  uint8_t numbers[SPVP_RULE_MAX_NODES] = {0};
  number_types(d, numbers, true);
  number_types(d, numbers, false);
  d->rule.first_node = r->nodes.count;
  for (uint32_t i = 0; i < d->rule.node_count; i++) {
    const rule_token* t = &d->tokens[i];
    vec_push(h, &r->nodes, d->nodes[i]);
    vec_push(h, &r->sources, (node_source){t->word, t->place.line, t->place.column});
  }
  vec_push(h, &r->rules, d->rule);
  vec_push(h, &r->paths, r->place.file);
}
