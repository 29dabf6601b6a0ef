// The families of computational instructions, and the rules that one borrows from another.
#ifndef CORE_HOST_VALIDATE_INSTRUCTIONS_FAMILIES_H
#define CORE_HOST_VALIDATE_INSTRUCTIONS_FAMILIES_H

#include "core/host/validate/instructions/signature.h"

typedef struct computation_state {
  hash_map first_lines;  // from a DebugSource to where its lines start in `line_lengths`
  word_vec line_lengths;
  hash_map graph_keys;  // the names and ids that must be unique, each with its instruction
} computation_state;

computation_state* computation_state_of(validator* v);

// Each gives NULL for an instruction that it has no rule for.
const signature* arithmetic_signature(SpvOp opcode);
const signature* composite_signature(SpvOp opcode);
const signature* conversion_signature(SpvOp opcode);
const signature* cooperative_signature(SpvOp opcode);
const signature* graph_signature(SpvOp opcode);
const signature* group_signature(SpvOp opcode);
const signature* image_signature(SpvOp opcode);
const signature* pipe_signature(SpvOp opcode);
const signature* predicated_signature(SpvOp opcode);
const signature* ray_signature(SpvOp opcode);
const signature* stage_signature(SpvOp opcode);
const signature* synchronization_signature(SpvOp opcode);
const signature* tensor_signature(SpvOp opcode);
const signature* glsl_signature(uint32_t number);
const signature* opencl_signature(uint32_t number);

bool check_image_type(validator* v, spvp_inst inst);
bool check_debug_info(validator* v, spvp_inst inst, ext_set set);
bool check_debug_printf(validator* v, spvp_inst inst);
bool check_reflection(validator* v, spvp_inst inst);
bool check_graph_debug_info(validator* v, spvp_inst inst);

// The number that ends an import's name, as in "NonSemantic.ClspvReflection.5"; 0 if there is none.
uint32_t import_version(const validator* v, spvp_inst import);

// These take the index of an operand.
bool check_scope(validator* v, spvp_inst inst, uint32_t index);

// The shapes of a cooperative matrix and of the one that it is converted to.
bool check_matrix_conversion(validator* v, spvp_inst inst);

// For an instruction that takes derivatives, itself or to choose a level of detail.
bool check_derivative_stage(validator* v, spvp_inst inst);

// The bit of one of the storage classes that SPIR-V began with, or of PhysicalStorageBuffer.
#define STORAGE(name) STORAGE_BIT(SpvStorageClass##name)
#define STORAGE_BIT(storage)                                                  \
  ((storage) <= SpvStorageClassStorageBuffer           ? 1U << (storage) % 32 \
   : (storage) == SpvStorageClassPhysicalStorageBuffer ? 1U << 31             \
                                                       : 0U)

// Checks that an operand, or the RESULT, points into one of a union of STORAGE bits.
bool expect_storage(validator* v, spvp_inst inst, uint32_t index, uint32_t allowed);

// Checks that an operand, or the RESULT, is an unsigned 64-bit integer or a pair of 32-bit ones.
bool expect_64_bits(validator* v, spvp_inst inst, uint32_t index);

// Checks that the result type is not one that the capabilities allow only for storage.
bool result_is_computable(validator* v, spvp_inst inst);

// Reports that `what` needs the capability, unless it is declared.
bool require_capability(validator* v, spvp_inst inst, SpvCapability capability, const char* what);

#endif
