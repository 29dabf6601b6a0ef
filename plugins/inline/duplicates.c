// Merges functions that differ only in their ids, names and debug information. Callees go first, so
// that their callers can turn out the same too.
#include "plugins/inline/functions.h"

// Where a form tells a local value's number from a global's handle.
#define LOCAL UINT32_C(0x80000000)

typedef struct form {
  spvp_function function;
  uint32_t hash, start, count;
} form;

typedef struct merger {
  spvp_module* m;
  spvp_map* numbers;
  spvp_list insts;
  spvp_list words;  // the forms of the functions that are kept, end to end
  form* table;
  uint32_t mask;
} merger;

static void spell_operands(merger* g, spvp_inst inst, uint32_t first) {
  spvp_module* m = g->m;
  spvp_push(m, &g->words, spvp_opcode(m, inst) | spvp_operand_count(m, inst) << 16);
  for (uint32_t i = first; i < spvp_operand_count(m, inst); i++) {
    uint32_t word = spvp_operand(m, inst, i);
    spvp_push(m, &g->words, spvp_is_reference(m, inst, i) ? spvp_mapped(g->numbers, word) : word);
  }
}

// Appends words that are equal for two functions only if they mean the same.
static void spell_function(merger* g, spvp_function function) {
  spvp_module* m = g->m;
  g->insts.count = 0;
  spvp_push(m, &g->insts, function);
  spvp_foreach_in (m, function, child) {
    spvp_push(m, &g->insts, child);
    if (spvp_opcode(m, child) != SpvOpLabel) continue;
    spvp_foreach_in (m, child, inst) spvp_push(m, &g->insts, inst);
  }
  spvp_clear(g->numbers);
  uint32_t number = LOCAL;
  spvp_foreach (g->insts, inst) spvp_put(m, g->numbers, inst, number++);
  spvp_foreach (g->insts, inst) {
    spell_operands(g, inst, 0);
    spvp_push(m, &g->words, spvp_type_of(m, inst));
    spvp_foreach_decoration (m, inst, decoration) spell_operands(g, decoration, 1);
  }
}

static bool same_form(const merger* g, form a, form b) {
  if (a.hash != b.hash || a.count != b.count) return false;
  for (uint32_t i = 0; i < a.count; i++) {
    if (spvp_at(&g->words, a.start + i) != spvp_at(&g->words, b.start + i)) return false;
  }
  return true;
}

static void merge_or_keep(merger* g, spvp_function function) {
  form own = {.function = function, .start = g->words.count};
  spell_function(g, function);
  own.count = g->words.count - own.start;
  for (uint32_t i = own.start; i < g->words.count; i++) {
    own.hash = (own.hash ^ g->words.items[i]) * UINT32_C(0x9E3779B1);
    own.hash ^= own.hash >> 15;
  }
  uint32_t slot = own.hash & g->mask;
  while (g->table[slot].function && !same_form(g, g->table[slot], own)) slot = (slot + 1) & g->mask;
  if (!g->table[slot].function) {
    g->table[slot] = own;
    return;
  }
  spvp_redirect_uses(g->m, function, g->table[slot].function);
  spvp_remove(g->m, function);
  g->words.count = own.start;
}

void merge_duplicates(spvp_module* m, const spvp_call_graph* graph) {
  uint32_t slots = 2;
  while (slots < 2 * graph->order.count) slots *= 2;
  merger g = {m, spvp_new_map(m), .table = spvp_alloc(m, form, slots), .mask = slots - 1};
  spvp_foreach (graph->order, function) {
    if (g.table && is_only_called(m, function)) merge_or_keep(&g, function);
  }
}
