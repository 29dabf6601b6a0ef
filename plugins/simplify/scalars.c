// Does vector operations on scalars where one component is all that is needed or all there is.
#include "plugins/simplify/simplifier.h"

enum { MAX_ARGUMENTS = 3 };

static uint32_t scalar_operation(uint32_t operation) {
  return operation == SpvOpVectorTimesScalar ? SpvOpFMul : operation;
}

// Whether an argument has a component for each of the result's, or is one scalar for all.
static bool is_aligned(const spvp_module* m, spvp_inst inst, spvp_inst value) {
  spvp_type own = spvp_type_of(m, value);
  spvp_type result = spvp_type_of(m, inst);
  if (!is_ordinary(m, own) || !is_ordinary(m, result)) {
    if (spvp_scalar_type(m, own) != spvp_scalar_type(m, result)) return false;
  }
  if (vector_size(m, own) == vector_size(m, result)) return true;
  return spvp_opcode(m, inst) != SpvOpBitcast && spvp_scalar_type(m, own) == own;
}

typedef enum component_kind { NEEDS_EXTRACT, IS_SCALAR, IS_CONSTANT } component_kind;

static component_kind find_component(const spvp_module* m, spvp_inst vector, uint32_t index) {
  if (is_constant(m, vector)) return IS_CONSTANT;
  if (!size_of(m, vector)) return IS_SCALAR;
  if (!operation_of(m, vector)) return NEEDS_EXTRACT;
  copy_chain t;
  trace_component(m, vector, index, &t);
  if (t.is_constant) return IS_CONSTANT;
  return t.count && t.places[0].index == SCALAR ? IS_SCALAR : NEEDS_EXTRACT;
}

// (a + b).x is a.x + b.x, if that takes no more instructions.
bool simplify_extract_of_operation(simplifier* s) {
  spvp_module* m = s->m;
  spvp_inst vector = spvp_extract_composite(m, s->inst);
  uint32_t index = spvp_operand(m, s->inst, SPVP_EXTRACT_INDICES);
  if (spvp_only_user(m, vector) != s->inst || spvp_parent(m, vector) != spvp_parent(m, s->inst)) {
    return false;
  }
  uint32_t operation = operation_of(m, vector);
  if (!is_componentwise(m, operation) || !size_of(m, vector)) return false;
  if (spvp_is(m, s->inst, SPVP_NON_UNIFORM)) return false;
  spvp_inst scalars[MAX_ARGUMENTS];
  uint32_t count = 0;
  uint32_t extracts = 0;
  bool may_regroup = operation == SpvOpFNegate;
  for (; count < MAX_ARGUMENTS && (scalars[count] = spvp_argument(m, vector, count)); count++) {
    if (!is_aligned(m, vector, scalars[count])) return false;
    component_kind kind = find_component(m, scalars[count], index);
    extracts += kind == NEEDS_EXTRACT;
    may_regroup |= kind == IS_CONSTANT;
  }
  if (extracts > 1 || (may_regroup && must_round_alike(s, vector))) return false;
  for (uint32_t i = 0; i < count; i++) {
    if (size_of(m, scalars[i])) scalars[i] = emit_extract(s, scalars[i], index);
  }
  return become(
      s, emit_like(s, vector, scalar_operation(operation), s->type, spvp_span_of(scalars, count)));
}

// The one scalar in all components of a value, or 0.
static spvp_inst uniform_component(spvp_module* m, spvp_inst value) {
  spvp_type type = spvp_type_of(m, value);
  uint64_t bits = 0;
  if (!vector_size(m, type)) return value;
  if (!spvp_splat_bits(m, value, &bits)) return splat_source(m, value);
  return spvp_constant(m, spvp_scalar_type(m, type), bits);
}

// vec3(a) + vec3(b) is vec3(a + b).
static bool operate_before_splat(simplifier* s, uint32_t lanes) {
  spvp_module* m = s->m;
  spvp_inst scalars[MAX_ARGUMENTS];
  uint32_t count = 0;
  bool may_regroup = s->operation == SpvOpFNegate;
  for (spvp_inst value; count < MAX_ARGUMENTS && (value = spvp_argument(m, s->inst, count));
       count++) {
    scalars[count] = is_aligned(m, s->inst, value) ? uniform_component(m, value) : 0;
    if (!scalars[count]) return false;
    may_regroup |= is_constant(m, value);
  }
  if (may_regroup && must_round_alike(s, s->inst)) return false;
  spvp_inst scalar = emit_like(s, s->inst, scalar_operation(s->operation),
                               spvp_scalar_type(m, s->type), spvp_span_of(scalars, count));
  return become(s,
                emit_move(s, SpvOpCompositeConstruct, s->type, spvp_repeat_item(m, scalar, lanes)));
}

// The component that a shuffle repeats throughout, as a new extract, if only products need that.
static spvp_inst extract_broadcast(simplifier* s, spvp_inst shuffle) {
  const spvp_module* m = s->m;
  if (operation_of(m, shuffle) != SpvOpVectorShuffle) return 0;
  spvp_inst vector = spvp_shuffle_first(m, shuffle);
  uint32_t index = spvp_operand(m, shuffle, SPVP_SHUFFLE_COMPONENTS);
  spvp_foreach (spvp_shuffle_components(m, shuffle), pick) {
    if (pick != index) return 0;
  }
  if (index >= size_of(m, vector) || !is_only_for_kind(m, shuffle, SpvOpFMul)) return 0;
  return emit_extract(s, vector, index);
}

// Whether the product at hand is multiplied by a constant in turn. Mesa moves that constant to the
// first factor, where a scalar takes it once for all components. So such a scalar stays in front.
static bool is_scaled_by_constant(const simplifier* s) {
  const spvp_module* m = s->m;
  spvp_inst user = spvp_only_user(m, s->inst);
  SpvOp opcode = spvp_opcode(m, user);
  return (opcode == SpvOpFMul || opcode == SpvOpVectorTimesScalar) &&
         (is_constant(m, spvp_lhs(m, user)) || is_constant(m, spvp_rhs(m, user)));
}

bool simplify_splats(simplifier* s) {
  spvp_module* m = s->m;
  uint32_t lanes = vector_size(m, s->type);
  if (!lanes || !is_componentwise(m, s->operation)) return false;
  if (spvp_is(m, s->inst, SPVP_NON_UNIFORM)) return false;
  for (uint32_t i = 0; i < MAX_ARGUMENTS; i++) {
    spvp_inst splat = spvp_argument(m, s->inst, i);
    SpvOp opcode = spvp_opcode(m, splat);
    if (opcode != SpvOpCompositeConstruct && opcode != SpvOpVectorShuffle &&
        opcode != SpvOpCompositeConstructReplicateEXT)
      continue;
    spvp_inst scalar = splat_source(m, splat);
    if (scalar && is_only_for(m, splat, s->inst) && operate_before_splat(s, lanes)) return true;
    if (s->operation != SpvOpFMul) continue;
    // The order of the factors can decide which NaN comes out.
    if (!i && !allows(s, s->inst, NO_NAN)) continue;
    spvp_inst other = spvp_argument(m, s->inst, !i);
    if (!i && !is_constant(m, other) && is_scaled_by_constant(s)) continue;
    bool may_regroup = is_constant(m, other) && must_round_alike(s, s->inst);
    if (!scalar && other != splat && !may_regroup) scalar = extract_broadcast(s, splat);
    if (scalar) return rewrite(s, SpvOpVectorTimesScalar, other, scalar);
  }
  return false;
}
