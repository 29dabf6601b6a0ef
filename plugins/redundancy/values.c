// Hash-based value numbering (Briggs, Cooper and Simpson, "Value numbering").
#include "redundancy.h"

// A sum, so that commuted operands meet.
static uint32_t hash_of(const spvp_module* m, spvp_inst inst) {
  uint64_t hash = (uint64_t)spvp_type_of(m, inst) << 16 | spvp_opcode(m, inst);
  spvp_span words = spvp_operands(m, inst, 0);
  for (uint32_t i = 0; i < words.count; i++) {
    uint64_t mixed = (words.items[i] + (i < 2 ? 0 : (uint64_t)i << 32)) * 0xD6E8FEB86659FD93U;
    hash += mixed ^ mixed >> 29;
  }
  return (uint32_t)(hash * 0x9E3779B97F4A7C15U >> 32);
}

static bool grow(spvp_module* m, value_table* table) {
  value_table old = *table;
  table->capacity = old.capacity ? 4 * old.capacity : 256;
  table->slots = spvp_alloc(m, spvp_inst, table->capacity);
  if (!table->slots) {
    *table = old;
    return false;
  }
  for (uint32_t i = 0; i < old.capacity; i++) {
    if (!old.slots[i]) continue;
    uint32_t at = hash_of(m, old.slots[i]);
    while (table->slots[at & (table->capacity - 1)]) at++;
    table->slots[at & (table->capacity - 1)] = old.slots[i];
  }
  return true;
}

// An OpSampledImage has to be in the block of its users, and drivers expect that of an OpImage.
static bool can_reach(const walk* w, spvp_inst earlier) {
  SpvOp opcode = spvp_opcode(w->m, earlier);
  spvp_block home = spvp_parent(w->m, earlier);
  return opcode == SpvOpSampledImage || opcode == SpvOpImage ? home == w->block
                                                             : walk_sees(w, home);
}

void number_value(const walk* w, value_table* table, spvp_inst inst) {
  spvp_module* m = w->m;
  if (spvp_opcode(m, inst) == SpvOpVariable) return;
  if (table->count >= table->capacity / 2 && !grow(m, table)) return;
  // Values that differ only in decorations or place share a hash, so the search is bounded.
  enum { MOST_PROBES = 32 };
  uint32_t at = hash_of(m, inst);
  for (uint32_t probes = 0; probes < MOST_PROBES; probes++, at++) {
    spvp_inst* slot = &table->slots[at & (table->capacity - 1)];
    if (!*slot) {
      table->count++;
    } else if (spvp_opcode(m, *slot) != spvp_opcode(m, inst) || !spvp_same_value(m, *slot, inst)) {
      continue;
    } else if (can_reach(w, *slot) && spvp_replace(m, inst, *slot)) {
      return;
    }
    *slot = inst;
    return;
  }
}
