// Scopes, memory semantics, atomic instructions and barriers.
#include "core/host/validate/instructions/families.h"

enum {
  ACQUIRE = SpvMemorySemanticsAcquireMask,
  RELEASE = SpvMemorySemanticsReleaseMask,
  ACQUIRE_RELEASE = SpvMemorySemanticsAcquireReleaseMask,
  SEQUENTIAL = SpvMemorySemanticsSequentiallyConsistentMask,
  ORDERS = ACQUIRE | RELEASE | ACQUIRE_RELEASE | SEQUENTIAL,
  ACQUIRES = ACQUIRE | ACQUIRE_RELEASE,
  RELEASES = RELEASE | ACQUIRE_RELEASE,
  AVAILABLE = SpvMemorySemanticsMakeAvailableMask,
  VISIBLE = SpvMemorySemanticsMakeVisibleMask,
  VOLATILE = SpvMemorySemanticsVolatileMask,
  VULKAN_STORAGE = SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsWorkgroupMemoryMask |
                   SpvMemorySemanticsImageMemoryMask | SpvMemorySemanticsOutputMemoryMask,
  VULKAN_MODEL_ONLY = AVAILABLE | VISIBLE | VOLATILE | SpvMemorySemanticsOutputMemoryMask,

  WORKGROUP_STAGES = STAGE_COMPUTE | STAGE_TESS_CONTROL | STAGES_TASK | STAGES_MESH,
};

static bool known_operand(const validator* v, spvp_inst inst, uint32_t index, uint64_t* value) {
  return known_integer(v->m, spvp_operand(v->m, inst, index), value);
}

// What scopes and semantics have in common. Only a kernel may compute them.
static bool check_control(validator* v, spvp_inst inst, uint32_t index, const char* label) {
  if (!expect_named(v, inst, index, INT32, label)) return false;
  spvp_inst value = spvp_operand(v->m, inst, index);
  if (spvp_is(v->m, value, SPVP_CONSTANT) || !has_capability(v, SpvCapabilityShader)) return true;
  bool may_specialise = has_capability(v, SpvCapabilityCooperativeMatrixNV);
  return REQUIRE(v, inst, may_specialise && is_constant(v->m, value), "constant-operand",
                 "in a shader %s must be an OpConstant, which %s is not", label, name_of(v, value));
}

bool check_scope(validator* v, spvp_inst inst, uint32_t index) {
  uint64_t scope = 0;
  if (!check_control(v, inst, index, "a scope")) return false;
  return !known_operand(v, inst, index, &scope) ||
         REQUIRE(v, inst, grammar_enumerant(v->grammar, OPERAND_Scope, (uint32_t)scope), "scope",
                 "%u is no scope", (uint32_t)scope);
}

bool check_execution_scope(validator* v, spvp_inst inst, uint32_t index) {
  uint64_t scope = 0;
  if (!check_scope(v, inst, index)) return false;
  if (!known_operand(v, inst, index, &scope) || scope == SpvScopeSubgroup) return true;
  SpvOp opcode = spvp_opcode(v->m, inst);
  bool is_rotate = opcode == SpvOpGroupNonUniformRotateKHR;
  if (is_rotate || grammar_opcode(v->grammar, opcode)->op_class == CLASS_Non_Uniform) {
    CHECK(v, inst, is_rotate && !v->vulkan && scope == SpvScopeWorkgroup,
          v->vulkan ? VUID(None, 04642) : "scope", "the execution scope must be Subgroup");
  }
  if (!v->vulkan) return true;
  CHECK(v, inst, scope == SpvScopeWorkgroup, VUID(None, 04636),
        "the execution scope must be Workgroup or Subgroup");
  const char* rule =
      opcode == SpvOpControlBarrier ? VUID(OpControlBarrier, 04682) : VUID(None, 04637);
  return require_stages(v, inst, WORKGROUP_STAGES, rule, "the Workgroup execution scope");
}

