// Matches the pattern of one rule against that of a later one, as if the later one were code.
#include "core/cli/rules/shadowing.h"

#include <math.h>
#include <string.h>

enum { UNBOUND = UINT8_MAX };

typedef struct matching {
  const spvp_rule *general, *special;
  const spvp_rule_node *general_nodes, *special_nodes;
  // For each node and each type variable of the general rule, that of the special one.
  uint8_t nodes[SPVP_RULE_MAX_NODES], types[SPVP_RULE_MAX_TYPES];
} matching;

static bool bind(uint8_t* slot, uint8_t value) {
  if (*slot == UNBOUND) *slot = value;
  return *slot == value;
}

static bool covers(matching* m, const spvp_rule_node* g, const spvp_rule_node* s) {
  enum { DEMANDS = SPVP_NODE_IS_CONSTANT | SPVP_NODE_ONCE };
  if (g->flags & DEMANDS & ~s->flags || !bind(&m->types[g->type], s->type) ||
      m->special->types[s->type] & ~m->general->types[g->type]) {
    return false;
  }
  if (g->kind == SPVP_NODE_VARIABLE) return true;
  return g->kind == s->kind && spvp_literal_bits(g, 64) == spvp_literal_bits(s, 64) &&
         g->real == s->real && !signbit(g->real) == !signbit(s->real);
}

// Each bit of `swaps` turns round one operation of the general pattern that allows it.
static bool matches(matching* m, uint32_t swaps) {
  memset(m->nodes, UNBOUND, sizeof m->nodes);
  memset(m->types, UNBOUND, sizeof m->types);
  m->nodes[m->general->pattern] = m->special->pattern;
  for (uint32_t i = m->general->pattern + 1; i--;) {
    if (m->nodes[i] == UNBOUND) continue;
    const spvp_rule_node* g = &m->general_nodes[i];
    const spvp_rule_node* s = &m->special_nodes[m->nodes[i]];
    if (!covers(m, g, s)) return false;
    if (g->kind != SPVP_NODE_OPERATION) continue;
    bool is_swapped = g->swapped && swaps & 1;
    if (g->swapped) swaps >>= 1;
    if (s->operation != (is_swapped ? g->swapped : g->operation)) return false;
    for (uint32_t k = 0; k < g->operand_count; k++) {
      if (!bind(&m->nodes[g->operands[k]], s->operands[k < 2 ? k ^ is_swapped : k])) return false;
    }
  }
  return true;
}

// A rule also fails to apply if one of its operations on constants is not folded, or if
// the widths do not suit a conversion that it writes.
static bool always_applies(const matching* m) {
  const spvp_rule* rule = m->general;
  for (uint32_t i = rule->pattern + 1; i < rule->node_count; i++) {
    const spvp_rule_node* n = &m->general_nodes[i];
    if (n->kind == SPVP_NODE_OPERATION && n->flags & SPVP_NODE_IS_CONSTANT) return false;
    if (n->flags & (SPVP_NODE_CHANGES_WIDTH | SPVP_NODE_KEEPS_WIDTH)) return false;
  }
  return !rule->condition_count && !(rule->needs & ~m->special->needs) &&
         rule->is_lowering == m->special->is_lowering;
}

const spvp_rule* rule_shadowed_by(const spvp_rule_set* set, const spvp_rule* rule) {
  matching m = {.special = rule, .special_nodes = set->nodes + rule->first_node};
  uint32_t operation = m.special_nodes[rule->pattern].operation;
  for (m.general = set->rules; m.general < rule; m.general++) {
    m.general_nodes = set->nodes + m.general->first_node;
    const spvp_rule_node* root = &m.general_nodes[m.general->pattern];
    if ((root->operation != operation && root->swapped != operation) || !always_applies(&m))
      continue;
    uint32_t ways = 1;
    for (const spvp_rule_node* n = m.general_nodes; n <= root; n++) {
      if (n->swapped && !(n->flags & SPVP_NODE_IN_DEFINITION)) ways *= 2;
    }
    for (uint32_t swaps = 0; swaps < ways; swaps++) {
      if (matches(&m, swaps)) return m.general;
    }
  }
  return NULL;
}
