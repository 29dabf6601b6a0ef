// Finds the type or constant with given contents. The table is built on first use and holds only
// handles, each compared with the request when it is met, so stale entries do no harm.
#include "core/host/ir/intern.h"

#include <string.h>

#include "core/host/ir/debug_opcodes.h"
#include "core/host/support/digest.h"

static uint32_t hash_of(SpvOp opcode, spvp_type type, spvp_span words) {
  uint64_t hash = digest_mix(0, (uint64_t)type << 16 | opcode);
  spvp_foreach (words, word) hash = digest_mix(hash, word);
  return (uint32_t)hash;
}

// Two of these may differ by decorations alone, and so mean different things.
static bool may_repeat(const spvp_module* m, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(m, inst);
  return !spvp_is(m, inst, SPVP_TYPE) || spvp_is_pointer(m, inst) || opcode == SpvOpTypeArray ||
         opcode == SpvOpTypeRuntimeArray || opcode == SpvOpTypeNodePayloadArrayAMDX;
}

bool ir_is_shareable(const ir_module* ir, spvp_inst inst) {
  const spvp_module* m = &ir->view;
  if (spvp_parent(m, inst) != SPVP_GLOBALS || spvp_opcode(m, inst) == SpvOpTypeStruct) return false;
  if (spvp_is(m, inst, SPVP_DECORATED) && may_repeat(m, inst)) return false;
  debug_opcode debug = ir_debug_opcode(ir, inst);
  return spvp_is(m, inst, SPVP_TYPE | SPVP_CONSTANT) || spvp_opcode(m, inst) == SpvOpUndef ||
         debug == DEBUG_INFO_NONE || debug == DEBUG_OPERATION || debug == DEBUG_EXPRESSION;
}

static bool matches(const ir_module* ir, spvp_inst inst, SpvOp opcode, spvp_type type,
                    spvp_span words) {
  const spvp_module* m = &ir->view;
  if (inst >= m->handle_bound || spvp_opcode(m, inst) != opcode) return false;
  spvp_span own = spvp_operands(m, inst, 0);
  if (own.count != words.count || spvp_type_of(m, inst) != type) return false;
  for (uint32_t i = 0; i < own.count; i++) {
    if (own.items[i] != words.items[i]) return false;
  }
  return ir_is_shareable(ir, inst);
}

static void enter(ir_module* ir, spvp_inst inst) {
  const spvp_module* m = &ir->view;
  struct ir_interner* table = &ir->interner;
  SpvOp opcode = spvp_opcode(m, inst);
  spvp_span words = spvp_operands(m, inst, 0);
  for (uint32_t at = hash_of(opcode, spvp_type_of(m, inst), words);; at++) {
    spvp_inst* slot = &table->slots[at & (table->capacity - 1)];
    if (*slot && !matches(ir, *slot, opcode, spvp_type_of(m, inst), words)) continue;
    // A twin is left out, or many of them would make long runs.
    if (*slot) return;
    *slot = inst;
    table->count++;
    return;
  }
}

static bool rebuild(ir_module* ir) {
  struct ir_interner* table = &ir->interner;
  size_t count = 0;
  spvp_foreach_in (&ir->view, SPVP_GLOBALS, inst) count++;
  size_t capacity = 128;
  while (capacity < 4 * count) capacity *= 2;
  spvp_inst* slots = heap_try_resize(ir->heap, table->slots, capacity * sizeof *slots);
  if (!slots) {
    ir_fail_memory(ir);
    return false;
  }
  memset(slots, 0, capacity * sizeof *slots);
  *table = (struct ir_interner){.slots = slots, .capacity = (uint32_t)capacity, .valid = true};
  spvp_foreach_in (&ir->view, SPVP_GLOBALS, inst) {
    if (ir_is_shareable(ir, inst)) enter(ir, inst);
  }
  return true;
}

void ir_note_global(ir_module* ir, spvp_inst inst) {
  struct ir_interner* table = &ir->interner;
  if (table->count >= table->capacity / 2) table->valid = false;
  if (table->valid && ir_is_shareable(ir, inst)) enter(ir, inst);
}

spvp_inst ir_find_global(ir_module* ir, SpvOp opcode, spvp_type type, spvp_span words) {
  struct ir_interner* table = &ir->interner;
  if (ir->view.failed || (!table->valid && !rebuild(ir))) return 0;
  for (uint32_t at = hash_of(opcode, type, words);; at++) {
    spvp_inst inst = table->slots[at & (table->capacity - 1)];
    if (!inst || matches(ir, inst, opcode, type, words)) return inst;
  }
}
