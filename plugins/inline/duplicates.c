// Merges functions that differ only in their ids, names and debug information. Callees go first, so
// that their callers can turn out the same too.
#include "plugins/inline/functions.h"

// Sets the number of a local value apart from the handle of a global one.
#define LOCAL UINT32_C(0x80000000)

typedef struct merger {
  spvp_module* m;
  spvp_map* numbers;
  spvp_list insts;
  spvp_small_map kept;  // the functions, by the hashes of their encodings
} merger;

static void encode_operands(merger* g, spvp_list* words, spvp_inst inst, uint32_t first) {
  spvp_module* m = g->m;
  spvp_push(m, words, spvp_opcode(m, inst) | spvp_operand_count(m, inst) << 16);
  for (uint32_t i = first; i < spvp_operand_count(m, inst); i++) {
    uint32_t word = spvp_operand(m, inst, i);
    spvp_push(m, words, spvp_is_reference(m, inst, i) ? spvp_mapped(g->numbers, word) : word);
  }
}

// Words that are equal for two functions only if they mean the same.
static spvp_span encode_function(merger* g, spvp_function function) {
  spvp_module* m = g->m;
  spvp_list words = {0};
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
    encode_operands(g, &words, inst, 0);
    spvp_push(m, &words, spvp_type_of(m, inst));
    spvp_foreach_decoration (m, inst, decoration) encode_operands(g, &words, decoration, 1);
  }
  return spvp_list_span(&words);
}

static void merge_or_keep(merger* g, spvp_function function) {
  spvp_span own = encode_function(g, function);
  if (!own.items) return;  // Memory has run out.
  // Functions that differ but have one hash take the keys that follow it.
  uint64_t key = spvp_hash_words(g->m, 0, own);
  spvp_function twin = 0;
  spvp_while (g->m, twin = spvp_small_get(g->m, &g->kept, key)) {
    spvp_span other = encode_function(g, twin);
    size_t size = own.count * sizeof *own.items;
    if (other.items && other.count == own.count && !memcmp(other.items, own.items, size)) break;
    key++;
  }
  if (twin) {
    spvp_substitute(g->m, function, twin);
  } else {
    *spvp_small_slot(g->m, &g->kept, key) = function;
  }
}

void merge_duplicates(spvp_module* m, const spvp_call_graph* graph) {
  merger g = {m, .numbers = spvp_new_map(m)};
  spvp_foreach (graph->order, function) {
    if (is_only_called(m, function)) merge_or_keep(&g, function);
  }
}
