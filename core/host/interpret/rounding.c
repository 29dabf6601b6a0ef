// Running error analysis (Wilkinson, 1963) for relaxed floats. Each float carries a bound on its
// distance from what real arithmetic gives, so two modules that differ by identities of the reals
// differ by at most the sum of their bounds. A result that the bound cannot pin down is unstable.
#include "core/host/interpret/rounding.h"

#include <float.h>
#include <math.h>

#include "core/host/interpret/entry.h"

// The bounds are of the first order, so they hold only while they are this small against the value.
#define SMALL 0.03125
// Decisions keep this many bounds away from their threshold.
#define MARGIN 4

typedef double operand_errors[ARITHMETIC_MAX_OPERANDS][NUMBERS_MAX];
typedef double result_errors[2][NUMBERS_MAX];

double rounding_unit(uint8_t format) {
  return format_width(format) == 64   ? DBL_EPSILON
         : format_width(format) == 32 ? FLT_EPSILON
                                      : 0x1p-10;
}

// Errors are floats, so doubles have a float's threshold.
static double underflow(uint8_t format) { return format_width(format) == 16 ? 0x1p-14 : FLT_MIN; }

// Whether it ends in enough zeros that it is unlikely to be a rounded constant.
static bool is_short(scalar s) {
  return !spvp_truncate(s.bits, format_width(s.format) == 64   ? 24
                                : format_width(s.format) == 32 ? 8
                                                               : 1);
}

static bool is_comparison(uint32_t code) {
  return (code >= SpvOpFOrdEqual && code <= SpvOpFUnordGreaterThanEqual) ||
         code == SpvOpLessOrGreater || code == GLSL(Step);
}

// Whether a rewrite could round differently, even where this order of evaluation is exact.
static bool may_be_regrouped(const calculation* c) {
  if (c->caveats & ARITHMETIC_APPROXIMATE) return true;
  return !c->is_precise && (c->code == GLSL(Fma) || c->code == SpvOpFmaKHR ||
                            (c->code >= SpvOpFAdd && c->code <= SpvOpDot));
}

static bool sees_sign_of_zero(uint32_t code) {
  return code == SpvOpBitcast || code == SpvOpSignBitSet || code == GLSL(Atan2) ||
         code == GLSL(PackHalf2x16) || code == GLSL(UnpackDouble2x32);
}

// The flags that the module itself gives the current instruction, for an operand of this format.
static uint32_t declared_fast_math(const machine* x, uint8_t format) {
  const spvp_module* m = x->m;
  spvp_inst own = spvp_decoration(m, x->current, SpvDecorationFPFastMathMode);
  if (own) return spvp_decoration_value(m, own);
  spvp_foreach_attachment (m, entry_function(m, x->program->entry), use) {
    spvp_inst mode = spvp_user(m, use);
    if (is_execution_mode(m, mode, SpvExecutionModeFPFastMathDefault) &&
        spvp_width(m, spvp_operand(m, mode, 2)) == format_width(format)) {
      return first_scalar(x, spvp_operand(m, mode, 3)).bits;
    }
  }
  return 0;
}

// Whether a rewrite must keep what the instruction gives for `s`, which is a NaN or an infinity.
// Only the original's flags allow another result, or a pass could excuse itself by adding one.
static bool tests_strictly(const machine* x, uint32_t code, scalar s) {
  bool is_test = (is_comparison(code) && code != GLSL(Step)) ||
                 (code >= SpvOpIsNan && code <= SpvOpIsNormal) || code == SpvOpOrdered ||
                 code == SpvOpUnordered;
  if (!is_test || x->inputs->fast_floats) return false;
  uint32_t excuse = isnan(real_of(s)) ? SpvFPFastMathModeNotNaNMask : SpvFPFastMathModeNotInfMask;
  return x->original || !(declared_fast_math(x, s.format) & (excuse | SpvFPFastMathModeFastMask));
}

