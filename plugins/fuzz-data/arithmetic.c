// Kinds that spell an operation another way: lane by lane, in a vector, or with its carry.
#include "plugins/fuzz-data/common.h"

// Binary operations that work lane by lane, exactly, and are defined for all operands.
static bool is_exact_by_lane(const spvp_module* m, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(m, inst);
  if (spvp_has_trait(m, inst, SPVP_TRAIT_COMPARISON)) return !compares_floats(m, inst);
  return is_among(opcode, SPVP_WORDS(SpvOpIAdd, SpvOpISub, SpvOpIMul, SpvOpBitwiseAnd,
                                     SpvOpBitwiseOr, SpvOpBitwiseXor, SpvOpLogicalAnd,
                                     SpvOpLogicalOr, SpvOpLogicalEqual, SpvOpLogicalNotEqual));
}

// The type of the scalars in a value's vector or matrix.
static spvp_type scalar_of(const spvp_module* m, spvp_inst value) {
  return spvp_scalar_type(m, spvp_column_type(m, spvp_type_of(m, value)));
}

// A scalar stands for itself in every lane.
static spvp_inst lane_of(spvp_module* m, spvp_cursor at, spvp_inst value, uint32_t lane) {
  return size_of(m, value) ? spvp_emit_extract(m, at, value, lane) : value;
}

// The scalar results of an operation on each lane of a vector and of `b`, placed before `inst`.
static spvp_list by_lane(spvp_module* m, spvp_inst inst, SpvOp opcode, spvp_inst vector,
                         spvp_inst b) {
  spvp_cursor at = spvp_before(m, inst);
  spvp_list lanes = {0};
  for (uint32_t i = 0; i < size_of(m, vector); i++) {
    spvp_inst left = spvp_emit_extract(m, at, vector, i);
    spvp_inst right = lane_of(m, at, b, i);
    spvp_push(m, &lanes, spvp_emit(m, at, opcode, scalar_of(m, inst), left, right));
  }
  return lanes;
}

// Makes `inst` the last operation in a chain over two or more values.
static void reduce(spvp_module* m, spvp_inst inst, SpvOp opcode, const spvp_list* values) {
  spvp_type type = spvp_type_of(m, inst);
  spvp_inst so_far = spvp_at(values, 0);
  for (uint32_t i = 1; i + 1 < values->count; i++) {
    so_far = spvp_emit(m, spvp_before(m, inst), opcode, type, so_far, spvp_at(values, i));
  }
  spvp_rewrite(m, inst, opcode, type, so_far, spvp_at(values, values->count - 1));
}

static void rebuild(spvp_module* m, spvp_inst inst, const spvp_list* elements) {
  spvp_rewrite_span(m, inst, SpvOpCompositeConstruct, spvp_type_of(m, inst),
                    spvp_list_span(elements));
}

// expand-vector-reduction

const char* check_reduction(spvp_module* m, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(m, inst);
  if (opcode != SpvOpAny && opcode != SpvOpAll) return "the instruction is no OpAny or OpAll";
  return check_rewritable(m, inst);
}

void apply_reduction(spvp_module* m, spvp_inst inst) {
  spvp_list lanes = {0};
  spvp_foreach_index (m, size_of(m, spvp_source(m, inst)), i) {
    spvp_push(m, &lanes, spvp_emit_extract(m, spvp_before(m, inst), spvp_source(m, inst), i));
  }
  reduce(m, inst, spvp_opcode(m, inst) == SpvOpAny ? SpvOpLogicalOr : SpvOpLogicalAnd, &lanes);
}

// split-vector-operation

const char* check_split(spvp_module* m, spvp_inst inst) {
  if (!size_of(m, inst) || !is_exact_by_lane(m, inst)) {
    return "the instruction is no exact operation on the lanes of two vectors";
  }
  return check_rewritable(m, inst);
}

void apply_split(spvp_module* m, spvp_inst inst) {
  spvp_list lanes = by_lane(m, inst, spvp_opcode(m, inst), spvp_lhs(m, inst), spvp_rhs(m, inst));
  rebuild(m, inst, &lanes);
}

// replace-linear-algebra-instruction

const char* check_algebra(spvp_module* m, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(m, inst);
  if (!is_among(opcode, SPVP_WORDS(SpvOpVectorTimesScalar, SpvOpMatrixTimesScalar,
                                   SpvOpOuterProduct, SpvOpTranspose, SpvOpDot))) {
    return "the instruction is no scaling, outer product, transpose or dot product";
  }
  if (opcode == SpvOpDot && !spvp_never_runs(m, inst)) {
    return "a dot product that runs may round differently when it is spelt out";
  }
  return check_rewritable(m, inst);
}

// The scalars in one column of the matrix that `inst` gives.
static spvp_list column_of(spvp_module* m, spvp_inst inst, uint32_t column) {
  spvp_cursor at = spvp_before(m, inst);
  spvp_inst a = spvp_lhs(m, inst);
  if (spvp_opcode(m, inst) == SpvOpTranspose) {
    spvp_list row = {0};
    for (uint32_t i = 0; i < size_of(m, a); i++) {
      spvp_push(m, &row, spvp_emit(m, at, SpvOpCompositeExtract, scalar_of(m, inst), a, i, column));
    }
    return row;
  }
  if (spvp_opcode(m, inst) == SpvOpMatrixTimesScalar) a = spvp_emit_extract(m, at, a, column);
  return by_lane(m, inst, SpvOpFMul, a, lane_of(m, at, spvp_rhs(m, inst), column));
}

