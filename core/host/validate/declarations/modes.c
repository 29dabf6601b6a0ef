// The memory model, entry points and execution modes.
#include "core/host/support/hash_map.h"
#include "core/host/validate/declarations/declarations.h"

enum {
  STAGES_WITH_WORKGROUPS = STAGE_COMPUTE | STAGES_TASK | STAGES_MESH,
  STAGES_WITH_PRIMITIVES = STAGES_TESSELLATION | STAGE_GEOMETRY,
};

// An entry point has at most one mode of each group.
typedef enum mode_group {
  GROUP_NONE,
  GROUP_ORIGIN,
  GROUP_DEPTH,
  GROUP_INTERLOCK,
  GROUP_STENCIL_FRONT,
  GROUP_STENCIL_BACK,
  GROUP_SPACING,
  GROUP_WINDING,
  GROUP_INPUT,
  GROUP_OUTPUT,
  GROUP_VERTEX_COUNT,
  GROUP_PRIMITIVE_COUNT,
  GROUP_COUNT,
  ONCE_PER_OPERAND,  // no group: the mode may repeat for another width or type
} mode_group;

// The stages that need a mode of the group.
static const uint32_t group_needed_by[GROUP_COUNT] = {
    [GROUP_ORIGIN] = STAGE_FRAGMENT,
    [GROUP_INPUT] = STAGE_GEOMETRY,
    [GROUP_OUTPUT] = STAGE_GEOMETRY | STAGE_MESH_EXT,
    [GROUP_VERTEX_COUNT] = STAGE_MESH_EXT,
    [GROUP_PRIMITIVE_COUNT] = STAGE_MESH_EXT,
};

typedef struct mode_rule {
  uint32_t stages;
  mode_group group;
} mode_rule;

