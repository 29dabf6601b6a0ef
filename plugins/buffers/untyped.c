// Converts to SPV_KHR_untyped_pointers. First each instruction that relied on its pointer's type is
// made to state that type itself. Then the pointer types are exchanged.
//
//   %p = OpAccessChain %_ptr_float %b %int_0    %p = OpUntypedAccessChainKHR %_ptr %Block %b %int_0
#include "plugins/buffers/buffers.h"

typedef struct converter {
  spvp_module* m;
  bool converts_workgroup, converts_uniform;

} converter;

static bool is_converted(const converter* c, spvp_type type) {
  if (spvp_opcode(c->m, type) != SpvOpTypePointer) return false;
  SpvStorageClass storage = spvp_storage_class(c->m, type);
  return storage == SpvStorageClassStorageBuffer ||
         (storage == SpvStorageClassUniform && c->converts_uniform) ||
         storage == SpvStorageClassPushConstant ||
         storage == SpvStorageClassPhysicalStorageBuffer ||
         (storage == SpvStorageClassWorkgroup && c->converts_workgroup);
}

// The result is 0 unless the value is a pointer that is converted.
static spvp_type converted_pointee(const converter* c, spvp_inst value) {
  return is_converted(c, spvp_type_of(c->m, value)) ? spvp_pointee_of(c->m, value) : 0;
}

static bool has_workgroup_layout(const spvp_module* m) {
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    if (spvp_opcode(m, inst) == SpvOpVariable &&
        spvp_storage_of(m, inst) == SpvStorageClassWorkgroup &&
        !spvp_decoration(m, spvp_pointee_of(m, inst), SpvDecorationBlock)) {
      return false;
    }
  }
  return spvp_has_capability(m, SpvCapabilityWorkgroupMemoryExplicitLayoutKHR);
}

// Behind an untyped pointer, spirv-val holds a BufferBlock to the layout of a uniform buffer.
static bool has_no_buffer_block(spvp_module* m) {
  spvp_foreach_in (m, SPVP_DECORATIONS, decoration) {
    if (spvp_decoration_kind(m, decoration) != SpvDecorationBufferBlock) continue;
    spvp_report(m, SPVP_WARNING, decoration,
                "Uniform pointers stay typed, as this is a BufferBlock. Compile for SPIR-V 1.3.");
    return false;
  }
  return true;
}

static void insert_type(spvp_module* m, spvp_inst inst, SpvOp opcode, uint32_t at, spvp_type type) {
  spvp_list words = {0};
  spvp_push_all(m, &words, spvp_operands(m, inst, 0));
  spvp_insert(m, &words, at, type);
  spvp_rewrite_span(m, inst, opcode, spvp_type_of(m, inst), spvp_list_span(&words));
}

// A cooperative matrix's stride counted elements, and will count bytes.
static void scale_stride(spvp_module* m, spvp_inst access, spvp_type element) {
  uint32_t at = spvp_mask_index(m, access) - 1;
  spvp_inst stride = spvp_operand(m, access, at);
  uint64_t bytes = spvp_layout_of(m, element, SPVP_LAYOUT_SCALAR, NULL).size;
  if (!stride || bytes == 1) return;

  spvp_type type = spvp_type_of(m, stride);
  if (spvp_width(m, type) < 32) {
    type = spvp_int_type(m, 32, false);
    stride = spvp_emit(m, spvp_before(m, access), SpvOpUConvert, type, stride);
  }
  spvp_inst size = spvp_constant(m, type, bytes);
  spvp_set_operand(m, access, at,
                   spvp_emit_folded(m, access, SpvOpIMul, type, SPVP_WORDS(stride, size)));
}

static SpvOp untyped_opcode(SpvOp opcode) {
  static const SpvOp pairs[][2] = {
      {SpvOpAccessChain, SpvOpUntypedAccessChainKHR},
      {SpvOpInBoundsAccessChain, SpvOpUntypedInBoundsAccessChainKHR},
      {SpvOpPtrAccessChain, SpvOpUntypedPtrAccessChainKHR},
      {SpvOpInBoundsPtrAccessChain, SpvOpUntypedInBoundsPtrAccessChainKHR},
      {SpvOpArrayLength, SpvOpUntypedArrayLengthKHR}};
  for (size_t i = 0; i < SPVP_COUNT(pairs); i++) {
    if (pairs[i][0] == opcode) return pairs[i][1];
  }
  return SpvOpNop;
}

// Whether it means the same for an untyped pointer.
static bool ignores_pointee(const spvp_module* m, spvp_inst inst) {
  switch (spvp_opcode(m, inst)) {
    case SpvOpBitcast:
    case SpvOpCompositeConstruct:
    case SpvOpCompositeInsert:
    case SpvOpConvertPtrToU:
    case SpvOpCopyMemorySized:
    case SpvOpCopyObject:
    case SpvOpFunctionCall:
    case SpvOpLoad:
    case SpvOpPhi:
    case SpvOpPtrEqual:
    case SpvOpPtrNotEqual:
    case SpvOpReturnValue:
    case SpvOpSelect:
    case SpvOpUntypedArrayLengthKHR:
    case SpvOpVariable:
      return true;
    case SpvOpStore:  // a rounded conversion must be stored through a pointer to 16-bit floats
      return !spvp_decoration(m, spvp_store_object(m, inst), SpvDecorationFPRoundingMode);
    case SpvOpExtInst:
      return spvp_is_non_semantic_set(m, spvp_ext_set(m, inst));
    default:
      return spvp_has_trait(m, inst, SPVP_TRAIT_ATOMIC | SPVP_TRAIT_UNTYPED);
  }
}