void apply_algebra(spvp_module* m, spvp_inst inst) {
  spvp_type type = spvp_type_of(m, inst);
  spvp_cursor at = spvp_before(m, inst);
  spvp_list parts = {0};
  if (spvp_opcode(m, type) == SpvOpTypeMatrix) {
    spvp_type vector = spvp_element_type(m, type, 0);
    for (uint32_t i = 0; i < size_of(m, inst); i++) {
      spvp_list lanes = column_of(m, inst, i);
      spvp_push(m, &parts,
                spvp_emit_span(m, at, SpvOpCompositeConstruct, vector, spvp_list_span(&lanes)));
    }
  } else {
    parts = by_lane(m, inst, SpvOpFMul, spvp_lhs(m, inst), spvp_rhs(m, inst));
  }
  if (spvp_opcode(m, inst) == SpvOpDot) {
    reduce(m, inst, SpvOpFAdd, &parts);
  } else {
    rebuild(m, inst, &parts);
  }
}

// wrap-vector-synonym

static const char* check_scalar_operation(spvp_module* m, spvp_inst inst) {
  if (!is_exact_by_lane(m, inst) || !is_scalar(m, inst) || is_irrelevant(m, inst)) {
    return "the instruction is no exact and relevant operation on two scalars";
  }
  return check_rewritable(m, inst);
}

bool propose_widen(spvp_module* m, widening* t) {
  t->lanes = 2 + spvp_random(m, 3);
  t->lane = spvp_random(m, t->lanes);
  return pick_inst(m, &t->instruction, check_scalar_operation);
}

const char* check_widen(spvp_module* m, const widening* t) {
  if (t->lanes < 2 || t->lanes > 4 || t->lane >= t->lanes) return "the lane is not one of 2 to 4";
  return check_scalar_operation(m, t->instruction);
}

static spvp_inst put_in_lane(spvp_module* m, spvp_cursor at, const widening* t, spvp_inst scalar) {
  spvp_type type = spvp_vector_type(m, spvp_type_of(m, scalar), t->lanes);
  return spvp_emit(m, at, SpvOpCompositeInsert, type, scalar, spvp_splat_constant(m, type, 1),
                   t->lane);
}

void apply_widen(spvp_module* m, const widening* t) {
  spvp_inst inst = t->instruction;
  spvp_cursor at = spvp_before(m, inst);
  spvp_inst a = put_in_lane(m, at, t, spvp_lhs(m, inst));
  spvp_inst b = put_in_lane(m, at, t, spvp_rhs(m, inst));
  spvp_type type = spvp_vector_type(m, spvp_type_of(m, inst), t->lanes);
  spvp_inst wide = spvp_emit(m, at, spvp_opcode(m, inst), type, a, b);
  spvp_add_synonym(m, inst, spvp_emit_extract(m, at, wide, t->lane));
}

// replace-add-sub-mul-with-carrying-extended

const char* check_carry(spvp_module* m, spvp_inst inst) {
  if (!is_among(spvp_opcode(m, inst), SPVP_WORDS(SpvOpIAdd, SpvOpISub, SpvOpIMul)) ||
      spvp_width(m, spvp_type_of(m, inst)) != 32) {
    return "the instruction is no 32-bit integer sum, difference or product";
  }
  return check_rewritable(m, inst);
}

static spvp_type pair_type(spvp_module* m, spvp_type member) {
  spvp_foreach_user (m, member, type) {
    if (spvp_opcode(m, type) == SpvOpTypeStruct && spvp_operand_count(m, type) == 2 &&
        spvp_element_type(m, type, 0) == spvp_element_type(m, type, 1) &&
        !spvp_is(m, type, SPVP_DECORATED)) {
      return type;
    }
  }
  return spvp_emit(m, spvp_at_end(m, SPVP_GLOBALS), SpvOpTypeStruct, 0, member, member);
}

void apply_carry(spvp_module* m, spvp_inst inst) {
  spvp_cursor at = spvp_before(m, inst);
  spvp_type type = spvp_type_of(m, inst);
  SpvOp opcode = spvp_opcode(m, inst) == SpvOpIAdd   ? SpvOpIAddCarry
                 : spvp_opcode(m, inst) == SpvOpISub ? SpvOpISubBorrow
                 : spvp_is_signed(m, type)           ? SpvOpSMulExtended
                                                     : SpvOpUMulExtended;
  spvp_type scalar = spvp_int_type(m, 32, opcode == SpvOpSMulExtended);
  spvp_type member = spvp_vector_type(m, scalar, spvp_lanes(m, type));
  spvp_inst a = spvp_emit_bitcast(m, at, member, spvp_lhs(m, inst));
  spvp_inst b = spvp_emit_bitcast(m, at, member, spvp_rhs(m, inst));
  spvp_inst pair = spvp_emit(m, at, opcode, pair_type(m, member), a, b);
  if (member == type) {
    spvp_rewrite(m, inst, SpvOpCompositeExtract, type, pair, 0);
  } else {
    spvp_rewrite(m, inst, SpvOpBitcast, type, spvp_emit_extract(m, at, pair, 0));
  }
}
