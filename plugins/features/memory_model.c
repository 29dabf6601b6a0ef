// Moves a shader from the GLSL450 memory model to Vulkan's, in which each access says for itself
// what decorations said before, and nothing is ordered implicitly.
#include "plugins/features/features.h"

enum {
  ACQUIRE = SpvMemorySemanticsAcquireMask,
  RELEASE = SpvMemorySemanticsReleaseMask,
  BOTH = SpvMemorySemanticsAcquireReleaseMask,
  SEQUENTIAL = SpvMemorySemanticsSequentiallyConsistentMask,
  ORDERS = ACQUIRE | RELEASE | BOTH | SEQUENTIAL,
  OUTPUT = SpvMemorySemanticsOutputMemoryMask,
  SHARED = SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsWorkgroupMemoryMask |
           SpvMemorySemanticsImageMemoryMask,
};

static void set_constant(spvp_module* m, spvp_inst inst, uint32_t index, uint32_t value) {
  if (operand_is(m, inst, index, value)) return;
  spvp_type type = spvp_type_of(m, spvp_operand(m, inst, index));
  spvp_set_operand(m, inst, index, spvp_constant(m, type, value));
}

// The strongest order that semantics may have.
static uint32_t strongest_order(SpvOp opcode, uint32_t index) {
  bool is_unequal = index == 3;
  if (is_unequal || opcode == SpvOpAtomicLoad || opcode == SpvOpControlBarrierWaitINTEL) {
    return ACQUIRE;
  }
  return opcode == SpvOpAtomicStore || opcode == SpvOpControlBarrierArriveINTEL ? RELEASE : BOTH;
}

// The new model has no sequential consistency, and wants an order and a storage class together.
static void upgrade_semantics(spvp_module* m, spvp_inst inst, uint32_t index, uint32_t added) {
  SpvOp opcode = spvp_opcode(m, inst);
  if (!spvp_is_scalar_constant(m, spvp_operand(m, inst, index))) return;
  uint32_t bits = (uint32_t)spvp_constant_bits(m, spvp_operand(m, inst, index)) | added;
  bool needs_order =
      opcode == SpvOpMemoryBarrier || (!is_atomic(opcode) && bits & (SHARED | OUTPUT));
  if (bits & SEQUENTIAL || (needs_order && !(bits & ORDERS))) {
    bits = (bits & ~ORDERS) | strongest_order(opcode, index);
  }
  if (!(bits & ORDERS)) bits &= ~SHARED;
  if (bits & ORDERS && !(bits & (SHARED | OUTPUT))) bits |= SHARED;
  set_constant(m, inst, index, bits);
}

static void upgrade_ordering(spvp_module* m, spvp_inst inst, const spvp_map* known,
                             bool orders_outputs) {
  SpvOp opcode = spvp_opcode(m, inst);
  uint32_t scope = memory_scope_index(opcode);
  // The old Device scope reached no further than this one does.
  if (operand_is(m, inst, scope, SpvScopeDevice)) set_constant(m, inst, scope, SpvScopeQueueFamily);
  uint32_t added = 0;
  if (is_atomic(opcode) && qualities_of(m, known, spvp_operand(m, inst, 0)) & VOLATILE) {
    added = SpvMemorySemanticsVolatileMask;
  } else if (opcode == SpvOpControlBarrier && orders_outputs) {
    added = OUTPUT;
    if (operand_is(m, inst, scope, SpvScopeInvocation)) {
      set_constant(m, inst, scope, SpvScopeWorkgroup);
    }
  }
  upgrade_semantics(m, inst, scope + 1, added);
  if (opcode == SpvOpAtomicCompareExchange || opcode == SpvOpAtomicCompareExchangeWeak) {
    upgrade_semantics(m, inst, scope + 2, added);
  }
}

