// Runs the instructions of arithmetic, with the decorations that change or restrict their results.
#include <math.h>

#include "core/host/interpret/compute.h"
#include "core/host/interpret/handlers.h"
#include "core/host/interpret/memory.h"
#include "core/host/interpret/nudge.h"
#include "core/host/interpret/probes.h"

static bool is_arithmetic(uint32_t code) {
  return (code >= SpvOpConvertFToU && code <= SpvOpBitCount) || code == SpvOpFmaKHR ||
         (code >= GLSL(Round) && code <= GLSL(FindUMsb)) ||
         (code >= GLSL(NMin) && code <= GLSL(NClamp));
}

static shaped shape_of(const machine* x, uint32_t code, spvp_type type, scalar* at) {
  const layout* l = layout_of(x, type);
  bool is_matrix = spvp_opcode(x->m, type) == SpvOpTypeMatrix;
  uint8_t format = l->is_opaque && code != SpvOpBitcast ? 0 : l->format;
  return (shaped){{at, l->scalars}, format, is_matrix ? l->scalars / l->length : 0};
}

static bool wraps(uint32_t code, scalar a, scalar b, scalar result, bool is_signed) {
  __int128 left = is_signed ? (__int128)signed_of(a) : a.bits;
  __int128 right = is_signed ? (__int128)signed_of(b) : b.bits;
  __int128 exact = is_signed ? (__int128)signed_of(result) : result.bits;
  // clang-format off
  switch (code) {
    case SpvOpIAdd: return left + right != exact;
    case SpvOpISub: return left - right != exact;
    case SpvOpSNegate: return -left != exact;
    case SpvOpIMul: return (unsigned __int128)left * (unsigned __int128)right != (unsigned __int128)exact;
    case SpvOpShiftLeftLogical: return b.bits < 64 && exact >> b.bits != left;
    default: return false;
  }
  // clang-format on
}

static void check_wrap_flag(machine* x, const operation* op, SpvDecoration kind) {
  if (!spvp_decoration(x->m, op->inst, kind)) return;
  for (uint32_t i = 0; i < op->result.count; i++) {
    scalar* result = &op->result.at[i];
    if (result->flags & VALUE_ARBITRARY) continue;
    if (x->has_bounds && result->flags & VALUE_UNSTABLE) {
      x->is_near_fault = true;
    } else if (wraps(op->code, scalar_at(operand_value(x, op, 0), i),
                     scalar_at(operand_value(x, op, 1), i), *result,
                     kind == SpvDecorationNoSignedWrap)) {
      if (x->program->has_arithmetic_poison) {
        result->flags |= VALUE_POISON;
      } else {
        machine_fault(x, "overflows in an instruction that is decorated not to wrap");
      }
    }
  }
}

static scalar round_to_integer(machine* x, scalar s, SpvFPRoundingMode mode) {
  static const uint32_t codes[] = {[SpvFPRoundingModeRTE] = GLSL(RoundEven),
                                   [SpvFPRoundingModeRTZ] = GLSL(Trunc),
                                   [SpvFPRoundingModeRTP] = GLSL(Ceil),
                                   [SpvFPRoundingModeRTN] = GLSL(Floor)};
  return compute_one(x, codes[mode % COUNT_OF(codes)], s.format, s);
}

static scalar saturate(scalar s, uint8_t format, bool is_signed) {
  __int128 number = is_signed ? (__int128)signed_of(s) : s.bits;
  if (format_is_float(s.format)) {
    number = isnan(real_of(s)) ? 0 : (__int128)fmax(fmin(real_of(s), 0x1p65), -0x1p65);
  }
  scalar result = scalar_of(format, saturated(number, format, is_signed));
  result.flags = s.flags & (VALUE_UNRELIABLE | VALUE_NARROWED);
  return result;
}

// Moves a float that was rounded to nearest to its neighbour if the mode asks for that.
static scalar round_directed(scalar nearest, double exact, SpvFPRoundingMode mode) {
  bool is_above = real_of(nearest) > exact;
  bool wants_below = mode == SpvFPRoundingModeRTN || (mode == SpvFPRoundingModeRTZ && exact > 0);
  if (mode == SpvFPRoundingModeRTE || isnan(exact) || real_of(nearest) == exact) return nearest;
  if (is_above == wants_below) nearest.bits += is_above == (exact > 0) ? UINT64_MAX : 1;
  return nearest;
}

static scalar convert_decorated(machine* x, const operation* op, scalar s, uint8_t format) {
  spvp_inst rounding = spvp_decoration(x->m, op->inst, SpvDecorationFPRoundingMode);
  SpvFPRoundingMode mode = rounding ? spvp_decoration_value(x->m, rounding) : SpvFPRoundingModeRTZ;
  bool is_signed =
      op->code == SpvOpConvertFToS || op->code == SpvOpSConvert || op->code == SpvOpConvertSToF;
  if (format_is_float(format)) {
    scalar nearest = compute_one(x, op->code, format, s);
    double exact = format_is_float(s.format) ? real_of(s)
                   : is_signed               ? (double)signed_of(s)
                                             : (double)s.bits;
    return rounding ? round_directed(nearest, exact, mode) : nearest;
  }
  if (format_is_float(s.format)) s = round_to_integer(x, s, mode);
  if (!spvp_decoration(x->m, op->inst, SpvDecorationSaturatedConversion)) {
    return compute_one(x, op->code, format, s);
  }
  return saturate(s, format, is_signed);
}

