// Dominator and post-dominator trees.
#include "core/analysis/builders.h"

static spvp_tree* new_tree(ir_module* ir, const cfg_snapshot* cfg, const uint32_t* parent,
                           spvp_span order) {
  uint32_t* memory = NULL;
  spvp_tree* tree = snapshot_new(ir, sizeof *tree, tree_words(&cfg->view.rows), &memory);
  *tree = tree_build(&memory, &cfg->view.rows, parent, order, &ir->scratch);
  return tree;
}

void* build_dominators(ir_module* ir, spvp_function function) {
  const cfg_snapshot* cfg = cfg_snapshot_of(ir, function);
  search reached = graph_search(&ir->scratch, &cfg->graph, cfg->entry);
  return new_tree(ir, cfg, graph_dominators(&ir->scratch, &cfg->graph, &reached), cfg->order);
}

// The dominators of the reachable part reversed, under row 0 as the one exit.
static spvp_tree* post_dominators(ir_module* ir, const cfg_snapshot* cfg, const graph* forward) {
  arena* scratch = &ir->scratch;
  search reached = cfg->entry ? graph_search(scratch, forward, cfg->entry) : (search){0};
  edge* edges = ARENA_RAW(scratch, edge, (size_t)forward->edges + forward->rows);
  uint32_t count = 0;
  for (uint32_t i = 0; i < reached.count; i++) {
    uint32_t row = reached.order[i];
    spvp_span targets = graph_neighbours(forward->out, row);
    if (!targets.count) edges[count++] = (edge){0, row};
    spvp_foreach (targets, target) edges[count++] = (edge){target, row};
  }
  graph backward = graph_build_in(scratch, forward->rows, edges, count);
  search ending = graph_search(scratch, &backward, 0);
  spvp_span order = spvp_span_of(ending.order + 1, ending.count - 1);
  return new_tree(ir, cfg, graph_dominators(scratch, &backward, &ending), order);
}

void* build_structural_post_dominators(ir_module* ir, spvp_function function) {
  const cfg_snapshot* cfg = cfg_snapshot_of(ir, function);
  graph structural = structural_graph(ir, cfg);
  return post_dominators(ir, cfg, &structural);
}
