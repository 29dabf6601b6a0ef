// Instructions that belong to particular stages (derivatives, primitives, mesh output, helper
// invocations and interlocks), with the clock and the optimisation hints.
#include "core/host/validate/instructions/families.h"

// Whether `holds` is true of every entry point of these stages that reaches the instruction.
static bool all_entries(validator* v, spvp_inst inst, uint32_t stages,
                        bool (*holds)(validator* v, spvp_inst inst, const entry_point* entry)) {
  if (!(v->stages & stages)) return true;
  spvp_span entries = entries_reaching(v, v->function);
  spvp_foreach (entries, index) {
    if (v->entries[index].stage & stages && !holds(v, inst, &v->entries[index])) return false;
  }
  return true;
}

static bool groups_derivatives(validator* v, spvp_inst inst, const entry_point* entry) {
  // spirv-val asks this of explicit derivatives only in a module that could declare the modes.
  if (grammar_opcode(v->grammar, spvp_opcode(v->m, inst))->op_class == CLASS_Derivative &&
      !has_capability(v, SpvCapabilityComputeDerivativeGroupQuadsKHR) &&
      !has_capability(v, SpvCapabilityComputeDerivativeGroupLinearKHR)) {
    return true;
  }
  return REQUIRE(v, inst,
                 entry_mode(v, entry, SpvExecutionModeDerivativeGroupQuadsKHR) ||
                     entry_mode(v, entry, SpvExecutionModeDerivativeGroupLinearKHR),
                 "execution-mode",
                 "entry point %s needs DerivativeGroupQuadsKHR or DerivativeGroupLinearKHR",
                 name_of(v, entry->function));
}

bool check_derivative_stage(validator* v, spvp_inst inst) {
  uint32_t grouped = STAGE_COMPUTE | STAGE_MESH_EXT | STAGE_TASK_EXT;
  return !(v->stages & ~STAGE_FRAGMENT) ||
         (require_stages(v, inst, STAGE_FRAGMENT | grouped, "execution-model",
                         opcode_name_of(v, inst)) &&
          all_entries(v, inst, grouped, groups_derivatives));
}

static bool check_derivative(validator* v, spvp_inst inst) {
  bool allows_half = has_extension(v, EXTENSION_SPV_AMD_gpu_shader_half_float);
  return expect(v, inst, RESULT, FLOATS | W32 | (allows_half ? W16 : 0)) &&
         check_derivative_stage(v, inst);
}

static bool has_interlock(validator* v, spvp_inst inst, const entry_point* entry) {
  spvp_foreach (entry->modes, mode) {
    uint32_t kind = spvp_operand(v->m, mode, 1);
    if (kind >= SpvExecutionModePixelInterlockOrderedEXT &&
        kind <= SpvExecutionModeShadingRateInterlockUnorderedEXT) {
      return true;
    }
  }
  return invalid(v, inst, "execution-mode", "entry point %s needs an interlock execution mode",
                 name_of(v, entry->function));
}

static bool check_interlock(validator* v, spvp_inst inst) {
  return all_entries(v, inst, STAGES_ALL, has_interlock);
}

static bool fits_outputs(validator* v, spvp_inst inst, const entry_point* entry) {
  SpvExecutionMode limits[] = {SpvExecutionModeOutputVertices, SpvExecutionModeOutputPrimitivesEXT};
  for (uint32_t i = 0; i < 2; i++) {
    uint64_t count = 0;
    spvp_inst mode = entry_mode(v, entry, limits[i]);
    if (!mode || !known_integer(v->m, spvp_operand(v->m, inst, i), &count)) continue;
    CHECK(v, inst, count <= spvp_operand(v->m, mode, 2), "mesh-outputs",
          "%s is more than the %s of entry point %s", operand_label(v, inst, i),
          enumerant_name(v, OPERAND_ExecutionMode, limits[i]), name_of(v, entry->function));
  }
  return true;
}

static bool check_mesh_outputs(validator* v, spvp_inst inst) {
  return all_entries(v, inst, STAGE_MESH_EXT, fits_outputs);
}

static bool check_task_payload(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  spvp_inst payload = spvp_operand(m, inst, 3);
  SpvStorageClass storage = spvp_storage_class(m, spvp_type_of(m, payload));
  return REQUIRE(
      v, inst,
      !payload || (is_variable(m, payload) && storage == SpvStorageClassTaskPayloadWorkgroupEXT),
      "storage-class", "the payload must be a variable in TaskPayloadWorkgroupEXT storage");
}

static bool check_clock(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  uint64_t scope = SpvScopeSubgroup;
  if (!check_scope(v, inst, 0)) return false;
  known_integer(m, spvp_operand(m, inst, 0), &scope);
  bool is_usual = scope == SpvScopeSubgroup || scope == SpvScopeDevice;
  CHECK(v, inst, is_usual || !v->vulkan, VUID(OpReadClockKHR, 04652),
        "the scope must be Subgroup or Device");
  CHECK(v, inst, is_usual || !v->opencl || scope == SpvScopeWorkgroup, "scope",
        "the scope must be Subgroup, Workgroup or Device");
  return expect_64_bits(v, inst, RESULT);
}

#define DERIVATIVE(name) SIGNATURE(SpvOp##name, check_derivative, ANY, SAME)

const signature* stage_signature(SpvOp opcode) {
  switch (opcode) {
    DERIVATIVE(DPdx)
    DERIVATIVE(DPdxFine)
    DERIVATIVE(DPdxCoarse)
    DERIVATIVE(DPdy)
    DERIVATIVE(DPdyFine)
    DERIVATIVE(DPdyCoarse)
    DERIVATIVE(Fwidth)
    DERIVATIVE(FwidthFine)
    DERIVATIVE(FwidthCoarse)
    SIGNATURE_IN(STAGE_GEOMETRY, SpvOpEmitVertex, NULL, ANY)
    SIGNATURE_IN(STAGE_GEOMETRY, SpvOpEndPrimitive, NULL, ANY)
    SIGNATURE_IN(STAGE_GEOMETRY, SpvOpEmitStreamVertex, NULL, ANY, ONE_INT | CONSTANT)
    SIGNATURE_IN(STAGE_GEOMETRY, SpvOpEndStreamPrimitive, NULL, ANY, ONE_INT | CONSTANT)
    SIGNATURE_IN(STAGE_FRAGMENT, SpvOpDemoteToHelperInvocation, NULL, ANY)
    SIGNATURE_IN(STAGE_FRAGMENT, SpvOpIsHelperInvocationEXT, NULL, ONE_BOOL)
    SIGNATURE_IN(STAGE_FRAGMENT, SpvOpBeginInvocationInterlockEXT, check_interlock, ANY)
    SIGNATURE_IN(STAGE_FRAGMENT, SpvOpEndInvocationInterlockEXT, check_interlock, ANY)
    SIGNATURE_IN(STAGE_TASK_EXT, SpvOpEmitMeshTasksEXT, check_task_payload, ANY, UINT32, UINT32,
                 UINT32)
    SIGNATURE_IN(STAGE_MESH_EXT, SpvOpSetMeshOutputsEXT, check_mesh_outputs, ANY, UINT32, UINT32)
    SIGNATURE(SpvOpReadClockKHR, check_clock, ANY)
    SIGNATURE(SpvOpAssumeTrueKHR, NULL, ANY, ONE_BOOL)
    SIGNATURE(SpvOpExpectKHR, NULL, BOOL | INTS, SAME, SAME)
    default:
      return NULL;
  }
}
