// Chooses the functions whose inlining makes the module smaller, by counting words.
#include "plugins/inline/functions.h"
#include "plugins/inline/inliner.h"

enum {
  // OpFunction, OpFunctionEnd, the first label and a return, with a typical name and type.
  FRAME_WORDS = 24,
  PARAMETER_WORDS = 3,
  // A variable that a pointer argument keeps in memory: its declaration, and a store or a load.
  PINNED_VARIABLE_WORDS = 8,
  // A body's use of a constant argument often folds.
  CONSTANT_ARGUMENT_WORDS = 2,
};

// Names are left out, so that the choice is the same without them.
static uint32_t words_of(const spvp_module* m, spvp_inst inst) {
  uint32_t words = 1 + (spvp_type_of(m, inst) != 0) + spvp_is(m, inst, SPVP_RESULT) +
                   spvp_operand_count(m, inst);
  spvp_foreach_decoration (m, inst, decoration) words += 1 + spvp_operand_count(m, decoration);
  return words;
}

// Whether it only reaches a caller's variable, and so is likely to go once that is in sight.
static bool accesses_parameter(const spvp_module* m, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(m, inst);
  if (opcode != SpvOpLoad && opcode != SpvOpStore) return false;
  spvp_inst base = spvp_base_pointer(m, spvp_accessed_pointer(m, inst));
  return spvp_opcode(m, base) == SpvOpFunctionParameter &&
         spvp_storage_of(m, base) == SpvStorageClassFunction;
}

// What goes with a call when it is inlined.
static uint32_t call_words(const spvp_module* m, spvp_inst call) {
  uint32_t words = words_of(m, call);
  spvp_foreach_of (spvp_call_arguments(m, call), argument) {
    if (spvp_is(m, argument, SPVP_CONSTANT)) words += CONSTANT_ARGUMENT_WORDS;
    if (spvp_opcode(m, argument) == SpvOpVariable && !spvp_is_global(m, argument)) {
      words += PINNED_VARIABLE_WORDS;
    }
  }
  return words;
}

typedef struct body_size {
  int64_t alone, inlined;
} body_size;

// `chosen` holds one more than the words of each chosen function when inlined.
static body_size measure_body(const spvp_module* m, spvp_function function,
                              const spvp_map* chosen) {
  body_size size = {FRAME_WORDS, 0};
  spvp_foreach_parameter (m, function, parameter) size.alone += PARAMETER_WORDS;
  spvp_foreach_block (m, function, block) {
    int64_t words = block == spvp_entry_block(m, function) ? 0 : words_of(m, block);
    spvp_foreach_in (m, block, inst) {
      bool is_call = spvp_opcode(m, inst) == SpvOpFunctionCall;
      uint32_t callee_words = is_call ? spvp_get(chosen, spvp_callee(m, inst)) : 0;
      if (accesses_parameter(m, inst)) {
        size.alone += words_of(m, inst);
      } else if (!spvp_is_return(m, inst)) {
        words += callee_words ? callee_words - 1 : words_of(m, inst);
      }
    }
    size.alone += words;
    size.inlined += words;
  }
  return size;
}

static void consider(spvp_module* m, spvp_function function, spvp_map* chosen) {
  body_size size = measure_body(m, function, chosen);
  int64_t gain = is_only_called(m, function) ? size.alone : 0;
  spvp_foreach_use (m, function, use) {
    if (spvp_is_callee_use(m, use)) gain += call_words(m, spvp_user(m, use)) - size.inlined;
  }
  if (gain > 0) spvp_put(m, chosen, function, (uint32_t)size.inlined + 1);
}

const spvp_map* choose_for_size(spvp_module* m, const spvp_call_graph* graph) {
  spvp_map* chosen = spvp_new_map(m);
  spvp_foreach (graph->order, function) {
    if (is_inlinable(graph, function)) consider(m, function, chosen);
  }
  return chosen;
}
