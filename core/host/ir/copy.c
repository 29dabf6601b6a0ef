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

// Members are listed, so that a cache that is added to modules is not shared by mistake.
ir_module* ir_copy(heap* h, const ir_module* ir) {
  ir_module borrowed = {
      .view = ir->view,
      .heap = h,
      .grammar = ir->grammar,
      .scratch.heap = h,
      .settings = ir->settings,
      .max_id_bound = ir->max_id_bound,
      .checked = ir->checked,
      .generator = ir->generator,
      .schema = ir->schema,
      .id_bound = ir->id_bound,
      .source_names = ir->source_names,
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
      .has_debug_records = ir->has_debug_records,
      .has_sampled_images = ir->has_sampled_images,
      .had_unstable_members = ir->had_unstable_members,
      .clock = ir->clock,
      .globals_epoch = ir->globals_epoch,
      .changed_epoch = ir->changed_epoch,
      .journal = heap_zeroed(h, 1, sizeof(ir_journal)),
  };
  ir_module* copy = heap_zeroed(h, 1, sizeof *copy);
  if (!ir_copy_arrays(&borrowed, copy)) heap_exhausted(h);
  copy_functions(copy, ir);
  return copy;
}