static bool is_decorated_conversion(const machine* x, const operation* op) {
  return op->code <= SpvOpFConvert &&
         (spvp_decoration(x->m, op->inst, SpvDecorationFPRoundingMode) ||
          spvp_decoration(x->m, op->inst, SpvDecorationSaturatedConversion));
}

// Modf and Frexp return one result and store the other.
static bool run_with_pointer(machine* x, const operation* op, const shaped* in, shaped* out) {
  spvp_type type = spvp_pointee_of(x->m, operand_at(op, 1));
  out[1] = shape_of(x, op->code, type, scratch_value(x, NUMBERS_MAX).at);
  uint32_t code = op->code == GLSL(Modf) ? GLSL(ModfStruct) : GLSL(FrexpStruct);
  if (!compute_shaped(x, code, in, 1, out, 2)) return false;
  memory_store(x, operand_scalar(x, op, 1), type, out[1].v);
  return true;
}

// Component `index` of an operand of a dot product, which may be four bytes packed into a word.
static __int128 factor_of(value v, uint32_t index, bool is_signed) {
  scalar s = v.count == 1 ? scalar_of(8, v.at->bits >> 8 * index) : v.at[index];
  return is_signed ? (__int128)signed_of(s) : s.bits;
}

// A saturating product is left unmodelled for operands so wide that the sum could overflow here.
static bool run_integer_dot(machine* x, const operation* op) {
  enum { BOTH_SIGNED, UNSIGNED, FIRST_SIGNED, KINDS };
  uint32_t kind = (op->code - SpvOpSDot) % KINDS;
  bool saturates = op->code >= SpvOpSDotAccSat;
  value a = operand_value(x, op, 0);
  value b = operand_value(x, op, 1);
  value accumulator = saturates ? operand_value(x, op, 2) : (value){0};
  if (saturates && format_width(a.at->format) > 32) return false;
  unsigned __int128 sum = 0;
  for (uint32_t i = 0; i < (a.count == 1 ? 4 : a.count); i++) {
    sum += (unsigned __int128)factor_of(a, i, kind != UNSIGNED) *
           (unsigned __int128)factor_of(b, i, kind == BOTH_SIGNED);
  }
  uint8_t format = layout_of(x, op->type)->format;
  if (saturates) {
    sum += kind != UNSIGNED ? (__int128)signed_of(*accumulator.at) : accumulator.at->bits;
    sum = saturated((__int128)sum, format, kind != UNSIGNED);
  }
  *op->result.at = scalar_of(format, (uint64_t)sum);
  op->result.at->flags = value_flags(a) | value_flags(b) | value_flags(accumulator);
  return true;
}

// Whether a decoration gives it a meaning that is not modelled.
static bool is_decorated_beyond_model(const machine* x, const operation* op) {
  if (op->code == SpvOpFDiv || op->code == GLSL(Sqrt))
    return spvp_decoration(x->m, op->inst, SpvDecorationFPRoundingMode);
  return op->code <= SpvOpFConvert &&
         spvp_decoration(x->m, op->inst, SpvDecorationCooperativeMatrixTransposeEXT);
}

bool run_arithmetic(machine* x, const operation* op) {
  if (op->code >= SpvOpSDot && op->code <= SpvOpSUDotAccSat) return run_integer_dot(x, op);
  const spvp_module* m = x->m;
  uint32_t count = op->operands.count;
  if (!is_arithmetic(op->code) || !count || count > ARITHMETIC_MAX_OPERANDS) return false;
  if (is_decorated_beyond_model(x, op)) return false;
  shaped in[ARITHMETIC_MAX_OPERANDS];
  for (uint32_t k = 0; k < count; k++) {
    spvp_inst operand = operand_at(op, k);
    in[k] = shape_of(x, op->code, spvp_type_of(m, operand), value_of(x, operand).at);
  }
  bool has_two = spvp_opcode(m, op->type) == SpvOpTypeStruct;
  shaped out[2] = {
      shape_of(x, op->code, has_two ? spvp_operand(m, op->type, 0) : op->type, op->result.at)};
  if (has_two) {
    out[1] = shape_of(x, op->code, spvp_operand(m, op->type, 1), op->result.at + out->v.count);
  }
  if (op->code == GLSL(Modf) || op->code == GLSL(Frexp)) return run_with_pointer(x, op, in, out);
  if (in->format && out->format && is_decorated_conversion(x, op)) {
    for (uint32_t i = 0; i < out->v.count; i++) {
      out->v.at[i] = convert_decorated(x, op, scalar_at(in->v, i), out->format);
    }
    return true;
  }
  if (!compute_shaped(x, op->code, in, count, out, 1 + has_two)) return false;
  if (spvp_is(m, op->inst, SPVP_ASSERTS)) {
    check_wrap_flag(x, op, SpvDecorationNoSignedWrap);
    check_wrap_flag(x, op, SpvDecorationNoUnsignedWrap);
  }
  if (x->inputs->nudges) nudge_apply(x, op->result);
  if (x->probes && is_probed(op->code)) probe_operation(x, op);
  return true;
}