// Modf and Frexp write through a pointer, with no operand to say how. Returns the new store.
static spvp_inst expose_store(spvp_module* m, spvp_inst inst) {
  spvp_cursor at = spvp_before(m, inst);
  spvp_inst pointer = spvp_operand(m, inst, 3);
  spvp_type first = spvp_type_of(m, inst);
  spvp_type second = spvp_pointee_of(m, pointer);
  spvp_type pair = spvp_emit(m, spvp_at_end(m, SPVP_GLOBALS), SpvOpTypeStruct, 0, first, second);
  bool is_modf = spvp_glsl_opcode(m, inst) == GLSLstd450Modf;
  spvp_inst both =
      spvp_emit(m, at, SpvOpExtInst, pair, spvp_operand(m, inst, 0),
                is_modf ? GLSLstd450ModfStruct : GLSLstd450FrexpStruct, spvp_operand(m, inst, 2));
  spvp_rewrite(m, inst, SpvOpCompositeExtract, first, both, 0);
  spvp_inst stored = spvp_emit(m, at, SpvOpCompositeExtract, second, both, 1);
  if (!spvp_is_physical_pointer(m, spvp_type_of(m, pointer))) {
    return spvp_emit(m, at, SpvOpStore, 0, pointer, stored);
  }
  // An access through an address has to state its alignment.
  return spvp_emit(m, at, SpvOpStore, 0, pointer, stored, SpvMemoryAccessAlignedMask,
                   spvp_width(m, second) / 8);
}

static void upgrade_access(spvp_module* m, spvp_inst inst, const spvp_map* known) {
  enum GLSLstd450 glsl = spvp_glsl_opcode(m, inst);
  if ((glsl == GLSLstd450Modf || glsl == GLSLstd450Frexp) &&
      qualities_of(m, known, spvp_operand(m, inst, 3))) {
    inst = expose_store(m, inst);
  }
  qualify_access(m, inst, qualities_of, known);
}

// There a barrier used to order the outputs without saying so.
static bool is_tessellation_control(const spvp_module* m, spvp_inst entry) {
  if (spvp_operand(m, entry, 0) != SpvExecutionModelTessellationControl) return false;
  spvp_foreach_reference (m, entry, i) {
    spvp_type type = spvp_type_of(m, spvp_operand(m, entry, i));
    if (spvp_storage_class(m, type) == SpvStorageClassOutput) return true;
  }
  return false;
}

spvp_status upgrade_memory_model(spvp_module* m) {
  spvp_inst model = spvp_first(m, SPVP_MEMORY_MODEL);
  if (spvp_operand(m, model, 1) != SpvMemoryModelGLSL450) return SPVP_OK;
  if (m->version < SPIRV_1_3) {
    spvp_report(m, SPVP_WARNING, model,
                "The memory model stays, as Vulkan's needs SPIR-V 1.3. Compile for that version.");
    return SPVP_OK;
  }
  const spvp_map* known = find_qualities(m);
  const spvp_map* orders_outputs = functions_under(m, is_tessellation_control);
  spvp_foreach_function (m, function) {
    spvp_foreach_inst (m, function, inst) {
      if (memory_scope_index(spvp_opcode(m, inst)) == UINT32_MAX) {
        upgrade_access(m, inst, known);
      } else {
        upgrade_ordering(m, inst, known, spvp_get(orders_outputs, function));
      }
    }
  }
  spvp_foreach_in (m, SPVP_DECORATIONS, decoration) {
    SpvDecoration kind = spvp_decoration_kind(m, decoration);
    if (kind == SpvDecorationCoherent || kind == SpvDecorationVolatile) spvp_remove(m, decoration);
  }
  spvp_set_operand(m, model, 1, SpvMemoryModelVulkan);
  spvp_add_capability(m, SpvCapabilityVulkanMemoryModel);
  if (m->version < SPIRV_1_5) spvp_add_extension(m, "SPV_KHR_vulkan_memory_model");
  return SPVP_OK;
}