static bool check_vulkan_memory_scope(validator* v, spvp_inst inst, SpvScope scope) {
  CHECK(v, inst, scope != SpvScopeCrossDevice, VUID(None, 04638),
        "the memory scope must not be CrossDevice");
  if (scope == SpvScopeSubgroup && v->env->family_version == SPIRV_VERSION(1, 0)) {
    return REQUIRE(v, inst,
                   has_capability(v, SpvCapabilitySubgroupBallotKHR) ||
                       has_capability(v, SpvCapabilitySubgroupVoteKHR),
                   VUID(SubgroupVoteKHR, 07951),
                   "the Subgroup memory scope needs SubgroupBallotKHR or SubgroupVoteKHR");
  }
  if (scope == SpvScopeShaderCallKHR) {
    return require_stages(v, inst, STAGES_RAY_TRACING, VUID(None, 04640),
                          "the ShaderCallKHR memory scope");
  }
  if (scope != SpvScopeWorkgroup) return true;
  const char* what = "the Workgroup memory scope";
  return require_stages(v, inst, WORKGROUP_STAGES, VUID(None, 07321), what) &&
         (v->memory_model != SpvMemoryModelGLSL450 ||
          require_stages(v, inst, WORKGROUP_STAGES & ~STAGE_TESS_CONTROL,
                         VUID(ExecutionModel, 07320), what));
}

bool check_memory_scope(validator* v, spvp_inst inst, uint32_t index) {
  uint64_t scope = 0;
  if (!check_scope(v, inst, index)) return false;
  if (!known_operand(v, inst, index, &scope)) return true;
  if (scope == SpvScopeQueueFamily) {
    return require_capability(v, inst, SpvCapabilityVulkanMemoryModel, "the QueueFamily scope");
  }
  if (scope == SpvScopeDevice && has_capability(v, SpvCapabilityVulkanMemoryModel)) {
    return require_capability(v, inst, SpvCapabilityVulkanMemoryModelDeviceScope,
                              "the Device scope of the Vulkan memory model");
  }
  return !v->vulkan || check_vulkan_memory_scope(v, inst, (SpvScope)scope);
}

// Memory semantics

// A rule of SPIR-V's own that Vulkan restates.
#define RESTATED(v, subject, number) ((v)->vulkan ? VUID(subject, number) : "memory-semantics")

// Some rules belong to Vulkan's memory model, whichever API reads the module.
static bool has_vulkan_order(const validator* v) {
  return v->vulkan || v->memory_model == SpvMemoryModelVulkan;
}

static bool check_order(validator* v, spvp_inst inst, uint32_t semantics) {
  SpvOp opcode = spvp_opcode(v->m, inst);
  uint32_t order = semantics & ORDERS;
  CHECK(v, inst, !(order & (order - 1)), RESTATED(v, MemorySemantics, 10865),
        "the semantics name more than one memory order");
  if (opcode == SpvOpAtomicStore || opcode == SpvOpAtomicFlagClear) {
    CHECK(v, inst, !(order & ACQUIRES), RESTATED(v, MemorySemantics, 10867),
          "a store cannot acquire");
  }
  CHECK(v, inst, opcode != SpvOpAtomicLoad || !(order & RELEASES),
        RESTATED(v, MemorySemantics, 10868), "a load cannot release");
  CHECK(v, inst, !(semantics & AVAILABLE) || order & RELEASES, RESTATED(v, MemorySemantics, 10872),
        "MakeAvailable needs the Release or AcquireRelease order");
  CHECK(v, inst, !(semantics & VISIBLE) || order & ACQUIRES, RESTATED(v, MemorySemantics, 10873),
        "MakeVisible needs the Acquire or AcquireRelease order");
  CHECK(v, inst,
        !(semantics & VOLATILE) || grammar_opcode(v->grammar, opcode)->op_class == CLASS_Atomic,
        RESTATED(v, MemorySemantics, 10874), "a barrier cannot be Volatile");
  return true;
}

