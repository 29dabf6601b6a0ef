// Converts to SPV_KHR_untyped_pointers. First each instruction that relied on its pointer's type is
// made to state that type itself. Then the pointer types are exchanged.

#include "plugins/buffers/buffers.h"

typedef struct converter {
  spvp_module* m;
  bool converts_workgroup, converts_uniform;
  spvp_list words;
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

// 0 unless the operand is a pointer that is converted.
static spvp_type pointee_at(const converter* c, spvp_inst inst, uint32_t at) {
  spvp_type type = spvp_type_of(c->m, spvp_operand(c->m, inst, at));
  return is_converted(c, type) ? spvp_pointee(c->m, type) : 0;
}

static bool has_workgroup_layout(const spvp_module* m) {
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    if (spvp_opcode(m, inst) == SpvOpVariable &&
        spvp_operand(m, inst, 0) == SpvStorageClassWorkgroup &&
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

static void insert_type(converter* c, spvp_inst inst, SpvOp opcode, uint32_t at, spvp_type type) {
  spvp_module* m = c->m;
  c->words.count = 0;
  spvp_push_all(m, &c->words, spvp_span_of(spvp_operands(m, inst, 0).items, at));
  spvp_push(m, &c->words, type);
  spvp_push_all(m, &c->words, spvp_operands(m, inst, at));
  spvp_rewrite_span(m, inst, opcode, spvp_type_of(m, inst), spvp_list_span(&c->words));
}

// Appends the memory operands that start at `at`, less one flag, and returns where they end.
static uint32_t push_memory_operands(converter* c, spvp_inst copy, uint32_t at, uint32_t without) {
  spvp_module* m = c->m;
  const uint32_t have_parameters =
      SpvMemoryAccessAlignedMask | SpvMemoryAccessMakePointerAvailableMask |
      SpvMemoryAccessMakePointerVisibleMask | SpvMemoryAccessAliasScopeINTELMaskMask |
      SpvMemoryAccessNoAliasINTELMaskMask;
  uint32_t mask = spvp_operand(m, copy, at++);
  if (mask & ~without) spvp_push(m, &c->words, mask & ~without);
  for (uint32_t flag = 1; flag; flag <<= 1) {
    if (!(mask & flag & have_parameters)) continue;
    if (flag != without) spvp_push(m, &c->words, spvp_operand(m, copy, at));
    at++;
  }
  return at;
}

// Only loads and stores may take an untyped pointer to a matrix.
static void expand_copy(converter* c, spvp_inst copy, spvp_type type) {
  spvp_module* m = c->m;
  uint32_t source_at = push_memory_operands(c, copy, 2, 0);
  if (source_at >= spvp_operand_count(m, copy)) source_at = 2;
  c->words.count = 0;
  spvp_push(m, &c->words, spvp_operand(m, copy, 1));
  push_memory_operands(c, copy, source_at, SpvMemoryAccessMakePointerAvailableMask);
  spvp_inst value =
      spvp_emit_span(m, spvp_before(m, copy), SpvOpLoad, type, spvp_list_span(&c->words));
  c->words.count = 0;
  spvp_push_all(m, &c->words, SPVP_WORDS(spvp_operand(m, copy, 0), value));
  push_memory_operands(c, copy, 2, SpvMemoryAccessMakePointerVisibleMask);
  spvp_rewrite_span(m, copy, SpvOpStore, 0, spvp_list_span(&c->words));
}

// A cooperative matrix's stride counted elements, and will count bytes.
static void scale_stride(spvp_module* m, spvp_inst access, uint32_t at, spvp_type element) {
  spvp_inst stride = spvp_operand(m, access, at);
  uint64_t bytes = spvp_layout_of(m, element, SPVP_LAYOUT_SCALAR, NULL).size;
  if (!stride || bytes == 1) return;
  spvp_cursor here = spvp_before(m, access);
  spvp_type type = spvp_type_of(m, stride);
  if (spvp_width(m, type) < 32) {
    type = spvp_int_type(m, 32, false);
    stride = spvp_emit(m, here, SpvOpUConvert, type, stride);
  }
  spvp_inst size = spvp_constant(m, type, bytes);
  spvp_inst scaled = spvp_evaluate(m, access, SpvOpIMul, type, SPVP_WORDS(stride, size));
  if (!scaled) scaled = spvp_emit(m, here, SpvOpIMul, type, stride, size);
  spvp_set_operand(m, access, at, scaled);
}

static SpvOp untyped_twin(SpvOp opcode) {
  static const SpvOp twins[][2] = {
      {SpvOpAccessChain, SpvOpUntypedAccessChainKHR},
      {SpvOpInBoundsAccessChain, SpvOpUntypedInBoundsAccessChainKHR},
      {SpvOpPtrAccessChain, SpvOpUntypedPtrAccessChainKHR},
      {SpvOpInBoundsPtrAccessChain, SpvOpUntypedInBoundsPtrAccessChainKHR},
      {SpvOpArrayLength, SpvOpUntypedArrayLengthKHR}};
  for (size_t i = 0; i < sizeof twins / sizeof twins[0]; i++) {
    if (twins[i][0] == opcode) return twins[i][1];
  }
  return SpvOpNop;
}

// Whether it means the same for an untyped pointer.
static bool ignores_pointee(const spvp_module* m, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(m, inst);
  switch (opcode) {
    case SpvOpAtomicFAddEXT:
    case SpvOpAtomicFMaxEXT:
    case SpvOpAtomicFMinEXT:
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
    case SpvOpUntypedAccessChainKHR:
    case SpvOpUntypedArrayLengthKHR:
    case SpvOpUntypedInBoundsAccessChainKHR:
    case SpvOpUntypedInBoundsPtrAccessChainKHR:
    case SpvOpUntypedPtrAccessChainKHR:
    case SpvOpVariable:
      return true;
    case SpvOpStore:  // a rounded conversion must be stored through a pointer to 16-bit floats
      return !spvp_decoration(m, spvp_operand(m, inst, 1), SpvDecorationFPRoundingMode);
    case SpvOpExtInst:
      return spvp_is_non_semantic_set(m, spvp_operand(m, inst, 0));
    default:
      return opcode >= SpvOpAtomicLoad && opcode <= SpvOpAtomicXor;
  }
}

// False if the instruction needs a typed pointer.
static bool convert_code(converter* c, spvp_inst inst) {
  spvp_module* m = c->m;
  spvp_type type = 0;
  spvp_foreach_reference (m, inst, i) type = type ? type : pointee_at(c, inst, i);
  if (!type) return true;
  SpvOp opcode = spvp_opcode(m, inst);
  if (untyped_twin(opcode)) {
    // A base type may not be a pointer. Such a chain only steps by the stride, so any type will do.
    if (spvp_is_pointer(m, type)) type = spvp_vector_type(m, spvp_int_type(m, 32, false), 2);
    if (pointee_at(c, inst, 0)) insert_type(c, inst, untyped_twin(opcode), 0, type);
  } else if (opcode == SpvOpCopyMemory) {
    expand_copy(c, inst, type);
  } else if (opcode == SpvOpCooperativeMatrixLoadKHR || opcode == SpvOpCooperativeMatrixStoreKHR) {
    scale_stride(m, inst, opcode == SpvOpCooperativeMatrixLoadKHR ? 2 : 3, type);
  } else if (opcode == SpvOpCopyObject && !spvp_is(m, inst, SPVP_DECORATED)) {
    spvp_replace(m, inst, spvp_operand(m, inst, 0));  // only chains may lead to a matrix
  } else {
    return ignores_pointee(m, inst);
  }
  return true;
}

// spirv-val refuses a DebugGlobalVariable that names an untyped variable. One gets DebugInfoNone
// when what it names is removed, so it is given a stand-in to lose.
static void detach_debug_info(spvp_module* m, spvp_inst variable) {
  spvp_foreach_attachment (m, variable, use) {
    spvp_inst user = spvp_user(m, use);
    if (!spvp_is(m, user, SPVP_DEBUG_INFO)) continue;
    spvp_inst stand_in = spvp_emit(m, spvp_before(m, variable), SpvOpVariable,
                                   spvp_type_of(m, variable), spvp_operand(m, variable, 0));
    spvp_set_operand(m, user, spvp_use_index(m, use), stand_in);
    spvp_remove(m, stand_in);
  }
}

// Returns an instruction that stands in the way, or 0.
static spvp_inst convert_instructions(converter* c) {
  spvp_module* m = c->m;
  spvp_foreach_function (m, function) {
    spvp_foreach_inst (m, function, inst) {
      if (!convert_code(c, inst)) return inst;
    }
  }
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    spvp_type type = spvp_type_of(m, inst);
    if (spvp_opcode(m, inst) != SpvOpVariable || !is_converted(c, type)) continue;
    if (spvp_is_preserved(m, inst)) {
      spvp_report(m, SPVP_ERROR, inst, "This variable has to change, but `preserve` protects it.");
    }
    detach_debug_info(m, inst);
    insert_type(c, inst, SpvOpUntypedVariableKHR, 1, spvp_pointee(m, type));
  }
  return 0;
}

static void merge_into(spvp_module* m, spvp_type type, spvp_type twin) {
  if (twin == type) return;
  spvp_redirect_uses(m, type, twin);
  spvp_remove(m, type);
}

// Pointers with a stride stay apart. Function types that become equal are merged.
static void convert_types(converter* c, const spvp_list* pointers) {
  spvp_module* m = c->m;
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    if (spvp_opcode(m, inst) == SpvOpTypeForwardPointer &&
        is_converted(c, spvp_operand(m, inst, 0))) {
      spvp_remove(m, inst);
    }
  }
  spvp_foreach (*pointers, type) {
    uint32_t storage = spvp_operand(m, type, 0);
    if (spvp_is(m, type, SPVP_DECORATED)) {
      spvp_rewrite(m, type, SpvOpTypeUntypedPointerKHR, 0, storage);
      spvp_move(m, type, spvp_at_start(m, SPVP_GLOBALS));
    } else {
      merge_into(m, type, spvp_intern(m, SpvOpTypeUntypedPointerKHR, 0, storage));
    }
  }
  spvp_foreach_in (m, SPVP_GLOBALS, type) {
    if (spvp_opcode(m, type) != SpvOpTypeFunction) continue;
    c->words.count = 0;
    spvp_push_all(m, &c->words, spvp_operands(m, type, 0));
    merge_into(m, type, spvp_intern_span(m, SpvOpTypeFunction, 0, spvp_list_span(&c->words)));
  }
}

spvp_status convert_to_untyped(spvp_module* m) {
  converter c = {m, has_workgroup_layout(m), has_no_buffer_block(m), {0}};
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
