// Refuses rules that would never come to an end.
//
// No rule may add operations, so only rules that keep their number can form a loop. One of those
// leads to another if its result has a new operation that the other's pattern is certain to match.
// A cycle in that graph is a loop. One that depends on conditions or on the code around is left
// for the pass to find.
//
// A step runs each lowering once, but a pipeline may run the step again. Code could grow each time
// if the lowerings have a cycle, in which each writes an operation that the next may match. One
// lowering of every cycle is marked as recursive, which keeps it out of those later runs.
#include <spvpass/rule_matcher.h>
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
  const char* path;  // NULL for a built-in rule
  uint32_t next;     // the next vertex to try an edge to
  // Filters of the operations that it writes and of those that its root matches. Most pairs of
  // rules have no bit in common, and so need no closer look.
  uint64_t written, matched;
  bool is_on_path, is_done;
  bool leads_to_own_rule;  // to one from the files, which is tried before the built-in ones
} vertex;

typedef struct graph {
  vertex* vertices;
  uint32_t count;
  uint32_t budget;  // how many more pairs may get a closer look
} graph;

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

static bool is_sure_to_match(const vertex* to, const vertex* from, uint8_t node) {
  uint32_t ways = 1U << __builtin_popcountll(spvp_swappable_nodes(to->rule, to->nodes));
  for (uint32_t swaps = 0; swaps < ways; swaps++) {
    if (matches_with(to, from, node, swaps)) return true;
  }
  return false;
}

// Whether both operations have literals among their operands, and no two of those are equal.
static bool differ_in_literals(const spvp_rule_node* a_nodes, const spvp_rule_node* a,
                               const spvp_rule_node* b_nodes, const spvp_rule_node* b) {
  bool has_pair = false;
  for (const uint8_t* i = a->operands; i < a->operands + a->operand_count; i++) {
    for (const uint8_t* k = b->operands; k < b->operands + b->operand_count; k++) {
      if (a_nodes[*i].kind != SPVP_NODE_LITERAL || b_nodes[*k].kind != SPVP_NODE_LITERAL) continue;
      if (are_equal_literals(&a_nodes[*i], &b_nodes[*k])) return false;
      has_pair = true;
    }
  }
  return has_pair;
}

// Other passes may change the operands between two steps, so only their types and literals rule a
// match out.
static bool may_match(const vertex* to, const vertex* from, uint8_t node) {
  const spvp_rule_node* wanted = &to->nodes[to->rule->pattern];
  const spvp_rule_node* found = &from->nodes[node];
  return to->rule->types[wanted->type] & from->rule->types[found->type] &&
         to->rule->types[to->nodes[*wanted->operands].type] &
             from->rule->types[from->nodes[*found->operands].type] &&
         !differ_in_literals(to->nodes, wanted, from->nodes, found);
}

static bool leads_to(const vertex* from, const vertex* to) {
  const spvp_rule_node* root = &to->nodes[to->rule->pattern];
  if (!to->path && from->leads_to_own_rule) return false;
  for (uint8_t node = from->rule->pattern + 1; node <= from->rule->result; node++) {
    uint32_t operation = from->nodes[node].operation;
    if (operation != root->operation && operation != root->swapped) continue;
    if (!is_instruction(&from->nodes[node])) continue;
    if (to->rule->is_lowering ? may_match(to, from, node) : is_sure_to_match(to, from, node)) {
      return true;
    }
  }
  return false;
}

// The loop is the end of the path, from `first` on. The built-in rules alone have none.
__attribute__((noreturn)) static void fail_loop(rule_reader* r, vertex* const* path, uint32_t depth,
                                                const vertex* first) {
  uint32_t start = 0;
  while (path[start] != first) start++;
  text names = {.heap = r->arena->heap};
  diag_place place = {0};
  bool has_built_in = false;
  for (uint32_t i = start; i < depth; i++) {
    text_format(&names, "'%s', then ", path[i]->rule->name);
    if (!place.file) place = (diag_place){path[i]->path, path[i]->rule->line, 1};
    has_built_in |= !path[i]->path;
  }
  rules_fail(r, place,
             "these rules loop for ever: %s'%s' again. %s, or write 'lower' in place of 'rule' so "
             "that it runs once.",
             text_string(&names), first->rule->name,
             has_built_in ? "Turn one off with `disable`" : "Remove one");
}

static vertex* next_successor(graph* g, vertex* from) {
  while (from->next < g->count && g->budget) {
    vertex* to = &g->vertices[from->next++];
    if (!(from->written & to->matched)) continue;
    g->budget--;
    if (leads_to(from, to)) return to;
  }
  return NULL;
}

