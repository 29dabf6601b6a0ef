// Copies a module's arrays and facts onto another heap.
#include "core/host/ir/copy.h"

#include <string.h>

#include "core/host/ir/journal.h"

static void copy_functions(ir_module* copy, const ir_module* ir) {
  vec_reserve(copy->heap, &copy->functions, ir->functions.count);
  for (uint32_t row = 0; row < ir->functions.count; row++) {
    ir_function function = ir->functions.items[row];
    memset(function.analyses, 0, sizeof function.analyses);
    vec_push(copy->heap, &copy->functions, function);
  }
}

void ir_copy_header(const ir_module* from, ir_module* to) {
  to->view.version = from->view.version;
  to->settings = from->settings;
  to->max_id_bound = from->max_id_bound;
  to->checked = from->checked;
  to->generator = from->generator;
  to->schema = from->schema;
  to->id_bound = from->id_bound;
  to->source_names = from->source_names;
  to->has_debug_records = from->has_debug_records;
  to->has_sampled_images = from->has_sampled_images;
  to->had_unstable_members = from->had_unstable_members;
  to->clock = from->clock;
  to->globals_epoch = from->globals_epoch;
  to->changed_epoch = from->changed_epoch;
}

// Members are listed, so that a cache that is added to modules is not shared by mistake.
ir_module* ir_copy(heap* h, const ir_module* ir) {
  ir_module borrowed = {
      .view = ir->view,
      .heap = h,
      .grammar = ir->grammar,
      .scratch.heap = h,
      .first_input = ir->first_input,
      .input_count = ir->input_count,
      .lifted_bound = ir->lifted_bound,
      .nodes = ir->nodes,
      .attachments = ir->attachments,
      .extras = ir->extras,
      .locations = ir->locations,
      .node_capacity = ir->node_capacity,
      .words = ir->words,
      .links = ir->links,
      .kinds = ir->kinds,
      .slot_count = ir->slot_count,
      .slot_capacity = ir->slot_capacity,
      .journal = heap_zeroed(h, 1, sizeof(ir_journal)),
  };
  ir_copy_header(ir, &borrowed);
  ir_module* copy = heap_zeroed(h, 1, sizeof *copy);
  if (!ir_copy_arrays(&borrowed, copy)) heap_exhausted(h);
  copy_functions(copy, ir);
  return copy;
}

void ir_replace_module(ir_module* ir, ir_module* replacement) {
  replacement->target = ir->target;
  replacement->globals_epoch = replacement->changed_epoch = ++replacement->clock;
  ir_free_arrays(ir);
  arena_release(&replacement->scratch);
  replacement->scratch = ir->scratch;
  *ir = *replacement;
  heap_free(ir->heap, replacement);
}
