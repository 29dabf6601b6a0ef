// Analyses. Each is a snapshot that the host rebuilds on request if the code has changed since.
// A snapshot stays readable until the pass's `run` or `run_function` returns, however the code
// changes, and knows nothing of blocks added later. Asking again after each edit is quadratic.
#ifndef SPVPASS_ANALYSIS_H
#define SPVPASS_ANALYSIS_H

#include <spvpass/host.h>

// How a snapshot finds a block's row in its arrays. Row 0 answers for a block it does not know.
typedef struct spvp_rows {
  const spvp_module* module;
  const spvp_block* blocks;
  uint32_t count;
} spvp_rows;

// A small number that a block keeps during a pass, below `rows->count`: an index for side arrays.
SPVP_INLINE uint32_t spvp_row(const spvp_rows* rows, spvp_block block) {
  const spvp_module* m = rows->module;
  uint32_t row = m->words[m->nodes[block].operands];
  return row < rows->count && rows->blocks[row] == block ? row : 0;
}

// The control-flow graph. Several edges between two blocks count as one.

typedef struct spvp_cfg {
  spvp_rows rows;
  spvp_span order;  // the reachable blocks, in reverse postorder
  const uint32_t* rank;
  const uint32_t *successor_start, *predecessor_start;
  const spvp_block *successors, *predecessors;
} spvp_cfg;

SPVP_INLINE const spvp_cfg* spvp_get_cfg(spvp_module* m, spvp_function function) {
  return (const spvp_cfg*)m->host->analysis(m, SPVP_ANALYSIS_CFG, function);
}

// A block's place in `order`, from 1; 0 if it is unreachable.
SPVP_INLINE uint32_t spvp_rank(const spvp_cfg* cfg, spvp_block block) {
  return cfg->rank[spvp_row(&cfg->rows, block)];
}

SPVP_INLINE bool spvp_is_reachable(const spvp_cfg* cfg, spvp_block block) {
  return spvp_rank(cfg, block) != 0;
}

SPVP_INLINE spvp_span spvp_successors(const spvp_cfg* cfg, spvp_block block) {
  const uint32_t* start = cfg->successor_start + spvp_row(&cfg->rows, block);
  return spvp_span_of(cfg->successors + start[0], start[1] - start[0]);
}

// In layout order, unreachable ones included.
SPVP_INLINE spvp_span spvp_predecessors(const spvp_cfg* cfg, spvp_block block) {
  const uint32_t* start = cfg->predecessor_start + spvp_row(&cfg->rows, block);
  return spvp_span_of(cfg->predecessors + start[0], start[1] - start[0]);
}

// A forest of blocks.

typedef struct spvp_tree {
  spvp_rows rows;
  spvp_span preorder;  // parents before children, and siblings in the order of the flow
  const spvp_block* parent;
  const uint32_t *start, *size;
} spvp_tree;

SPVP_INLINE spvp_block spvp_tree_parent(const spvp_tree* tree, spvp_block block) {
  return tree->parent[spvp_row(&tree->rows, block)];
}

// A block's index in `preorder`.
SPVP_INLINE uint32_t spvp_tree_position(const spvp_tree* tree, spvp_block block) {
  return tree->start[spvp_row(&tree->rows, block)];
}

// A block and its descendants, in preorder; empty if it is not in the forest.
SPVP_INLINE spvp_span spvp_subtree(const spvp_tree* tree, spvp_block block) {
  uint32_t row = spvp_row(&tree->rows, block);
  return spvp_span_of(tree->preorder.items + tree->start[row], tree->size[row]);
}

// Whether `block` is in the subtree of `root`.
SPVP_INLINE bool spvp_tree_contains(const spvp_tree* tree, spvp_block root, spvp_block block) {
  uint32_t outer = spvp_row(&tree->rows, root);
  uint32_t inner = spvp_row(&tree->rows, block);
  return tree->size[inner] && tree->start[inner] - tree->start[outer] < tree->size[outer];
}

// The reachable blocks, each under its immediate dominator.
SPVP_INLINE const spvp_tree* spvp_get_dominators(spvp_module* m, spvp_function function) {
  return (const spvp_tree*)m->host->analysis(m, SPVP_ANALYSIS_DOMINATORS, function);
}

// The reachable blocks, each under the nearest other block that every path from it to an end of the
// function goes through. An end is a block without successors, or the back edge of a loop that has
// no exit. So spvp_tree_contains(tree, a, b) tells whether `a` post-dominates `b`.
SPVP_INLINE const spvp_tree* spvp_get_post_dominators(spvp_module* m, spvp_function function) {
  return (const spvp_tree*)m->host->analysis(m, SPVP_ANALYSIS_POST_DOMINATORS, function);
}

// Whether `a` comes before `b` in their common block. Inserting there makes the next call linear.
SPVP_INLINE bool spvp_precedes(spvp_module* m, spvp_inst a, spvp_inst b) {
  return m->host->precedes(m, a, b);
}