// A depth-first search. Every cycle has an edge back to a vertex on its path.
static void find_cycles(rule_reader* r, graph g) {
  vertex** path = ARENA_NEW(r->arena, vertex*, g.count + 1);
  for (vertex* start = g.vertices; start < g.vertices + g.count && start->path; start++) {
    uint32_t depth = 0;
    for (path[depth++] = start; depth;) {
      vertex* from = path[depth - 1];
      vertex* to = next_successor(&g, from);
      from->is_on_path = to != NULL;
      from->is_done = !to;
      if (!to) {
        depth--;
        continue;
      }
      from->leads_to_own_rule |= to->path != NULL;
      if (to->is_on_path && !to->rule->is_lowering) fail_loop(r, path, depth, to);
      if (to->is_on_path) r->rules.items[to->rule - r->rules.items].is_recursive = true;
      if (!to->is_on_path && !to->is_done) path[depth++] = to;
    }
  }
}

static bool may_apply(const rule_reader* r, vertex v) {
  return !r->context || r->context->may_apply(r->context->data, v.rule, v.nodes);
}

static uint64_t filter_of(uint32_t operation) {
  return operation ? UINT64_C(1) << (operation * UINT32_C(0x9E3779B1) >> 26) : 0;
}

// The rules of the files are numbered before the built-in ones.
static vertex vertex_of(const rule_reader* r, uint32_t index) {
  vertex v = {0};
  if (index < r->rules.count) {
    v.rule = &r->rules.items[index];
    v.nodes = r->nodes.items + v.rule->first_node;
    v.path = r->paths.items[index];
  } else {
    v.rule = &r->context->built_in->rules[index - r->rules.count];
    v.nodes = r->context->built_in->nodes + v.rule->first_node;
  }
  const spvp_rule_node* root = &v.nodes[v.rule->pattern];
  v.matched = filter_of(root->operation) | filter_of(root->swapped);
  for (uint32_t i = v.rule->pattern + 1; i <= v.rule->result; i++) {
    if (is_instruction(&v.nodes[i])) v.written |= filter_of(v.nodes[i].operation);
  }
  return v;
}

// Whether the pattern is one operation on variables that all differ.
static bool matches_every_use(const spvp_rule* rule, const spvp_rule_node* nodes) {
  const spvp_rule_node* root = &nodes[rule->pattern];
  for (uint32_t i = 0; i < root->operand_count; i++) {
    if (root->operands[i] != i || nodes[i].kind != SPVP_NODE_VARIABLE || nodes[i].flags)
      return false;
  }
  return true;
}

static bool is_lowered(const rule_reader* r, uint32_t operation) {
  for (uint32_t i = 0; i < r->lowered.count; i++) {
    if (r->lowered.items[i] == operation) return true;
  }
  return false;
}

// No rule may bring back an operation that a lowering removes wherever it can.
static bool introduces_lowered_operation(vertex v, const rule_reader* r) {
  for (uint32_t i = v.rule->pattern + 1; i <= v.rule->result; i++) {
    uint32_t operation = v.nodes[i].operation;
    bool is_new = is_instruction(&v.nodes[i]) && operation != v.nodes[v.rule->pattern].operation;
    if (is_new && is_lowered(r, operation)) return true;
  }
  return false;
}

static bool may_loop(const rule_reader* r, vertex v) {
  if (v.rule->is_lowering || v.rule->condition_count) return false;
  return cost_of(v.nodes, v.rule->pattern) == cost_of(v.nodes, v.rule->result) && may_apply(r, v) &&
         !introduces_lowered_operation(v, r);
}

void rules_check_loops(rule_reader* r) {
  const spvp_rule_set* built_in = r->context ? r->context->built_in : NULL;
  uint32_t count = r->rules.count + (built_in ? built_in->rule_count : 0);
  graph lowerings = {ARENA_NEW(r->arena, vertex, r->rules.count + 1), 0, UINT32_MAX};
  // The loops of a huge set are left for the pass to find.
  graph rules = {ARENA_NEW(r->arena, vertex, count + 1), 0, 1 << 20};
  for (uint32_t i = 0; i < r->rules.count; i++) {
    vertex v = vertex_of(r, i);
    if (!v.rule->is_lowering || !may_apply(r, v)) continue;
    lowerings.vertices[lowerings.count++] = v;
    uint32_t operation = v.nodes[v.rule->pattern].operation;
    if (matches_every_use(v.rule, v.nodes) && !is_lowered(r, operation))
      vec_push(r->arena->heap, &r->lowered, operation);
  }
  for (uint32_t i = 0; i < count; i++) {
    vertex v = vertex_of(r, i);
    if (may_loop(r, v)) rules.vertices[rules.count++] = v;
  }
  r->has_lowerings = lowerings.count;
  find_cycles(r, rules);
  find_cycles(r, lowerings);
}
