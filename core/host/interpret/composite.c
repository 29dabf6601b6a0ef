// The instructions that only move scalars about.
#include "core/host/interpret/handlers.h"
#include "core/host/interpret/layout.h"

// Specialisation can give an array another length than its constituents, so copies are clipped.
static void put(value to, uint32_t first, value from) {
  for (uint32_t i = 0; i < from.count && first + i < to.count; i++) to.at[first + i] = from.at[i];
}

static bool is_cooperative_matrix(const spvp_module* m, spvp_type type) {
  return spvp_opcode(m, type) == SpvOpTypeCooperativeMatrixKHR ||
         spvp_opcode(m, type) == SpvOpTypeCooperativeMatrixNV;
}

static void construct(machine* x, const operation* op, bool replicates) {
  uint32_t filled = 0;
  for (uint32_t i = 0; replicates ? filled < op->result.count : i < op->operands.count; i++) {
    value piece = operand_value(x, op, replicates ? 0 : i);
    if (replicates && !piece.count) break;
    put(op->result, filled, piece);
    filled += piece.count;
  }
  if (filled != op->result.count) {
    machine_stop(x, STOP_UNDEFINED, "builds an array of another length than it was specialised to");
  }
}

// The first scalar of the part that the literals after operand `composite` select.
static uint32_t select_part(machine* x, const operation* op, uint32_t composite) {
  part at = {.type = spvp_type_of(x->m, operand_at(op, composite))};
  for (uint32_t i = composite + 1; i < op->operands.count; i++) {
    if (operand_at(op, i) >= layout_of(x, at.type)->length) {
      machine_stop(x, STOP_UNDEFINED, "selects an element that its array lacks");
    }
    at = part_element(x, at, operand_at(op, i));
  }
  return at.first;
}

static void extract(const operation* op, value from, uint64_t first) {
  for (uint32_t i = 0; i < op->result.count; i++) op->result.at[i] = scalar_at(from, first + i);
}

static void shuffle(const machine* x, const operation* op) {
  value a = operand_value(x, op, 0);
  value b = operand_value(x, op, 1);
  for (uint32_t i = 0; i < op->result.count; i++) {
    uint32_t index = operand_at(op, 2 + i);
    op->result.at[i] = index < a.count ? a.at[index] : scalar_at(b, index - a.count);
    op->result.at[i].format = layout_of(x, op->type)->format;
  }
}

static void access_dynamically(const machine* x, const operation* op, bool inserts) {
  value vector = operand_value(x, op, 0);
  scalar index = first_scalar(x, operand_at(op, 1 + inserts));
  uint8_t flags = (index.flags & VALUE_UNRELIABLE) | (index.bits < vector.count ? 0 : VALUE_POISON);
  uint64_t selected = index.bits % vector.count;
  extract(op, vector, inserts ? 0 : selected);
  if (inserts) put(op->result, selected, operand_value(x, op, 1));
  for (uint32_t i = 0; i < op->result.count; i++) op->result.at[i].flags |= flags;
}

static void choose(const machine* x, const operation* op) {
  value conditions = operand_value(x, op, 0);
  value sides[2] = {operand_value(x, op, 2), operand_value(x, op, 1)};
  for (uint32_t i = 0; i < op->result.count; i++) {
    scalar condition = scalar_at(conditions, conditions.count > 1 ? i : 0);
    scalar taken = scalar_at(sides[condition.bits != 0], i);
    scalar other = scalar_at(sides[condition.bits == 0], i);
    bool is_pointer = taken.format == FORMAT_POINTER;
    bool matters = taken.bits != other.bits || (is_pointer && taken.object != other.object) ||
                   other.flags & VALUE_UNRELIABLE;
    taken.flags |= condition.flags & (matters ? VALUE_UNRELIABLE : VALUE_POISON);
    if (matters && !is_pointer) taken.flags |= condition.flags & VALUE_HALF;
    if (x->probes && !is_pointer && !taken.origin) taken.origin = condition.origin;
    op->result.at[i] = taken;
  }
}

static void transpose(const machine* x, const operation* op) {
  value from = operand_value(x, op, 0);
  uint32_t columns = layout_of(x, op->type)->length;
  uint32_t rows = op->result.count / columns;
  for (uint32_t i = 0; i < op->result.count; i++) {
    op->result.at[i] = scalar_at(from, i % rows * columns + i / rows);
  }
}

// An image is the low half of a handle, and its sampler the high half.
static void combine_handles(const machine* x, const operation* op) {
  scalar image = first_scalar(x, operand_at(op, 0));
  scalar sampler = op->code == SpvOpImage ? (scalar){0} : first_scalar(x, operand_at(op, 1));
  image.bits = (uint32_t)image.bits | sampler.bits << 32;
  image.flags |= sampler.flags;
  put(op->result, 0, (value){&image, 1});
}

// Any fixed value will do for one that is undefined, and another module may pick another.
static void freeze(const machine* x, const operation* op) {
  extract(op, operand_value(x, op, 0), 0);
  for (scalar* s = op->result.at; s < op->result.at + op->result.count; s++) {
    if (s->flags & VALUE_ARBITRARY) s->flags = VALUE_UNSTABLE;
  }
}

bool run_composite(machine* x, const operation* op) {
  // clang-format off
  switch (op->code) {
    case SpvOpUndef: value_clear(x, op->result, op->type, VALUE_UNDEFINED); break;
    case SpvOpPoisonKHR: value_clear(x, op->result, op->type, VALUE_POISON); break;
    case SpvOpFreezeKHR: freeze(x, op); break;
    case SpvOpConstantNull: value_clear(x, op->result, op->type, 0); break;
    case SpvOpCopyObject: case SpvOpCopyLogical: case SpvOpExpectKHR: case SpvOpArithmeticFenceEXT:
      extract(op, operand_value(x, op, 0), 0);
      break;
    case SpvOpCompositeConstruct: case SpvOpConstantComposite: case SpvOpSpecConstantComposite:
      construct(x, op, is_cooperative_matrix(x->m, op->type));
      break;
    case SpvOpCompositeConstructReplicateEXT: case SpvOpConstantCompositeReplicateEXT:
    case SpvOpSpecConstantCompositeReplicateEXT:
      construct(x, op, true);
      break;
    case SpvOpCompositeExtract: extract(op, operand_value(x, op, 0), select_part(x, op, 0)); break;
    case SpvOpCompositeInsert:
      extract(op, operand_value(x, op, 1), 0);
      put(op->result, select_part(x, op, 1), operand_value(x, op, 0));
      break;
    case SpvOpVectorShuffle: shuffle(x, op); break;
    case SpvOpVectorExtractDynamic: access_dynamically(x, op, false); break;
    case SpvOpVectorInsertDynamic: access_dynamically(x, op, true); break;
    case SpvOpSelect: choose(x, op); break;
    case SpvOpTranspose: transpose(x, op); break;
    case SpvOpSampledImage: case SpvOpImage: combine_handles(x, op); break;
    case SpvOpCooperativeMatrixLengthKHR: case SpvOpCooperativeMatrixLengthNV:
      *op->result.at = scalar_of(32, layout_of(x, operand_at(op, 0))->length);
      break;
    default: return false;
  }
  // clang-format on
  return true;
}
