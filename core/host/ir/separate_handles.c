// Moves a module's handles away from its literals, for plugins that were built with SPVP_DEBUG.
//
// Handles and literals are both small numbers, so a literal that is mistaken for a handle usually
// names some unrelated instruction. After the move it names none, and the mistake can be seen:
//
//   before   #20 = OpTypeInt 32 0             the width, 32, is also the handle of an instruction
//   after    #1030 = OpTypeInt 32 0           the handles from 14 to 1023 are unused
#include <string.h>

#include "core/host/ir/storage.h"

enum {
  // The literals that passes add, such as indices and offsets, are mostly below this.
  LOWEST_START = 1 << 10,
  // Each unused handle costs memory, so the search for room ends here.
  HIGHEST_START = 1 << 18,
  // Room for the instructions that passes add, besides as many again as the module has.
  SPARE_HANDLES = 1 << 10,
};

// The start of the first range of `length` numbers that holds no literal of the module. If there is
// no such range, the start of the longest that holds none.
static spvp_inst find_room(ir_module* ir, size_t length) {
  size_t end = HIGHEST_START + length;
  bool* is_literal = heap_zeroed(ir->heap, end, sizeof *is_literal);
  for (uint32_t slot = 0; slot < ir->slot_count; slot++) {
    if (!ir->links[slot].user && ir->words[slot] < end) is_literal[ir->words[slot]] = true;
  }
  size_t start = LOWEST_START, best_start = start, best_length = 0;
  for (size_t number = start; start <= HIGHEST_START && best_length < length; number++) {
    if (is_literal[number]) {
      start = number + 1;
    } else if (number + 1 - start > best_length) {
      best_start = start;
      best_length = number + 1 - start;
    }
  }
  heap_free(ir->heap, is_literal);
  return (spvp_inst)best_start;
}

// Handle 0 and the sections stay where they are.
static void shift(spvp_inst* handle, uint32_t distance) {
  if (*handle >= IR_FIRST_HANDLE) *handle += distance;
}

static void shift_references(ir_module* ir, uint32_t distance) {
  for (spvp_inst inst = 0; inst < ir->view.handle_bound; inst++) {
    spvp_node* node = &ir->nodes[inst];
    shift(&node->parent, distance);
    shift(&node->prev, distance);
    shift(&node->next, distance);
    shift(&node->first_child, distance);
    if (!ir->locations) continue;
    shift(&ir->locations[inst].line, distance);
    shift(&ir->locations[inst].debug_line, distance);
    shift(&ir->locations[inst].scope, distance);
  }
  for (uint32_t slot = 0; slot < ir->slot_count; slot++) {
    if (ir->links[slot].user) shift(&ir->words[slot], distance);
    shift(&ir->links[slot].user, distance);
  }
  for (uint32_t row = 0; row < ir->functions.count; row++) {
    shift(&ir->functions.items[row].handle, distance);
  }
  shift(&ir->lifted_bound, distance);
}

// Moves the instructions' items of an array by handle.
static void move_items(void* items, size_t item_size, uint32_t count, uint32_t distance) {
  if (!items) return;
  char* first = (char*)items + IR_FIRST_HANDLE * item_size;
  memmove(first + distance * item_size, first, count * item_size);
}

void ir_separate_handles_from_literals(ir_module* ir) {
  IR_ASSERT(ir, ir->first_input == IR_FIRST_HANDLE && !ir->plugin_state,
            "handles move only before a pass has seen them");
  uint32_t count = ir->view.handle_bound - IR_FIRST_HANDLE;
  spvp_inst start = find_room(ir, 2 * (size_t)count + SPARE_HANDLES);
  uint32_t distance = start - IR_FIRST_HANDLE;
  if (!ir_reserve(ir, distance, 0)) heap_exhausted(ir->heap);
  shift_references(ir, distance);
  move_items(ir->nodes, sizeof *ir->nodes, count, distance);
  move_items(ir->attachments, sizeof *ir->attachments, count, distance);
  move_items(ir->extras, sizeof *ir->extras, count, distance);
  move_items(ir->locations, sizeof *ir->locations, count, distance);
  ir->view.handle_bound = IR_FIRST_HANDLE;
  ir_add_blanks(ir, distance);
  ir->view.handle_bound = start + count;
  ir->first_input = start;

  // Whatever was cached holds the old handles.
  ir->interner.valid = false;
  ir->globals_epoch = ++ir->clock;
  for (uint32_t row = 0; row < ir->functions.count; row++) {
    ir->functions.items[row].body_epoch = ir->functions.items[row].cfg_epoch = ir->clock;
  }
}
