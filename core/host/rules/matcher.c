// Builds the decision tree, with a path for each way in which each pattern can match, and walks it.
#include "core/host/rules/matcher.h"

#include "core/host/support/vec.h"

static uint32_t bucket_of(const spvp_matcher* matcher, uint32_t probe, uint32_t key) {
  uint64_t hash = ((uint64_t)probe << 32 | key) * UINT64_C(0x9E3779B97F4A7C15);
  return (uint32_t)(hash >> 40) & (matcher->bucket_count - 1);
}

uint32_t matcher_next_state(const spvp_matcher* matcher, uint32_t probe, uint32_t key) {
  const matcher_state* states = matcher->states;
  uint32_t at = matcher->buckets[bucket_of(matcher, probe, key)];
  while (at && (states[at].key != key || states[at].probe != probe)) at = states[at].next_in_bucket;
  return at;
}

// Building

typedef struct builder {
  heap* heap;
  spvp_matcher* matcher;
  uint32_t* buckets;
  VEC(matcher_state) states;
  VEC(matcher_probe) probes;
  VEC(matcher_candidate) candidates;
} builder;

// The state lasts until the next call.
static matcher_state* add_state(builder* b, uint32_t probe, uint32_t key) {
  uint32_t at = matcher_next_state(b->matcher, probe, key);
  if (at) return &b->states.items[at];
  uint32_t* bucket = &b->buckets[bucket_of(b->matcher, probe, key)];
  vec_push(b->heap, &b->states,
           (matcher_state){.probe = probe, .key = key, .next_in_bucket = *bucket});
  b->matcher->states = b->states.items;
  *bucket = b->states.count - 1;
  return &vec_last(&b->states);
}

static uint32_t add_probe(builder* b, matcher_state* state, uint32_t parent, uint32_t operand) {
  for (uint32_t at = state->first_probe; at; at = b->probes.items[at].next) {
    if (b->probes.items[at].parent == parent && b->probes.items[at].operand == operand) return at;
  }
  vec_push(b->heap, &b->probes, (matcher_probe){parent, operand, state->first_probe});
  return state->first_probe = b->probes.count - 1;
}

// 0 for a node that any value matches.
static uint32_t key_of(const spvp_rule* rule, const spvp_rule_node* node, bool is_swapped) {
  if (node->kind == SPVP_NODE_OPERATION) return is_swapped ? node->swapped : node->operation;
  if (!(node->flags & SPVP_NODE_IS_CONSTANT)) return 0;
  if (node->kind != SPVP_NODE_LITERAL || node->flags & (SPVP_NODE_INT_MIN | SPVP_NODE_INT_MAX)) {
    return MATCHER_KEY_CONSTANT;
  }
  uint32_t types = rule->types[node->type];
  if (!(types & SPVP_RULE_FLOATS)) return spvp_integer_key_((uint64_t)node->integer);
  return types & SPVP_RULE_INTEGERS ? MATCHER_KEY_CONSTANT : spvp_float_key_(node->real);
}

// Adds the path that tests a pattern breadth first. `swaps` has a bit for each node that is
// swapped.
static void add_path(builder* b, uint32_t index, uint64_t swaps) {
  const spvp_rule* rule = &b->matcher->set.rules[index];
  const spvp_rule_node* nodes = b->matcher->set.nodes + rule->first_node;
  uint8_t tested[MATCHER_MAX_DEPTH] = {rule->pattern};
  uint32_t depth = 1;
  matcher_state* state = add_state(b, 0, key_of(rule, &nodes[*tested], swaps >> *tested & 1));
  for (uint32_t parent = 0; parent < depth; parent++) {
    const spvp_rule_node* node = &nodes[tested[parent]];
    uint32_t swap = swaps >> tested[parent] & 1;
    for (uint32_t i = 0; i < node->operand_count && depth < MATCHER_MAX_DEPTH; i++) {
      uint8_t operand = node->operands[i < 2 ? i ^ swap : i];
      uint32_t key = key_of(rule, &nodes[operand], swaps >> operand & 1);
      if (!key && i && operand == node->operands[swap]) key = MATCHER_KEY_SAME_AS_FIRST_OPERAND;
      if (!key) continue;
      state = add_state(b, add_probe(b, state, parent, i), key);
      tested[depth++] = operand;
    }
  }
  if (state->first_candidate && b->candidates.items[state->first_candidate].rule == index) return;
  vec_push(b->heap, &b->candidates, (matcher_candidate){index, state->first_candidate});
  state->first_candidate = b->candidates.count - 1;
}

