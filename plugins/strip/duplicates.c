// Keeps the first of each set of module-level instructions that say the same.
#include <string.h>

#include "plugins/strip/passes.h"

typedef struct table {
  spvp_inst* slots;
  uint32_t mask;
} table;

static bool is_equal(const spvp_module* m, spvp_inst a, spvp_inst b) {
  spvp_span x = spvp_operands(m, a, 0);
  spvp_span y = spvp_operands(m, b, 0);
  return spvp_opcode(m, a) == spvp_opcode(m, b) && x.count == y.count &&
         !memcmp(x.items, y.items, x.count * sizeof *x.items);
}

static spvp_inst first_like(const spvp_module* m, table* seen, spvp_inst inst) {
  uint64_t hash = spvp_opcode(m, inst);
  spvp_span words = spvp_operands(m, inst, 0);
  spvp_foreach (words, word) hash = (hash ^ hash >> 32 ^ word) * UINT64_C(0x9E3779B97F4A7C15);
  for (uint32_t at = (uint32_t)(hash >> 32);; at++) {
    spvp_inst* slot = &seen->slots[at & seen->mask];
    if (!*slot) *slot = inst;
    if (is_equal(m, *slot, inst)) return *slot;
  }
}

static bool is_plain_type(const spvp_module* m, spvp_inst inst) {
  if (!spvp_is(m, inst, SPVP_TYPE) || !spvp_is(m, inst, SPVP_RESULT) ||
      spvp_is(m, inst, SPVP_DECORATED) ||
      spvp_opcode(m, spvp_next(m, inst)) == SpvOpTypeStructContinuedINTEL) {
    return false;
  }
  spvp_foreach_attachment (m, inst, use) {
    if (spvp_opcode(m, spvp_user(m, use)) == SpvOpTypeForwardPointer) return false;
  }
  return true;
}

static bool merge_section(spvp_module* m, spvp_inst section) {
  uint32_t size = 2;
  spvp_foreach_in (m, section, inst) size += 2;
  table seen = {.mask = UINT32_MAX >> __builtin_clz(size)};
  seen.slots = spvp_alloc(m, spvp_inst, (size_t)seen.mask + 1);
  bool merged = false;
  spvp_foreach_in (m, seen.slots ? section : 0, inst) {
    if (section == SPVP_GLOBALS && !is_plain_type(m, inst)) continue;
    spvp_inst first = first_like(m, &seen, inst);
    if (first == inst) continue;
    spvp_redirect_uses(m, inst, first);
    spvp_remove(m, inst);
    merged = true;
  }
  return merged;
}

// OpCopyLogical needs two types that differ.
static void mend_logical_copies(spvp_module* m) {
  spvp_foreach_function (m, function) {
    spvp_foreach_inst (m, function, inst) {
      if (spvp_opcode(m, inst) != SpvOpCopyLogical) continue;
      spvp_inst source = spvp_operand(m, inst, 0);
      if (spvp_type_of(m, source) == spvp_type_of(m, inst)) spvp_forward(m, inst, source);
    }
  }
}

spvp_status remove_duplicates(spvp_module* m) {
  merge_section(m, SPVP_CAPABILITIES);
  merge_section(m, SPVP_EXTENSIONS);
  merge_section(m, SPVP_IMPORTS);
  merge_section(m, SPVP_DECORATIONS);
  if (merge_section(m, SPVP_GLOBALS)) mend_logical_copies(m);
  return SPVP_OK;
}
