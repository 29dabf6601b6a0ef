// Finds the dominators that a function would have with more edges, without editing it.
#include "core/host/analysis/builders.h"
#include "core/host/analysis/semantics.h"

typedef struct question {
  ir_module* ir;
  spvp_function function;
  const spvp_map* new_edges;
  bool keeps_dominance;
} question;

static spvp_tree dominators_with(ir_module* ir, const cfg_snapshot* cfg, const spvp_map* added) {
  const spvp_rows* rows = &cfg->view.rows;
  arena* a = &ir->scratch;
  edge* edges = ARENA_RAW(a, edge, cfg->graph.edges + (size_t)rows->count);
  uint32_t count = 0;
  for (uint32_t row = 1; row < rows->count; row++) {
    spvp_foreach_of (graph_neighbours(cfg->graph.out, row), to) edges[count++] = (edge){row, to};
    uint32_t to = spvp_row(rows, spvp_get(added, rows->blocks[row]));
    if (to) edges[count++] = (edge){row, to};
  }
  graph extended = graph_build_in(a, rows->count, edges, count);
  search reached = graph_search(a, &extended, cfg->entry);
  const uint32_t* parent = graph_dominators(a, &extended, &reached);
  uint32_t* memory = ARENA_NEW(a, uint32_t, tree_words(rows));
  spvp_span order = spvp_span_of(reached.order, cfg->entry ? reached.count : 0);
  return tree_build(&memory, rows, parent, order, a);
}

static void answer(void* data) {
  question* q = data;
  const spvp_module* m = &q->ir->view;
  spvp_tree dominators = dominators_with(q->ir, cfg_snapshot_of(q->ir, q->function), q->new_edges);
  spvp_foreach_inst (m, q->function, value) {
    spvp_foreach_use (m, value, use) {
      spvp_block block = spvp_use_block(m, use);
      bool is_reached = spvp_subtree(&dominators, block).count;
      if (is_reached && !spvp_is_available(&dominators, value, block)) return;
    }
  }
  q->keeps_dominance = true;
}

bool analysis_keeps_dominance(spvp_module* m, spvp_function function, const spvp_map* new_edges) {
  question q = {ir_of(m), function, new_edges, false};
  // This also checks the handle, and fails the pass if it is no function's.
  if (analysis_for_plugin(q.ir, SPVP_ANALYSIS_CFG, function)) ir_guard(q.ir, answer, &q);
  return q.keeps_dominance;
}
