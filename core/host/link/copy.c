// Copies between modules. The copies get their handles first, so that each is written once, with
// its final operands, however it refers forwards.
#include "core/host/link/copy.h"

#include "core/host/ir/debug_opcodes.h"
#include "core/host/ir/placement.h"

// How an instruction is read depends on its type, its set or its target, so those come before it.
static const spvp_inst section_order[] = {
    SPVP_IMPORTS,      SPVP_SOURCES,    SPVP_GLOBALS,      SPVP_LOCATIONS,    SPVP_FUNCTIONS,
    SPVP_CAPABILITIES, SPVP_EXTENSIONS, SPVP_MEMORY_MODEL, SPVP_ENTRY_POINTS, SPVP_EXECUTION_MODES,
    SPVP_NAMES,        SPVP_PROCESSES,  SPVP_DECORATIONS,
};

bool link_is_continuation(const ir_module* ir, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(&ir->view, inst);
  return opcode == SpvOpTypeStructContinuedINTEL ||
         opcode == SpvOpConstantCompositeContinuedINTEL ||
         opcode == SpvOpSpecConstantCompositeContinuedINTEL ||
         ir_debug_opcode(ir, inst) == DEBUG_SOURCE_CONTINUED;
}

// What a group put on an unfit target means nothing there, and is valid only in a group.
static bool is_void_decoration(const ir_module* ir, spvp_inst inst) {
  return ir_is_spent_group(ir, inst) || (ir_is_from_group(ir, inst) && ir->extras[inst].order);
}

static word_vec list_originals(heap* h, const ir_module* from, const bool* selected) {
  word_vec originals = {0};
  for (size_t i = 0; i < COUNT_OF(section_order); i++) {
    for (spvp_inst inst = section_order[i]; (inst = ir_walk(from, section_order[i], inst));) {
      if ((!selected || selected[inst]) && !is_void_decoration(from, inst))
        vec_push(h, &originals, inst);
    }
  }
  return originals;
}

static void copy_one(ir_module* to, const ir_module* from, spvp_inst inst, const spvp_inst* copies,
                     uint32_t* words) {
  const spvp_module* source = &from->view;
  spvp_span operands = spvp_operands(source, inst, 0);
  for (uint32_t i = 0; i < operands.count; i++) {
    words[i] = spvp_is_reference(source, inst, i) ? copies[operands.items[i]] : operands.items[i];
  }
  ir_shape shape = {.opcode = spvp_opcode(source, inst),
                    .type = copies[spvp_type_of(source, inst)],
                    .words = spvp_span_of(words, operands.count),
                    .host_flags = source->nodes[inst].flags & IR_DEBUG_RECORD};
  if (!journal_shape(to, copies[inst], &shape)) return;
  spvp_inst parent = spvp_parent(source, inst);
  if (!spvp_is_global(source, inst)) parent = copies[parent];
  ir_place(to, copies[inst], (spvp_cursor){.parent = parent}, 0);
  to->has_debug_records |= shape.host_flags != 0;

  ir_location old = ir_location_of(from, inst);
  ir_location location = {copies[old.line], copies[old.debug_line], copies[old.scope]};
  if (!(location.line | location.debug_line | location.scope)) return;
  ir_enable_locations(to);
  to->locations[copies[inst]] = location;
}

void link_copy(ir_module* to, const ir_module* from, const bool* selected, spvp_inst* copies) {
  word_vec originals = list_originals(to->heap, from, selected);
  uint32_t* words = heap_zeroed(to->heap, UINT16_MAX, sizeof *words);
  spvp_inst first = originals.count ? journal_new(to, originals.count) : 0;
  for (uint32_t i = 0; first && i < originals.count; i++) copies[originals.items[i]] = first + i;
  for (uint32_t i = 0; first && i < originals.count && !to->view.failed; i++) {
    copy_one(to, from, originals.items[i], copies, words);
  }
  heap_free(to->heap, words);
  heap_free(to->heap, originals.items);
}