const spvp_matcher* rules_build_matcher(arena* a, const spvp_rule_set* set) {
  spvp_matcher* matcher = ARENA_NEW(a, spvp_matcher, 1);
  builder b = {.heap = a->heap, .matcher = matcher};
  matcher->set = *set;
  matcher->set.matcher = matcher;
  matcher->bucket_count = 256;
  while (matcher->bucket_count < set->node_count) matcher->bucket_count *= 2;
  matcher->buckets = b.buckets = ARENA_NEW(a, uint32_t, matcher->bucket_count);
  vec_push(b.heap, &b.states, (matcher_state){0});
  vec_push(b.heap, &b.probes, (matcher_probe){0});
  vec_push(b.heap, &b.candidates, (matcher_candidate){0});
  matcher->states = b.states.items;
  // Going backwards leaves each state's candidates in their order.
  for (uint32_t i = set->rule_count; i--;) {
    uint64_t swappable =
        spvp_swappable_nodes(&set->rules[i], set->nodes + set->rules[i].first_node);
    spvp_foreach_subset (swappable, swaps) add_path(&b, i, swaps);
  }
  matcher->probes = b.probes.items;
  matcher->candidates = b.candidates.items;
  matcher->state_count = b.states.count;
  return matcher;
}

// Walking

typedef struct walk {
  spvp_module* m;
  const spvp_matcher* tree;
  spvp_list* rules;
  bool has_run;
  spvp_inst values[MATCHER_MAX_DEPTH];  // those that the path has reached
} walk;

// NOLINTNEXTLINE(misc-no-recursion): no path is longer than MATCHER_MAX_DEPTH.
static void enter(walk* w, const matcher_state* state, uint32_t depth) {
  spvp_module* m = w->m;
  const spvp_matcher* tree = w->tree;
  for (uint32_t at = state->first_candidate; at; at = tree->candidates[at].next) {
    uint32_t rule = tree->candidates[at].rule;
    if (!w->has_run || !tree->set.rules[rule].is_recursive) spvp_add_candidate_(m, w->rules, rule);
  }
  for (uint32_t at = state->first_probe; at; at = tree->probes[at].next) {
    const matcher_probe* probe = &tree->probes[at];
    spvp_inst parent = w->values[probe->parent];
    spvp_inst value = w->values[depth] = spvp_argument(m, parent, probe->operand);
    bool is_constant = spvp_is(m, value, SPVP_CONSTANT);
    bool is_repeated = probe->operand && value == spvp_argument(m, parent, 0);
    uint64_t literals = is_constant ? spvp_literal_keys_(m, value) : 0;
    uint32_t keys[] = {
        is_constant ? MATCHER_KEY_CONSTANT : spvp_rule_operation(m, &tree->set, value),
        is_repeated ? MATCHER_KEY_SAME_AS_FIRST_OPERAND : 0, (uint32_t)literals,
        (uint32_t)(literals >> 32)};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
      uint32_t next = keys[i] ? matcher_next_state(tree, at, keys[i]) : 0;
      if (next) enter(w, &tree->states[next], depth + 1);
    }
  }
}

void matcher_find_rules(spvp_module* m, const spvp_rule_set* set, spvp_inst inst, bool has_run,
                        spvp_list* rules) {
  const spvp_matcher* tree = set->matcher;
  if (!tree || inst >= m->handle_bound) return;
  uint32_t first = matcher_next_state(tree, 0, spvp_rule_operation(m, set, inst));
  if (first) enter(&(walk){m, tree, rules, has_run, {inst}}, &tree->states[first], 1);
}
