// Steps one invocation through its instructions. No function is active twice, so every value has
// a fixed register.
#include "core/host/interpret/machine.h"

value scratch_value(machine* x, uint32_t count) {
  vec_reserve(x->heap, &x->scratch, count + 1);
  return (value){x->scratch.items, count};
}

static void assign(value to, value from) {
  for (uint32_t i = 0; i < to.count; i++) to.at[i] = scalar_at(from, i);
}

void execute_operation(machine* x, spvp_inst inst) {
  const spvp_module* m = x->m;
  operation op = {spvp_opcode(m, inst), inst, spvp_type_of(m, inst), spvp_operands(m, inst, 0),
                  value_of(x, inst)};
  spvp_set set = spvp_set_of(m, inst);
  if (set == SPVP_SET_DEBUG_INFO || set == SPVP_SET_NON_SEMANTIC) return;
  if (layout_of(x, op.type)->scalars == UNUSABLE) {
    machine_refuse(x);
    return;
  }
  if (op.code == SpvOpSpecConstantOp) {
    op.code = spvp_operand(m, inst, 0);
    op.operands = spvp_operands(m, inst, 1);
  } else if (set == SPVP_SET_GLSL) {
    op.code = ARITHMETIC_GLSL(spvp_operand(m, inst, 1));
    op.operands = spvp_operands(m, inst, 2);
  }
  x->steps += op.result.count;
  if (!run_access(x, &op) && !run_composite(x, &op) && !run_arithmetic(x, &op)) {
    run_stand_in(x, &op);
  }
}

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
  uint32_t total = 0;
  spvp_foreach_phi (x->m, to, phi) {
    value v = value_of(x, phi);
    value saved = scratch_value(x, total + v.count);
    assign((value){saved.at + total, v.count}, value_of(x, incoming(x, phi, from)));
    total += v.count;
  }
  x->steps += total;
  total = 0;
  spvp_foreach_phi (x->m, to, phi) {
    value v = value_of(x, phi);
    assign(v, (value){x->scratch.items + total, v.count});
    total += v.count;
  }
  x->slots[to].reached = true;
  x->self->next = spvp_first(x->m, to);
}

static spvp_block switch_target(machine* x, spvp_inst inst, scalar selector) {
  spvp_span cases = spvp_operands(x->m, inst, 2);
  uint32_t words = form_width(selector.form) > 32 ? 2 : 1;
  x->steps += cases.count / 16;
  for (uint32_t i = 0; i + words < cases.count; i += words + 1) {
    uint64_t literal = cases.items[i] | (words > 1 ? (uint64_t)cases.items[i + 1] << 32 : 0);
    if (scalar_of(selector.form, literal).bits == selector.bits) return cases.items[i + words];
  }
  return spvp_operand(x->m, inst, 1);
}

static void branch(machine* x, spvp_inst inst) {
  const spvp_module* m = x->m;
  scalar selector = first_scalar(x, spvp_operand(m, inst, 0));
  bool is_switch = spvp_opcode(m, inst) == SpvOpSwitch;
  bool has_one_target = is_switch ? spvp_operand_count(m, inst) == 2
                                  : spvp_operand(m, inst, 1) == spvp_operand(m, inst, 2);
  if (!has_one_target && !machine_relies_on(x, selector)) return;
  jump(x, spvp_parent(m, inst),
       is_switch ? switch_target(x, inst, selector) : spvp_operand(m, inst, selector.bits ? 1 : 2));
}

void execute_enter(machine* x, spvp_function function) {
  spvp_block entry = spvp_entry_block(x->m, function);
  if (entry) {
    jump(x, 0, entry);
  } else {
    machine_stop(x, STOP_UNSUPPORTED, "calls a function that it does not define");
  }
}

static void call(machine* x, spvp_inst inst) {
  const spvp_module* m = x->m;
  spvp_function callee = spvp_operand(m, inst, 0);
  x->steps += x->self->calls.count;
  spvp_foreach (x->self->calls, active) {
    if (spvp_operand(m, active, 0) == callee) machine_stop(x, STOP_UNSUPPORTED, "is recursive");
  }
  uint32_t index = 1;
  spvp_foreach_parameter (m, callee, parameter) {
    spvp_inst attribute = spvp_decoration(m, parameter, SpvDecorationFuncParamAttr);
    if (attribute && spvp_decoration_value(m, attribute) == SpvFunctionParameterAttributeByVal) {
      machine_refuse(x);
    }
    assign(value_of(x, parameter), value_of(x, spvp_operand(m, inst, index++)));
  }
  vec_push(x->heap, &x->self->calls, inst);
  execute_enter(x, callee);
}

static void leave(machine* x, spvp_inst returned) {
  invocation_state* self = x->self;
  value v = value_of(x, returned);
  if (self->calls.count) {
    spvp_inst caller = vec_pop(&self->calls);
    assign(value_of(x, caller), v);
    self->next = spvp_next(x->m, caller);
    return;
  }
  for (uint32_t i = 0; i < v.count; i++) {
    vec_push(x->heap, &x->outputs, (observation){{PLACE_RESULT, self->number, 0, i}, v.at[i]});
  }
}

static void begin_variable(machine* x, spvp_inst inst) {
  scalar pointer = {.object = x->slots[inst].index, .form = FORM_POINTER};
  assign(value_of(x, inst), (value){&pointer, 1});
  memory_forget(x, pointer.object);
  spvp_inst initial = spvp_operand(x->m, inst, spvp_opcode(x->m, inst) == SpvOpVariable ? 1 : 2);
  if (initial) memory_store(x, pointer, spvp_type_of(x->m, initial), value_of(x, initial));
}

void execute(machine* x) {
  const spvp_module* m = x->m;
  invocation_state* self = x->self;
  while (self->next && !x->stop) {
    spvp_inst inst = x->current = self->next;
    self->next = spvp_next(m, inst);
    if (++x->steps > x->budget) machine_stop(x, STOP_BUDGET, "does not end within the step budget");
    // clang-format off
    switch (spvp_opcode(m, inst)) {
      case SpvOpNop: case SpvOpPhi: case SpvOpSelectionMerge: case SpvOpLoopMerge:
      case SpvOpMemoryBarrier: case SpvOpLifetimeStart: case SpvOpLifetimeStop:
      case SpvOpAssumeTrueKHR:
        break;
      case SpvOpControlBarrier: return;
      case SpvOpBranch: jump(x, spvp_parent(m, inst), spvp_operand(m, inst, 0)); break;
      case SpvOpBranchConditional: case SpvOpSwitch: branch(x, inst); break;
      case SpvOpFunctionCall: call(x, inst); break;
      case SpvOpReturn: case SpvOpReturnValue: leave(x, spvp_operand(m, inst, 0)); break;
      case SpvOpVariable: case SpvOpUntypedVariableKHR: begin_variable(x, inst); break;
      case SpvOpUnreachable: machine_stop(x, STOP_UNDEFINED, "reaches an OpUnreachable"); break;
      // Nothing that a helper invocation does can be seen, as derivatives are not modelled.
      case SpvOpKill: case SpvOpTerminateInvocation: case SpvOpDemoteToHelperInvocation:
        self->discarded = true;
        self->next = 0;
        break;
      default: execute_operation(x, inst);
    }
    // clang-format on
  }
}