// False if an operand is one about which rewrites may assume anything.
static bool gather_errors(const machine* x, const calculation* c, operand_errors errors,
                          bool* has_error) {
  bool regroups = c->results[0].is_float && may_be_regrouped(c);
  bool takes_bits = c->code == SpvOpBitcast || c->code == GLSL(UnpackDouble2x32);
  for (uint32_t k = 0; k < c->operand_count; k++) {
    for (uint32_t i = 0; i < c->operands[k].count; i++) {
      scalar s = c->in[k][i];
      errors[k][i] = 0;
      if (!format_is_float(s.format)) continue;
      if (s.flags & VALUE_EITHER_ZERO && sees_sign_of_zero(c->code)) return false;
      if (takes_bits && s.error != 0) return false;
      if (takes_bits) continue;
      double size = fabs(real_of(s));
      if (isnan(size) && c->code >= GLSL(NMin) && c->code <= GLSL(NClamp)) continue;
      if (!isfinite(size) && tests_strictly(x, c->code, s)) continue;
      if (!isfinite(size)) return false;
      errors[k][i] = s.error;
      bool is_rounded = c->caveats & ARITHMETIC_ROUNDED && c->operands[k].count > 1;
      if (regroups && (is_rounded || !is_short(s))) errors[k][i] += size * rounding_unit(s.format);
      if (size != 0 && size < underflow(s.format)) errors[k][i] += underflow(s.format);
      *has_error |= errors[k][i] != 0;
    }
  }
  return true;
}

static void widen(numbers* n) {
  if (!n->is_float) return;
  for (uint32_t i = 0; i < n->count; i++) {
    n->bits[i] = arithmetic_encode(arithmetic_decode(n->bits[i], n->width), 64);
  }
  n->width = 64;
}

// Raises `most` to how far each result of `moved` is from that of `centre`.
static void note_deviation(const calculation* centre, calculation* moved, result_errors most) {
  uint32_t caveats = arithmetic_apply(moved->code, moved->operands, moved->operand_count,
                                      moved->results, moved->result_count);
  for (uint32_t k = 0; k < centre->result_count; k++) {
    for (uint32_t i = 0; i < centre->results[k].count; i++) {
      uint64_t a = centre->results[k].bits[i];
      uint64_t b = moved->results[k].bits[i];
      double distance = a == b ? 0 : INFINITY;
      if (centre->results[k].is_float) {
        distance = fabs(arithmetic_decode(a, 64) - arithmetic_decode(b, 64));
      }
      if (caveats & ARITHMETIC_UNDEFINED || isnan(distance)) distance = INFINITY;
      most[k][i] = fmax(most[k][i], distance);
    }
  }
}

// Moves each operand to both ends of its bound in turn, in double precision.
static void perturb(machine* x, const calculation* c, operand_errors errors, result_errors out) {
  calculation centre = *c;
  for (uint32_t k = 0; k < c->operand_count; k++) widen(&centre.operands[k]);
  for (uint32_t k = 0; k < c->result_count; k++) widen(&centre.results[k]);
  arithmetic_apply(c->code, centre.operands, c->operand_count, centre.results, c->result_count);
  calculation moved = centre;
  bool jumps = !c->results[0].is_float || !may_be_regrouped(c);
  bool is_step = (c->code >= GLSL(Round) && c->code <= GLSL(Trunc)) ||
                 (c->code >= GLSL(FSign) && c->code <= GLSL(Ceil));
  double reach = jumps && (is_step || !c->results[0].is_float) ? MARGIN : 1;
  for (uint32_t k = 0; k < c->operand_count; k++) {
    for (uint32_t i = 0; i < c->operands[k].count; i++) {
      if (errors[k][i] == 0) continue;
      result_errors most = {{0}};
      for (int side = -1; side <= 1; side += 2, x->steps += 2) {
        double end = real_of(c->in[k][i]) + side * reach * errors[k][i];
        moved.operands[k].bits[i] = arithmetic_encode(end, 64);
        note_deviation(&centre, &moved, most);
      }
      moved.operands[k].bits[i] = centre.operands[k].bits[i];
      for (uint32_t r = 0; r < c->result_count; r++) {
        for (uint32_t j = 0; j < c->results[r].count; j++) out[r][j] += most[r][j];
      }
    }
  }
}

