// The constraints that come from instructions. A result depends on its operands, and a phi also on
// the edge into its block. A use after a loop also depends on when the loop is left:
//
//   for (i = 0; i < divergent; i++) f(i);      Those who run this call together have the same i,
//   g(i);                                      but those who run this one do not.
//
// A function's variable is as uniform as all its stores, which must be in uniform control flow.
#include "core/host/analysis/uniformity/state.h"

static bool is_value(const spvp_module* m, spvp_inst inst) {
  return spvp_type_of(m, inst) && spvp_opcode(m, inst) != SpvOpFunction;
}

static bool is_local_pointer(const spvp_module* m, spvp_inst value) {
  return spvp_storage_of(m, value) == SpvStorageClassFunction;
}

static bool loop_holds(const uniformity* u, spvp_block header, spvp_block block) {
  return u->constructs ? spvp_tree_contains(&u->constructs->nesting, header, block)
                       : is_in_cycle_of(u, header, block);
}

// The inner one of `loop` and of the loop around the block in which a value may change.
static spvp_block inner_loop(const uniformity* u, spvp_block loop, spvp_inst value,
                             spvp_block block) {
  spvp_block other = u->values.items[value].varies_in;
  while (other && !loop_holds(u, other, block)) other = loop_outside(u, other);
  return other && (!loop || loop_holds(u, loop, other)) ? other : loop;
}

spvp_block values_find_loop(const uniformity* u, spvp_inst inst) {
  const spvp_module* m = u->m;
  spvp_block block = spvp_parent(m, inst);
  spvp_block around = loop_around(u, block);
  if (!around || sources_promised(u, inst)) return around;
  spvp_block loop = 0;
  if (spvp_opcode(m, inst) == SpvOpPhi) {
    spvp_inst branch = control_deciding_branch(u, block);
    if (!branch) return around;
    loop = inner_loop(u, 0, branch, block);
  } else if (spvp_is(m, inst, SPVP_WRITES | SPVP_EFFECTS | SPVP_CONVERGENT) &&
             !spvp_is(m, inst, SPVP_TERMINATOR)) {
    return around;
  }
  spvp_foreach_input (m, inst, operand) loop = inner_loop(u, loop, operand, block);
  return loop;
}

// Makes a node depend on a value as it is in a block, or with 0 as it is after all loops.
static void use(uniformity* u, node_id user, spvp_inst value, spvp_block block) {
  solver_depend(&u->solver, user, node_of_value(u, value));
  if (spvp_parent(u->m, value) == block) return;
  for (spvp_block loop = u->values.items[value].varies_in; loop && !is_in_cycle_of(u, loop, block);
       loop = loop_outside(u, loop)) {
    solver_depend(&u->solver, user, node_of_block(u, loop, BLOCK_EXIT));
  }
}

// Local variables

// Returns the node of the variable or parameter that a local pointer leads into.
static node_id note_write(uniformity* u, spvp_inst pointer) {
  spvp_inst base = spvp_base_pointer(u->m, pointer);
  node_id node = node_of_value(u, base);
  value_record* record = &u->values.items[base];
  if (spvp_opcode(u->m, base) == SpvOpFunctionParameter && !record->is_written) {
    record->is_written = true;
    u->is_outdated |= u->function->is_relied_on;
    solver_depend(&u->solver, u->function->summary, node);
  }
  return node;
}

// For a pointer that goes where it is not followed.
static void lose_track(uniformity* u, spvp_inst pointer) {
  if (is_local_pointer(u->m, pointer))
    solver_limit(&u->solver, note_write(u, pointer), IN_NO_SCOPE);
}

static void describe_write(uniformity* u, spvp_inst pointer, spvp_inst value, spvp_block block) {
  node_id variable = note_write(u, pointer);
  use(u, variable, pointer, block);
  use(u, variable, value, block);
  solver_depend(&u->solver, variable, node_of_block(u, block, BLOCK_FLOW));
}

// Whether all that the instruction does with an operand, if it is a local pointer, is described.
static bool follows_pointer(const uniformity* u, spvp_inst inst, uint32_t index) {
  const spvp_module* m = u->m;
  SpvOp opcode = spvp_opcode(m, inst);
  if (opcode == SpvOpLoad || opcode == SpvOpStore) return index == 0;
  if (opcode == SpvOpFunctionCall) return true;
  // The stores through an edited chain were described for its old base. So are those through a
  // chain that is too long to follow.
  return spvp_derived_from(m, inst) && !u->values.items[inst].is_described &&
         !spvp_derived_from(m, spvp_base_pointer(m, inst));
}

// Calls

// For a function that can be called from where it is not seen.
static void open_function(uniformity* u, spvp_function function) {
  solver_limit(&u->solver, record_of_function(u, function)->calls, IN_NO_SCOPE);
  spvp_foreach_parameter (u->m, function, parameter) {
    solver_limit(&u->solver, node_of_value(u, parameter), GIVEN_UNIFORM_ARGUMENTS);
  }
}