// False if the instruction needs a typed pointer.
static bool convert_code(converter* c, spvp_inst inst) {
  spvp_module* m = c->m;
  spvp_type type = 0;
  spvp_foreach_input (m, inst, operand) type = type ? type : converted_pointee(c, operand);
  if (!type) return true;
  SpvOp opcode = spvp_opcode(m, inst);
  if (untyped_opcode(opcode)) {
    // A base type may not be a pointer. Such a chain only steps by the stride, so any type will do.
    if (spvp_is_pointer(m, type)) type = spvp_vector_type(m, spvp_int_type(m, 32, false), 2);
    if (converted_pointee(c, spvp_chain_base(m, inst)))
      insert_type(m, inst, untyped_opcode(opcode), SPVP_UNTYPED_BASE_TYPE, type);
  } else if (opcode == SpvOpCopyMemory) {
    spvp_split_copy(m, inst);  // only loads and stores may take an untyped pointer to a matrix
  } else if (opcode == SpvOpCooperativeMatrixLoadKHR || opcode == SpvOpCooperativeMatrixStoreKHR) {
    scale_stride(m, inst, type);
  } else if (opcode == SpvOpCopyObject && !spvp_is(m, inst, SPVP_DECORATED)) {
    spvp_replace(m, inst, spvp_source(m, inst));  // only chains may lead to a matrix
  } else {
    return ignores_pointee(m, inst);
  }
  return true;
}

// spirv-val refuses a DebugGlobalVariable that names an untyped variable. One gets DebugInfoNone
// when what it names is removed, so it is given a placeholder, which is then removed.
static void detach_debug_info(spvp_module* m, spvp_inst variable) {
  spvp_foreach_attachment (m, variable, use) {
    spvp_inst user = spvp_user(m, use);
    if (!spvp_is(m, user, SPVP_DEBUG_INFO)) continue;
    spvp_inst placeholder = spvp_emit(m, spvp_before(m, variable), SpvOpVariable,
                                      spvp_type_of(m, variable), spvp_storage_of(m, variable));
    spvp_set_operand(m, user, spvp_use_index(m, use), placeholder);
    spvp_remove(m, placeholder);
  }
}

// Returns an instruction that stands in the way, or 0.
static spvp_inst convert_instructions(converter* c) {
  spvp_module* m = c->m;
  spvp_foreach_inst_in_module (m, inst) {
    if (!convert_code(c, inst)) return inst;
  }
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    spvp_type type = spvp_type_of(m, inst);
    if (spvp_opcode(m, inst) != SpvOpVariable || !is_converted(c, type)) continue;
    if (spvp_is_preserved(m, inst)) {
      spvp_report(m, SPVP_ERROR, inst, "This variable has to change, but `preserve` protects it.");
    }
    detach_debug_info(m, inst);
    insert_type(m, inst, SpvOpUntypedVariableKHR, SPVP_UNTYPED_DATA_TYPE, spvp_pointee(m, type));
  }
  return 0;
}

// Pointers with a stride stay apart. Function types that become equal are merged.
static void convert_types(converter* c, const spvp_list* pointers) {
  spvp_module* m = c->m;
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    if (spvp_opcode(m, inst) == SpvOpTypeForwardPointer &&
        is_converted(c, spvp_forward_pointer_type(m, inst))) {
      spvp_remove(m, inst);
    }
  }
  spvp_foreach (*pointers, type) {
    SpvStorageClass storage = spvp_storage_class(m, type);
    if (spvp_is(m, type, SPVP_DECORATED)) {
      spvp_rewrite(m, type, SpvOpTypeUntypedPointerKHR, 0, storage);
      spvp_move(m, type, spvp_at_start(m, SPVP_GLOBALS));
    } else {
      spvp_substitute(m, type, spvp_intern(m, SpvOpTypeUntypedPointerKHR, 0, storage));
    }
  }
  spvp_foreach_in (m, SPVP_GLOBALS, type) {
    if (spvp_opcode(m, type) != SpvOpTypeFunction) continue;
    spvp_substitute(m, type, spvp_intern_span(m, SpvOpTypeFunction, 0, spvp_operands(m, type, 0)));
  }
}

spvp_status convert_to_untyped(spvp_module* m) {
  converter c = {m, has_workgroup_layout(m), has_no_buffer_block(m)};
  spvp_list pointers = {0};
  spvp_foreach_in (m, SPVP_GLOBALS, type) {
    if (is_converted(&c, type)) spvp_push(m, &pointers, type);
  }
  if (!pointers.count || !spvp_is_structured(m)) return SPVP_OK;
  uint32_t before = spvp_savepoint(m);
  spvp_inst obstacle = convert_instructions(&c);
  if (obstacle) {
    spvp_roll_back(m, before);
    spvp_report(m, SPVP_WARNING, obstacle, "Nothing is converted, as this needs a typed pointer.");
    return SPVP_OK;
  }
  convert_types(&c, &pointers);
  spvp_add_capability(m, SpvCapabilityUntypedPointersKHR);
  spvp_add_extension(m, "SPV_KHR_untyped_pointers");
  return SPVP_OK;
}
