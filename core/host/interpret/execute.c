// Steps one invocation through its instructions. No function is active twice, so every value has
// a fixed register.
#include "core/host/interpret/execute.h"

#include "core/host/interpret/convergence.h"
#include "core/host/interpret/memory.h"
#include "core/host/interpret/objects.h"
#include "core/host/interpret/operations.h"
#include "core/host/interpret/outputs.h"
#include "core/host/interpret/probes.h"

static spvp_inst incoming(machine* x, spvp_inst phi, spvp_block from) {
  spvp_span pairs = spvp_operands(x->m, phi, 0);
  x->steps += pairs.count / 16;
  for (uint32_t i = 0; i + 1 < pairs.count; i += 2) {
    if (pairs.items[i + 1] == from) return pairs.items[i];
  }
  return 0;
}

// All phis read before any is written.
static void jump(machine* x, spvp_block from, spvp_block to) {
  convergence_arrive(x, to);
  uint32_t total = 0;
  spvp_foreach_phi (x->m, to, phi) {
    uint32_t count = x->slots[phi].count;
    value saved = scratch_value(x, total + count);
    value_assign((value){saved.at + total, count}, value_of(x, incoming(x, phi, from)));
    total += count;
  }
  x->steps += total;
  total = 0;
  x->self->next = spvp_first(x->m, to);
  spvp_foreach_phi (x->m, to, phi) {
    value v = value_of(x, phi);
    value_assign(v, (value){x->scratch.items + total, v.count});
    total += v.count;
    operation_finish(x, phi);
    x->self->next = spvp_next(x->m, phi);
  }
  x->reached[x->slots[to].index] = true;
}

static spvp_block switch_target(machine* x, spvp_inst inst, scalar selector) {
  const spvp_module* m = x->m;
  uint32_t width = format_width(selector.format);
  uint32_t words = width > 32 ? 2 : 1;
  x->steps += spvp_operand_count(m, inst) / 16;
  for (uint32_t i = 2; i + words < spvp_operand_count(m, inst); i += words + 1) {
    if (literal_at(m, inst, i, width) == selector.bits) return spvp_operand(m, inst, i + words);
  }
  return spvp_operand(m, inst, 1);
}

static spvp_block branch_target(machine* x, spvp_inst inst) {
  const spvp_module* m = x->m;
  if (spvp_opcode(m, inst) == SpvOpBranch) return spvp_operand(m, inst, 0);
  bool is_switch = spvp_opcode(m, inst) == SpvOpSwitch;
  bool has_one_target = is_switch ? spvp_operand_count(m, inst) == 2
                                  : spvp_operand(m, inst, 1) == spvp_operand(m, inst, 2);
  if (has_one_target) return spvp_operand(m, inst, 1);
  scalar selector = first_scalar(x, spvp_operand(m, inst, 0));
  machine_relies_on(x, selector);
  if (selector.flags & VALUE_HALF && machine_may_not_narrow(x)) {
    machine_fault(x, "branches on a value that it computes with lower precision");
  }
  if (x->probes) probe_branch(x, inst, selector);
  spvp_block target =
      is_switch ? switch_target(x, inst, selector) : spvp_operand(m, inst, selector.bits ? 1 : 2);
  x->self->path = digest_mix(x->self->path, target);
  return target;
}

// A loop has a frame for all its iterations, and inside that one for each.
static void branch(machine* x, spvp_inst inst) {
  const spvp_module* m = x->m;
  const invocation* self = x->self;
  spvp_block target = branch_target(x, inst);
  spvp_inst merge = spvp_prev(m, inst);
  spvp_block end = spvp_operand(m, merge, 0);
  if (spvp_opcode(m, merge) == SpvOpSelectionMerge) {
    convergence_enter(x, end, target);
  } else if (spvp_opcode(m, merge) == SpvOpLoopMerge) {
    if (!self->frames.count || vec_last(&self->frames).join != end) convergence_enter(x, end, 0);
    convergence_enter(x, spvp_operand(m, merge, 1), target);
  }
  jump(x, spvp_parent(m, inst), target);
}

