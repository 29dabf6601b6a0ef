// The dominator tree, the post-dominator tree, and what follows from them.
#include "core/host/analysis/builders.h"

static void* build_tree(ir_module* ir, const cfg_snapshot* cfg, const uint32_t* parent,
                        spvp_span order) {
  uint32_t* memory = NULL;
  spvp_tree* tree = snapshot_new(ir, sizeof *tree, tree_words(&cfg->view.rows), &memory);
  *tree = tree_build(&memory, &cfg->view.rows, parent, order, &ir->scratch);
  return tree;
}

void* build_dominators(ir_module* ir, const cfg_snapshot* cfg) {
  search reached = graph_search(&ir->scratch, &cfg->graph, cfg->entry);
  return build_tree(ir, cfg, graph_dominators(&ir->scratch, &cfg->graph, &reached), cfg->order);
}

// These are the dominators of the reversed graph, in which row 0 leads to every end of the
// function.
void* build_post_dominators(ir_module* ir, const cfg_snapshot* cfg) {
  arena* scratch = &ir->scratch;
  const uint32_t* rank = cfg->view.rank;
  edge* edges = ARENA_RAW(scratch, edge, 2 * (size_t)cfg->graph.edges + cfg->graph.rows);
  uint32_t count = 0;
  spvp_foreach (cfg->order, row) {
    spvp_span targets = graph_neighbours(cfg->graph.out, row);
    if (!targets.count) edges[count++] = (edge){0, row};
    spvp_foreach (targets, target) edges[count++] = (edge){target, row};
  }
  graph reversed = graph_build_in(scratch, cfg->graph.rows, edges, count);
  search reached = graph_search(scratch, &reversed, 0);
  if (reached.count <= cfg->order.count) {
    // A cycle that has no way out is taken to end where it branches back.
    spvp_foreach (cfg->order, row) {
      spvp_foreach_of (graph_neighbours(cfg->graph.out, row), target) {
        if (!reached.number[row] && rank[target] <= rank[row]) edges[count++] = (edge){0, row};
      }
    }
    reversed = graph_build_in(scratch, cfg->graph.rows, edges, count);
    reached = graph_search(scratch, &reversed, 0);
  }
  return build_tree(ir, cfg, graph_dominators(scratch, &reversed, &reached),
                    spvp_span_of(reached.order + 1, reached.count - 1));
}

void* build_guards(ir_module* ir, const cfg_snapshot* cfg, const spvp_tree* dominators) {
  const spvp_cfg* view = &cfg->view;
  spvp_block* guards = heap_zeroed(ir->heap, view->rows.count, sizeof *guards);
  spvp_foreach (view->order, block) {
    uint32_t ways_in = 0;
    spvp_foreach_of (spvp_predecessors(view, block), from) {
      ways_in += spvp_is_reachable(view, from) && !spvp_tree_contains(dominators, block, from);
    }
    spvp_block above = spvp_tree_parent(dominators, block);
    bool is_guard = ways_in == 1 && spvp_successors(view, above).count > 1;
    guards[spvp_row(&view->rows, block)] = is_guard ? block : guards[spvp_row(&view->rows, above)];
  }
  return guards;
}
