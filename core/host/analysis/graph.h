// Directed graphs over rows, and the algorithms that the analyses share. Row 0 is no block or
// function, and can serve as a root above several others. All of it needs a heap_guard.
#ifndef CORE_HOST_ANALYSIS_GRAPH_H
#define CORE_HOST_ANALYSIS_GRAPH_H

#include "core/host/ir/module.h"

// The edges of row r are targets[start[r]] up to targets[start[r + 1]].
typedef struct adjacency {
  uint32_t *start, *targets;
} adjacency;

typedef struct graph {
  uint32_t rows, edges;
  adjacency out, in;
} graph;

typedef struct edge {
  uint32_t from, to;
} edge;

static inline spvp_span graph_neighbours(adjacency a, uint32_t row) {
  return spvp_span_of(a.targets + a.start[row], a.start[row + 1] - a.start[row]);
}

// How many words graph_build takes from `memory`.
static inline size_t graph_words(uint32_t rows, uint32_t edges) {
  return 2 * ((size_t)rows + 2 + edges);
}

// Each row's neighbours keep the order of `edges`.
graph graph_build(uint32_t* memory, uint32_t rows, const edge* edges, uint32_t count);
graph graph_build_in(arena* a, uint32_t rows, const edge* edges, uint32_t count);

// A depth-first search that takes each row's last edge first, so that its first leads in the
// result.
typedef struct search {
  uint32_t count;      // rows reached
  uint32_t* order;     // those rows in reverse postorder
  uint32_t* preorder;  // and in preorder, from index 1
  uint32_t* number;    // by row: its index in `preorder`, or 0
  uint32_t* parent;    // by index in `preorder`: that of the row it was reached from
} search;

search graph_search(arena* a, const graph* g, uint32_t root);

// Each row's immediate dominator; 0 for the root and for rows that were not reached.
uint32_t* graph_dominators(arena* a, const graph* g, const search* s);

// A snapshot and its arrays are one heap block, handed out in pieces.
static inline uint32_t* take_words(uint32_t** memory, size_t count) {
  uint32_t* taken = *memory;
  *memory += count;
  return taken;
}

static inline size_t tree_words(const spvp_rows* rows) { return 5 * (size_t)rows->count; }

// `order` lists the rows in the forest, parents first. `parent` is by row, and `memory` is zeroed.
spvp_tree tree_build(uint32_t** memory, const spvp_rows* rows, const uint32_t* parent,
                     spvp_span order, arena* a);

#endif
