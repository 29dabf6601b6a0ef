// OpenCL's pipes.
#include "core/host/validate/instructions/families.h"

// The pipe follows the execution scope of a group instruction.
static bool check_access(validator* v, spvp_inst inst, SpvAccessQualifier one,
                         SpvAccessQualifier other) {
  uint32_t pipe = ir_kinds(v->ir, inst)[0] == OPERAND_SCOPE_ID;
  uint32_t access = spvp_operand(v->m, operand_type(v->m, inst, pipe), 0);
  return REQUIRE(v, inst, access == one || access == other, "operand-type",
                 "%s cannot use a %s pipe", opcode_name_of(v, inst),
                 enumerant_name(v, OPERAND_AccessQualifier, access));
}

static bool check_reading(validator* v, spvp_inst inst) {
  return check_access(v, inst, SpvAccessQualifierReadOnly, SpvAccessQualifierReadOnly);
}

static bool check_writing(validator* v, spvp_inst inst) {
  return check_access(v, inst, SpvAccessQualifierWriteOnly, SpvAccessQualifierWriteOnly);
}

static bool check_one_way(validator* v, spvp_inst inst) {
  return check_access(v, inst, SpvAccessQualifierReadOnly, SpvAccessQualifierWriteOnly);
}

// The packet's pointer stands before its size and alignment.
static bool check_transfer(validator* v, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(v->m, inst);
  bool reads = opcode == SpvOpReadPipe || opcode == SpvOpReservedReadPipe;
  return expect_storage(v, inst, spvp_operand_count(v->m, inst) - 3, STORAGE(Generic)) &&
         (reads ? check_reading(v, inst) : check_writing(v, inst));
}

#define PIPE TYPE(Pipe)
#define RESERVATION TYPE(ReserveId)
// The last two operands are the size and the alignment of a packet.
#define SIZED(name, more, ...) SIGNATURE(SpvOp##name, more, __VA_ARGS__, INT32, INT32)

const signature* pipe_signature(SpvOp opcode) {
  switch (opcode) {
    SIZED(ReadPipe, check_transfer, INT32, PIPE, POINTER_TO)
    SIZED(WritePipe, check_transfer, INT32, PIPE, POINTER_TO)
    SIZED(ReservedReadPipe, check_transfer, INT32, PIPE, RESERVATION, INT32, POINTER_TO)
    SIZED(ReservedWritePipe, check_transfer, INT32, PIPE, RESERVATION, INT32, POINTER_TO)
    SIZED(ReserveReadPipePackets, check_reading, RESERVATION, PIPE, INT32)
    SIZED(ReserveWritePipePackets, check_writing, RESERVATION, PIPE, INT32)
    SIZED(GroupReserveReadPipePackets, check_reading, RESERVATION, ANY, PIPE, INT32)
    SIZED(GroupReserveWritePipePackets, check_writing, RESERVATION, ANY, PIPE, INT32)
    SIZED(CommitReadPipe, check_reading, ANY, PIPE, RESERVATION)
    SIZED(CommitWritePipe, check_writing, ANY, PIPE, RESERVATION)
    SIZED(GroupCommitReadPipe, check_reading, ANY, ANY, PIPE, RESERVATION)
    SIZED(GroupCommitWritePipe, check_writing, ANY, ANY, PIPE, RESERVATION)
    SIZED(GetNumPipePackets, check_one_way, INT32, PIPE)
    SIZED(GetMaxPipePackets, check_one_way, INT32, PIPE)
    SIGNATURE(SpvOpIsValidReserveId, NULL, ONE_BOOL, RESERVATION)
    SIGNATURE(SpvOpConstantPipeStorage, NULL, TYPE(PipeStorage))
    SIGNATURE(SpvOpCreatePipeFromPipeStorage, NULL, PIPE)
    default:
      return NULL;
  }
}