static mode_rule rule_for(SpvExecutionMode mode) {
// NOLINTBEGIN(bugprone-branch-clone): a table, with one row for each value.
#define RULE(name, stages, group) \
  case SpvExecutionMode##name:    \
    return (mode_rule) { stages, group }
  switch (mode) {
    RULE(Invocations, STAGE_GEOMETRY, GROUP_NONE);
    RULE(InputPoints, STAGE_GEOMETRY, GROUP_INPUT);
    RULE(InputLines, STAGE_GEOMETRY, GROUP_INPUT);
    RULE(InputLinesAdjacency, STAGE_GEOMETRY, GROUP_INPUT);
    RULE(InputTrianglesAdjacency, STAGE_GEOMETRY, GROUP_INPUT);
    RULE(Triangles, STAGES_WITH_PRIMITIVES, GROUP_INPUT);
    RULE(Quads, STAGES_TESSELLATION, GROUP_INPUT);
    RULE(Isolines, STAGES_TESSELLATION, GROUP_INPUT);
    RULE(SpacingEqual, STAGES_TESSELLATION, GROUP_SPACING);
    RULE(SpacingFractionalEven, STAGES_TESSELLATION, GROUP_SPACING);
    RULE(SpacingFractionalOdd, STAGES_TESSELLATION, GROUP_SPACING);
    RULE(VertexOrderCw, STAGES_TESSELLATION, GROUP_WINDING);
    RULE(VertexOrderCcw, STAGES_TESSELLATION, GROUP_WINDING);
    RULE(PointMode, STAGES_TESSELLATION, GROUP_NONE);
    RULE(OutputVertices, STAGES_WITH_PRIMITIVES | STAGES_MESH, GROUP_VERTEX_COUNT);
    RULE(OutputPrimitivesEXT, STAGES_MESH, GROUP_PRIMITIVE_COUNT);
    RULE(OutputPoints, STAGE_GEOMETRY | STAGES_MESH, GROUP_OUTPUT);
    RULE(OutputLineStrip, STAGE_GEOMETRY, GROUP_OUTPUT);
    RULE(OutputTriangleStrip, STAGE_GEOMETRY, GROUP_OUTPUT);
    RULE(OutputLinesEXT, STAGES_MESH, GROUP_OUTPUT);
    RULE(OutputTrianglesEXT, STAGES_MESH, GROUP_OUTPUT);
    RULE(OriginUpperLeft, STAGE_FRAGMENT, GROUP_ORIGIN);
    RULE(OriginLowerLeft, STAGE_FRAGMENT, GROUP_ORIGIN);
    RULE(PixelCenterInteger, STAGE_FRAGMENT, GROUP_NONE);
    RULE(EarlyFragmentTests, STAGE_FRAGMENT, GROUP_NONE);
    RULE(EarlyAndLateFragmentTestsAMD, STAGE_FRAGMENT, GROUP_NONE);
    RULE(PostDepthCoverage, STAGE_FRAGMENT, GROUP_NONE);
    RULE(DepthReplacing, STAGE_FRAGMENT, GROUP_NONE);
    RULE(DepthGreater, STAGE_FRAGMENT, GROUP_DEPTH);
    RULE(DepthLess, STAGE_FRAGMENT, GROUP_DEPTH);
    RULE(DepthUnchanged, STAGE_FRAGMENT, GROUP_DEPTH);
    RULE(StencilRefReplacingEXT, STAGE_FRAGMENT, GROUP_NONE);
    RULE(StencilRefUnchangedFrontAMD, STAGE_FRAGMENT, GROUP_STENCIL_FRONT);
    RULE(StencilRefGreaterFrontAMD, STAGE_FRAGMENT, GROUP_STENCIL_FRONT);
    RULE(StencilRefLessFrontAMD, STAGE_FRAGMENT, GROUP_STENCIL_FRONT);
    RULE(StencilRefUnchangedBackAMD, STAGE_FRAGMENT, GROUP_STENCIL_BACK);
    RULE(StencilRefGreaterBackAMD, STAGE_FRAGMENT, GROUP_STENCIL_BACK);
    RULE(StencilRefLessBackAMD, STAGE_FRAGMENT, GROUP_STENCIL_BACK);
    RULE(PixelInterlockOrderedEXT, STAGE_FRAGMENT, GROUP_INTERLOCK);
    RULE(PixelInterlockUnorderedEXT, STAGE_FRAGMENT, GROUP_INTERLOCK);
    RULE(SampleInterlockOrderedEXT, STAGE_FRAGMENT, GROUP_INTERLOCK);
    RULE(SampleInterlockUnorderedEXT, STAGE_FRAGMENT, GROUP_INTERLOCK);
    RULE(ShadingRateInterlockOrderedEXT, STAGE_FRAGMENT, GROUP_INTERLOCK);
    RULE(ShadingRateInterlockUnorderedEXT, STAGE_FRAGMENT, GROUP_INTERLOCK);
    RULE(NonCoherentColorAttachmentReadEXT, STAGE_FRAGMENT, GROUP_NONE);
    RULE(NonCoherentDepthAttachmentReadEXT, STAGE_FRAGMENT, GROUP_NONE);
    RULE(NonCoherentStencilAttachmentReadEXT, STAGE_FRAGMENT, GROUP_NONE);
    RULE(RequireFullQuadsKHR, STAGE_FRAGMENT, GROUP_NONE);
    RULE(QuadDerivativesKHR, STAGE_FRAGMENT | STAGE_COMPUTE, GROUP_NONE);
    RULE(LocalSize, STAGES_WITH_WORKGROUPS | STAGE_KERNEL, GROUP_NONE);
    RULE(LocalSizeId, STAGES_WITH_WORKGROUPS | STAGE_KERNEL, GROUP_NONE);
    RULE(LocalSizeHint, STAGE_KERNEL, GROUP_NONE);
    RULE(LocalSizeHintId, STAGE_KERNEL, GROUP_NONE);
    RULE(VecTypeHint, STAGE_KERNEL, GROUP_NONE);
    RULE(ContractionOff, STAGE_KERNEL, GROUP_NONE);
    RULE(DenormPreserve, STAGES_ALL, ONCE_PER_OPERAND);
    RULE(DenormFlushToZero, STAGES_ALL, ONCE_PER_OPERAND);
    RULE(SignedZeroInfNanPreserve, STAGES_ALL, ONCE_PER_OPERAND);
    RULE(RoundingModeRTE, STAGES_ALL, ONCE_PER_OPERAND);
    RULE(RoundingModeRTZ, STAGES_ALL, ONCE_PER_OPERAND);
    RULE(RoundingModeRTPINTEL, STAGES_ALL, ONCE_PER_OPERAND);
    RULE(RoundingModeRTNINTEL, STAGES_ALL, ONCE_PER_OPERAND);
    RULE(FloatingPointModeALTINTEL, STAGES_ALL, ONCE_PER_OPERAND);
    RULE(FloatingPointModeIEEEINTEL, STAGES_ALL, ONCE_PER_OPERAND);
    RULE(FPFastMathDefault, STAGES_ALL, ONCE_PER_OPERAND);
    default:
      return (mode_rule){STAGES_ALL, GROUP_NONE};
  }
#undef RULE
  // NOLINTEND(bugprone-branch-clone)
}

