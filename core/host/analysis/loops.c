// Natural loops, innermost first, each collapsed into its header once found (Tarjan, "Testing flow
// graph reducibility"). A cycle with two entries has no header, and is no loop.
#include "core/host/analysis/builders.h"

typedef struct loop_finder {
  const cfg_snapshot* cfg;
  uint32_t* parent;     // by row: the header of the innermost other loop around it
  uint32_t* collapsed;  // like `parent`, with its paths shortened
  uint32_t* stack;
} loop_finder;

static uint32_t outermost(uint32_t* collapsed, uint32_t row) {
  for (; collapsed[row]; row = collapsed[row]) {
    if (collapsed[collapsed[row]]) collapsed[row] = collapsed[collapsed[row]];
  }
  return row;
}

// Takes in everything that reaches `latch` without passing the header.
static void absorb(loop_finder* f, uint32_t header, uint32_t latch) {
  uint32_t depth = 0;
  for (spvp_span sources = {&latch, 1};;) {
    spvp_foreach (sources, source) {
      uint32_t row = outermost(f->collapsed, source);
      if (row == header || !f->cfg->view.rank[row]) continue;
      f->parent[row] = f->collapsed[row] = header;
      f->stack[depth++] = row;
    }
    if (!depth) return;
    sources = graph_neighbours(f->cfg->graph.in, f->stack[--depth]);
  }
}

void* build_loops(ir_module* ir, const cfg_snapshot* cfg, const spvp_tree* dominators) {
  const spvp_rows* rows = &cfg->view.rows;
  uint32_t* temporary = ARENA_NEW(&ir->scratch, uint32_t, 3 * (size_t)rows->count);
  loop_finder f = {cfg, temporary, temporary + rows->count, temporary + 2 * (size_t)rows->count};

  uint32_t* memory = NULL;
  size_t words = tree_words(rows) + 2 * (size_t)rows->count;
  spvp_loops* loops = snapshot_new(ir, sizeof *loops, words, &memory);
  spvp_block* headers = take_words(&memory, rows->count);
  spvp_block* innermost = take_words(&memory, rows->count);
  uint32_t count = 0;
  for (uint32_t i = cfg->order.count; i--;) {
    uint32_t row = cfg->order.items[i];
    spvp_span sources = graph_neighbours(cfg->graph.in, row);
    spvp_foreach (sources, source) {
      if (!spvp_tree_contains(dominators, rows->blocks[row], rows->blocks[source])) continue;
      innermost[row] = rows->blocks[row];
      absorb(&f, row, source);
    }
    if (innermost[row]) headers[count++] = rows->blocks[row];
  }
  spvp_foreach (cfg->order, row) {
    if (!innermost[row]) innermost[row] = rows->blocks[f.parent[row]];
  }
  loops->nesting = tree_build(&memory, rows, f.parent, cfg->order, &ir->scratch);
  loops->headers = spvp_span_of(headers, count);
  loops->innermost = innermost;
  return loops;
}
