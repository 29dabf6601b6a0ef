// Refuses rules that would never come to an end.
//
// No rule may add operations, so only rules that keep their number can form a loop. One of those
// leads to another if its result has a new operation that the other's pattern is certain to match.
// A cycle in that graph is a loop. One that depends on conditions or on the code around is left
// for the pass to find.
#include <string.h>

#include "core/host/rules/reader.h"
#include "core/host/support/text.h"

enum { UNBOUND = UINT8_MAX };

static bool is_instruction(const spvp_rule_node* node) {
  return node->kind == SPVP_NODE_OPERATION &&
         !(node->flags & (SPVP_NODE_IS_CONSTANT | SPVP_NODE_IN_DEFINITION));
}

static uint32_t cost_of(const spvp_rule_node* nodes, uint8_t root) {
  uint64_t reached = UINT64_C(1) << root;
  uint32_t cost = 0;
  for (uint32_t i = root + 1; i--;) {
    if (!(reached >> i & 1) || !is_instruction(&nodes[i])) continue;
    cost++;
    for (uint32_t k = 0; k < nodes[i].operand_count; k++) {
      reached |= UINT64_C(1) << nodes[i].operands[k];
    }
  }
  return cost;
}

void rules_check_cost(rule_draft* d) {
  uint32_t before = cost_of(d->nodes, d->rule.pattern);
  uint32_t after = cost_of(d->nodes, d->rule.result);
  if (d->rule.is_lowering || after <= before) return;
  rules_fail(d->reader, d->tokens[d->rule.result].place,
             "the rule '%s' turns %u operation%s into %u, so the rules could loop. If it is a "
             "lowering, write 'lower' in place of 'rule'.",
             d->rule.name, before, before == 1 ? "" : "s", after);
}

// A rule with its nodes.
typedef struct vertex {
  const spvp_rule* rule;
  const spvp_rule_node* nodes;
  uint32_t next;  // the next vertex to try an edge to
  bool is_on_path, is_done;
} vertex;

static bool are_equal_literals(const spvp_rule_node* a, const spvp_rule_node* b) {
  return a->kind == SPVP_NODE_LITERAL && b->kind == SPVP_NODE_LITERAL && a->flags == b->flags &&
         a->integer == b->integer && a->real == b->real;
}

// Whether the pattern of `to` matches a node of `from`. Each bit of `swaps` turns one operation.
static bool matches_with(const vertex* to, const vertex* from, uint8_t root, uint32_t swaps) {
  uint8_t bound[SPVP_RULE_MAX_NODES];
  memset(bound, UNBOUND, sizeof bound);
  bound[to->rule->pattern] = root;
  for (uint32_t i = to->rule->pattern + 1; i--;) {
    if (bound[i] == UNBOUND) continue;
    const spvp_rule_node* wanted = &to->nodes[i];
    const spvp_rule_node* found = &from->nodes[bound[i]];
    if (!(to->rule->types[wanted->type] & from->rule->types[found->type])) return false;
    if (wanted->flags & ~found->flags & SPVP_NODE_IS_CONSTANT) return false;
    if (wanted->kind == SPVP_NODE_LITERAL && !are_equal_literals(wanted, found)) return false;
    if (wanted->kind != SPVP_NODE_OPERATION) continue;
    uint32_t turn = wanted->swapped ? swaps & 1 : 0;
    swaps >>= wanted->swapped != 0;
    if (!is_instruction(found) ||
        found->operation != (turn ? wanted->swapped : wanted->operation)) {
      return false;
    }
    for (uint32_t k = 0; k < wanted->operand_count; k++) {
      uint8_t* slot = &bound[wanted->operands[k]];
      uint8_t operand = found->operands[k < 2 ? k ^ turn : k];
      if (*slot != UNBOUND && *slot != operand) return false;
      *slot = operand;
    }
  }
  return true;
}

static bool leads_to(const vertex* from, const vertex* to) {
  const spvp_rule_node* root = &to->nodes[to->rule->pattern];
  for (uint8_t node = from->rule->pattern + 1; node <= from->rule->result; node++) {
    uint32_t operation = from->nodes[node].operation;
    if (!operation || (operation != root->operation && operation != root->swapped)) continue;
    uint32_t ways = 1;
    for (uint32_t i = 0; i <= to->rule->pattern; i++) {
      ways <<= to->nodes[i].swapped && is_instruction(&to->nodes[i]);
    }
    for (uint32_t swaps = 0; swaps < ways; swaps++) {
      if (matches_with(to, from, node, swaps)) return true;
    }
  }
  return false;
}

// The loop is the end of the path, from `first` on.
__attribute__((noreturn)) static void fail_loop(rule_reader* r, vertex* const* path, uint32_t depth,
                                                const vertex* first) {
  uint32_t start = 0;
  while (path[start] != first) start++;
  text names = {.heap = r->arena->heap};
  for (uint32_t i = start; i < depth; i++) text_format(&names, "'%s', then ", path[i]->rule->name);
  diag_place place = {r->paths.items[first->rule - r->rules.items], first->rule->line, 1};
  rules_fail(r, place,
             "these rules loop for ever: %s'%s' again. Remove one, or write 'lower' in place of "
             "'rule' so that it runs once.",
             text_string(&names), first->rule->name);
}

// A depth-first search, which gives up on a huge set and leaves its loops for the pass to find.
static void find_cycle(rule_reader* r, vertex* vertices, uint32_t count) {
  enum { MAX_EDGES_TRIED = 1 << 20 };
  vertex** path = ARENA_NEW(r->arena, vertex*, count + 1);
  uint32_t tried = 0;
  for (vertex* start = vertices; start < vertices + count; start++) {
    uint32_t depth = 0;
    for (path[depth++] = start; depth && tried < MAX_EDGES_TRIED; tried++) {
      vertex* from = path[depth - 1];
      from->is_done = from->next == count;
      from->is_on_path = !from->is_done;
      if (from->is_done) {
        depth--;
        continue;
      }
      vertex* to = &vertices[from->next++];
      if (to->is_done || !leads_to(from, to)) continue;
      if (to->is_on_path) fail_loop(r, path, depth, to);
      path[depth++] = to;
    }
  }
}

void rules_check_loops(rule_reader* r) {
  vertex* vertices = ARENA_NEW(r->arena, vertex, r->rules.count + 1);
  uint32_t count = 0;
  for (uint32_t i = 0; i < r->rules.count; i++) {
    const spvp_rule* rule = &r->rules.items[i];
    const spvp_rule_node* nodes = r->nodes.items + rule->first_node;
    bool keeps_cost = cost_of(nodes, rule->pattern) == cost_of(nodes, rule->result);
    if (keeps_cost && !rule->is_lowering && !rule->condition_count) {
      vertices[count++] = (vertex){.rule = rule, .nodes = nodes};
    }
  }
  find_cycle(r, vertices, count);
}
