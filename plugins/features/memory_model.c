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
  if (spvp_is_splat_of(m, spvp_operand(m, inst, index), value)) return;
  spvp_type type = spvp_type_of(m, spvp_operand(m, inst, index));
  spvp_set_operand(m, inst, index, spvp_constant(m, type, value));
}

// The strongest order that semantics may have.
static uint32_t strongest_order(SpvOp opcode, uint32_t index) {
  // A failed compare-and-exchange, whose semantics come second, only reads.
  bool is_unequal = index == SPVP_MEMORY_SCOPE + 2;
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
  bool needs_order = opcode == SpvOpMemoryBarrier ||
                     (!spvp_has_trait(m, inst, SPVP_TRAIT_ATOMIC) && bits & (SHARED | OUTPUT));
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
  uint32_t scope = memory_scope_index(m, inst);
  // The old Device scope reached no further than this one does.
  if (spvp_is_splat_of(m, spvp_operand(m, inst, scope), SpvScopeDevice))
    set_constant(m, inst, scope, SpvScopeQueueFamily);
  uint32_t added = 0;
  if (spvp_has_trait(m, inst, SPVP_TRAIT_ATOMIC) &&
      qualifiers_of(m, known, spvp_accessed_pointer(m, inst)) & VOLATILE) {
    added = SpvMemorySemanticsVolatileMask;
  } else if (opcode == SpvOpControlBarrier && orders_outputs) {
    added = OUTPUT;
    if (spvp_is_splat_of(m, spvp_operand(m, inst, scope), SpvScopeInvocation)) {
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
  spvp_inst pointer = spvp_argument(m, inst, 1);
  spvp_type first = spvp_type_of(m, inst);
  spvp_type second = spvp_pointee_of(m, pointer);
  spvp_type pair = spvp_emit(m, spvp_at_end(m, SPVP_GLOBALS), SpvOpTypeStruct, 0, first, second);
  bool is_modf = spvp_glsl_opcode(m, inst) == GLSLstd450Modf;
  spvp_inst both =
      spvp_emit(m, at, SpvOpExtInst, pair, spvp_ext_set(m, inst),
                is_modf ? GLSLstd450ModfStruct : GLSLstd450FrexpStruct, spvp_argument(m, inst, 0));
  spvp_rewrite(m, inst, SpvOpCompositeExtract, first, both, 0);
  spvp_inst store = spvp_emit_store(m, at, pointer, spvp_emit_extract(m, at, both, 1));
  // An access through an address has to state its alignment.
  if (spvp_is_physical_pointer(m, spvp_type_of(m, pointer)))
    spvp_set_alignment(m, store, spvp_width(m, second) / 8);
  return store;
}

static void upgrade_access(spvp_module* m, spvp_inst inst, const spvp_map* known) {
  enum GLSLstd450 glsl = spvp_glsl_opcode(m, inst);
  if ((glsl == GLSLstd450Modf || glsl == GLSLstd450Frexp) &&
      qualifiers_of(m, known, spvp_argument(m, inst, 1))) {
    inst = expose_store(m, inst);
  }
  qualify_access(m, inst, qualifiers_of, known);
}

// In the old model, a barrier in this stage orders the outputs without saying so.
static bool is_tessellation_control(const spvp_module* m, spvp_inst entry) {
  if (spvp_entry_model(m, entry) != SpvExecutionModelTessellationControl) return false;
  spvp_foreach_input (m, entry, variable) {
    if (spvp_storage_of(m, variable) == SpvStorageClassOutput) return true;
  }
  return false;
}

spvp_status upgrade_memory_model(spvp_module* m) {
  spvp_inst model = spvp_first(m, SPVP_MEMORY_MODEL);
  if (spvp_model_memory(m, model) != SpvMemoryModelGLSL450) return SPVP_OK;
  if (m->version < SPIRV_1_3) {
    spvp_report(m, SPVP_WARNING, model,
                "The memory model stays, as Vulkan's needs SPIR-V 1.3. Compile for that version.");
    return SPVP_OK;
  }
  const spvp_map* known = find_qualifiers(m);
  const spvp_map* orders_outputs = functions_under(m, is_tessellation_control);
  spvp_foreach_inst_in_module (m, inst) {
    if (memory_scope_index(m, inst) == UINT32_MAX) {
      upgrade_access(m, inst, known);
    } else {
      upgrade_ordering(m, inst, known, spvp_get(orders_outputs, spvp_function_of(m, inst)));
    }
  }
  spvp_foreach_in (m, SPVP_DECORATIONS, decoration) {
    SpvDecoration kind = spvp_decoration_kind(m, decoration);
    if (kind == SpvDecorationCoherent || kind == SpvDecorationVolatile) spvp_remove(m, decoration);
  }
  spvp_set_operand(m, model, SPVP_MODEL_MEMORY, SpvMemoryModelVulkan);
  spvp_add_capability(m, SpvCapabilityVulkanMemoryModel);
  if (m->version < SPIRV_1_5) spvp_add_extension(m, "SPV_KHR_vulkan_memory_model");
  return SPVP_OK;
}
