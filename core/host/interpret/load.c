// Lays out types, evaluates constants, and gives registers to values and objects to variables.
#include "core/host/interpret/load.h"

#include "core/host/analysis/locations.h"
#include "core/host/interpret/checks.h"
#include "core/host/interpret/entry.h"
#include "core/host/interpret/layout.h"
#include "core/host/interpret/objects.h"
#include "core/host/interpret/operations.h"

enum { MAX_GROUP_SIDE = 1024, DEFAULT_KERNEL_WORKGROUP = 4 };

static uint32_t scalars_of(const machine* x, spvp_inst inst) {
  uint32_t count = layout_of(x, spvp_type_of(x->m, inst))->scalars;
  return count == UNUSABLE ? 0 : count;
}

static uint32_t extended_code(const spvp_module* m, spvp_inst inst) {
  uint32_t number = spvp_operand(m, inst, 1);
  // clang-format off
  switch (spvp_set_of(m, inst)) {
    case SPVP_SET_DEBUG_INFO: case SPVP_SET_NON_SEMANTIC: return SpvOpNop;
    case SPVP_SET_GLSL: return ARITHMETIC_GLSL(number & UINT16_MAX);
    case SPVP_SET_OPENCL: return CODE_OPENCL + (number & UINT16_MAX);
    default:
      return CODE_OTHER_SET + (uint32_t)(digest_string(number, spvp_string(m, spvp_operand(m, inst, 0), 0)) >> 33);
  }
  // clang-format on
}

static slot decode(const machine* x, spvp_inst inst) {
  const spvp_module* m = x->m;
  slot s = {.count = scalars_of(x, inst), .code = spvp_opcode(m, inst)};
  if (s.code == SpvOpSpecConstantOp) {
    s.code = spvp_operand(m, inst, 0);
    s.first_operand = 1;
  } else if (s.code == SpvOpExtInst || s.code == SpvOpExtInstWithForwardRefsKHR) {
    s.code = extended_code(m, inst);
    s.first_operand = 2;
  }
  return s;
}

static scalar literal_constant(machine* x, spvp_inst inst) {
  const spvp_module* m = x->m;
  const stimulus* inputs = x->inputs;
  SpvOp opcode = spvp_opcode(m, inst);
  uint8_t format = layout_of(x, spvp_type_of(m, inst))->format;
  uint64_t bits = literal_at(m, inst, 0, format_width(format));
  if (opcode == SpvOpConstantTrue || opcode == SpvOpSpecConstantTrue) bits = 1;
  spvp_inst id = spvp_decoration(m, inst, SpvDecorationSpecId);
  if (!id) return scalar_of(format, bits);
  const interpret_resource* fixed =
      stimulus_resource(inputs, RESOURCE_SPEC_CONSTANT, spvp_decoration_value(m, id));
  if (fixed)
    return scalar_of(format, format == FORMAT_BOOL ? fixed->words[0] != 0 : fixed->words[0]);
  uint32_t chosen = hash_map_get(&inputs->spec_indices, spvp_decoration_value(m, id));
  return scalar_of(format, chosen ? inputs->spec_values.items[chosen - 1].bits : bits);
}

static bool is_output(const machine* x, spvp_inst variable) {
  const object* o = &x->objects.items[x->slots[variable].index];
  if (!o->varyings) return o->place.kind == PLACE_PAYLOAD && o->lifetime != LIFETIME_RUN;
  return !o->varyings->is_input ||
         analysis_variable_has(x->m, variable, SpvDecorationPassthroughNV);
}

static scalar declare_variable(machine* x, spvp_inst inst) {
  program* p = x->program;
  uint32_t index = x->slots[inst].index = object_declare(x, inst);
  if (is_output(x, inst)) vec_push(x->heap, &p->outputs, inst);
  bool is_seen = spvp_is_used(x->m, inst) || is_output(x, inst);
  // The application may set an OpenGL uniform, whatever its initialiser.
  if (initialiser_of(x->m, inst) && is_seen &&
      x->objects.items[index].place.kind != PLACE_DESCRIPTOR) {
    vec_push(x->heap, &p->initialised, inst);
  }
  return pointer_to_variable(x, inst);
}

