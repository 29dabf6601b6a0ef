// Sets a machine up for its module, and runs invocations of its subject: one after another, or the
// invocations of a workgroup in turn from barrier to barrier.
#include "core/host/interpret/machine.h"

enum { MAX_WORKGROUP = 1024, DEFAULT_KERNEL_WORKGROUP = 4 };

static bool is_entry_point(const machine* x) {
  return spvp_opcode(x->m, x->subject) == SpvOpEntryPoint;
}

static bool is_variable(const spvp_module* m, spvp_inst inst) {
  return spvp_opcode(m, inst) == SpvOpVariable || spvp_opcode(m, inst) == SpvOpUntypedVariableKHR;
}

static uint32_t scalars_of(const machine* x, spvp_inst inst) {
  uint32_t count = layout_of(x, spvp_type_of(x->m, inst))->scalars;
  return count == UNUSABLE ? 0 : count;
}

static scalar literal_constant(machine* x, spvp_inst inst, const hash_map* spec_values) {
  const spvp_module* m = x->m;
  SpvOp opcode = spvp_opcode(m, inst);
  uint8_t form = layout_of(x, spvp_type_of(m, inst))->form;
  uint64_t bits = spvp_operand(m, inst, 0) | (uint64_t)spvp_operand(m, inst, 1) << 32;
  if (opcode == SpvOpConstantTrue || opcode == SpvOpSpecConstantTrue) bits = 1;
  spvp_inst id = spvp_decoration(m, inst, SpvDecorationSpecId);
  if (!id) return scalar_of(form, bits);
  const given* fixed = input_given(x, GIVEN_SPEC_CONSTANT, spvp_decoration_value(m, id));
  if (fixed) return scalar_of(form, form == FORM_BOOL ? fixed->words[0] != 0 : fixed->words[0]);
  uint32_t chosen = hash_map_get(spec_values, spvp_decoration_value(m, id));
  if (!chosen) return scalar_of(form, bits);
  observation o = x->inputs->spec_values.items[chosen - 1];
  input_note(x, o.place, o.value);
  return scalar_of(form, o.value.bits);
}

static void declare_value(machine* x, spvp_inst inst, const hash_map* spec_values) {
  const spvp_module* m = x->m;
  uint32_t count = scalars_of(x, inst);
  vec_reserve(x->heap, &x->constants, count);
  x->slots[inst] = (slot){.first = x->constants.count, .count = count};
  x->constants.count += count;
  value v = value_of(x, inst);
  value_clear(x, v, spvp_type_of(m, inst), DOUBT_UNSURE);
  SpvOp opcode = spvp_opcode(m, inst);
  if (!count) return;
  if (is_variable(m, inst)) {
    *v.at = (scalar){.object = memory_declare(x, inst), .form = FORM_POINTER};
    vec_push(x->heap, &x->variables, inst);
  } else if ((opcode >= SpvOpConstantTrue && opcode <= SpvOpConstant) ||
             (opcode >= SpvOpSpecConstantTrue && opcode <= SpvOpSpecConstant)) {
    *v.at = literal_constant(x, inst, spec_values);
  } else {
    execute_operation(x, inst);
  }
}

static void declare_globals(machine* x) {
  hash_map spec_values = {.heap = x->heap};
  for (uint32_t i = 0; i < x->inputs->spec_values.count; i++) {
    *hash_map_slot(&spec_values, x->inputs->spec_values.items[i].place.number) = i + 1;
  }
  spvp_foreach_in (x->m, SPVP_GLOBALS, inst) {
    if (x->stop) return;
    x->current = inst;
    if (spvp_is(x->m, inst, SPVP_TYPE)) {
      layout_declare(x, inst);
    } else {
      declare_value(x, inst, &spec_values);
    }
  }
}

static void assign_registers(machine* x, spvp_function function) {
  for (spvp_inst inst = function; (inst = ir_walk(x->ir, function, inst)) && !x->stop;) {
    x->current = inst;
    x->slots[inst] = (slot){.first = x->register_count, .count = scalars_of(x, inst)};
    x->register_count += x->slots[inst].count;
    if (x->register_count > INT32_MAX) machine_refuse(x);
    if (is_variable(x->m, inst)) x->slots[inst].index = memory_declare(x, inst);
  }
}