static bool check_vulkan_order(validator* v, spvp_inst inst, uint32_t semantics, uint32_t scope) {
  SpvOp opcode = spvp_opcode(v->m, inst);
  uint32_t order = semantics & ORDERS;
  CHECK(v, inst, order != SEQUENTIAL, VUID(MemorySemantics, 10866),
        "Vulkan has no SequentiallyConsistent order");
  CHECK(v, inst, order || opcode != SpvOpMemoryBarrier, VUID(MemorySemantics, 10869),
        "a memory barrier needs a memory order");
  CHECK(v, inst, !order || semantics & VULKAN_STORAGE, VUID(MemorySemantics, 10870),
        "a memory order needs UniformMemory, WorkgroupMemory, ImageMemory or OutputMemory");
  CHECK(v, inst, order || !(semantics & VULKAN_STORAGE), VUID(MemorySemantics, 10871),
        "semantics that name a storage class need a memory order");
  if (!v->vulkan) return true;
  uint64_t known_scope = 0;
  CHECK(v, inst,
        !order || !known_operand(v, inst, scope, &known_scope) || known_scope != SpvScopeInvocation,
        VUID(None, 04641), "the Invocation memory scope takes no memory order");
  CHECK(v, inst, opcode != SpvOpControlBarrierArriveINTEL || !(order & ACQUIRES),
        VUID(MemorySemantics, 13556), "arriving at a barrier cannot acquire");
  CHECK(v, inst, opcode != SpvOpControlBarrierWaitINTEL || !(order & RELEASES),
        VUID(MemorySemantics, 13557), "waiting at a barrier cannot release");
  return true;
}

static bool check_semantics(validator* v, spvp_inst inst, uint32_t index, uint32_t scope) {
  uint64_t bits = 0;
  if (!check_control(v, inst, index, "the memory semantics")) return false;
  if (!known_operand(v, inst, index, &bits)) return true;
  if (bits & SpvMemorySemanticsUniformMemoryMask &&
      !require_capability(v, inst, SpvCapabilityShader, "UniformMemory")) {
    return false;
  }
  if (bits & VULKAN_MODEL_ONLY &&
      !require_capability(v, inst, SpvCapabilityVulkanMemoryModel,
                          "each of OutputMemory, MakeAvailable, MakeVisible and Volatile")) {
    return false;
  }
  return check_order(v, inst, (uint32_t)bits) &&
         (!has_vulkan_order(v) || check_vulkan_order(v, inst, (uint32_t)bits, scope));
}

// A memory scope, and the semantics that follow it.
static bool check_ordering(validator* v, spvp_inst inst, uint32_t scope) {
  return check_memory_scope(v, inst, scope) && check_semantics(v, inst, scope + 1, scope);
}

// Atomics

static bool check_atomic_storage(validator* v, spvp_inst inst, SpvStorageClass storage) {
  uint32_t shared = STORAGE(Uniform) | STORAGE(Workgroup) | STORAGE(Image) |
                    STORAGE(StorageBuffer) | STORAGE(PhysicalStorageBuffer);
  uint32_t opencl = STORAGE(Function) | STORAGE(Workgroup) | STORAGE(CrossWorkgroup);
  if (v->opencl) {
    bool has_generic = v->env->family_version != SPIRV_VERSION(1, 2);
    return expect_storage(v, inst, 0, opencl | (has_generic ? STORAGE(Generic) : 0));
  }
  if (storage == SpvStorageClassTaskPayloadWorkgroupEXT) return true;
  // HLSL front ends give every parameter this storage class, whatever its arguments point into.
  if (storage == SpvStorageClassFunction && v->options->unlegalized) return true;
  CHECK(v, inst, !v->vulkan || STORAGE_BIT(storage) & shared, VUID(None, 04686),
        "Vulkan has no atomics in %s storage", enumerant_name(v, OPERAND_StorageClass, storage));
  uint32_t allowed = shared | opencl | STORAGE(Generic) | STORAGE(AtomicCounter);
  if (has_capability(v, SpvCapabilityShader)) allowed &= ~STORAGE(Function);
  return expect_storage(v, inst, 0, allowed);
}

