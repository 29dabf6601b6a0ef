// The dominator tree.
#include "core/host/analysis/builders.h"

void* build_dominators(ir_module* ir, const cfg_snapshot* cfg) {
  search reached = graph_search(&ir->scratch, &cfg->graph, cfg->entry);
  const uint32_t* parent = graph_dominators(&ir->scratch, &cfg->graph, &reached);
  uint32_t* memory = NULL;
  spvp_tree* tree = snapshot_new(ir, sizeof *tree, tree_words(&cfg->view.rows), &memory);
  *tree = tree_build(&memory, &cfg->view.rows, parent, cfg->order, &ir->scratch);
  return tree;
}