void values_describe_parameters(uniformity* u, spvp_function function) {
  const spvp_module* m = u->m;
  spvp_foreach_parameter (m, function, parameter) {
    node_id node = node_of_value(u, parameter);
    solver_depend(&u->solver, node, node + 1);
    u->values.items[parameter].is_described = true;
  }
  bool is_open = spvp_is(m, function, SPVP_EXPORTED) || !spvp_is_used(m, function);
  spvp_foreach_use (m, function, mention) {
    is_open |= !spvp_is_callee_use(m, mention) &&
               spvp_parent(m, spvp_user(m, mention)) != SPVP_ENTRY_POINTS;
  }
  if (is_open) open_function(u, function);
}

static void describe_call(uniformity* u, spvp_inst call, node_id node) {
  const spvp_module* m = u->m;
  solver* s = &u->solver;
  spvp_block block = spvp_parent(m, call);
  function_record* callee = record_of_function(u, spvp_callee(m, call));
  // A callee that has not been described has no body, or is recursive, or is new.
  bool is_known = callee->epoch != 0;
  callee->is_relied_on |= is_known;
  solver_depend(s, node, callee->summary);
  if (!is_known) solver_limit(s, node, IN_NO_SCOPE);
  solver_depend(s, callee->calls, u->function->calls);
  solver_depend(s, callee->calls, node_of_block(u, block, BLOCK_FLOW));
  spvp_foreach_argument (m, call, parameter, argument) {
    if (spvp_opcode(m, parameter) != SpvOpFunctionParameter) break;
    node_id arguments = node_of_value(u, parameter) + 1;
    s->nodes.items[arguments].kept = GIVEN_UNIFORM_ARGUMENTS;
    use(u, arguments, argument, block);
    use(u, node, argument, block);
    if (is_local_pointer(m, argument) && (!is_known || u->values.items[parameter].is_written)) {
      describe_write(u, argument, call, block);
    }
  }
}

// Instructions

static void describe_phi(uniformity* u, spvp_inst phi, node_id node) {
  spvp_block block = spvp_parent(u->m, phi);
  spvp_inst branch = control_deciding_branch(u, block);
  if (branch) {
    use(u, node, branch, block);
  } else {
    solver_depend(&u->solver, node, control_choice(u, block));
  }
  spvp_foreach_incoming (u->m, phi, edge) {
    if (spvp_is_reachable(u->cfg, edge.from)) use(u, node, edge.value, block);
  }
}

static void describe_result(uniformity* u, spvp_inst inst, node_id node) {
  const spvp_module* m = u->m;
  uint32_t first = 0;
  scope_set limit = sources_limit(u, inst, &first);
  solver_limit(&u->solver, node, limit);
  for (uint32_t i = first; limit && i < spvp_operand_count(m, inst); i++) {
    if (spvp_is_reference(m, inst, i) && is_value(m, spvp_operand(m, inst, i))) {
      use(u, node, spvp_operand(m, inst, i), spvp_parent(m, inst));
    }
  }
}

static void describe_operation(uniformity* u, spvp_inst inst, node_id node) {
  const spvp_module* m = u->m;
  spvp_block block = spvp_parent(m, inst);
  switch (spvp_opcode(m, inst)) {
    case SpvOpPhi:
      describe_phi(u, inst, node);
      break;
    case SpvOpFunctionCall:
      if (spvp_opcode(m, spvp_callee(m, inst)) == SpvOpFunction) describe_call(u, inst, node);
      break;
    case SpvOpBranchConditional:
    case SpvOpSwitch:
      use(u, node, spvp_branch_selector(m, inst), block);
      break;
    case SpvOpStore:
      if (!is_local_pointer(m, spvp_store_pointer(m, inst))) break;
      describe_write(u, spvp_store_pointer(m, inst), spvp_store_object(m, inst), block);
      break;
    case SpvOpReturnValue:
      use(u, u->function->summary, spvp_returned_value(m, inst), 0);
      if (!u->function->has_several_returns) break;
      solver_depend(&u->solver, u->function->summary, node_of_block(u, block, BLOCK_FLOW));
      break;
    default:
      describe_result(u, inst, node);
  }
}

void values_describe(uniformity* u, spvp_inst inst) {
  const spvp_module* m = u->m;
  node_id node = node_of_value(u, inst);
  if (node) u->solver.nodes.items[node].kept = sources_promised(u, inst);
  if (u->function->is_irreducible) solver_limit(&u->solver, node, IN_NO_SCOPE);
  describe_operation(u, inst, node);
  spvp_foreach_reference (m, inst, i) {
    spvp_inst operand = spvp_operand(m, inst, i);
    if (spvp_opcode(m, operand) == SpvOpFunction) {
      if (i || spvp_opcode(m, inst) != SpvOpFunctionCall) open_function(u, operand);
    } else if (is_local_pointer(m, operand) && !follows_pointer(u, inst, i)) {
      lose_track(u, operand);
    }
  }
  u->values.items[inst].is_described = true;
}
