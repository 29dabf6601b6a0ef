// Structured constructs. A block's place follows from that of its structural immediate dominator.
#include "core/host/analysis/builders.h"

// How a block ends. The instructions of a long function are scattered in memory, so each is read
// once.
typedef struct heading {
  uint32_t merge_row, continue_row;
  bool is_header, is_loop, is_switch;
} heading;

static const heading* read_headings(ir_module* ir, const spvp_rows* rows) {
  const spvp_module* m = &ir->view;
  heading* headings = ARENA_NEW(&ir->scratch, heading, rows->count);
  for (uint32_t row = 1; row < rows->count; row++) {
    spvp_block block = rows->blocks[row];
    if (!spvp_merge_inst(m, block)) continue;
    spvp_block target = spvp_continue_target(m, block);
    headings[row] =
        (heading){spvp_row(rows, spvp_merge_block(m, block)), spvp_row(rows, target), true,
                  target != 0, spvp_opcode(m, spvp_last(m, block)) == SpvOpSwitch};
  }
  return headings;
}

// The CFG with an edge from each header to its continue target and merge block.
static graph structural_graph(ir_module* ir, const cfg_snapshot* cfg, const heading* headings) {
  uint32_t rows = cfg->view.rows.count;
  edge* edges = ARENA_RAW(&ir->scratch, edge, cfg->graph.edges + 2 * (size_t)rows);
  uint32_t count = 0;
  for (uint32_t row = 1; row < rows; row++) {
    spvp_span targets = graph_neighbours(cfg->graph.out, row);
    spvp_foreach (targets, target) edges[count++] = (edge){row, target};
    // Last, so that a search puts the body before the continue construct, and both before the
    // merge.
    if (headings[row].continue_row) edges[count++] = (edge){row, headings[row].continue_row};
    if (headings[row].merge_row) edges[count++] = (edge){row, headings[row].merge_row};
  }
  return graph_build_in(&ir->scratch, rows, edges, count);
}

static inline void note_targets(spvp_construct* of, spvp_block header, const heading* h) {
  if (h->merge_row) of[h->merge_row].merge_of = header;
  if (h->continue_row) of[h->continue_row].continue_of = header;
}

// The place of a block in the construct that `header` starts.
static spvp_construct inside(spvp_block header, const heading* h, spvp_construct place) {
  place.header = header;
  place.depth++;
  if (h->is_loop) place.loop = place.breakable = header;
  if (h->is_switch) place.breakable = header;
  return place;
}

void* build_constructs(ir_module* ir, const cfg_snapshot* cfg) {
  const spvp_rows* rows = &cfg->view.rows;
  const heading* headings = read_headings(ir, rows);
  graph structural = structural_graph(ir, cfg, headings);
  search reached = graph_search(&ir->scratch, &structural, cfg->entry);
  spvp_span order = spvp_span_of(reached.order, cfg->entry ? reached.count : 0);
  const uint32_t* dominator = graph_dominators(&ir->scratch, &structural, &reached);

  uint32_t* memory = NULL;
  size_t place_words = rows->count * (sizeof(spvp_construct) / sizeof *memory);
  spvp_constructs* all = snapshot_new(ir, sizeof *all, 2 * tree_words(rows) + place_words, &memory);
  spvp_construct* of = (spvp_construct*)take_words(&memory, place_words);
  // Where an unreachable header names the same block as a reachable one, the latter counts.
  for (uint32_t row = 1; row < rows->count; row++) {
    if (!reached.number[row]) note_targets(of, rows->blocks[row], &headings[row]);
  }
  spvp_foreach (order, row) note_targets(of, rows->blocks[row], &headings[row]);

  uint32_t* header_row = ARENA_NEW(&ir->scratch, uint32_t, rows->count);
  // A header that is its own continue target is in a continue construct that its merge block is
  // not.
  spvp_block* continuing_around = ARENA_NEW(&ir->scratch, spvp_block, rows->count);
  spvp_foreach (order, row) {
    spvp_block above = rows->blocks[dominator[row]];
    const heading* h = &headings[dominator[row]];
    spvp_construct place = of[dominator[row]];
    header_row[row] = header_row[dominator[row]];
    if (above && of[row].merge_of == above) {
      place.continuing = continuing_around[dominator[row]];
    } else if (h->is_header) {
      place = inside(above, h, place);
      header_row[row] = dominator[row];
    }
    place.merge_of = of[row].merge_of;
    place.continue_of = of[row].continue_of;
    // Not `continue_of`: a loop's continue target may be that of an inner loop too.
    if (h->continue_row == row) place.continuing = above;
    continuing_around[row] = place.continuing;
    if (place.continue_of == rows->blocks[row]) place.continuing = rows->blocks[row];
    of[row] = place;
  }
  all->of = of;
  all->nesting = tree_build(&memory, rows, header_row, order, &ir->scratch);
  all->dominators = tree_build(&memory, rows, dominator, order, &ir->scratch);
  return all;
}
