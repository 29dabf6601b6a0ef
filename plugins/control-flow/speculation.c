// Decides whether running both arms of a branch is better than branching. It weighs the extra work,
// the loops around the branch and the registers that the arms' results take.
#include "plugins/control-flow/flow.h"

enum {
  COSTLY = 4,          // a division or a library function, in additions
  FLATTEN_FACTOR = 8,  // how much more the arms may cost when the source asks for flattening
};

static uint32_t components_of(const spvp_module* m, spvp_inst value) {
  spvp_type type = spvp_type_of(m, value);
  bool is_matrix = spvp_opcode(m, type) == SpvOpTypeMatrix;
  return spvp_lanes(m, spvp_column_type(m, type)) * (is_matrix ? spvp_element_count(m, type) : 1);
}

// Whether a GPU has an instruction for it that is as quick as an addition.
static bool is_plain_function(enum GLSLstd450 function) {
  switch (function) {
    case GLSLstd450Round ... GLSLstd450Fract:
    case GLSLstd450FMin ... GLSLstd450SClamp:
    case GLSLstd450NMin ... GLSLstd450NClamp:
    case GLSLstd450Fma:
      return true;
    default:
      return false;
  }
}

uint32_t cost_of(const spvp_module* m, spvp_inst inst) {
  if (spvp_has_trait(m, inst, SPVP_TRAIT_COMPOSITE)) return 0;
  uint32_t result = components_of(m, inst);
  uint32_t first = components_of(m, spvp_argument(m, inst, 0));
  switch (spvp_opcode(m, inst)) {
    case SpvOpAccessChain:
    case SpvOpBitcast:
      return 0;
    case SpvOpDot:
    case SpvOpMatrixTimesVector:
      return first;
    case SpvOpVectorTimesMatrix:
      return first * result;
    case SpvOpMatrixTimesMatrix:
      return first * spvp_element_count(m, spvp_type_of(m, inst));
    case SpvOpExtInst:
      return (is_plain_function(spvp_glsl_opcode(m, inst)) ? 1 : COSTLY) *
             (first > result ? first : result);
    case SpvOpUDiv ... SpvOpFMod:
      return COSTLY * result;
    default:
      return result;
  }
}

static uint32_t factor_of(const spvp_module* m, spvp_block block) {
  bool is_asked =
      spvp_is_selection_header(m, block) &&
      spvp_selection_control(m, spvp_merge_inst(m, block)) & SpvSelectionControlFlattenMask;
  return is_asked ? FLATTEN_FACTOR : 1;
}

uint32_t allowance_of(const flow* f, spvp_block block) {
  return f->max_speculated * factor_of(f->m, block);
}

static bool is_in_own_loop(spvp_module* m, spvp_block block) {
  return spvp_loop_of(spvp_get_loops(m, spvp_parent(m, block)), block);
}

// Whether a loop calls the function, directly or not. With too many calls to follow, one may.
static bool is_called_from_loop(spvp_module* m, spvp_function function) {
  enum { MOST_CALLS = 64 };
  spvp_function callers[MOST_CALLS] = {function};
  for (uint32_t i = 0, count = 1; i < count; i++) {
    spvp_foreach_user (m, callers[i], call) {
      if (spvp_opcode(m, call) != SpvOpFunctionCall) continue;
      if (count == MOST_CALLS || is_in_own_loop(m, spvp_parent(m, call))) return true;
      callers[count++] = spvp_function_of(m, call);
    }
  }
  return false;
}

void prepare_speculation(flow* f) {
  spvp_module* m = f->m;
  f->max_speculated = (uint32_t)spvp_get_option(m, "max-speculated")->integer;
  f->max_in_loops = (uint32_t)spvp_get_option(m, "max-speculated-in-loops")->integer;
  // Without a stated number of registers, the limit on work keeps the extra values few enough.
  if (spvp_get_target(m)->registers) f->live = spvp_get_liveness_for(m, f->function);
}

// Whether a block has code that not even a driver would take out of its branch.
static bool needs_its_branch(const spvp_module* m, spvp_block block) {
  spvp_foreach_code (m, block, inst) {
    if (spvp_opcode(m, inst) == SpvOpFunctionCall || spvp_may_speculate(m, inst)) continue;
    spvp_inst pointer = spvp_is_plain_access(m, inst) ? spvp_accessed_pointer(m, inst) : 0;
    SpvStorageClass storage = spvp_storage_of(m, pointer);
    if (storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate) continue;
    if (spvp_is(m, inst, SPVP_READS | SPVP_WRITES | SPVP_CONVERGENT)) return true;
  }
  return false;
}

// Marks the header of each loop that will keep a branch whatever is flattened. The function stands
// for the code outside its loops, and is also marked if no loop calls it.
static void find_branching_loops(flow* f) {
  spvp_module* m = f->m;
  const spvp_constructs* constructs = spvp_get_constructs(m, f->function);
  f->loops = spvp_get_loops(m, f->function);
  if (!f->branching) f->branching = spvp_new_map(m);
  spvp_clear(f->branching);
  if (!is_called_from_loop(m, f->function)) spvp_mark(m, f->branching, f->function);
  spvp_foreach (f->loops->nesting.preorder, block) {
    spvp_block header = spvp_loop_of(f->loops, block);
    spvp_inst owner = header ? header : f->function;
    spvp_block selection = spvp_construct_of(constructs, block)->header;
    if (!selection || spvp_get(f->branching, owner)) continue;
    if (spvp_opcode(m, spvp_last(m, selection)) == SpvOpBranchConditional && selection != header &&
        spvp_loop_of(f->loops, selection) == header && needs_its_branch(m, block)) {
      spvp_mark(m, f->branching, owner);
    }
  }
}

// Drivers unroll a loop far more readily once its body has no branch, which can multiply its code.
bool is_cheap_enough(flow* f, spvp_block block, uint32_t cost) {
  if (cost <= f->max_in_loops * factor_of(f->m, block)) return true;
  // Flattening takes no block into a loop or out of one, so one snapshot serves a whole sweep.
  if (!f->loops) find_branching_loops(f);
  spvp_block header = spvp_loop_of(f->loops, block);
  return spvp_get(f->branching, header ? header : f->function);
}

// The scalars that an arm computes for the join.
static uint32_t results_of(const flow* f, arm a) {
  const spvp_module* m = f->m;
  uint32_t scalars = 0;
  for (spvp_block block = a.first; block != a.join; block = spvp_sole_successor(m, block)) {
    spvp_foreach_code (m, block, inst) {
      spvp_foreach_user (m, inst, user) {
        if (spvp_parent(m, user) != a.join) continue;
        scalars += components_of(m, inst);
        break;
      }
    }
  }
  return scalars;
}

// The first arm's results have to wait in registers while the second arm runs.
bool fits_registers(const flow* f, spvp_block block, arm first, arm second) {
  const spvp_module* m = f->m;
  uint32_t waiting = f->live ? results_of(f, first) : 0;
  if (!waiting || factor_of(m, block) > 1) return true;
  uint32_t peak = spvp_live_scalars(f->live, spvp_last(m, block));
  for (spvp_block at = second.first; at != second.join; at = spvp_sole_successor(m, at)) {
    if (peak < spvp_live_scalars(f->live, at)) peak = spvp_live_scalars(f->live, at);
  }
  return (uint64_t)peak + waiting <= spvp_live_limit(f->live, f->function);
}
