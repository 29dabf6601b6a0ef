// The loads and stores of SPV_INTEL_predicated_io.
#include "core/host/validate/instructions/families.h"

enum { MEMORY_OPERANDS = 3 };

static bool check_predicated(validator* v, spvp_inst inst) {
  const spvp_module* m = v->m;
  spvp_type pointee = spvp_pointee(m, operand_type(m, inst, 0));  // 0 for an untyped pointer
  spvp_type data = spvp_type_of(m, inst) ? spvp_type_of(m, inst) : operand_type(m, inst, 1);
  CHECK(v, inst, !pointee || pointee == data, "memory", "the pointer leads to a %s, not to a %s",
        name_of(v, pointee), name_of(v, data));
  CHECK(v, inst, !(spvp_operand(m, inst, MEMORY_OPERANDS) & SpvMemoryAccessVolatileMask), "memory",
        "a predicated access cannot be Volatile");
  return check_memory_access(v, inst, MEMORY_OPERANDS);
}

const signature* predicated_signature(SpvOp opcode) {
  switch ((uint32_t)opcode) {
    SIGNATURE(SpvOpPredicatedLoadINTEL, check_predicated, NUMBER | LANES, POINTER_TO, ONE_BOOL,
              SAME)
    SIGNATURE(SpvOpPredicatedStoreINTEL, check_predicated, ANY, POINTER_TO, NUMBER | LANES,
              ONE_BOOL)
    default:
      return NULL;
  }
}
