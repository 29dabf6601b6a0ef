// The range of an instruction's result, one component at a time. This file reads the operands, and
// int_operations.c and float_operations.c have the arithmetic.
#include <math.h>

#include "core/host/analysis/float_rules.h"
#include "core/host/analysis/ranges/finder.h"

// A phi that is edited once for each predecessor must not be read in full as often.
enum { MOST_PHI_WORDS = 512 };

static uint32_t lanes_of(const spvp_module* m, spvp_inst value) {
  return spvp_lanes(m, spvp_type_of(m, value));
}

// The range of a component where `user` runs.
static range input(range_finder* f, spvp_inst user, component c) {
  return range_relaxed(f->m, user, range_in_block(f, c, spvp_parent(f->m, user)));
}

static range operand_range(range_finder* f, component c, uint32_t index) {
  return input(f, c.value, operand_lane(f->m, c, index));
}

// Moving components

static range every_lane(range_finder* f, spvp_inst user, spvp_inst vector) {
  range all = input(f, user, (component){vector, 0});
  for (uint32_t lane = 1; all.kind.width && lane < lanes_of(f->m, vector); lane++) {
    all = range_union(all, input(f, user, (component){vector, lane}));
  }
  return all;
}

// The component at a position in the first `end` operands, laid end to end.
static component nth_component(const spvp_module* m, spvp_inst inst, uint32_t end, uint32_t n) {
  for (uint32_t i = 0; i < end; i++) {
    spvp_inst part = spvp_operand(m, inst, i);
    if (n < lanes_of(m, part)) return (component){part, n};
    n -= lanes_of(m, part);
  }
  return (component){0, 0};
}

// The component that this one is a copy of; its value is 0 if there is none.
static component source_of(const spvp_module* m, component c) {
  spvp_inst inst = c.value;
  switch (spvp_opcode(m, inst)) {
    case SpvOpCopyObject:
    case SpvOpBitcast:  // The caller refuses a source of another kind.
    case SpvOpCompositeConstructReplicateEXT:
      return operand_lane(m, c, 0);
    case SpvOpCompositeExtract:
      return (component){spvp_operand(m, inst, 0), spvp_operand(m, inst, 1)};
    case SpvOpCompositeInsert:
      return operand_lane(m, c, spvp_operand(m, inst, 2) != c.lane);
    case SpvOpCompositeConstruct:
      return nth_component(m, inst, spvp_operand_count(m, inst), c.lane);
    case SpvOpVectorShuffle:
      return nth_component(m, inst, 2, spvp_operand(m, inst, 2 + c.lane));
    default:
      return (component){0, 0};
  }
}

static range extract_dynamic(range_finder* f, component c) {
  spvp_inst vector = spvp_operand(f->m, c.value, 0);
  bool is_in_bounds = operand_range(f, c, 1).ints.unsigned_max < lanes_of(f->m, vector);
  return is_in_bounds ? every_lane(f, c.value, vector) : int_any(0);
}

// Choices

static range choose(range_finder* f, component c) {
  component condition = operand_lane(f->m, c, 0);
  range known = operand_range(f, c, 0);
  range arms[2];
  for (uint32_t i = 0; i < 2; i++) {
    component arm = operand_lane(f->m, c, 1 + i);
    arms[i] = range_given(f, arm, input(f, c.value, arm), condition, i == 0);
  }
  return int_is_exact(known) ? arms[!known.ints.unsigned_min] : range_union(arms[0], arms[1]);
}

static range merge_edges(range_finder* f, component phi) {
  const spvp_module* m = f->m;
  spvp_block block = spvp_parent(m, phi.value);
  uint32_t count = spvp_operand_count(m, phi.value);
  range all = int_any(0);
  for (uint32_t at = 0; at < count && count <= MOST_PHI_WORDS; at += 2) {
    spvp_block from = spvp_operand(m, phi.value, at + 1);
    if (!spvp_is_reachable(f->cfg, from)) continue;
    if (spvp_rank(f->cfg, from) >= spvp_rank(f->cfg, block)) return int_any(0);
    range one = range_on_edge(f, operand_lane(m, phi, at), from, block);
    all = all.kind.width ? range_union(all, one) : one;
  }
  return all;
}

// Booleans

static range decided(bool may_be_true, bool may_be_false) {
  return may_be_true == may_be_false ? int_any(1) : int_exactly(1, may_be_true);
}

static range compare(range_finder* f, component c, comparison how) {
  range a = operand_range(f, c, 0);
  range b = operand_range(f, c, 1);
  if (!a.kind.width) return int_any(1);
  uint32_t possible =
      a.kind.is_float ? float_possible_orders(a, b) : int_possible_orders(a, b, how.is_signed);
  return decided(possible & how.orders, possible & ~(uint32_t)how.orders);
}

static range classify(range_finder* f, component c, bool asks_for_nan) {
  range a = operand_range(f, c, 0);
  if (!a.kind.is_float) return int_any(1);
  return decided(asks_for_nan ? a.floats.may_be_nan : isinf(a.floats.min) || isinf(a.floats.max),
                 true);
}

// Arithmetic

static uint32_t first_argument(const spvp_module* m, spvp_inst inst) {
  return spvp_opcode(m, inst) == SpvOpExtInst ? 2 : 0;
}