void execute_enter(machine* x, spvp_function function) {
  spvp_block entry = spvp_entry_block(x->m, function);
  if (entry) {
    jump(x, 0, entry);
  } else {
    machine_stop(x, STOP_UNSUPPORTED, "calls a function that it does not define");
  }
}

static bool is_passed_by_value(const spvp_module* m, spvp_inst parameter) {
  spvp_inst attribute = spvp_decoration(m, parameter, SpvDecorationFuncParamAttr);
  return attribute && spvp_decoration_value(m, attribute) == SpvFunctionParameterAttributeByVal;
}

static void call(machine* x, spvp_inst inst) {
  const spvp_module* m = x->m;
  const invocation* self = x->self;
  spvp_function callee = spvp_operand(m, inst, 0);
  x->steps += self->frames.count / 4;
  for (const frame* f = self->frames.items; f < self->frames.items + self->frames.count; f++) {
    if (spvp_operand(m, f->join, 0) == callee) machine_stop(x, STOP_UNSUPPORTED, "is recursive");
  }
  convergence_enter(x, inst, 0);
  uint32_t index = 1;
  spvp_foreach_parameter (m, callee, parameter) {
    if (is_passed_by_value(m, parameter)) machine_refuse(x);
    value_assign(value_of(x, parameter), value_of(x, spvp_operand(m, inst, index++)));
    operation_finish(x, parameter);
  }
  execute_enter(x, callee);
}

static void leave(machine* x, spvp_inst returned) {
  value v = value_of(x, returned);
  spvp_inst caller = convergence_return(x);
  if (caller) {
    value_assign(value_of(x, caller), v);
    operation_finish(x, caller);
    x->self->next = spvp_next(x->m, caller);
    return;
  }
  for (uint32_t i = 0; i < v.count; i++) {
    output_add(x, (place){PLACE_RESULT, x->self->number, .offset = i}, v.at[i]);
  }
}

static void begin_variable(machine* x, spvp_inst inst) {
  scalar pointer = pointer_to_variable(x, inst);
  *value_of(x, inst).at = pointer;
  memory_forget(x, pointer.object);
  spvp_inst initial = initialiser_of(x->m, inst);
  if (initial) memory_store(x, pointer, spvp_type_of(x->m, initial), value_of(x, initial));
}

static void assume(machine* x, scalar condition) {
  if (machine_relies_on(x, condition) && !condition.bits) machine_fault(x, "assumes what is false");
}

// A helper can be seen only through what it gives to the rest of its quad or subgroup.
static void demote(machine* x) {
  x->self->is_helper = true;
  if (!x->self->quad) x->self->next = 0;
}

void execute_invocation(machine* x) {
  const spvp_module* m = x->m;
  invocation* self = x->self;
  while (self->next && !x->stop) {
    spvp_inst inst = x->current = self->next;
    if (++x->steps > x->budget) machine_stop(x, STOP_BUDGET, "does not end within the step budget");
    if (x->slots[inst].rendezvous) {
      self->is_waiting = true;
      return;
    }
    self->next = spvp_next(m, inst);
    // clang-format off
    switch (x->slots[inst].code) {
      case SpvOpNop: case SpvOpSelectionMerge: case SpvOpLoopMerge:
      case SpvOpLifetimeStart: case SpvOpLifetimeStop:
        break;
      case SpvOpBranch: case SpvOpBranchConditional: case SpvOpSwitch:
        operation_finish(x, inst);
        branch(x, inst);
        break;
      case SpvOpFunctionCall: call(x, inst); break;
      case SpvOpReturn: case SpvOpReturnValue: leave(x, spvp_operand(m, inst, 0)); break;
      case SpvOpVariable: case SpvOpUntypedVariableKHR: begin_variable(x, inst); break;
      case SpvOpAssumeTrueKHR: assume(x, first_scalar(x, spvp_operand(m, inst, 0))); break;
      case SpvOpUnreachable: machine_stop(x, STOP_UNDEFINED, "reaches an OpUnreachable"); break;
      case SpvOpKill: case SpvOpTerminateInvocation: case SpvOpDemoteToHelperInvocation:
        demote(x);
        break;
      default:
        operation_run(x, inst);
        operation_finish(x, inst);
    }
    // clang-format on
  }
}