// Whether the ends of the operands' bounds say too little about what lies between them.
static bool hides_a_turn(uint32_t code, double a, double b, double error_a, double error_b) {
  // clang-format off
  switch (code) {
    case GLSL(Sin): case GLSL(Cos): case GLSL(Tan): case GLSL(Fract): case GLSL(ModfStruct):
      return error_a > SMALL;
    case SpvOpFMod: case SpvOpFRem: return error_a + error_b * fabs(a / b) > SMALL * fabs(b);
    case SpvOpFDiv: return error_b * MARGIN > fabs(b);
    default:
      return is_comparison(code) && error_a + error_b != 0 &&
             fabs(a - b) <= MARGIN * (error_a + error_b);
  }
  // clang-format on
}

// False if the result is unstable.
static bool propagate(machine* x, const calculation* c, operand_errors errors, result_errors out) {
  bool has_second = c->operand_count > 1 && c->operands[1].is_float;
  double a = real_of(c->in[0][0]);
  double b = has_second ? real_of(c->in[1][0]) : 0;
  double error_a = errors[0][0];
  double error_b = has_second ? errors[1][0] : 0;
  if (hides_a_turn(c->code, a, b, error_a, error_b)) return false;
  if (c->code == SpvOpFAdd || c->code == SpvOpFSub) {
    out[0][0] = error_a + error_b;
  } else if (c->code == SpvOpFMul || c->code == SpvOpVectorTimesScalar) {
    out[0][0] = fabs(a) * error_b + fabs(b) * error_a + error_a * error_b;
  } else if (!is_comparison(c->code)) {
    perturb(x, c, errors, out);
  }
  return true;
}

static bool has_either_zero(const calculation* c) {
  for (uint32_t k = 0; k < c->operand_count; k++) {
    if (c->in[k]->flags & VALUE_EITHER_ZERO) return true;
  }
  return false;
}

// A minimum or a maximum returns one of its operands, so it makes no zero of its own.
static bool may_give_either_zero(const calculation* c) {
  bool selects = (c->code >= GLSL(FMin) && c->code <= GLSL(FClamp)) ||
                 (c->code >= GLSL(NMin) && c->code <= GLSL(NClamp));
  return c->operands[0].is_float &&
         (!selects || c->caveats & ARITHMETIC_APPROXIMATE || has_either_zero(c));
}

static void settle(const calculation* c, scalar* s, double error) {
  if (!format_is_float(s->format)) {
    if (error != 0) s->flags |= VALUE_UNSTABLE;
    return;
  }
  if (c->code == SpvOpBitcast || c->code == GLSL(PackDouble2x32)) return;
  double size = fabs(real_of(*s));
  // A double is rounded without notice where it is computed in double precision.
  bool is_rounded =
      c->caveats & ARITHMETIC_ROUNDED || (c->caveats & ARITHMETIC_APPROXIMATE && !is_short(*s));
  // Precise arithmetic on equal operands rounds in the same way in both modules.
  if (c->is_precise && error == 0 && !(c->caveats & ARITHMETIC_APPROXIMATE)) is_rounded = false;
  if (is_rounded) error += size * rounding_unit(s->format);
  if (c->caveats & ARITHMETIC_DENORMAL || (error != 0 && error < FLT_MIN)) {
    error += underflow(s->format);
  }
  if (!isfinite(size) || !(error <= SMALL * fmax(size, 1)) || error > FLT_MAX) {
    s->flags |= VALUE_UNSTABLE;
    return;
  }
  s->error = (float)error;
  if (size == 0 && may_give_either_zero(c)) s->flags |= VALUE_EITHER_ZERO;
}

void rounding_bound(machine* x, const calculation* c) {
  operand_errors errors = {{0}};
  result_errors out = {{0}};
  bool has_error = false;
  bool is_bounded =
      gather_errors(x, c, errors, &has_error) && (!has_error || propagate(x, c, errors, out));
  for (uint32_t k = 0; k < c->result_count; k++) {
    for (uint32_t i = 0; i < c->results[k].count; i++) {
      if (is_bounded) {
        settle(c, &c->out[k][i], out[k][i]);
      } else {
        c->out[k][i].flags |= VALUE_UNSTABLE;
      }
    }
  }
}
