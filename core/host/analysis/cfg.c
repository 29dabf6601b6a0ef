// The control-flow graph.
#include "core/host/analysis/builders.h"

// A block's row and its terminator. The blocks of a long function are scattered in memory, so they
// are visited once.
typedef struct ending {
  uint32_t row;
  spvp_block block;
  spvp_inst branch;  // 0 if the block ends in any other way
} ending;

typedef struct layout {
  ending* endings;
  uint32_t count, most_edges;
} layout;

static layout read_layout(ir_module* ir, spvp_function function, uint32_t rows) {
  const spvp_module* m = &ir->view;
  layout l = {ARENA_RAW(&ir->scratch, ending, rows), 0, 0};
  spvp_foreach_block (m, function, block) {
    spvp_inst last = spvp_last(m, block);
    SpvOp opcode = spvp_opcode(m, last);
    bool branches =
        opcode == SpvOpBranch || opcode == SpvOpBranchConditional || opcode == SpvOpSwitch;
    l.endings[l.count++] = (ending){ir_row(ir, block), block, branches ? last : 0};
    l.most_edges += spvp_operand_count(m, last);
  }
  return l;
}

// In layout order, and without repeats.
static uint32_t collect_edges(ir_module* ir, spvp_function function, uint32_t rows, layout l,
                              edge* edges) {
  const spvp_module* m = &ir->view;
  uint32_t* last_source = ARENA_NEW(&ir->scratch, uint32_t, rows);
  uint32_t count = 0;
  for (const ending* end = l.endings; end < l.endings + l.count; end++) {
    spvp_foreach_reference (m, end->branch, i) {
      if (i == 0 && spvp_opcode(m, end->branch) != SpvOpBranch) continue;
      spvp_block target = spvp_operand(m, end->branch, i);
      if (spvp_opcode(m, target) != SpvOpLabel || spvp_parent(m, target) != function) continue;
      edge e = {end->row, ir_row(ir, target)};
      if (last_source[e.to] == e.from) continue;
      last_source[e.to] = e.from;
      edges[count++] = e;
    }
  }
  return count;
}

static const spvp_block* blocks_of(uint32_t** memory, const spvp_block* blocks,
                                   const uint32_t* rows, uint32_t count) {
  spvp_block* result = take_words(memory, count);
  for (uint32_t i = 0; i < count; i++) result[i] = blocks[rows[i]];
  return result;
}

void* build_cfg(ir_module* ir, spvp_function function) {
  const spvp_module* m = &ir->view;
  uint32_t rows = ir_function_of(ir, function)->row_count;
  layout l = read_layout(ir, function, rows);
  edge* edges = ARENA_RAW(&ir->scratch, edge, l.most_edges);
  uint32_t edge_count = collect_edges(ir, function, rows, l, edges);

  uint32_t* memory = NULL;
  size_t words = graph_words(rows, edge_count) + 4 * (size_t)rows + 2 * (size_t)edge_count;
  cfg_snapshot* cfg = snapshot_new(ir, sizeof *cfg, words, &memory);
  spvp_block* blocks = take_words(&memory, rows);
  for (uint32_t i = 0; i < l.count; i++) blocks[l.endings[i].row] = l.endings[i].block;
  cfg->graph =
      graph_build(take_words(&memory, graph_words(rows, edge_count)), rows, edges, edge_count);
  cfg->entry = ir_row(ir, spvp_entry_block(m, function));

  search reached = cfg->entry ? graph_search(&ir->scratch, &cfg->graph, cfg->entry) : (search){0};
  uint32_t* order = take_words(&memory, rows);
  uint32_t* rank = take_words(&memory, rows);
  for (uint32_t i = 0; i < reached.count; i++) {
    order[i] = reached.order[i];
    rank[order[i]] = i + 1;
  }
  cfg->order = spvp_span_of(order, reached.count);
  cfg->view.rows = (spvp_rows){m, blocks, rows};
  cfg->view.rank = rank;
  cfg->view.order = spvp_span_of(blocks_of(&memory, blocks, order, reached.count), reached.count);
  cfg->view.successor_start = cfg->graph.out.start;
  cfg->view.predecessor_start = cfg->graph.in.start;
  cfg->view.successors = blocks_of(&memory, blocks, cfg->graph.out.targets, edge_count);
  cfg->view.predecessors = blocks_of(&memory, blocks, cfg->graph.in.targets, edge_count);
  return cfg;
}