static SpvExecutionMode mode_of(const spvp_module* m, spvp_inst inst) {
  return (SpvExecutionMode)spvp_operand(m, inst, 1);
}

static const char* mode_name(validator* v, spvp_inst inst) {
  return enumerant_name(v, OPERAND_ExecutionMode, mode_of(v->m, inst));
}

// One instruction at a time

static bool check_memory_model(validator* v, spvp_inst inst) {
  CHECK(
      v, inst,
      v->memory_model == SpvMemoryModelVulkan || !has_capability(v, SpvCapabilityVulkanMemoryModel),
      "memory-model", "the VulkanMemoryModel capability needs the Vulkan memory model");
  bool is_physical = v->addressing == SpvAddressingModelPhysical32 ||
                     v->addressing == SpvAddressingModelPhysical64;
  CHECK(v, inst, !v->vulkan || !is_physical, VUID(None, 04635),
        "Vulkan needs Logical or PhysicalStorageBuffer64 addressing");
  CHECK(v, inst, !v->opencl || is_physical, "memory-model",
        "OpenCL needs Physical32 or Physical64 addressing");
  return REQUIRE(v, inst, !v->opencl || v->memory_model == SpvMemoryModelOpenCL, "memory-model",
                 "OpenCL needs the OpenCL memory model");
}

static bool check_entry_function(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  spvp_function function = spvp_operand(m, inst, 1);
  CHECK(v, inst, spvp_opcode(m, function) == SpvOpFunction, "entry-point", "%s is not a function",
        name_of(v, function));
  const char* rule = v->vulkan ? VUID(None, 04633) : "entry-point";
  CHECK(v, inst, spvp_opcode(m, spvp_type_of(m, function)) == SpvOpTypeVoid, rule,
        "an entry point must return void");
  return REQUIRE(v, inst,
                 spvp_operand(m, inst, 0) == SpvExecutionModelKernel ||
                     spvp_opcode(m, spvp_first(m, function)) != SpvOpFunctionParameter,
                 rule, "only a kernel's entry point can have parameters");
}

bool check_fast_math_mask(validator* v, spvp_inst inst, uint32_t mask) {
  uint32_t implied = SpvFPFastMathModeAllowContractMask | SpvFPFastMathModeAllowReassocMask;
  return REQUIRE(v, inst,
                 !(mask & SpvFPFastMathModeAllowTransformMask) || (mask & implied) == implied,
                 "fast-math-flags", "AllowTransform needs AllowContract and AllowReassoc too");
}

static bool check_fast_math_default(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  const uint32_t allowed = SpvFPFastMathModeNotNaNMask | SpvFPFastMathModeNotInfMask |
                           SpvFPFastMathModeNSZMask | SpvFPFastMathModeAllowRecipMask |
                           SpvFPFastMathModeAllowContractMask | SpvFPFastMathModeAllowReassocMask |
                           SpvFPFastMathModeAllowTransformMask;
  CHECK(v, inst, is_float_scalar(m, spvp_operand(m, inst, 2), 0), "mode-operand",
        "the target type must be a floating-point scalar type");
  uint64_t mask;
  CHECK(v, inst,
        known_integer(m, spvp_operand(m, inst, 3), &mask) &&
            is_int_scalar(m, operand_type(m, inst, 3), 32),
        "mode-operand", "the flags must be a 32-bit integer constant that cannot be specialised");
  CHECK(v, inst, !(mask & ~(uint64_t)allowed), "fast-math-flags",
        "the flags hold Fast or an unknown bit");
  return check_fast_math_mask(v, inst, (uint32_t)mask);
}

static bool check_mode_operands(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  spvp_inst target = spvp_operand(m, inst, 0);
  CHECK(v, inst, spvp_opcode(m, target) == SpvOpFunction && is_entry_function(v, target),
        "mode-target", "%s is not an entry point", name_of(v, target));
  bool has_ids = spvp_is_reference(m, inst, 2);
  CHECK(v, inst, has_ids == (spvp_opcode(m, inst) == SpvOpExecutionModeId), "mode-form",
        "%s needs %s", mode_name(v, inst), has_ids ? "OpExecutionModeId" : "OpExecutionMode");
  SpvExecutionMode mode = mode_of(m, inst);
  if (mode == SpvExecutionModeFPFastMathDefault) return check_fast_math_default(v, inst);
  spvp_foreach_reference (m, inst, index) {
    spvp_inst operand = spvp_operand(m, inst, index);
    CHECK(v, inst,
          index < 2 || is_constant(m, operand) || mode == SpvExecutionModeSharesInputWithAMDX,
          "mode-operand", "%s is not a constant", name_of(v, operand));
  }
  return mode != SpvExecutionModeOpacityMicromapIdKHR ||
         REQUIRE(v, inst, spvp_opcode(m, operand_type(m, inst, 2)) == SpvOpTypeBool, "mode-operand",
                 "%s is not a boolean", name_of(v, spvp_operand(m, inst, 2)));
}

