// Structured constructs. A block's place follows from that of its structural immediate dominator.
#include "core/host/analysis/builders.h"

static void note_targets(const spvp_rows* rows, spvp_construct* of, spvp_block header) {
  uint32_t merge = spvp_row(rows, spvp_merge_block(rows->module, header));
  uint32_t target = spvp_row(rows, spvp_continue_target(rows->module, header));
  if (merge) of[merge].merge_of = header;
  if (target) of[target].continue_of = header;
}

// The place of a block in the construct that `header` starts.
static spvp_construct inside(const spvp_module* m, spvp_block header, spvp_construct place) {
  place.header = header;
  place.depth++;
  if (spvp_continue_target(m, header)) place.loop = place.breakable = header;
  if (spvp_opcode(m, spvp_last(m, header)) == SpvOpSwitch) place.breakable = header;
  return place;
}

void* build_constructs(ir_module* ir, const cfg_snapshot* cfg) {
  const spvp_module* m = &ir->view;
  const spvp_rows* rows = &cfg->view.rows;
  graph structural = structural_graph(ir, cfg);
  search reached = graph_search(&ir->scratch, &structural, cfg->entry);
  spvp_span order = spvp_span_of(reached.order, cfg->entry ? reached.count : 0);
  const uint32_t* dominator = graph_dominators(&ir->scratch, &structural, &reached);

  uint32_t* memory = NULL;
  size_t place_words = rows->count * (sizeof(spvp_construct) / sizeof *memory);
  spvp_constructs* all = snapshot_new(ir, sizeof *all, 2 * tree_words(rows) + place_words, &memory);
  spvp_construct* of = (spvp_construct*)take_words(&memory, place_words);
  // Where an unreachable header names the same block as a reachable one, the latter counts.
  for (uint32_t row = 1; row < rows->count; row++) {
    if (!reached.number[row]) note_targets(rows, of, rows->blocks[row]);
  }
  spvp_foreach (order, row) note_targets(rows, of, rows->blocks[row]);

  uint32_t* header_row = ARENA_NEW(&ir->scratch, uint32_t, rows->count);
  // A header that is its own continue target is in a continue construct that its merge block is
  // not.
  spvp_block* continuing_around = ARENA_NEW(&ir->scratch, spvp_block, rows->count);
  spvp_foreach (order, row) {
    spvp_block above = rows->blocks[dominator[row]];
    spvp_construct place = of[dominator[row]];
    if (above && of[row].merge_of == above) {
      place.continuing = continuing_around[dominator[row]];
    } else if (spvp_merge_inst(m, above)) {
      place = inside(m, above, place);
    }
    place.merge_of = of[row].merge_of;
    place.continue_of = of[row].continue_of;
    // Not `continue_of`: a loop's continue target may be that of an inner loop too.
    if (above && spvp_continue_target(m, above) == rows->blocks[row]) place.continuing = above;
    continuing_around[row] = place.continuing;
    if (place.continue_of == rows->blocks[row]) place.continuing = rows->blocks[row];
    of[row] = place;
    header_row[row] = spvp_row(rows, place.header);
  }
  all->of = of;
  all->nesting = tree_build(&memory, rows, header_row, order, &ir->scratch);
  all->dominators = tree_build(&memory, rows, dominator, order, &ir->scratch);
  return all;
}
