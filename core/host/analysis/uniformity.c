// Whether all invocations agree on a value, or on the way into a block.
//
// The search gathers all that the answer depends on, and fails at the first thing that may differ.
// A value depends on its operands. A phi also depends on its block, and a block on the branches
// between it and its immediate dominator. For a loop's header those include the exits, so a value
// that changes from trip to trip is uniform only if all invocations leave on the same trip.
#include "core/host/analysis/analysis.h"
#include "core/host/analysis/semantics.h"

// A search that needs more than this gives up, and the answer is no.
enum { MOST_ITEMS = 256 };

typedef struct item_set {
  spvp_inst items[MOST_ITEMS];
  uint32_t count;
} item_set;

// False if there is no room.
static bool add(item_set* set, spvp_inst inst) {
  for (uint32_t i = 0; i < set->count; i++) {
    if (set->items[i] == inst) return true;
  }
  if (set->count == MOST_ITEMS) return false;
  set->items[set->count++] = inst;
  return true;
}

// Whether all invocations see the same memory behind the variable.
static bool is_shared_variable(const spvp_module* m, spvp_inst variable) {
  uint32_t storage = spvp_operand(m, variable, 0);
  if (storage == SpvStorageClassInput) {
    spvp_inst built_in = spvp_decoration(m, variable, SpvDecorationBuiltIn);
    uint32_t which = built_in ? spvp_decoration_value(m, built_in) : SpvBuiltInMax;
    return which == SpvBuiltInWorkgroupId || which == SpvBuiltInNumWorkgroups ||
           which == SpvBuiltInDrawIndex;
  }
  return storage == SpvStorageClassUniform || storage == SpvStorageClassUniformConstant ||
         storage == SpvStorageClassPushConstant || storage == SpvStorageClassStorageBuffer;
}

// Whether the value is uniform if all that it depends on is.
static bool keeps_uniformity(const ir_module* ir, spvp_inst value) {
  const spvp_module* m = &ir->view;
  switch (spvp_opcode(m, value)) {
    case SpvOpVariable:
    case SpvOpUntypedVariableKHR:
      return is_shared_variable(m, value);
    case SpvOpLoad:
      return spvp_is_plain_access(m, value) &&
             analysis_stability(ir, spvp_operand(m, value, 0)) == SPVP_READ_ONLY;
    case SpvOpPhi:
      return true;
    case SpvOpUndef:
    case SpvOpFunctionParameter:
      return false;
    default:
      return !spvp_is(m, value, SPVP_READS | SPVP_WRITES | SPVP_EFFECTS | SPVP_CONVERGENT);
  }
}

static bool add_operands(const spvp_module* m, item_set* needed, spvp_inst value) {
  if (spvp_opcode(m, value) == SpvOpPhi && !add(needed, spvp_parent(m, value))) return false;
  spvp_foreach_reference (m, value, i) {
    spvp_inst operand = spvp_operand(m, value, i);
    SpvOp opcode = spvp_opcode(m, operand);
    if (opcode == SpvOpLabel || opcode == SpvOpExtInstImport || spvp_is(m, operand, SPVP_TYPE)) {
      continue;
    }
    if (!add(needed, operand)) return false;
  }
  return true;
}

// Adds the conditions that decide by which edge an invocation enters the block.
static bool add_conditions(ir_module* ir, item_set* needed, spvp_block join) {
  const spvp_module* m = &ir->view;
  spvp_function function = spvp_function_of(m, join);
  const spvp_cfg* cfg = analysis_for_plugin(ir, SPVP_ANALYSIS_CFG, function);
  const spvp_tree* dominators = analysis_for_plugin(ir, SPVP_ANALYSIS_DOMINATORS, function);
  if (!cfg || !dominators) return false;
  if (spvp_predecessors(cfg, join).count < 2) return true;
  spvp_block top = spvp_tree_parent(dominators, join);
  item_set blocks = {{join}, 1};
  for (uint32_t i = 0; i < blocks.count; i++) {
    if (blocks.items[i] == top) continue;
    spvp_span sources = spvp_predecessors(cfg, blocks.items[i]);
    spvp_foreach (sources, source) {
      if (!spvp_is_reachable(cfg, source)) continue;
      spvp_inst branch = spvp_last(m, source);
      if (!add(&blocks, source)) return false;
      if (spvp_opcode(m, branch) != SpvOpBranch && !add(needed, spvp_operand(m, branch, 0))) {
        return false;
      }
    }
  }
  return true;
}

bool analysis_is_uniform(ir_module* ir, spvp_inst inst, SpvScope scope) {
  const spvp_module* m = &ir->view;
  if (inst >= m->handle_bound || spvp_is_removed(m, inst)) return false;
  item_set needed = {{inst}, 1};
  for (uint32_t i = 0; i < needed.count; i++) {
    spvp_inst item = needed.items[i];
    if (spvp_is(m, item, SPVP_CONSTANT | SPVP_SPEC_CONSTANT)) continue;
    // The decoration Uniform speaks only for a subgroup.
    if (scope == SpvScopeSubgroup && spvp_decoration(m, item, SpvDecorationUniform)) continue;
    bool holds = spvp_opcode(m, item) == SpvOpLabel
                     ? add_conditions(ir, &needed, item)
                     : keeps_uniformity(ir, item) && add_operands(m, &needed, item);
    if (!holds) return false;
  }
  return true;
}
