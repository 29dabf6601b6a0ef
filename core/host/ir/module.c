// A module's failure state, and the questions that need its side arrays.
#include "core/host/ir/module.h"

#include <string.h>

void ir_fail(ir_module* ir, const char* format, ...) {
  if (ir->view.failed) return;
  ir->view.failed = 1;
  va_list list;
  va_start(list, format);
  vsnprintf(ir->failure, sizeof ir->failure, format, list);
  va_end(list);
}

void ir_fail_memory(ir_module* ir) {
  ir->heap->has_refused = true;
  ir_fail(ir, "out of memory");
}

void ir_assertion_failed(ir_module* ir, const char* invariant, const char* file, int line) {
  assertion_failed(ir->heap, invariant, file, line);
  if (ir->checked) ir_fail(ir, "internal error: it should hold that %s", invariant);
}

bool ir_guard(ir_module* ir, void (*body)(void* data), void* data) {
  arena mark = ir->scratch;
  bool done = heap_guard(ir->heap, body, data);
  if (mark.chunk) {
    arena_rewind(&ir->scratch, mark);
  } else {
    arena_reset(&ir->scratch);
  }
  if (!done) ir_fail_memory(ir);
  return done;
}

ext_set ir_ext_set(const ir_module* ir, spvp_inst inst) {
  const spvp_module* m = &ir->view;
  if (opcode_is_ext_inst(spvp_opcode(m, inst))) inst = spvp_operand(m, inst, 0);
  // An import has no rank in a block, so that field holds its set.
  return spvp_opcode(m, inst) == SpvOpExtInstImport ? (ext_set)ir->extras[inst].order
                                                    : EXT_SET_NONE;
}

bool ir_precedes(ir_module* ir, spvp_inst a, spvp_inst b) {
  spvp_block block = spvp_parent(&ir->view, a);
  if (spvp_opcode(&ir->view, block) != SpvOpLabel || spvp_parent(&ir->view, b) != block) {
    return false;
  }
  if (!ir->extras[block].order) {
    uint32_t rank = 0;
    spvp_foreach_in (&ir->view, block, inst) {
      if (spvp_opcode(&ir->view, inst) != SpvOpExtInstImport) ir->extras[inst].order = ++rank;
    }
    ir->extras[block].order = 1;
  }
  return ir->extras[a].order < ir->extras[b].order;
}