static void read_group_size(machine* x) {
  const spvp_module* m = x->m;
  spvp_foreach_in (m, SPVP_EXECUTION_MODES, mode) {
    uint32_t kind = spvp_operand(m, mode, 1);
    if (spvp_operand(m, mode, 0) != subject_function(x->m, x->subject)) continue;
    for (uint32_t i = 0; i < 3; i++) {
      uint32_t word = spvp_operand(m, mode, 2 + i);
      if (kind == SpvExecutionModeLocalSize) x->group_size[i] = word;
      if (kind == SpvExecutionModeLocalSizeId) x->group_size[i] = first_scalar(x, word).bits;
    }
  }
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    if (!spvp_is(m, inst, SPVP_EXPORTED) || is_variable(m, inst)) continue;
    for (uint32_t i = 0; i < 3; i++) x->group_size[i] = scalar_at(value_of(x, inst), i).bits;
  }
  for (uint32_t i = 0; i < 3; i++) {
    if (x->group_size[i] - 1 < MAX_WORKGROUP) continue;
    machine_stop(x, STOP_UNDEFINED, "has a workgroup of an impossible size");
  }
}

static void initialise(machine* x, lifetime beginning) {
  const spvp_module* m = x->m;
  spvp_foreach (x->variables, variable) {
    scalar pointer = first_scalar(x, variable);
    x->steps++;
    if (x->objects.items[pointer.object].lifetime != beginning) continue;
    x->current = variable;
    spvp_inst initial =
        spvp_operand(m, variable, spvp_opcode(m, variable) == SpvOpVariable ? 1 : 2);
    bool is_seen =
        spvp_is_used(m, variable) || spvp_operand(m, variable, 0) == SpvStorageClassOutput;
    // The application may set an OpenGL uniform, whatever its initialiser.
    if (initial && is_seen && x->objects.items[pointer.object].place.kind != PLACE_DESCRIPTOR) {
      memory_store(x, pointer, spvp_type_of(m, initial), value_of(x, initial));
    }
    if (is_seen && spvp_operand(m, variable, 0) == SpvStorageClassInput)
      interface_fill(x, variable);
  }
}

static scalar argument(machine* x, place where, uint8_t form) {
  uint64_t aliased = x->inputs->aliased_arguments;
  place source = where;
  if (where.number < 64 && aliased >> where.number & 1) source.number = __builtin_ctzll(aliased);
  scalar s = input_draw(x->inputs, place_hash(source), form);
  input_note(x, where, s);
  return s;
}

static void begin_invocation(machine* x, invocation_state* self) {
  x->self = self;
  if (!self->registers)
    self->registers = heap_zeroed(x->heap, x->register_count + 1, sizeof(scalar));
  initialise(x, LIFETIME_INVOCATION);
  place where = {.kind = PLACE_ARGUMENT};
  spvp_foreach_parameter (x->m, subject_function(x->m, x->subject), parameter) {
    value v = value_of(x, parameter);
    value_clear(x, v, spvp_type_of(x->m, parameter), 0);
    for (where.offset = 0; where.offset < v.count; where.offset++) {
      v.at[where.offset] = argument(x, where, v.at[where.offset].form);
    }
    where.number++;
  }
  execute_enter(x, subject_function(x->m, x->subject));
}

static void end_invocation(machine* x) {
  const spvp_module* m = x->m;
  place discard = {.kind = PLACE_DISCARD, .invocation = x->self->number};
  vec_push(x->heap, &x->outputs, (observation){discard, scalar_of(FORM_BOOL, x->self->discarded)});
  if (x->self->discarded) return;
  spvp_foreach_reference (m, x->subject, index) {
    spvp_inst variable = spvp_operand(m, x->subject, index);
    if (!is_variable(m, variable) || spvp_operand(m, variable, 0) != SpvStorageClassOutput)
      continue;
    x->current = variable;
    interface_collect(x, variable);
  }
}

// Runs those that have begun until all have ended. A lost barrier may show in only one direction.
static void run_together(machine* x, invocation_state* group, uint32_t count) {
  bool backwards = x->inputs->style % 3 == 1;
  for (bool waits = true; waits && !x->stop;) {
    waits = false;
    for (uint32_t i = 0; i < count; i++) {
      x->self = &group[backwards ? count - 1 - i : i];
      if (!x->self->next) continue;
      execute(x);
      waits |= x->self->next != 0;
      if (!x->self->next && !x->stop) end_invocation(x);
    }
  }
}

// The first, and then one from each equal share of the rest. The share's last, and one that the
// code may single out, are favoured.
static uint32_t sampled_index(const stimulus* inputs, uint32_t i, uint32_t count, uint32_t size) {
  if (!i || count == size || inputs->style % 3 == 0) return i;
  uint64_t before = (uint64_t)(i - 1) * (size - 1) / (count - 1);
  uint64_t last = (uint64_t)i * (size - 1) / (count - 1);
  uint64_t hash = mix(inputs->seed, i);
  uint64_t notable =
      inputs->notable.count ? inputs->notable.items[hash % inputs->notable.count] : 0;
  if (inputs->style % 3 == 1 && notable > before && notable <= last) return notable;
  return inputs->style % 7 == 5 ? last : last - hash % (last - before);
}

