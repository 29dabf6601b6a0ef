// Graph building, searching and dominators, all without recursion.
#include "core/host/analysis/graph.h"

#include <string.h>

static adjacency sort_edges(uint32_t** memory, uint32_t rows, const edge* edges, uint32_t count,
                            bool reversed) {
  adjacency a;
  a.start = take_words(memory, (size_t)rows + 2);
  a.targets = take_words(memory, count);
  memset(a.start, 0, ((size_t)rows + 2) * sizeof *a.start);
  for (uint32_t i = 0; i < count; i++) a.start[(reversed ? edges[i].to : edges[i].from) + 2]++;
  for (uint32_t row = 0; row < rows; row++) a.start[row + 2] += a.start[row + 1];
  for (uint32_t i = 0; i < count; i++) {
    edge e = reversed ? (edge){edges[i].to, edges[i].from} : edges[i];
    a.targets[a.start[e.from + 1]++] = e.to;
  }
  return a;
}

graph graph_build(uint32_t* memory, uint32_t rows, const edge* edges, uint32_t count) {
  graph g = {.rows = rows, .edges = count};
  g.out = sort_edges(&memory, rows, edges, count, false);
  g.in = sort_edges(&memory, rows, edges, count, true);
  return g;
}

graph graph_build_in(arena* a, uint32_t rows, const edge* edges, uint32_t count) {
  return graph_build(ARENA_RAW(a, uint32_t, graph_words(rows, count)), rows, edges, count);
}

search graph_search(arena* a, const graph* g, uint32_t root) {
  size_t size = (size_t)g->rows + 1;
  uint32_t* memory = ARENA_NEW(a, uint32_t, 5 * size);
  search s = {.count = 1};
  s.order = take_words(&memory, size) + size;
  s.preorder = take_words(&memory, size);
  s.number = take_words(&memory, size);
  s.parent = take_words(&memory, size);
  uint32_t* edges_taken = take_words(&memory, size);
  s.preorder[1] = root;
  s.number[root] = 1;
  for (uint32_t at = 1; at;) {
    spvp_span next = graph_neighbours(g->out, s.preorder[at]);
    if (edges_taken[at] == next.count) {
      *--s.order = s.preorder[at];
      at = s.parent[at];
      continue;
    }
    uint32_t row = next.items[next.count - ++edges_taken[at]];
    if (s.number[row]) continue;
    s.number[row] = ++s.count;
    s.preorder[s.count] = row;
    s.parent[s.count] = at;
    at = s.count;
  }
  return s;
}

// The arrays of Semi-NCA (Georgiadis, Tarjan and Werneck, "Finding dominators in practice"), by
// preorder number.
typedef struct semi_nca {
  uint32_t *ancestor, *least, *semi, *path;
} semi_nca;

// The least semidominator on the way up from `at` through the numbers above `linked`.
static uint32_t least_semi(semi_nca* n, uint32_t at, uint32_t linked) {
  uint32_t depth = 0;
  for (uint32_t v = at; n->ancestor[v] > linked; v = n->ancestor[v]) n->path[depth++] = v;
  while (depth) {
    uint32_t v = n->path[--depth];
    uint32_t above = n->ancestor[v];
    if (n->least[above] < n->least[v]) n->least[v] = n->least[above];
    n->ancestor[v] = n->ancestor[above];
  }
  return n->least[at];
}

uint32_t* graph_dominators(arena* a, const graph* g, const search* s) {
  size_t size = (size_t)s->count + 1;
  uint32_t* memory = ARENA_NEW(a, uint32_t, 4 * size + g->rows);
  semi_nca n;
  n.ancestor = memcpy(take_words(&memory, size), s->parent, size * sizeof *memory);
  n.least = take_words(&memory, size);
  n.semi = take_words(&memory, size);
  n.path = take_words(&memory, size);
  for (uint32_t at = s->count; at > 1; at--) {
    uint32_t semi = s->parent[at];
    spvp_span sources = graph_neighbours(g->in, s->preorder[at]);
    spvp_foreach (sources, source) {
      uint32_t from = s->number[source];
      if (from > at) from = least_semi(&n, from, at);
      if (from && from < semi) semi = from;
    }
    n.semi[at] = n.least[at] = semi;
  }
  uint32_t* dominator = n.path;
  uint32_t* by_row = memory;
  for (uint32_t at = 2; at <= s->count; at++) {
    uint32_t above = s->parent[at];
    while (above > n.semi[at]) above = dominator[above];
    dominator[at] = above;
    by_row[s->preorder[at]] = s->preorder[above];
  }
  return by_row;
}

spvp_tree tree_build(uint32_t** memory, const spvp_rows* rows, const uint32_t* parent,
                     spvp_span order, arena* a) {
  // The rows are copied because the snapshot that they came from may go first.
  uint32_t* blocks = take_words(memory, rows->count);
  uint32_t* preorder = take_words(memory, rows->count);
  uint32_t* parent_block = take_words(memory, rows->count);
  uint32_t* start = take_words(memory, rows->count);
  uint32_t* size = take_words(memory, rows->count);
  memcpy(blocks, rows->blocks, rows->count * sizeof *blocks);
  for (uint32_t i = order.count; i--;) size[parent[order.items[i]]] += ++size[order.items[i]];
  size[0] = 0;
  uint32_t* next_child = ARENA_NEW(a, uint32_t, rows->count);
  spvp_foreach (order, row) {
    start[row] = next_child[parent[row]];
    next_child[parent[row]] += size[row];
    next_child[row] = start[row] + 1;
    preorder[start[row]] = blocks[row];
    parent_block[row] = blocks[parent[row]];
  }
  return (spvp_tree){
      {rows->module, blocks, rows->count}, {preorder, order.count}, parent_block, start, size};
}
