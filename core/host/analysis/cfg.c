// The control-flow graph, and its structural variant.
#include "core/host/analysis/builders.h"

static uint32_t count_possible_edges(const spvp_module* m, spvp_function function) {
  uint32_t count = 0;
  spvp_foreach_block (m, function, block) count += spvp_operand_count(m, spvp_terminator(m, block));
  return count;
}

// In layout order, and without repeats.
static uint32_t collect_edges(ir_module* ir, spvp_function function, uint32_t rows, edge* edges) {
  const spvp_module* m = &ir->view;
  uint32_t* last_source = ARENA_NEW(&ir->scratch, uint32_t, rows);
  uint32_t count = 0;
  spvp_foreach_block (m, function, block) {
    spvp_inst branch = spvp_terminator(m, block);
    SpvOp opcode = spvp_opcode(m, branch);
    if (opcode != SpvOpBranch && opcode != SpvOpBranchConditional && opcode != SpvOpSwitch)
      continue;
    spvp_foreach_reference (m, branch, i) {
      spvp_block target = spvp_operand(m, branch, i);
      if (spvp_opcode(m, target) != SpvOpLabel || spvp_parent(m, target) != function) continue;
      edge e = {ir_row(ir, block), ir_row(ir, target)};
      if ((i == 0 && opcode != SpvOpBranch) || last_source[e.to] == e.from) continue;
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
  edge* edges = ARENA_RAW(&ir->scratch, edge, count_possible_edges(m, function));
  uint32_t edge_count = collect_edges(ir, function, rows, edges);

  uint32_t* memory = NULL;
  size_t words = graph_words(rows, edge_count) + 4 * (size_t)rows + 2 * (size_t)edge_count;
  cfg_snapshot* cfg = snapshot_new(ir, sizeof *cfg, words, &memory);
  spvp_block* blocks = take_words(&memory, rows);
  spvp_foreach_block (m, function, block) blocks[ir_row(ir, block)] = block;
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

graph structural_graph(ir_module* ir, const cfg_snapshot* cfg) {
  const spvp_rows* rows = &cfg->view.rows;
  edge* edges = ARENA_RAW(&ir->scratch, edge, cfg->graph.edges + 2 * (size_t)rows->count);
  uint32_t count = 0;
  for (uint32_t row = 1; row < rows->count; row++) {
    spvp_span targets = graph_neighbours(cfg->graph.out, row);
    spvp_foreach (targets, target) edges[count++] = (edge){row, target};
    // Last, so that a search puts the body before the continue construct, and both before the
    // merge.
    uint32_t continue_row = spvp_row(rows, spvp_continue_target(&ir->view, rows->blocks[row]));
    uint32_t merge_row = spvp_row(rows, spvp_merge_block(&ir->view, rows->blocks[row]));
    if (continue_row) edges[count++] = (edge){row, continue_row};
    if (merge_row) edges[count++] = (edge){row, merge_row};
  }
  return graph_build_in(&ir->scratch, rows->count, edges, count);
}