static void declare_value(machine* x, spvp_inst inst) {
  program* p = x->program;
  slot* s = &x->slots[inst];
  *s = decode(x, inst);
  s->is_global = true;
  s->first = p->constants.count;
  if (!s->count) return;
  vec_reserve(x->heap, &p->constants, s->count);
  p->constants.count += s->count;
  value v = value_of(x, inst);
  value_clear(x, v, spvp_type_of(x->m, inst), VALUE_UNSTABLE);
  SpvOp opcode = spvp_opcode(x->m, inst);
  if (is_variable(x->m, inst)) {
    *v.at = declare_variable(x, inst);
  } else if ((opcode >= SpvOpConstantTrue && opcode <= SpvOpConstant) ||
             (opcode >= SpvOpSpecConstantTrue && opcode <= SpvOpSpecConstant)) {
    *v.at = literal_constant(x, inst);
  } else if (s->code != SpvOpNop) {
    operation_run(x, inst);
  }
}

static void declare_globals(machine* x) {
  spvp_foreach_in (x->m, SPVP_GLOBALS, inst) {
    if (x->stop) return;
    x->current = inst;
    if (spvp_is(x->m, inst, SPVP_TYPE)) {
      layout_declare(x, inst);
    } else {
      declare_value(x, inst);
    }
  }
}

enum {
  MAY_ROUND_OTHERWISE = SpvFPFastMathModeFastMask | SpvFPFastMathModeAllowRecipMask |
                        SpvFPFastMathModeAllowContractMask | SpvFPFastMathModeAllowReassocMask,
};

// Whether the entry's defaults for floats let no operation of any width round in another way.
static bool is_precise_by_default(const machine* x) {
  const spvp_module* m = x->m;
  bool has_default = false;
  spvp_foreach_attachment (m, entry_function(m, x->program->entry), use) {
    spvp_inst mode = spvp_user(m, use);
    if (!is_execution_mode(m, mode, SpvExecutionModeFPFastMathDefault)) continue;
    if (first_scalar(x, spvp_operand(m, mode, 3)).bits & MAY_ROUND_OTHERWISE) return false;
    has_default = true;
  }
  return has_default;
}

static bool is_precise(const spvp_module* m, spvp_inst inst, bool by_default) {
  spvp_inst own = spvp_decoration(m, inst, SpvDecorationFPFastMathMode);
  if (own) return !(spvp_decoration_value(m, own) & MAY_ROUND_OTHERWISE);
  return by_default || spvp_is(m, inst, SPVP_NO_CONTRACTION);
}

static void declare_code(machine* x, spvp_function function, bool by_default_precise) {
  const spvp_module* m = x->m;
  program* p = x->program;
  for (spvp_inst inst = function; (inst = ir_walk(p->ir, function, inst)) && !x->stop;) {
    slot* s = &x->slots[inst];
    x->current = inst;
    if (spvp_opcode(m, inst) == SpvOpLabel) {
      s->index = p->blocks.count;
      vec_push(x->heap, &p->blocks, inst);
      continue;
    }
    *s = decode(x, inst);
    s->first = p->register_count;
    s->rendezvous = rendezvous_of(m, inst);
    s->has_claims = has_claims(x, inst);
    s->is_precise = is_precise(m, inst, by_default_precise);
    p->register_count += s->count;
    if (p->register_count > INT32_MAX) machine_refuse(x);
    if (is_variable(m, inst)) s->index = object_declare(x, inst);
    if (s->code == SpvOpSelectionMerge || s->code == SpvOpLoopMerge) {
      x->slots[spvp_operand(m, inst, 0)].is_join = true;
    }
    if (s->code == SpvOpLoopMerge) x->slots[spvp_operand(m, inst, 1)].is_join = true;
  }
}

// A module may have thousands of entries, and each is loaded by itself. A function's `index` says
// whether it has been found.
static void declare_reachable_code(machine* x) {
  const spvp_module* m = x->m;
  bool by_default_precise = is_precise_by_default(x);
  word_vec found = {0};
  vec_push(x->heap, &found, entry_function(m, x->program->entry));
  x->slots[vec_last(&found)].index = 1;
  spvp_foreach (found, function) {
    declare_code(x, function, by_default_precise);
    spvp_foreach_inst (m, function, inst) {
      spvp_foreach_input (m, inst, input) {
        if (spvp_opcode(m, input) == SpvOpFunction && !x->slots[input].index++)
          vec_push(x->heap, &found, input);
      }
    }
  }
  vec_free(x->heap, &found);
}

