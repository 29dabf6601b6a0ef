// Reads the trips of `for (i = a; i < b; i += c)` with constants. The counter may be a phi or a
// variable, so that putting code in SSA form does not change the estimate.
#include <math.h>

#include "core/cli/metrics/estimates.h"

enum { GUESSED_TRIPS = 8, MAX_TRIPS = 1024, MAX_BLOCKS_TO_TEST = 4, MAX_COUNTER_USES = 256 };

// The comparisons under which a loop goes on, and what the last trip adds to the limit.
static const struct {
  SpvOp opcode;
  int beyond;
} comparisons[] = {
    {SpvOpSLessThan, 0},          {SpvOpULessThan, 0},          {SpvOpSGreaterThan, 0},
    {SpvOpUGreaterThan, 0},       {SpvOpSLessThanEqual, 1},     {SpvOpULessThanEqual, 1},
    {SpvOpSGreaterThanEqual, -1}, {SpvOpUGreaterThanEqual, -1}, {SpvOpINotEqual, 0},
};

// The condition of the first decision in the loop, if the loop ends when it is false; or 0.
static spvp_inst exit_test(const spvp_module* m, const spvp_loops* loops, spvp_block header) {
  spvp_inst branch = spvp_terminator(m, header);
  for (int i = 0; i < MAX_BLOCKS_TO_TEST && spvp_opcode(m, branch) == SpvOpBranch; i++)
    branch = spvp_terminator(m, spvp_operand(m, branch, 0));
  bool exits = spvp_opcode(m, branch) == SpvOpBranchConditional &&
               !spvp_tree_contains(&loops->nesting, header, spvp_operand(m, branch, 2));
  return exits ? spvp_operand(m, branch, 0) : 0;
}

// The variable that a value is loaded from, or else the value.
static spvp_inst counter_of(const spvp_module* m, spvp_inst value) {
  return spvp_opcode(m, value) == SpvOpLoad ? spvp_operand(m, value, 0) : value;
}

// False unless the counter is given exactly two values.
static bool assigned_values(const spvp_module* m, spvp_inst counter, spvp_inst values[2]) {
  if (spvp_opcode(m, counter) == SpvOpPhi) {
    values[0] = spvp_operand(m, counter, 0);
    values[1] = spvp_operand(m, counter, 2);
    return spvp_operand_count(m, counter) == 4;
  }
  uint32_t count = 0, uses = 0;
  spvp_foreach_use (m, counter, use) {
    spvp_inst user = spvp_user(m, use);
    if (++uses > MAX_COUNTER_USES) return false;
    if (spvp_opcode(m, user) == SpvOpLoad) continue;
    if (spvp_opcode(m, user) != SpvOpStore || count == 2) return false;
    values[count++] = spvp_operand(m, user, 1);
  }
  return count == 2;
}

// What `next` adds to the counter, or 0.
static double step_of(const spvp_module* m, spvp_inst counter, spvp_inst next) {
  SpvOp opcode = spvp_opcode(m, next);
  if (opcode != SpvOpIAdd && opcode != SpvOpISub) return 0;
  uint32_t constant_at = opcode == SpvOpISub || counter_of(m, spvp_operand(m, next, 0)) == counter;
  spvp_inst step = spvp_operand(m, next, constant_at);
  if (counter_of(m, spvp_operand(m, next, !constant_at)) != counter ||
      !spvp_is_scalar_constant(m, step))
    return 0;
  return (opcode == SpvOpIAdd ? 1 : -1) * (double)spvp_constant_signed(m, step);
}

double estimate_trips(const ir_module* ir, const spvp_loops* loops, spvp_block header) {
  const spvp_module* m = &ir->view;
  spvp_inst test = exit_test(m, loops, header);
  size_t row = 0;
  while (row < COUNT_OF(comparisons) && comparisons[row].opcode != spvp_opcode(m, test)) row++;
  if (row == COUNT_OF(comparisons)) return GUESSED_TRIPS;
  spvp_inst counter = counter_of(m, spvp_operand(m, test, 0)), limit = spvp_operand(m, test, 1);
  spvp_inst values[2];
  if (!spvp_is_scalar_constant(m, limit) || !assigned_values(m, counter, values))
    return GUESSED_TRIPS;
  uint32_t start_at = spvp_is_scalar_constant(m, values[1]);
  double step = step_of(m, counter, values[!start_at]);
  if (step == 0 || !spvp_is_scalar_constant(m, values[start_at])) return GUESSED_TRIPS;
  double distance = (double)spvp_constant_signed(m, limit) + comparisons[row].beyond -
                    (double)spvp_constant_signed(m, values[start_at]);
  return fmin(fmax(ceil(distance / step), 1), MAX_TRIPS);
}
