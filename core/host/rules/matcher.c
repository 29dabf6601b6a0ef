// Adds a path to the decision tree for each way in which each pattern can match.
#include "core/host/rules/matcher.h"

#include "core/host/support/vec.h"

typedef struct builder {
  heap* heap;
  spvp_matcher* matcher;
  uint32_t* buckets;
  VEC(spvp_matcher_state) states;
  VEC(spvp_matcher_probe) probes;
  VEC(spvp_matcher_candidate) candidates;
} builder;

// The state lasts until the next call.
static spvp_matcher_state* add_state(builder* b, uint32_t probe, uint32_t key) {
  uint32_t at = spvp_next_state(b->matcher, probe, key);
  if (at) return &b->states.items[at];
  uint32_t* bucket = &b->buckets[spvp_bucket_(b->matcher, probe, key)];
  vec_push(b->heap, &b->states,
           (spvp_matcher_state){.probe = probe, .key = key, .next_in_bucket = *bucket});
  b->matcher->states = b->states.items;
  *bucket = b->states.count - 1;
  return &vec_last(&b->states);
}

static uint32_t add_probe(builder* b, spvp_matcher_state* state, uint32_t parent,
                          uint32_t operand) {
  for (uint32_t at = state->first_probe; at; at = b->probes.items[at].next) {
    if (b->probes.items[at].parent == parent && b->probes.items[at].operand == operand) return at;
  }
  vec_push(b->heap, &b->probes, (spvp_matcher_probe){parent, operand, state->first_probe});
  return state->first_probe = b->probes.count - 1;
}

// 0 for a node that any value matches.
static uint32_t key_of(const spvp_rule* rule, const spvp_rule_node* node, bool is_swapped) {
  if (node->kind == SPVP_NODE_OPERATION) return is_swapped ? node->swapped : node->operation;
  if (!(node->flags & SPVP_NODE_IS_CONSTANT)) return 0;
  if (node->kind != SPVP_NODE_LITERAL || node->flags & (SPVP_NODE_INT_MIN | SPVP_NODE_INT_MAX)) {
    return SPVP_KEY_CONSTANT;
  }
  uint32_t types = rule->types[node->type];
  if (!(types & SPVP_RULE_FLOATS)) return spvp_integer_key((uint64_t)node->integer);
  return types & SPVP_RULE_INTEGERS ? SPVP_KEY_CONSTANT : spvp_float_key(node->real);
}

// Adds the path that tests a pattern breadth first. `swaps` has a bit for each node that is
// swapped.
static void add_path(builder* b, uint32_t index, uint64_t swaps) {
  const spvp_rule* rule = &b->matcher->set.rules[index];
  const spvp_rule_node* nodes = b->matcher->set.nodes + rule->first_node;
  uint8_t tested[SPVP_MATCHER_MAX_DEPTH] = {rule->pattern};
  uint32_t depth = 1;
  spvp_matcher_state* state = add_state(b, 0, key_of(rule, &nodes[*tested], swaps >> *tested & 1));
  for (uint32_t parent = 0; parent < depth; parent++) {
    const spvp_rule_node* node = &nodes[tested[parent]];
    uint32_t swap = swaps >> tested[parent] & 1;
    for (uint32_t i = 0; i < node->operand_count && depth < SPVP_MATCHER_MAX_DEPTH; i++) {
      uint8_t operand = node->operands[i < 2 ? i ^ swap : i];
      uint32_t key = key_of(rule, &nodes[operand], swaps >> operand & 1);
      if (!key && i && operand == node->operands[swap]) key = SPVP_KEY_SAME_AS_FIRST_OPERAND;
      if (!key) continue;
      state = add_state(b, add_probe(b, state, parent, i), key);
      tested[depth++] = operand;
    }
  }
  if (state->first_candidate && b->candidates.items[state->first_candidate].rule == index) return;
  vec_push(b->heap, &b->candidates, (spvp_matcher_candidate){index, state->first_candidate});
  state->first_candidate = b->candidates.count - 1;
}

const spvp_matcher* rules_build_matcher(arena* a, const spvp_rule_set* set) {
  spvp_matcher* matcher = ARENA_NEW(a, spvp_matcher, 1);
  builder b = {.heap = a->heap, .matcher = matcher};
  matcher->set = *set;
  matcher->bucket_count = 256;
  while (matcher->bucket_count < set->node_count) matcher->bucket_count *= 2;
  matcher->buckets = b.buckets = ARENA_NEW(a, uint32_t, matcher->bucket_count);
  vec_push(b.heap, &b.states, (spvp_matcher_state){0});
  vec_push(b.heap, &b.probes, (spvp_matcher_probe){0});
  vec_push(b.heap, &b.candidates, (spvp_matcher_candidate){0});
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
  matcher->probe_count = b.probes.count;
  matcher->candidate_count = b.candidates.count;
  return matcher;
}
