// Finds the signature of a computational instruction in its family's table, and checks it.
#include "core/host/validate/instructions/families.h"
#include "core/host/validate/rules.h"

computation_state* computation_state_of(validator* v) {
  if (!v->computation_state) {
    v->computation_state = ARENA_NEW(&v->memory, computation_state, 1);
    v->computation_state->first_lines.heap = v->computation_state->graph_keys.heap = v->ir->heap;
  }
  return v->computation_state;
}

void release_computation_state(validator* v) {
  if (!v->computation_state) return;
  hash_map_free(&v->computation_state->first_lines);
  hash_map_free(&v->computation_state->graph_keys);
  heap_free(v->ir->heap, v->computation_state->line_lengths.items);
}

bool expect_storage(validator* v, spvp_inst inst, uint32_t index, uint32_t allowed) {
  const spvp_module* m = v->m;
  spvp_type type = index == RESULT ? spvp_type_of(m, inst) : operand_type(m, inst, index);
  SpvStorageClass storage = spvp_storage_class(m, component_of(m, type));
  if (STORAGE_BIT(storage) & allowed) return true;
  const char* names = "";
  for (; allowed; allowed &= allowed - 1) {
    uint32_t bit = (uint32_t)__builtin_ctz(allowed);
    uint32_t value = bit == 31 ? SpvStorageClassPhysicalStorageBuffer : bit;
    names = add_choice(v, names, enumerant_name(v, OPERAND_StorageClass, value), allowed);
  }
  return invalid(v, inst, "storage-class", "%s has type %s, but must point into %s storage",
                 operand_label(v, inst, index), name_of(v, type), names);
}

bool expect_64_bits(validator* v, spvp_inst inst, uint32_t index) {
  spvp_type type = index == RESULT ? spvp_type_of(v->m, inst) : operand_type(v->m, inst, index);
  return expect(v, inst, index, UINT | (type_fits(v->m, type, VECTOR) ? W32 | VEC2 : W64 | SCALAR));
}

bool result_is_computable(validator* v, spvp_inst inst) {
  spvp_type type = spvp_type_of(v->m, inst);
  return REQUIRE(v, inst, !v->storage_only || !type_is_storage_only(v, type), "small-type",
                 "%s holds an 8- or 16-bit type that may only be loaded, stored and widened; "
                 "declare Int8, Int16 or Float16 to compute with it",
                 name_of(v, type));
}

bool require_capability(validator* v, spvp_inst inst, SpvCapability capability, const char* what) {
  return REQUIRE(v, inst, has_capability(v, capability), "capability", "%s needs the %s capability",
                 what, enumerant_name(v, OPERAND_Capability, capability));
}

// The grammar's classes do not tell the extensions' instructions apart.
__attribute__((noinline)) static const signature* extension_signature(SpvOp opcode) {
  static const signature* (*const families[])(SpvOp) = {
      ray_signature,   stage_signature, cooperative_signature, tensor_signature,
      image_signature, graph_signature, arithmetic_signature,  pipe_signature,
  };
  const signature* row = NULL;
  for (size_t i = 0; !row && i < COUNT_OF(families); i++) row = families[i](opcode);
  return row;
}

static const signature* class_signature(opcode_class op_class, SpvOp opcode) {
  switch (op_class) {
    case CLASS_Arithmetic:
    case CLASS_Bit:
    case CLASS_Relational_and_Logical:
      return arithmetic_signature(opcode);
    case CLASS_Composite:
      return composite_signature(opcode);
    case CLASS_Conversion:
      return conversion_signature(opcode);
    case CLASS_Image:
      return image_signature(opcode);
    case CLASS_Atomic:
    case CLASS_Barrier:
      return synchronization_signature(opcode);
    case CLASS_Group:
    case CLASS_Non_Uniform:
      return group_signature(opcode);
    default:
      return NULL;
  }
}

__attribute__((noinline)) static void check_extended(validator* v, spvp_inst inst) {
  uint32_t number = spvp_operand(v->m, inst, 1);
  const signature* row = NULL;
  if (spvp_set_of(v->m, inst) == SPVP_SET_GLSL) {
    row = glsl_signature(number);
  } else {
    ext_set set = ir_ext_set(v->ir, inst);
    if (set == EXT_SET_OPENCL_STD) row = opencl_signature(number);
    if (set == EXT_SET_UNKNOWN_NON_SEMANTIC &&
        is_graph_debug_info(v->m, spvp_operand(v->m, inst, 0)))
      check_graph_debug_info(v, inst);
    const grammar_entry* added =
        set < EXT_SET_COUNT ? NULL : grammar_ext_inst(v->grammar, set, number);
    if (added) check_opcode_enabled(v, inst, added);
    if (set == EXT_SET_DEBUG_PRINTF) check_debug_printf(v, inst);
    if (set == EXT_SET_CLSPV_REFLECTION) check_reflection(v, inst);
    if (set == EXT_SET_SHADER_DEBUG_INFO || set == EXT_SET_OPENCL_DEBUG_INFO) {
      check_debug_info(v, inst, set);
    }
  }
  if (row) check_signature(v, inst, row, 2);
}

void check_computation(validator* v, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(v->m, inst);
  if (opcode_is_ext_inst(opcode)) {
    check_extended(v, inst);
    return;
  }
  const signature* row = class_signature(grammar_opcode(v->grammar, opcode)->op_class, opcode);
  if (!row) row = extension_signature(opcode);
  if (row) check_signature(v, inst, row, 0);
}