static bool check_atomic_type(validator* v, spvp_inst inst, spvp_type type) {
  static const SpvCapability float_capabilities[2][3] = {
      {SpvCapabilityAtomicFloat16MinMaxEXT, SpvCapabilityAtomicFloat32MinMaxEXT,
       SpvCapabilityAtomicFloat64MinMaxEXT},
      {SpvCapabilityAtomicFloat16AddEXT, SpvCapabilityAtomicFloat32AddEXT,
       SpvCapabilityAtomicFloat64AddEXT},
  };
  const char* what = "an atomic operation on this type";
  uint32_t traits = traits_of(v->m, type);
  if (traits & VECTOR) {
    return expect_type(v, inst, type, FLOAT | W16 | VEC2 | VEC4, 0, "an atomic vector") &&
           require_capability(v, inst, SpvCapabilityAtomicFloat16VectorNV, what);
  }
  if (traits & INT) {
    return !(traits & W64) || require_capability(v, inst, SpvCapabilityInt64Atomics, what);
  }
  SpvOp opcode = spvp_opcode(v->m, inst);
  bool adds = opcode == SpvOpAtomicFAddEXT;
  if (!adds && opcode != SpvOpAtomicFMinEXT && opcode != SpvOpAtomicFMaxEXT) return true;
  uint32_t size = traits & W16 ? 0 : traits & W32 ? 1 : 2;
  return require_capability(v, inst, float_capabilities[adds][size], what);
}

static bool check_atomic(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  spvp_type type = spvp_type_of(m, inst) ? spvp_type_of(m, inst) : operand_type(m, inst, 3);
  return check_atomic_type(v, inst, type) &&
         check_atomic_storage(v, inst, spvp_storage_class(m, operand_type(m, inst, 0))) &&
         check_ordering(v, inst, 1);
}

static bool check_atomic_store(validator* v, spvp_inst inst) {
  return expect_type(v, inst, operand_type(v->m, inst, 0), POINTER_TO | SAME,
                     operand_type(v->m, inst, 3), "operand 'Pointer'") &&
         check_atomic(v, inst);
}

static bool check_atomic_flag(validator* v, spvp_inst inst) {
  return expect(v, inst, 0, TYPE(Pointer)) && check_atomic(v, inst);
}

static bool check_compare_exchange(validator* v, spvp_inst inst) {
  uint64_t equal = 0, unequal = 0;
  if (!check_atomic(v, inst) || !check_semantics(v, inst, 3, 1)) return false;
  if (!known_operand(v, inst, 3, &unequal)) return true;
  CHECK(v, inst, !(unequal & RELEASES), RESTATED(v, UnequalMemorySemantics, 10875),
        "the Unequal semantics cannot release");
  if (!known_operand(v, inst, 2, &equal)) return true;
  bool is_stronger =
      (unequal & SEQUENTIAL && !(equal & SEQUENTIAL)) || (unequal & ACQUIRE && !(equal & ORDERS));
  CHECK(v, inst, !is_stronger, RESTATED(v, UnequalMemorySemantics, 10876),
        "the Unequal semantics have a stronger order than the Equal");
  if (!has_vulkan_order(v)) return true;
  CHECK(v, inst, !(unequal & ~equal & VULKAN_STORAGE), VUID(UnequalMemorySemantics, 10877),
        "the Unequal semantics name a storage class that the Equal do not");
  CHECK(v, inst, !(unequal & ~equal & VISIBLE), VUID(UnequalMemorySemantics, 10878),
        "the Unequal semantics have MakeVisible and the Equal do not");
  return REQUIRE(v, inst, !((unequal ^ equal) & VOLATILE), VUID(UnequalMemorySemantics, 10879),
                 "both semantics must be Volatile, or neither");
}

