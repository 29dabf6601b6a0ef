// Hash-based value numbering (Briggs, Cooper and Simpson, "Value numbering").
#include "redundancy.h"

static uint64_t mix(uint64_t hash, uint64_t word) {
  return (hash ^ hash >> 32 ^ word) * 0x9E3779B97F4A7C15U;
}

// The first two operands may come in either order, so that commuted ones meet. Up to three take no
// branch, as their number cannot be predicted.
static uint32_t hash_of(const spvp_module* m, spvp_inst inst) {
  uint64_t hash = (uint64_t)spvp_type_of(m, inst) << 16 | spvp_opcode(m, inst);
  spvp_span words = spvp_operands(m, inst, 0);
  if (words.count) {
    uint32_t a = words.items[0];
    uint32_t b = words.items[words.count > 1];
    hash = mix(mix(hash, (uint64_t)(a < b ? a : b) << 32), a < b ? b : a);
    hash += (uint64_t)words.items[words.count - 1] * (words.count > 2);
  }
  for (uint32_t i = 3; i < words.count; i++) hash = mix(hash, words.items[i - 1]);
  return (uint32_t)(mix(hash, 0) >> 32);
}

static bool grow(spvp_module* m, value_table* table) {
  value_table old = *table;
  table->capacity = old.capacity ? 4 * old.capacity : 256;
  table->slots = spvp_alloc(m, value_slot, table->capacity);
  if (!table->slots) {
    *table = old;
    return false;
  }
  for (uint32_t i = 0; i < old.capacity; i++) {
    if (!old.slots[i].inst) continue;
    uint32_t at = old.slots[i].hash;
    while (table->slots[at & (table->capacity - 1)].inst) at++;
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
  uint32_t hash = hash_of(m, inst);
  for (uint32_t probes = 0; probes < MOST_PROBES; probes++) {
    value_slot* slot = &table->slots[(hash + probes) & (table->capacity - 1)];
    if (!slot->inst) {
      table->count++;
    } else if (slot->hash != hash || !spvp_same_value(m, slot->inst, inst)) {
      continue;
    } else if (can_reach(w, slot->inst) && spvp_replace(m, inst, slot->inst)) {
      return;
    }
    *slot = (value_slot){inst, hash};
    return;
  }
}