// Runs `count` of the `size` invocations of each of `groups` workgroups.
static void run_groups(machine* x, uint32_t groups, uint32_t size, uint32_t count, bool together) {
  invocation_state* seats = heap_zeroed(x->heap, together ? count : 1, sizeof *seats);
  uint32_t number = 0;
  x->self = seats;
  initialise(x, LIFETIME_RUN);
  for (x->workgroup = 1; x->workgroup <= groups && !x->stop; x->workgroup++, x->group_id[0]++) {
    initialise(x, LIFETIME_WORKGROUP);
    for (uint32_t i = 0; i < count && !x->stop; i++) {
      invocation_state* self = &seats[together ? i : 0];
      *self = (invocation_state){.number = ++number,
                                 .seat = self - seats,
                                 .local_index = sampled_index(x->inputs, i, count, size),
                                 .registers = self->registers,
                                 .calls = {self->calls.items, 0, self->calls.capacity}};
      begin_invocation(x, self);
      if (!together) run_together(x, self, 1);
    }
    if (together) run_together(x, seats, count);
  }
}

// One invocation alone is the least likely to meet a doubt, and many reach the most code.
static uint32_t sampled_invocations(const machine* x) {
  static const uint32_t counts[] = {1, 3, 1, 12};
  return counts[x->inputs->style % COUNT_OF(counts)];
}

static void run_compute(machine* x) {
  const stimulus* inputs = x->inputs;
  read_group_size(x);
  if (x->stop) return;
  uint32_t size = x->group_size[0] * x->group_size[1] * x->group_size[2];
  uint32_t farthest = inputs->style % 5 != 3 ? 0 : inputs->style % 2 ? 2 : 63;
  for (uint32_t i = 0; i < 3 && !inputs->job; i++) {
    x->group_id[i] = mix(inputs->seed, i) % (farthest + 1);
    x->group_count[i] = x->group_id[i] + 1 + (i == 0);
  }
  bool is_whole = inputs->job || inputs->whole_workgroups;
  if (is_whole && size > MAX_WORKGROUP) {
    machine_stop(x, STOP_UNSUPPORTED, "has a barrier in a workgroup of over 1,024 invocations");
    return;
  }
  if (inputs->job) x->group_count[0] = inputs->job->size;
  uint32_t count = is_whole || size < sampled_invocations(x) ? size : sampled_invocations(x);
  run_groups(x, inputs->job ? inputs->job->size : 1U + (size == 1 && sampled_invocations(x) > 1),
             size, count, is_whole);
}

void machine_run(machine* x) {
  const spvp_module* m = x->m = &x->ir->view;
  x->arena.heap = x->objects_by_place.heap = x->pages_by_address.heap = x->texel_writes.heap =
      x->extents_by_buffer.heap = x->heap;
  x->slots = heap_zeroed(x->heap, m->handle_bound, sizeof *x->slots);
  vec_push(x->heap, &x->layouts, (layout){0});
  vec_push(x->heap, &x->constants, (scalar){0});
  memory_object_at(x, (place){.kind = PLACE_DEVICE});
  for (uint32_t i = 0; i < 3; i++) x->group_size[i] = x->group_count[i] = 1;
  uint32_t model = is_entry_point(x) ? spvp_operand(m, x->subject, 0) : SpvExecutionModelMax;
  bool has_groups = model == SpvExecutionModelGLCompute || model == SpvExecutionModelKernel;
  if (is_entry_point(x) && !has_groups && model != SpvExecutionModelVertex &&
      model != SpvExecutionModelFragment) {
    machine_stop(x, STOP_UNSUPPORTED, "is not a compute, vertex or fragment shader or a kernel");
  }
  declare_globals(x);
  spvp_foreach_function (m, function) assign_registers(x, function);
  x->current = 0;
  if (x->stop) return;
  if (model == SpvExecutionModelKernel) x->group_size[0] = DEFAULT_KERNEL_WORKGROUP;
  uint32_t count = sampled_invocations(x);
  if (x->inputs->job) count = x->inputs->job->size * x->inputs->job->size;
  if (has_groups) {
    run_compute(x);
  } else if (count) {
    run_groups(x, 1, count, count, false);
  }
}
