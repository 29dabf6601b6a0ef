// Chooses the functions to inline for legalising. That is all of them, unless the module would grow
// out of proportion, as when many entry points share a library. Then a function stays if nothing in
// it can depend on its callers to become legal.
#include "plugins/inline/functions.h"
#include "plugins/inline/inliner.h"

enum { FREE_GROWTH = 1 << 16, GROWTH_FACTOR = 16 };

static bool would_grow_too_much(spvp_module* m, const spvp_call_graph* graph) {
  spvp_map* full_sizes = spvp_new_map(m);
  uint64_t before = 0, after = 0;
  spvp_foreach (graph->order, function) {
    uint64_t size = 0;
    spvp_foreach_inst (m, function, inst) {
      bool is_call = spvp_opcode(m, inst) == SpvOpFunctionCall;
      size += is_call ? spvp_get(full_sizes, spvp_callee(m, inst)) : 1;
      before++;
    }
    spvp_put(m, full_sizes, function, size < UINT32_MAX ? (uint32_t)size : UINT32_MAX);
    if (!is_only_called(m, function) && spvp_function_is(graph, function, SPVP_CALLED_FROM_ENTRY))
      after += size;
  }
  return after > FREE_GROWTH + GROWTH_FACTOR * before;
}

// Whether an operand has to be traced to a constant or an input, which any function may pass on.
static bool needs_tracing(const spvp_module* m, spvp_inst inst) {
  enum {
    OFFSETS = SpvImageOperandsOffsetMask | SpvImageOperandsConstOffsetMask |
              SpvImageOperandsConstOffsetsMask
  };
  enum GLSLstd450 glsl = spvp_glsl_opcode(m, inst);
  if (glsl >= GLSLstd450InterpolateAtCentroid && glsl <= GLSLstd450InterpolateAtOffset)
    return spvp_storage_of(m, spvp_argument(m, inst, 0)) != SpvStorageClassInput;
  if (!spvp_has_trait(m, inst, SPVP_TRAIT_IMAGE)) return false;
  uint32_t mask_at = spvp_mask_index(m, inst);
  if (!(spvp_operand(m, inst, mask_at) & OFFSETS)) return false;
  spvp_foreach (spvp_operands(m, inst, mask_at + 1), operand) {
    spvp_type type = spvp_scalar_type(m, spvp_without_arrays(m, spvp_type_of(m, operand)));
    if (spvp_is_int(m, type) && !spvp_is(m, operand, SPVP_CONSTANT)) return true;
  }
  return false;
}

static bool is_plain_argument(const spvp_module* m, spvp_inst argument) {
  spvp_type type = spvp_type_of(m, argument);
  if (!spvp_is_pointer(m, type)) return spvp_may_pass_phi(m, type);
  SpvOp opcode = spvp_opcode(m, argument);
  return (opcode == SpvOpVariable || opcode == SpvOpFunctionParameter) &&
         spvp_storage_of(m, argument) == SpvStorageClassFunction &&
         spvp_may_pass_phi(m, spvp_pointee_of(m, argument));
}

static bool is_plain_call(const spvp_module* m, spvp_inst call) {
  spvp_foreach_argument (m, call, parameter, argument) {
    if (spvp_type_of(m, argument) != spvp_type_of(m, parameter) || !is_plain_argument(m, argument))
      return false;
  }
  spvp_type result = spvp_type_of(m, call);
  return spvp_opcode(m, result) == SpvOpTypeVoid || spvp_may_pass_phi(m, result);
}

// An atomic is legal only once its pointer has been traced out of local and private variables, and
// a private variable that holds a resource only once it has become a value.
static bool depends_on_callers(const spvp_module* m, spvp_inst inst) {
  bool is_plain = spvp_opcode(m, inst) == SpvOpLoad || spvp_opcode(m, inst) == SpvOpStore ||
                  spvp_opcode(m, inst) == SpvOpFunctionCall || spvp_is_access_chain(m, inst);
  spvp_foreach_input (m, inst, input) {
    if (!spvp_is_pointer(m, spvp_type_of(m, input))) continue;
    SpvStorageClass storage = spvp_storage_of(m, input);
    if (storage != SpvStorageClassPrivate && storage != SpvStorageClassFunction) continue;
    if (!is_plain || !spvp_may_pass_phi(m, spvp_pointee_of(m, input))) return true;
  }
  return false;
}

const spvp_map* choose_for_legalizing(spvp_module* m, const spvp_call_graph* graph) {
  if (!would_grow_too_much(m, graph)) return NULL;
  spvp_map* chosen = spvp_new_map(m);
  spvp_foreach (graph->order, function) {
    spvp_foreach_inst (m, function, inst) {
      if (needs_tracing(m, inst)) return NULL;
      spvp_function callee = spvp_opcode(m, inst) == SpvOpFunctionCall ? spvp_callee(m, inst) : 0;
      if (callee && !is_plain_call(m, inst)) spvp_mark(m, chosen, callee);
    }
  }
  // Callees come first, so the need reaches every function above one that has it.
  spvp_foreach (graph->order, function) {
    spvp_foreach_inst (m, function, inst) {
      bool is_call = spvp_opcode(m, inst) == SpvOpFunctionCall;
      if (depends_on_callers(m, inst) || (is_call && spvp_get(chosen, spvp_callee(m, inst))))
        spvp_mark(m, chosen, function);
    }
  }
  return chosen;
}
