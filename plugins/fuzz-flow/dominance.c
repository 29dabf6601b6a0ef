// Finds the dominators that a function would have with more edges, without editing it. In
// structured code only back edges lead backwards, so one round of Cooper, Harvey and Kennedy's "A
// Simple, Fast Dominance Algorithm" is enough.
#include "plugins/fuzz-flow/common.h"

// By place in the structured order, from 1. A block that is not reached has no parent.
typedef struct node {
  uint32_t parent, start, size, next_start;
} node;

static void add_edge(node* nodes, uint32_t from, uint32_t to) {
  if (to <= from) return;
  for (uint32_t other = nodes[to].parent; other && other != from;) {
    if (other > from) {
      other = nodes[other].parent;
    } else {
      from = nodes[from].parent;
    }
  }
  nodes[to].parent = from;
}

// Gives each subtree an interval of numbers.
static void number_subtrees(node* nodes, uint32_t count) {
  for (uint32_t at = count; at > 1; at--) {
    if (nodes[at].parent) nodes[nodes[at].parent].size += ++nodes[at].size;
  }
  nodes[1].size++;
  nodes[1].next_start = 1;
  for (uint32_t at = 2; at <= count; at++) {
    if (!nodes[at].parent) continue;
    nodes[at].start = nodes[nodes[at].parent].next_start;
    nodes[at].next_start = nodes[at].start + 1;
    nodes[nodes[at].parent].next_start += nodes[at].size;
  }
}

bool keeps_dominance(spvp_module* m, spvp_function function, const spvp_map* new_edges) {
  const spvp_cfg* cfg = spvp_get_cfg(m, function);
  spvp_span order = spvp_get_constructs(m, function)->nesting.preorder;
  spvp_map* places = spvp_new_map(m);
  node* nodes = spvp_alloc(m, node, order.count + 2);
  if (!nodes) return false;
  for (uint32_t i = 0; i < order.count; i++) spvp_put(m, places, order.items[i], i + 1);
  nodes[1].parent = 1;
  spvp_foreach (order, block) {
    uint32_t from = spvp_get(places, block);
    if (!nodes[from].parent) continue;
    spvp_span successors = spvp_successors(cfg, block);
    spvp_foreach (successors, to) add_edge(nodes, from, spvp_get(places, to));
    add_edge(nodes, from, spvp_get(places, spvp_get(new_edges, block)));
  }
  number_subtrees(nodes, order.count);
  spvp_foreach_inst (m, function, value) {
    const node* home = &nodes[spvp_get(places, spvp_parent(m, value))];
    spvp_foreach_use (m, value, use) {
      const node* user = &nodes[spvp_get(places, spvp_use_block(m, use))];
      if (user->parent && user->start - home->start >= home->size) return false;
    }
  }
  return true;
}