// Barriers

static bool check_control_barrier(validator* v, spvp_inst inst) {
  bool is_split = spvp_opcode(v->m, inst) != SpvOpControlBarrier;
  if (is_split && v->vulkan &&
      !require_stages(v, inst, STAGE_COMPUTE | STAGE_KERNEL, "execution-model", "a split barrier"))
    return false;
  bool is_limited = !is_split && v->version < SPIRV_VERSION(1, 3);
  uint32_t stages =
      STAGE_TESS_CONTROL | STAGE_COMPUTE | STAGE_KERNEL | STAGE_TASK_NV | STAGE_MESH_NV;
  if (is_limited &&
      !require_stages(v, inst, stages, "execution-model", "before SPIR-V 1.3, OpControlBarrier")) {
    return false;
  }
  return check_execution_scope(v, inst, 0) && check_ordering(v, inst, 1);
}

static bool check_memory_barrier(validator* v, spvp_inst inst) {
  return check_ordering(v, inst, spvp_opcode(v->m, inst) == SpvOpMemoryNamedBarrier);
}

#define ATOMIC(name, type) \
  SIGNATURE(SpvOpAtomic##name, check_atomic, type, POINTER_TO | SAME, ANY, ANY, SAME)
#define COMPARE(name)                                                                             \
  SIGNATURE(SpvOpAtomic##name, check_compare_exchange, ONE_INT, POINTER_TO | SAME, ANY, ANY, ANY, \
            SAME, SAME)

const signature* synchronization_signature(SpvOp opcode) {
  switch (opcode) {
    ATOMIC(Load, INT | FLOAT | SCALAR)
    ATOMIC(Exchange, INT | FLOAT | LANES)
    ATOMIC(IIncrement, ONE_INT)
    ATOMIC(IDecrement, ONE_INT)
    ATOMIC(IAdd, ONE_INT)
    ATOMIC(ISub, ONE_INT)
    ATOMIC(SMin, ONE_INT)
    ATOMIC(UMin, ONE_INT)
    ATOMIC(SMax, ONE_INT)
    ATOMIC(UMax, ONE_INT)
    ATOMIC(And, ONE_INT)
    ATOMIC(Or, ONE_INT)
    ATOMIC(Xor, ONE_INT)
    ATOMIC(FAddEXT, FLOATS)
    ATOMIC(FMinEXT, FLOATS)
    ATOMIC(FMaxEXT, FLOATS)
    COMPARE(CompareExchange)
    COMPARE(CompareExchangeWeak)
    SIGNATURE(SpvOpAtomicStore, check_atomic_store, ANY, ANY, ANY, ANY, INT | FLOAT | SCALAR)
    SIGNATURE(SpvOpAtomicFlagTestAndSet, check_atomic_flag, ONE_BOOL, POINTER_TO | INT32)
    SIGNATURE(SpvOpAtomicFlagClear, check_atomic_flag, ANY, POINTER_TO | INT32)

    SIGNATURE(SpvOpControlBarrier, check_control_barrier, ANY)
    SIGNATURE(SpvOpControlBarrierArriveINTEL, check_control_barrier, ANY)
    SIGNATURE(SpvOpControlBarrierWaitINTEL, check_control_barrier, ANY)
    SIGNATURE(SpvOpMemoryBarrier, check_memory_barrier, ANY)
    SIGNATURE(SpvOpMemoryNamedBarrier, check_memory_barrier, ANY, TYPE(NamedBarrier))
    SIGNATURE(SpvOpNamedBarrierInitialize, NULL, TYPE(NamedBarrier), INT32)
    default:
      return NULL;
  }
}