void check_mode_setting(validator* v, spvp_inst inst) {
  switch (spvp_opcode(v->m, inst)) {
    case SpvOpMemoryModel:
      check_memory_model(v, inst);
      break;
    case SpvOpEntryPoint:
      check_entry_function(v, inst);
      break;
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
      check_mode_operands(v, inst);
      break;
    default:
      break;
  }
}

// The modes of one entry point

static bool is_power_of_two(uint32_t n) { return n && !(n & (n - 1)); }

static bool check_vulkan_mode(validator* v, const entry_point* entry, spvp_inst inst) {
  const spvp_module* m = v->m;
  switch (mode_of(m, inst)) {
    case SpvExecutionModeOriginLowerLeft:
      return invalid(v, inst, VUID(OriginLowerLeft, 04653), "Vulkan needs OriginUpperLeft");
    case SpvExecutionModePixelCenterInteger:
      return invalid(v, inst, VUID(PixelCenterInteger, 04654), "Vulkan does not allow this mode");
    case SpvExecutionModeLocalSizeId:
      return REQUIRE(v, inst,
                     v->env->family_version >= SPIRV_VERSION(1, 3) || v->options->allow_localsizeid,
                     "mode-environment", "LocalSizeId needs Vulkan 1.3 or --allow-localsizeid");
    case SpvExecutionModeOutputVertices:
      return REQUIRE(v, inst, entry->stage != STAGE_MESH_EXT || spvp_operand(m, inst, 2),
                     VUID(MeshEXT, 07330), "a mesh shader must have room for a vertex");
    case SpvExecutionModeOutputPrimitivesEXT:
      return REQUIRE(v, inst, entry->stage != STAGE_MESH_EXT || spvp_operand(m, inst, 2),
                     VUID(MeshEXT, 07331), "a mesh shader must have room for a primitive");
    case SpvExecutionModeNonCoherentTileAttachmentReadQCOM:
      return REQUIRE(v, inst, entry->stage == STAGE_FRAGMENT, VUID(Execution, 10687),
                     "this mode is only for Fragment");
    case SpvExecutionModeTileShadingRateQCOM:
      CHECK(v, inst, entry->stage == STAGE_COMPUTE, VUID(Execution, 10688),
            "this mode is only for GLCompute");
      CHECK(v, inst,
            !entry_mode(v, entry, SpvExecutionModeLocalSize) &&
                !entry_mode(v, entry, SpvExecutionModeLocalSizeId),
            VUID(TileShadingRateQCOM, 10692), "this mode excludes LocalSize and LocalSizeId");
      return REQUIRE(
          v, inst,
          is_power_of_two(spvp_operand(m, inst, 2)) && is_power_of_two(spvp_operand(m, inst, 3)),
          "mode-operand", "the x and y rates must be powers of two");
    default:
      return true;
  }
}

// `seen` is NULL for an entry point with one mode.
static bool check_mode(validator* v, const entry_point* entry, spvp_inst inst, spvp_inst* groups,
                       hash_map* seen) {
  const spvp_module* m = v->m;
  mode_rule rule = rule_for(mode_of(m, inst));
  CHECK(v, inst, rule.stages & entry->stage, "mode-stage", "%s is for %s, but '%s' is %s",
        mode_name(v, inst), stage_names(v, rule.stages), entry_name(v, entry),
        stage_names(v, entry->stage));
  bool per_operand = rule.group == ONCE_PER_OPERAND;
  uint64_t key = (uint64_t)mode_of(m, inst) << 32 | (per_operand ? spvp_operand(m, inst, 2) : 0);
  CHECK(v, inst, !seen || !(*hash_map_slot(seen, key))++, "repeated-mode",
        "entry point '%s' has %s twice", entry_name(v, entry), mode_name(v, inst));
  if (rule.group && !per_operand) {
    CHECK(v, inst, !groups[rule.group], "exclusive-modes", "'%s' cannot have both %s and %s",
          entry_name(v, entry), mode_name(v, groups[rule.group]), mode_name(v, inst));
    groups[rule.group] = inst;
  }
  return !v->vulkan || check_vulkan_mode(v, entry, inst);
}

