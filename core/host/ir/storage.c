// Allocates, grows and copies a module's arrays.
#include "core/host/ir/storage.h"

#include <string.h>

#include "core/host/ir/journal.h"
#include "core/host/ir/queries.h"
#include "core/host/platform/strings.h"

enum { ARRAY_COUNT = 7, NODE_ARRAY_COUNT = 4, MOST_ITEMS = 1 << 30 };

typedef struct array {
  void* field;  // the module's pointer to it
  size_t item_size;
} array;

// The arrays by handle come first.
static array array_at(ir_module* ir, int index) {
  const array arrays[ARRAY_COUNT] = {
      {&ir->nodes, sizeof *ir->nodes},   {&ir->attachments, sizeof *ir->attachments},
      {&ir->extras, sizeof *ir->extras}, {&ir->locations, sizeof *ir->locations},
      {&ir->words, sizeof *ir->words},   {&ir->links, sizeof *ir->links},
      {&ir->kinds, sizeof *ir->kinds},
  };
  return arrays[index];
}

static void* items_of(array a) {
  void* items = NULL;
  memcpy(&items, a.field, sizeof items);
  return items;
}

static void set_items(ir_module* ir, array a, void* items) {
  memcpy(a.field, &items, sizeof items);
  ir->view.nodes = ir->nodes;
  ir->view.words = ir->words;
  ir->view.links = ir->links;
  ir->view.attachments = ir->attachments;
}

static bool resize(ir_module* ir, int from, int to, size_t needed, uint32_t* capacity) {
  if (needed <= *capacity) return true;
  if (needed > MOST_ITEMS) return false;
  size_t count = needed + needed / 2;
  for (int i = from; i < to; i++) {
    array a = array_at(ir, i);
    if (a.field == &ir->locations && !ir->locations) continue;
    void* items = heap_try_resize(ir->heap, items_of(a), count * a.item_size);
    if (!items) return false;
    set_items(ir, a, items);
  }
  *capacity = (uint32_t)count;
  return true;
}

bool ir_grow(ir_module* ir, uint32_t insts, size_t slots) {
  // One slot more than is used lets spvp_row read past any instruction's operands.
  if (resize(ir, 0, NODE_ARRAY_COUNT, (size_t)ir->view.handle_bound + insts, &ir->node_capacity) &&
      resize(ir, NODE_ARRAY_COUNT, ARRAY_COUNT, ir->slot_count + slots + 1, &ir->slot_capacity)) {
    return true;
  }
  ir_fail_memory(ir);
  return false;
}

spvp_inst ir_add_blanks(ir_module* ir, uint32_t count) {
  spvp_inst first = ir->view.handle_bound;
  ir->view.handle_bound += count;
  for (spvp_inst inst = first; inst < first + count; inst++) {
    ir->nodes[inst] = (spvp_node){.operands = 1};
    ir->attachments[inst] = 0;
    ir->extras[inst] = (ir_extra){0};
    if (ir->locations) ir->locations[inst] = (ir_location){0};
  }
  return first;
}

bool ir_add_function(ir_module* ir, spvp_function function) {
  if (ir->functions.count == ir->functions.capacity) {
    uint32_t capacity = 2 * ir->functions.capacity + 4;
    ir_function* items = heap_try_resize(ir->heap, ir->functions.items, capacity * sizeof *items);
    if (!items) {
      ir_fail_memory(ir);
      return false;
    }
    ir->functions.items = items;
    ir->functions.capacity = capacity;
  }
  ir->words[ir_hidden_slot(ir, function, IR_ROW_WORD)] = ir->functions.count;
  uint64_t now = ++ir->clock;
  ir->functions.items[ir->functions.count++] =
      (ir_function){.handle = function, .row_count = 1, .body_epoch = now, .cfg_epoch = now};
  return true;
}

void ir_enable_locations(ir_module* ir) {
  if (ir->locations) return;
  ir->locations = heap_zeroed(ir->heap, ir->node_capacity, sizeof *ir->locations);
}

ir_module* ir_create(heap* h, const grammar* g, uint32_t insts, uint32_t slots) {
  ir_module* ir = heap_zeroed(h, 1, sizeof *ir);
  ir->view = (spvp_module){.host = &ir_reading_host,
                           .opcode_traits = traits_of_opcodes,
                           .opcode_bound = OPCODE_LIMIT,
                           .glsl_traits = traits_of_glsl,
                           .glsl_bound = GLSLstd450Count};
  ir->heap = ir->scratch.heap = h;
  ir->grammar = g;
  ir->max_id_bound = IR_DEFAULT_MAX_ID_BOUND;
  ir->first_input = IR_FIRST_HANDLE;
  ir->journal = heap_zeroed(h, 1, sizeof *ir->journal);
  if (!ir_grow(ir, IR_FIRST_HANDLE + insts, (size_t)slots + 2)) heap_exhausted(h);
  // Slot 0 is the type of handle 0 and of the sections, and slot 1 is their row.
  ir->slot_count = 2;
  memset(ir->words, 0, 2 * sizeof *ir->words);
  memset(ir->links, 0, 2 * sizeof *ir->links);
  memset(ir->kinds, OPERAND_LITERAL, 2);
  ir_add_blanks(ir, IR_FIRST_HANDLE);
  if (!ir_add_function(ir, 0)) heap_exhausted(h);
  ir->globals_epoch = ir->clock;
  return ir;
}

bool ir_copy_arrays(const ir_module* ir, ir_module* copy) {
  *copy = *ir;
  bool whole = true;
  for (int i = 0; i < ARRAY_COUNT; i++) {
    array a = array_at(copy, i);
    const void* old = items_of(a);
    if (!old) continue;
    size_t capacity = i < NODE_ARRAY_COUNT ? ir->node_capacity : ir->slot_capacity;
    size_t count = i < NODE_ARRAY_COUNT ? ir->view.handle_bound : ir->slot_count;
    void* items = heap_try_resize(ir->heap, NULL, capacity * a.item_size);
    if (items) memcpy(items, old, count * a.item_size);
    set_items(copy, a, items);
    whole = whole && items;
  }
  if (!whole) ir_free_arrays(copy);
  return whole;
}

void ir_free_arrays(ir_module* ir) {
  for (int i = 0; i < ARRAY_COUNT; i++) heap_free(ir->heap, items_of(array_at(ir, i)));
}

void ir_relocate(ir_module* ir) {
  ir_module moved;
  if (!ir_copy_arrays(ir, &moved)) {
    ir_fail_memory(ir);
    return;
  }
  os_wipe(ir->words, ir->slot_count * sizeof *ir->words);
  os_wipe(ir->nodes, ir->view.handle_bound * sizeof *ir->nodes);
  ir_free_arrays(ir);
  *ir = moved;
}
