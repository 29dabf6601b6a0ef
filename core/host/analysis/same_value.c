// Whether one value can stand for another.
#include <string.h>

#include "core/host/analysis/analysis.h"
#include "core/host/analysis/semantics.h"

// Composite constants that take more steps than this to compare count as different.
enum { MAX_DEPTH = 8, MAX_STEPS = 1024 };

static bool is_composite(SpvOp opcode) {
  return opcode == SpvOpConstantComposite || opcode == SpvOpConstantCompositeReplicateEXT;
}

// A null stands for each of its own parts.
static spvp_inst part_of(const spvp_module* m, spvp_inst constant, uint32_t index) {
  SpvOp opcode = spvp_opcode(m, constant);
  if (!is_composite(opcode)) return constant;
  return spvp_operand(m, constant, opcode == SpvOpConstantComposite ? index : 0);
}

static bool same_words(const spvp_module* m, spvp_inst a, spvp_inst b) {
  spvp_span first = spvp_operands(m, a, 0);
  spvp_span second = spvp_operands(m, b, 0);
  return spvp_opcode(m, a) == spvp_opcode(m, b) && first.count == second.count &&
         !memcmp(first.items, second.items, first.count * sizeof(uint32_t));
}

static bool is_zero(const spvp_module* m, spvp_inst scalar) {
  SpvOp opcode = spvp_opcode(m, scalar);
  if (opcode != SpvOpConstant) return opcode == SpvOpConstantNull || opcode == SpvOpConstantFalse;
  return spvp_operand_count(m, scalar) <= 2 && !spvp_constant_bits(m, scalar);
}

// The two have one type, unless one is a null that stands for a part of itself.
static bool same_constant(const spvp_module* m, spvp_inst a, spvp_inst b, uint32_t depth,
                          uint32_t* steps) {
  if (a == b) return true;
  if (!spvp_is(m, a, SPVP_CONSTANT) || !spvp_is(m, b, SPVP_CONSTANT)) return false;
  if (same_words(m, a, b)) return true;
  uint32_t count = 0;
  if (is_composite(spvp_opcode(m, a))) count = spvp_operand_count(m, a);
  if (is_composite(spvp_opcode(m, b)) && spvp_operand_count(m, b) > count) {
    count = spvp_operand_count(m, b);
  }
  if (!count) return is_zero(m, a) && is_zero(m, b);
  for (uint32_t i = 0; i < count; i++) {
    if (depth == MAX_DEPTH || ++*steps > MAX_STEPS) return false;
    if (!same_constant(m, part_of(m, a, i), part_of(m, b, i), depth + 1, steps)) return false;
  }
  return true;
}

static bool same_operand(const spvp_module* m, spvp_inst a, spvp_inst b) {
  uint32_t steps = 0;
  return a == b || (spvp_type_of(m, a) == spvp_type_of(m, b) && same_constant(m, a, b, 0, &steps));
}

static bool same_operands(const spvp_module* m, spvp_inst a, spvp_inst b) {
  for (uint32_t i = 0; i < spvp_operand_count(m, a); i++) {
    uint32_t first = spvp_operand(m, a, i);
    uint32_t second = spvp_operand(m, b, i);
    if (first == second) continue;
    if (!spvp_is_reference(m, a, i) || !spvp_is_reference(m, b, i)) return false;
    if (!same_operand(m, first, second)) return false;
  }
  return true;
}

// The order of float operands can decide which NaN comes out.
static bool same_swapped(ir_module* ir, spvp_inst a, spvp_inst b) {
  const spvp_module* m = &ir->view;
  return spvp_has_trait(m, a, SPVP_TRAIT_COMMUTATIVE) &&
         same_operand(m, spvp_operand(m, a, 0), spvp_operand(m, b, 1)) &&
         same_operand(m, spvp_operand(m, a, 1), spvp_operand(m, b, 0)) &&
         !(ir->settings & SPVP_FLOAT_EXACT && spvp_is_float(m, spvp_type_of(m, a)));
}

static bool has_decorations_of(const spvp_module* m, spvp_inst inst, spvp_inst model) {
  spvp_foreach_decoration (m, model, wanted) {
    spvp_span words = spvp_operands(m, wanted, 1);
    spvp_inst found = spvp_decoration(m, inst, spvp_decoration_kind(m, wanted));
    if (spvp_operand_count(m, found) != words.count + 1) return false;
    if (memcmp(spvp_operands(m, found, 1).items, words.items, words.count * sizeof(uint32_t)) !=
        0) {
      return false;
    }
  }
  return true;
}

// Whether it reads no state and has no identity.
static bool is_repeatable(const spvp_module* m, spvp_inst inst) {
  if (spvp_is(m, inst, SPVP_READS | SPVP_WRITES | SPVP_EFFECTS)) return false;
  if (spvp_has_trait(m, inst, SPVP_TRAIT_VARIABLE)) return false;
  return spvp_opcode(m, inst) == SpvOpUndef || spvp_opcode(m, spvp_parent(m, inst)) == SpvOpLabel;
}

// Where `a` dominates `b`, every invocation that runs `b` ran `a` with its neighbours, unless they
// left a loop around `a` on different trips.
static bool converges_alike(ir_module* ir, spvp_inst a, spvp_inst b) {
  const spvp_module* m = &ir->view;
  if (spvp_parent(m, a) == spvp_parent(m, b)) return true;
  const spvp_loops* loops = analysis_for_plugin(ir, SPVP_ANALYSIS_LOOPS, spvp_function_of(m, a));
  if (!loops) return false;
  spvp_block loop = spvp_loop_of(loops, spvp_parent(m, a));
  return !loop || spvp_tree_contains(&loops->nesting, loop, spvp_parent(m, b));
}

bool analysis_same_value(ir_module* ir, spvp_inst a, spvp_inst b) {
  const spvp_module* m = &ir->view;
  if (a == b) return true;
  if (a >= m->handle_bound || b >= m->handle_bound) return false;
  if (!spvp_type_of(m, a) || spvp_type_of(m, a) != spvp_type_of(m, b)) return false;
  if (spvp_is(m, a, SPVP_CONSTANT)) return same_operand(m, a, b);
  if (spvp_opcode(m, a) != spvp_opcode(m, b)) return false;
  if (spvp_operand_count(m, a) != spvp_operand_count(m, b)) return false;
  if (spvp_opcode(m, a) == SpvOpPhi) {
    if (spvp_parent(m, a) != spvp_parent(m, b)) return false;
  } else if (!is_repeatable(m, a) || !is_repeatable(m, b)) {
    return false;
  }
  if (!same_operands(m, a, b) && !same_swapped(ir, a, b)) return false;
  if (spvp_is(m, a, SPVP_CONVERGENT) && !converges_alike(ir, a, b)) return false;
  if (!spvp_is(m, a, SPVP_DECORATED) && !spvp_is(m, b, SPVP_DECORATED)) return true;
  return has_decorations_of(m, a, b) && has_decorations_of(m, b, a);
}