static const char* group_names(validator* v, mode_group group, uint32_t stage) {
  grammar_table modes = grammar_enumerants(v->grammar, OPERAND_ExecutionMode);
  const char* list = "";
  for (uint32_t i = 0; i < modes.count; i++) {
    mode_rule rule = rule_for((SpvExecutionMode)modes.entries[i].value);
    if (rule.group != group || !(rule.stages & stage)) continue;
    list = arena_format(&v->memory, "%s%s%s", list, *list ? " or " : "",
                        grammar_name(v->grammar, &modes.entries[i]));
  }
  return list;
}

// `source` is a LocalSize or LocalSizeId mode, or the WorkgroupSize built-in.
static bool check_workgroup_size(validator* v, const entry_point* entry, spvp_inst source) {
  const spvp_module* m = v->m;
  bool is_mode = spvp_parent(m, source) == SPVP_EXECUTION_MODES;
  if (!is_mode && spvp_opcode(m, source) != SpvOpConstantComposite) return true;
  uint64_t size[3];
  for (uint32_t axis = 0; axis < 3; axis++) {
    size[axis] = spvp_operand(m, source, axis + (is_mode ? 2 : 0));
    bool is_literal = spvp_opcode(m, source) == SpvOpExecutionMode;
    if (!is_literal && !known_integer(m, (spvp_inst)size[axis], &size[axis])) return true;
  }
  CHECK(v, source, size[0] && size[1] && size[2], "workgroup-size",
        "no dimension of a workgroup can be 0");
  CHECK(v, source,
        (size[0] | size[1]) % 2 == 0 ||
            !entry_mode(v, entry, SpvExecutionModeDerivativeGroupQuadsKHR),
        VUID(DerivativeGroupQuadsKHR, 10151),
        "DerivativeGroupQuadsKHR needs an even workgroup width and height");
  return REQUIRE(v, source,
                 size[0] * size[1] * size[2] % 4 == 0 ||
                     !entry_mode(v, entry, SpvExecutionModeDerivativeGroupLinearKHR),
                 VUID(DerivativeGroupLinearKHR, 10152),
                 "DerivativeGroupLinearKHR needs a multiple of 4 invocations in a workgroup");
}

static bool check_mode_combination(validator* v, const entry_point* entry, const spvp_inst* groups,
                                   spvp_inst workgroup_size) {
  for (mode_group group = GROUP_ORIGIN; group < GROUP_COUNT; group++) {
    CHECK(v, entry->inst, groups[group] || !(group_needed_by[group] & entry->stage), "missing-mode",
          "a %s entry point needs the execution mode %s", stage_names(v, entry->stage),
          group_names(v, group, entry->stage));
  }
  if (entry_mode(v, entry, SpvExecutionModeFPFastMathDefault)) {
    spvp_inst older = entry_mode(v, entry, SpvExecutionModeContractionOff);
    if (!older) older = entry_mode(v, entry, SpvExecutionModeSignedZeroInfNanPreserve);
    CHECK(v, older, !older, "exclusive-modes", "'%s' cannot have both FPFastMathDefault and %s",
          entry_name(v, entry), mode_name(v, older));
  }
  if (workgroup_size) return check_workgroup_size(v, entry, workgroup_size);
  if (!(entry->stage & (STAGES_WITH_WORKGROUPS | STAGE_KERNEL))) return true;
  spvp_inst literals = entry_mode(v, entry, SpvExecutionModeLocalSize);
  spvp_inst ids = entry_mode(v, entry, SpvExecutionModeLocalSizeId);
  CHECK(v, entry->inst,
        !v->vulkan || literals || ids || entry_mode(v, entry, SpvExecutionModeTileShadingRateQCOM),
        VUID(None, 10685), "a %s entry point needs LocalSize, LocalSizeId or a WorkgroupSize",
        stage_names(v, entry->stage));
  return (!literals || check_workgroup_size(v, entry, literals)) &&
         (!ids || check_workgroup_size(v, entry, ids));
}

void check_entry_modes(validator* v, const entry_point* entry, spvp_inst workgroup_size) {
  spvp_inst groups[GROUP_COUNT] = {0};
  hash_map seen = {.heap = v->ir->heap};
  bool valid = true;
  spvp_foreach (entry->modes, inst) {
    valid &= check_mode(v, entry, inst, groups, entry->modes.count > 1 ? &seen : NULL);
  }
  hash_map_free(&seen);
  if (valid) check_mode_combination(v, entry, groups, workgroup_size);
}