// Whether a value can be used anywhere after its definition in `block`, or at the block's end.
SPVP_INLINE bool spvp_is_available(const spvp_tree* dominators, spvp_inst value, spvp_block block) {
  const spvp_module* m = dominators->rows.module;
  spvp_inst home = spvp_parent(m, value);
  return spvp_opcode(m, home) != SpvOpLabel || spvp_tree_contains(dominators, home, block);
}

// Structured constructs, as the specification defines them: by dominance in the graph that also has
// an edge from each header to its merge block and continue target.

typedef struct spvp_construct {
  spvp_block header;       // of the innermost construct around the block; not the block itself
  spvp_block loop;         // likewise, of the innermost loop, continue construct included
  spvp_block breakable;    // likewise, of the innermost loop or switch
  spvp_block merge_of;     // the header that names this block as its merge block
  spvp_block continue_of;  // the header that names it as its continue target
  spvp_block continuing;   // the header of the innermost loop whose continue construct holds it
  uint32_t depth;          // how many headers are around it
} spvp_construct;

typedef struct spvp_constructs {
  // Each structurally reachable block under its header, so a subtree is a construct. The preorder
  // is a legal layout, with a loop's body before its continue construct.
  spvp_tree nesting;
  spvp_tree dominators;  // structural
  const spvp_construct* of;
} spvp_constructs;

SPVP_INLINE const spvp_constructs* spvp_get_constructs(spvp_module* m, spvp_function function) {
  return (const spvp_constructs*)m->host->analysis(m, SPVP_ANALYSIS_CONSTRUCTS, function);
}

SPVP_INLINE const spvp_construct* spvp_construct_of(const spvp_constructs* all, spvp_block block) {
  return &all->of[spvp_row(&all->nesting.rows, block)];
}

// Natural loops, found from back edges, so also in code without merge instructions.

typedef struct spvp_loops {
  spvp_tree nesting;  // each reachable block under the header of the innermost other loop around it
  spvp_span headers;  // inner loops before outer ones
  const spvp_block* innermost;
} spvp_loops;

SPVP_INLINE const spvp_loops* spvp_get_loops(spvp_module* m, spvp_function function) {
  return (const spvp_loops*)m->host->analysis(m, SPVP_ANALYSIS_LOOPS, function);
}

// The header of the innermost loop that holds the block, which may be the block itself; or 0.
SPVP_INLINE spvp_block spvp_loop_of(const spvp_loops* loops, spvp_block block) {
  return loops->innermost[spvp_row(&loops->nesting.rows, block)];
}

// The call graph. Any mention of a function in a body is an edge; a function's uses are its
// callers.

enum {
  SPVP_CALLED_FROM_ENTRY = 1 << 0,     // an entry point, exported, used by a global, or under such
  SPVP_CALLED_FROM_CONTINUE = 1 << 1,  // directly or not, from a continue construct
  SPVP_RECURSIVE = 1 << 2,             // on a cycle of calls
};

typedef struct spvp_call_graph {
  spvp_rows rows;
  spvp_span order;  // every function, callees before their callers
  const uint32_t* traits;
  const uint32_t* callee_start;
  const spvp_function* callees;
} spvp_call_graph;

SPVP_INLINE const spvp_call_graph* spvp_get_call_graph(spvp_module* m) {
  return (const spvp_call_graph*)m->host->analysis(m, SPVP_ANALYSIS_CALL_GRAPH, 0);
}

SPVP_INLINE uint32_t spvp_function_row(const spvp_call_graph* graph, spvp_function function) {
  const spvp_module* m = graph->rows.module;
  uint32_t row = m->words[m->nodes[function].operands + m->nodes[function].operand_count];
  return row < graph->rows.count && graph->rows.blocks[row] == function ? row : 0;
}

// Each callee once.
SPVP_INLINE spvp_span spvp_callees(const spvp_call_graph* graph, spvp_function function) {
  const uint32_t* start = graph->callee_start + spvp_function_row(graph, function);
  return spvp_span_of(graph->callees + start[0], start[1] - start[0]);
}

// Whether any of the traits above holds.
SPVP_INLINE bool spvp_function_is(const spvp_call_graph* graph, spvp_function function,
                                  uint32_t traits) {
  return (graph->traits[spvp_function_row(graph, function)] & traits) != 0;
}

// The result of an analysis that a plugin offers (see spvp_offered_analysis), as a snapshot. The
// name may start with the plugin's and a colon. An analysis of the whole module ignores `function`.
// This gives NULL only if the pass has failed, as it does when no loaded plugin offers the
// analysis.
SPVP_INLINE const void* spvp_get_analysis(spvp_module* m, const char* name,
                                          spvp_function function) {
  return m->host->get_analysis(m, name, function);
}

#endif
