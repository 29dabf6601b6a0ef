// The instructions that belong to one stage: emitting vertices, launching meshes, tracing rays,
// demotion and interpolation.
#include "core/host/interpret/compute.h"
#include "core/host/interpret/entry.h"
#include "core/host/interpret/handlers.h"
#include "core/host/interpret/memory.h"
#include "core/host/interpret/ordering.h"
#include "core/host/interpret/outputs.h"
#include "core/host/interpret/signature.h"
#include "core/host/interpret/uninterpreted.h"

static uint32_t stream_operand(const machine* x, const operation* op) {
  return op->operands.count ? operand_scalar(x, op, 0).bits % MAX_STREAMS : 0;
}

static void emit_vertex(machine* x, const operation* op) {
  uint32_t total = 0;
  for (uint32_t stream = 0; stream < MAX_STREAMS; stream++) total += x->self->emitted[stream];
  spvp_inst most = entry_execution_mode(x->m, x->program->entry, SpvExecutionModeOutputVertices);
  if (most && total >= spvp_operand(x->m, most, 2)) {
    machine_fault(x, "emits more vertices than it declares");
  }
  output_vertex(x, stream_operand(x, op));
}

// The first invocation's operands count for the whole workgroup.
static void set_counts(machine* x, const operation* op, uint32_t count) {
  place where = {PLACE_EFFECT, x->self->number, .number = op->code};
  for (; !x->self->local_index && where.offset < count; where.offset++) {
    output_add(x, where, operand_scalar(x, op, where.offset));
  }
}

static void set_mesh_outputs(machine* x, const operation* op) {
  static const SpvExecutionMode limits[] = {SpvExecutionModeOutputVertices,
                                            SpvExecutionModeOutputPrimitivesEXT};
  for (uint32_t i = 0; i < COUNT_OF(limits); i++) {
    spvp_inst most = entry_execution_mode(x->m, x->program->entry, limits[i]);
    x->mesh_counts[i] = operand_scalar(x, op, i).bits;
    if (most && x->mesh_counts[i] > spvp_operand(x->m, most, 2)) {
      machine_fault(x, "announces more vertices or primitives than it declares");
    }
  }
  set_counts(x, op, COUNT_OF(limits));
}

// NVIDIA's instructions name their payload by its location.
static spvp_inst payload_of(const machine* x, const operation* op) {
  const spvp_module* m = x->m;
  spvp_inst last = operand_at(op, op->operands.count - 1);
  if (spvp_is_pointer(m, spvp_type_of(m, last))) return last;
  bool is_call = op->code == SpvOpExecuteCallableNV;
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    uint32_t storage = is_variable(m, inst) ? spvp_operand(m, inst, 0) : 0;
    bool is_callable = storage == SpvStorageClassCallableDataKHR ||
                       storage == SpvStorageClassIncomingCallableDataKHR;
    bool is_ray =
        storage == SpvStorageClassRayPayloadKHR || storage == SpvStorageClassIncomingRayPayloadKHR;
    spvp_inst location = spvp_decoration(m, inst, SpvDecorationLocation);
    if ((is_call ? is_callable : is_ray) && location &&
        spvp_decoration_value(m, location) == first_scalar(x, last).bits) {
      return inst;
    }
  }
  return 0;
}

// The hit shaders see the attributes as they are at the report.
static void report_intersection(machine* x, const operation* op) {
  run_effect(x, op, PLACE_EFFECT, 0);
  place attributes = {PLACE_PAYLOAD, x->self->number, x->self->effects,
                      SpvStorageClassHitAttributeKHR, 0};
  spvp_foreach (x->program->outputs, variable) {
    if (spvp_operand(x->m, variable, 0) != SpvStorageClassHitAttributeKHR) continue;
    output_effect_memory(x, &attributes, x->slots[variable].index);
  }
}

// Each component moves by the same amount, which depends on where the input is evaluated.
static void interpolate(machine* x, const operation* op) {
  signature position = {.hash = op->code};
  value where = operand_value(x, op, 1);
  for (uint32_t i = 0; i < where.count; i++) signature_add(x, &position, i, where.at[i]);
  x->has_sampled = true;
  memory_load(x, operand_scalar(x, op, 0), op->type, op->result);
  for (scalar* s = op->result.at; s < op->result.at + op->result.count; s++) {
    *s = compute_pair(x, SpvOpFAdd, *s, signature_result(x, &position, 0, s->format));
  }
}

static void interlock(machine* x, const operation* op, uint32_t order) {
  run_effect(x, op, PLACE_EFFECT, 0);
  ordering_barrier(x, SpvScopeQueueFamily,
                   order | SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsImageMemoryMask);
}

static bool reads_ray_query(const machine* x, const operation* op) {
  if (!spvp_is_reference(x->m, op->inst, 0) || op->code > UINT16_MAX) return false;
  return spvp_opcode(x->m, spvp_pointee_of(x->m, operand_at(op, 0))) == SpvOpTypeRayQueryKHR &&
         !spvp_is(x->m, op->inst, SPVP_EFFECTS | SPVP_WRITES);
}

// A ray query is a variable that holds a number for its state. Each effect draws a new one, and
// what can be asked of the query is a function of it.
bool run_stage_operation(machine* x, const operation* op) {
  // clang-format off
  switch (op->code) {
    case SpvOpEmitVertex: case SpvOpEmitStreamVertex: emit_vertex(x, op); break;
    case SpvOpEndPrimitive: case SpvOpEndStreamPrimitive:
      x->self->is_in_strip[stream_operand(x, op)] = false;
      break;
    case SpvOpSetMeshOutputsEXT: set_mesh_outputs(x, op); break;
    case SpvOpEmitMeshTasksEXT: set_counts(x, op, 3); break;
    case SpvOpIsHelperInvocationEXT: *op->result.at = scalar_of(FORMAT_BOOL, x->self->is_helper); break;
    case GLSL(InterpolateAtCentroid) ... GLSL(InterpolateAtOffset): interpolate(x, op); break;
    case SpvOpTraceRayKHR: case SpvOpTraceNV: case SpvOpTraceRayMotionNV: case SpvOpTraceMotionNV:
    case SpvOpExecuteCallableKHR: case SpvOpExecuteCallableNV:
      run_effect(x, op, PLACE_EFFECT, payload_of(x, op));
      break;
    case SpvOpReportIntersectionKHR: report_intersection(x, op); break;
    case SpvOpIgnoreIntersectionKHR: case SpvOpTerminateRayKHR:
    case SpvOpIgnoreIntersectionNV: case SpvOpTerminateRayNV:
      run_effect(x, op, PLACE_EFFECT, 0);
      x->self->next = 0;
      break;
    case SpvOpRayQueryInitializeKHR ... SpvOpRayQueryProceedKHR:
      run_effect(x, op, PLACE_EFFECT, 0);
      break;
    case SpvOpBeginInvocationInterlockEXT: interlock(x, op, SpvMemorySemanticsAcquireMask); break;
    case SpvOpEndInvocationInterlockEXT: interlock(x, op, SpvMemorySemanticsReleaseMask); break;
    default:
      if (!reads_ray_query(x, op)) return false;
      run_function_of_operands(x, op, 0);
  }
  // clang-format on
  return true;
}
