// Removes the functions and module-level instructions that nothing needs.
#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

#include "dead_code.h"

void sweep_functions(spvp_module* m) {
  spvp_function first = spvp_first(m, SPVP_FUNCTIONS);
  if (!spvp_next(m, first) && spvp_parent(m, spvp_only_user(m, first)) == SPVP_ENTRY_POINTS) return;
  const spvp_call_graph* calls = spvp_get_call_graph(m);
  spvp_foreach (calls->order, function) {
    if (!spvp_function_is(calls, function, SPVP_CALLED_FROM_ENTRY)) spvp_remove(m, function);
  }
}

static bool is_listed(const spvp_module* m, spvp_inst variable) {
  spvp_foreach_attachment (m, variable, use) {
    if (spvp_opcode(m, spvp_user(m, use)) == SpvOpEntryPoint) return true;
  }
  return false;
}

// The next stage may read an output that is never written.
static bool matters_unused(const spvp_module* m, spvp_inst variable) {
  return spvp_variable_storage(m, variable) == SpvStorageClassOutput ||
         spvp_matters_unused(m, variable);
}

// Descriptions that say nothing unless something refers to them. The debug sets number them alike.
static bool is_mere_description(const spvp_module* m, spvp_inst inst) {
  if (!spvp_is(m, inst, SPVP_DEBUG_INFO)) return false;
  uint32_t number = spvp_ext_number(m, inst);
  if (number == NonSemanticShaderDebugInfo100DebugFunction) {
    spvp_foreach_input (m, inst, input) {
      if (spvp_opcode(m, input) == SpvOpFunction) return false;
    }
  }
  return (number <= NonSemanticShaderDebugInfo100DebugExpression ||
          number == NonSemanticShaderDebugInfo100DebugTypeMatrix) &&
         number != NonSemanticShaderDebugInfo100DebugCompilationUnit &&
         number != NonSemanticShaderDebugInfo100DebugGlobalVariable;
}

static bool is_candidate(spvp_module* m, spvp_inst inst, uint32_t kinds) {
  SpvOp opcode = spvp_opcode(m, inst);
  if (spvp_is(m, inst, SPVP_EXPORTED)) return false;
  if (spvp_opcode_has_trait(m, opcode, SPVP_TRAIT_VARIABLE)) {
    if (spvp_is_named_by_location(m, inst)) return false;
    if (!is_listed(m, inst)) return kinds & SWEEP_VARIABLES;
    return kinds & SWEEP_THE_REST && !matters_unused(m, inst);
  }
  if (spvp_decoration(m, inst, SpvDecorationSpecId)) return kinds & SWEEP_SPEC_IDS;
  if (spvp_is(m, inst, SPVP_CONSTANT | SPVP_SPEC_CONSTANT)) return kinds & SWEEP_CONSTANTS;
  // A forward pointer goes with its pointer. A long struct's continuation would not go with it.
  if (opcode == SpvOpTypeStruct &&
      spvp_opcode(m, spvp_next(m, inst)) == SpvOpTypeStructContinuedINTEL) {
    return false;
  }
  return kinds & SWEEP_THE_REST &&
         (spvp_is(m, inst, SPVP_TYPE) || opcode == SpvOpUndef || is_mere_description(m, inst));
}

static bool is_used_outside(const spvp_module* m, spvp_inst inst) {
  spvp_foreach_user (m, inst, user) {
    if (spvp_parent(m, user) != SPVP_GLOBALS) return true;
  }
  return false;
}

static bool is_root(spvp_module* m, spvp_inst inst, uint32_t kinds) {
  if (is_used_outside(m, inst) || !is_candidate(m, inst, kinds)) return true;
  if (spvp_opcode(m, spvp_next(m, inst)) == SpvOpConstantCompositeContinuedINTEL ||
      spvp_opcode(m, spvp_next(m, inst)) == SpvOpSpecConstantCompositeContinuedINTEL) {
    return true;
  }
  return !spvp_is(m, inst, SPVP_TYPE | SPVP_CONSTANT) && spvp_is_preserved(m, inst);
}

// A DebugGlobalVariable is attached to what it describes, and does not keep it alive.
static bool merely_describes(const spvp_module* m, spvp_inst inst, spvp_inst operand) {
  if (!spvp_is(m, inst, SPVP_DEBUG_INFO)) return false;
  spvp_foreach_attachment (m, operand, use) {
    if (spvp_user(m, use) == inst) return true;
  }
  return false;
}

// Marks, rather than counting uses, because types can form cycles through pointers. Going backwards
// meets most globals after all that needs them, so few have their uses looked at.
static void mark_globals(spvp_module* m, spvp_map* live, uint32_t kinds) {
  spvp_list work = {0};
  spvp_clear(live);
  spvp_foreach_backwards (m, SPVP_GLOBALS, root) {
    if (spvp_get(live, root) || spvp_opcode(m, root) == SpvOpTypeForwardPointer) continue;
    if (!is_root(m, root, kinds)) continue;
    spvp_mark(m, live, root);
    for (spvp_inst inst = root; inst; inst = spvp_pop(m, &work)) {
      spvp_type type = spvp_type_of(m, inst);
      if (type && spvp_mark(m, live, type)) spvp_push(m, &work, type);
      spvp_foreach_input (m, inst, needed) {
        if (spvp_parent(m, needed) != SPVP_GLOBALS || merely_describes(m, inst, needed)) continue;
        if (spvp_mark(m, live, needed)) spvp_push(m, &work, needed);
      }
    }
  }
}

// True if a decoration went that may have been the last to use another global.
static bool remove_unmarked(spvp_module* m, const spvp_map* live) {
  spvp_list dead = {0};
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    if (!spvp_get(live, inst) && spvp_opcode(m, inst) != SpvOpTypeForwardPointer) {
      spvp_push(m, &dead, inst);
    }
  }
  bool freed = false;
  // Removing a variable can ask for a DebugInfoNone, so a dead one must be gone by then.
  for (int descriptions = 1; descriptions >= 0; descriptions--) {
    spvp_foreach (dead, inst) {
      if (spvp_is(m, inst, SPVP_DEBUG_INFO) != descriptions) continue;
      spvp_foreach_decoration (m, inst, decoration) {
        freed |= spvp_opcode(m, decoration) == SpvOpDecorateId;
      }
      spvp_remove(m, inst);
    }
  }
  return freed;
}

void sweep_globals(spvp_module* m, uint32_t kinds) {
  spvp_map* live = spvp_new_map(m);
  spvp_until_settled (m) {
    mark_globals(m, live, kinds);
    if (!remove_unmarked(m, live)) break;
  }
  if (!(kinds & SWEEP_THE_REST)) return;
  spvp_foreach_in (m, SPVP_IMPORTS, import) {
    spvp_set set = spvp_set_of(m, import);
    if ((set == SPVP_SET_GLSL || set == SPVP_SET_OPENCL) && !spvp_is_used(m, import)) {
      spvp_remove(m, import);
    }
  }
}