static void read_group_size(machine* x) {
  const spvp_module* m = x->m;
  program* p = x->program;
  uint32_t* size = p->group_size;
  size[0] = p->model == SpvExecutionModelKernel ? DEFAULT_KERNEL_WORKGROUP : 1;
  size[1] = size[2] = 1;
  spvp_inst vertices = entry_execution_mode(m, p->entry, SpvExecutionModeOutputVertices);
  if (vertices && p->model == SpvExecutionModelTessellationControl) {
    size[0] = spvp_operand(m, vertices, 2);
  }
  spvp_inst literals = entry_execution_mode(m, p->entry, SpvExecutionModeLocalSize);
  spvp_inst ids = entry_execution_mode(m, p->entry, SpvExecutionModeLocalSizeId);
  for (uint32_t i = 0; i < 3; i++) {
    if (literals) size[i] = spvp_operand(m, literals, 2 + i);
    if (ids) size[i] = first_scalar(x, spvp_operand(m, ids, 2 + i)).bits;
  }
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    if (!spvp_is(m, inst, SPVP_EXPORTED) || value_of(x, inst).count != 3) continue;
    for (uint32_t i = 0; i < 3; i++) size[i] = value_of(x, inst).at[i].bits;
  }
  for (uint32_t i = 0; i < 3; i++) {
    if (size[i] - 1 < MAX_GROUP_SIDE) continue;
    machine_stop(x, STOP_UNDEFINED, "has a workgroup of an impossible size");
  }
}

// A kernel can have it in any call of OpenCL.std.
static bool has_low_precision(const spvp_module* m) {
  spvp_foreach_in (m, SPVP_DECORATIONS, d) {
    if (spvp_decoration_kind(m, d) == SpvDecorationRelaxedPrecision) return true;
  }
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    if (spvp_opcode(m, inst) == SpvOpTypeFloat && spvp_width(m, inst) < 32) return true;
  }
  return spvp_operand(m, spvp_first(m, SPVP_MEMORY_MODEL), 1) == SpvMemoryModelOpenCL;
}

static machine bare_machine(heap* h, program* p, stimulus* inputs) {
  return (machine){.heap = h,
                   .arena.heap = h,
                   .m = &p->ir->view,
                   .program = p,
                   .slots = p->slots,
                   .inputs = inputs,
                   .objects_by_place.heap = h,
                   .pages_by_address.heap = h,
                   .extents_by_buffer.heap = h,
                   .origins_by_place.heap = h,
                   .accessors.heap = h,
                   .barriers.by_key.heap = h,
                   .accesses.by_key.heap = h,
                   .volatile_accesses.heap = h,
                   .uniform_values.heap = h};
}

program* program_load(heap* h, const ir_module* ir, spvp_inst entry, stimulus* inputs,
                      bool is_changed) {
  const spvp_module* m = &ir->view;
  SpvMemoryModel memory_model = spvp_operand(m, spvp_first(m, SPVP_MEMORY_MODEL), 1);
  program* p = heap_zeroed(h, 1, sizeof *p);
  *p = (program){
      .arena.heap = h,
      .ir = ir,
      .entry = entry,
      .model = entry_model(m, entry),
      .is_changed = is_changed,
      .is_kernel = memory_model == SpvMemoryModelOpenCL,
      .has_vulkan_memory_model = memory_model == SpvMemoryModelVulkan,
      .reconverges_maximally =
          entry_execution_mode(m, entry, SpvExecutionModeMaximallyReconvergesKHR),
      .has_arithmetic_poison = entry_execution_mode(m, entry, SpvExecutionModeArithmeticPoisonKHR),
      .has_low_precision = has_low_precision(m),
      .varyings_by_address.heap = h};
  p->slots = heap_zeroed(h, m->handle_bound, sizeof *p->slots);
  vec_push(h, &p->layouts, (layout){0});
  vec_push(h, &p->constants, (scalar){0});
  machine x = bare_machine(h, p, inputs);
  x.self = &(invocation){.registers = p->constants.items};
  object_at(&x, (place){.kind = PLACE_DEVICE});
  declare_globals(&x);
  if (!x.stop) declare_reachable_code(&x);
  x.current = 0;
  if (!x.stop) read_group_size(&x);
  p->objects = x.objects;
  p->objects_by_place = x.objects_by_place;
  p->failure = x.stop;
  p->failed = x.stopped;
  p->fault = x.fault;
  p->uninterpreted = x.uninterpreted;
  return p;
}

uint64_t program_key(const stimulus* inputs) {
  const survey* s = inputs->survey;
  uint64_t lanes = s->has_cooperative_matrices ? inputs->subgroup_size : 0;
  return digest_mix(inputs->spec_digest, 2 * lanes + (inputs->aliases && s->has_aliased));
}

machine machine_make(heap* h, program* p, stimulus* inputs) {
  machine x = bare_machine(h, p, inputs);
  for (uint32_t i = 0; i < p->objects.count; i++) vec_push(h, &x.objects, p->objects.items[i]);
  x.reached = heap_zeroed(h, p->blocks.count + 1, sizeof *x.reached);
  x.stop = p->failure;
  x.stopped = p->failed;
  x.fault = p->fault;
  x.uninterpreted = p->uninterpreted;
  return x;
}