static float_operation float_operation_of(range_finder* f, spvp_inst inst, uint32_t code) {
  const spvp_module* m = f->m;
  uint32_t width = kind_of(m, inst).width;
  uint32_t first = first_argument(m, inst);
  return (float_operation){code, float_format_of(width, spvp_is(m, inst, SPVP_RELAXED_PRECISION)),
                           float_rules_keep_zero_sign(f->ir, inst, width),
                           spvp_operand(m, inst, first) == spvp_operand(m, inst, first + 1)};
}

// OpDot, Length and Distance.
static range sum_of_products(range_finder* f, spvp_inst inst, uint32_t code) {
  uint32_t first = first_argument(f->m, inst);
  spvp_inst vector = spvp_operand(f->m, inst, first);
  if (!kind_of(f->m, vector).is_float) return int_any(0);
  float_operation op = float_operation_of(f, inst, SpvOpFMul);
  op.keeps_zero_sign = false;
  op.has_equal_operands |= code != SpvOpDot;
  float_operation subtraction = {SpvOpFSub, op.format, false, false};
  range terms[MOST_LANES];
  uint32_t count = lanes_of(f->m, vector);
  for (uint32_t lane = 0; lane < count; lane++) {
    range in[ARITHMETIC_MAX_OPERANDS] = {operand_range(f, (component){inst, lane}, first)};
    if (code != GLSL(Length)) in[1] = operand_range(f, (component){inst, lane}, first + 1);
    if (code == GLSL(Distance)) in[0] = float_apply(&subtraction, in);
    terms[lane] = float_apply(&op, in);
  }
  range sum[ARITHMETIC_MAX_OPERANDS] = {float_sum(terms, count, op.format)};
  if (code == SpvOpDot) return sum[0];
  op.code = GLSL(Sqrt);
  return float_apply(&op, sum);
}

static range compute(range_finder* f, component c, uint32_t code) {
  const spvp_module* m = f->m;
  number_kind kind = kind_of(m, c.value);
  uint32_t first = first_argument(m, c.value);
  uint32_t count = spvp_operand_count(m, c.value) - first;
  if (!count || count > ARITHMETIC_MAX_OPERANDS || !spvp_is_reference(m, c.value, first) ||
      !kind_of(m, spvp_operand(m, c.value, first)).width ||
      spvp_is(m, c.value, SPVP_READS | SPVP_WRITES | SPVP_EFFECTS | SPVP_CONVERGENT) ||
      spvp_decoration(m, c.value, SpvDecorationSaturatedConversion)) {
    return int_any(0);
  }
  range in[ARITHMETIC_MAX_OPERANDS];
  for (uint32_t i = 0; i < ARITHMETIC_MAX_OPERANDS; i++) {
    bool is_value = spvp_is_reference(m, c.value, first + i);
    in[i] = is_value ? operand_range(f, c, first + i) : int_exactly(1, 0);
  }
  if (kind.is_float) {
    float_operation op = float_operation_of(f, c.value, code);
    return float_apply(&op, in);
  }
  if (!in[0].kind.is_float) return int_apply(code, in, kind.width);
  if (code != SpvOpConvertFToU && code != SpvOpConvertFToS) return int_any(0);
  // FPRoundingMode can round the other way than towards zero.
  if (spvp_decoration(m, c.value, SpvDecorationFPRoundingMode)) return int_any(0);
  return float_to_int(in[0], kind.width, code == SpvOpConvertFToS);
}

// The result may be of another kind than the instruction's, which means that nothing is known.
static range evaluate(range_finder* f, component c) {
  const spvp_module* m = f->m;
  component source = source_of(m, c);
  if (source.value) return input(f, c.value, source);
  comparison how = comparison_of(m, c.value);
  if (how.orders) return compare(f, c, how);
  enum GLSLstd450 glsl = spvp_glsl_opcode(m, c.value);
  uint32_t code = glsl ? ARITHMETIC_GLSL(glsl) : spvp_opcode(m, c.value);
  // clang-format off
  switch (code) {
    case SpvOpPhi: return merge_edges(f, c);
    case SpvOpSelect: return choose(f, c);
    case SpvOpLoad: return range_of_load(f, c);
    case SpvOpVectorExtractDynamic: return extract_dynamic(f, c);
    case SpvOpIsNan: case SpvOpIsInf: return classify(f, c, code == SpvOpIsNan);
    case SpvOpDot: case GLSL(Length): case GLSL(Distance): return sum_of_products(f, c.value, code);
    case SpvOpGroupNonUniformBallotBitCount: return int_unsigned(kind_of(m, c.value).width, 0, 128);
    // The value is another invocation's, for which only the conditions of its definition held.
    case SpvOpGroupNonUniformBroadcastFirst: return range_of(f, operand_lane(m, c, 1));
    default: return compute(f, c, code);
  }
  // clang-format on
}

range range_of_instruction(range_finder* f, component c) {
  number_kind kind = kind_of(f->m, c.value);
  range r = evaluate(f, c);
  if (r.kind.width != kind.width || r.kind.is_float != kind.is_float) return range_any(kind);
  return range_relaxed(f->m, c.value, r);
}
