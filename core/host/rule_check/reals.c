// Running error analysis (Wilkinson, "Rounding Errors in Algebraic Processes", 1963). The effect of
// an operand's error is found by moving the operand that far and computing again.
#include "core/host/rule_check/reals.h"

#include <math.h>

#include "core/host/support/half.h"

// The relative error of one operation on doubles, with room for the C library's functions.
#define ROUNDING_ERROR 0x1p-50
// Moving an operand measures the effect of its error only while that is small beside it.
#define LARGEST_RELATIVE_ERROR 0x1p-10

bool reals_is_moderate(double value) {
  return value == 0 || (fabs(value) > 1e-100 && fabs(value) < 1e100);
}

double reals_literal_error(const rule_instance* r, uint32_t node) {
  double real = r->nodes[node].real;
  bool is_exact = real == trunc(real) || real == half_to_double(half_from_double(real));
  return is_exact ? 0 : fabs(real) * (r->types[node] == SPVP_RULE_F64 ? 1e-14 : 1e-6);
}

// An infinity at a pole is in range, and so is what follows from it.
static bool is_out_of_range(const rule_instance* r, const rule_case* c, uint32_t node,
                            computed result) {
  const spvp_rule_node* n = &r->nodes[node];
  double size = fabs(arithmetic_decode(result.bits, 64));
  if (result.caveats & ARITHMETIC_UNDEFINED) return false;
  for (uint32_t k = 0; k < n->operand_count; k++) {
    uint32_t operand = n->operands[k];
    if (rule_node_is_float(r, operand) && isinf(rule_float(r, c, operand))) return false;
  }
  if (size != 0) return !reals_is_moderate(size);
  bool is_power =
      n->operation == GLSL(Exp) || n->operation == GLSL(Exp2) || n->operation == GLSL(Pow);
  return is_power && rule_float(r, c, n->operands[0]) != 0;
}

// Whether the operation jumps or turns so near its operands that moving them could miss it.
static bool is_erratic(const rule_instance* r, const rule_case* c, uint32_t node) {
  const spvp_rule_node* n = &r->nodes[node];
  double a = rule_float(r, c, n->operands[0]);
  double b = n->operand_count > 1 ? rule_float(r, c, n->operands[1]) : 1;
  switch (n->operation) {
    case GLSL(Sin):
    case GLSL(Cos):
    case GLSL(Tan):
    case GLSL(Fract):
    case SpvOpFMod:
    case SpvOpFRem:
      return fabs(a) * LARGEST_RELATIVE_ERROR > fabs(b);
    default:
      return r->types[node] == SPVP_RULE_BOOL && n->operand_count == 2 &&
             fabs(a - b) <= c->errors[n->operands[0]] + c->errors[n->operands[1]];
  }
}

// How far the result moves with the operand. It is infinite if more than a float's value changes.
static double effect_of_moving(const rule_instance* r, rule_case* c, uint32_t node, computed result,
                               uint32_t operand, double distance) {
  uint64_t kept = c->bits[operand];
  c->bits[operand] = arithmetic_encode(rule_float(r, c, operand) + distance, 64);
  computed moved = rule_compute(r, c, node);
  c->bits[operand] = kept;
  if ((moved.caveats ^ result.caveats) & ARITHMETIC_UNDEFINED) return INFINITY;
  if (moved.bits == result.bits) return 0;
  if (!rule_node_is_float(r, node)) return INFINITY;
  return fabs(arithmetic_decode(moved.bits, 64) - arithmetic_decode(result.bits, 64));
}

// The size of the terms that the operation rounds before they can cancel.
static double size_of_terms(const rule_instance* r, const rule_case* c, const spvp_rule_node* n) {
  if (n->operation != GLSL(FMix) && n->operation != GLSL(Fma)) return 0;
  double a = fabs(rule_float(r, c, n->operands[0]));
  double b = fabs(rule_float(r, c, n->operands[1]));
  if (n->operation == GLSL(Fma)) return a * b;
  return a + (a + b) * fabs(rule_float(r, c, n->operands[2]));
}

bool reals_bound_error(const rule_instance* r, rule_case* c, uint32_t node, computed result) {
  const spvp_rule_node* n = &r->nodes[node];
  double error = 0;
  if (rule_node_is_float(r, node)) {
    if (is_out_of_range(r, c, node, result)) return false;
    double value = arithmetic_decode(result.bits, 64);
    bool is_rounded = result.caveats & (ARITHMETIC_ROUNDED | ARITHMETIC_APPROXIMATE);
    if (is_rounded && isfinite(value))
      error = (fabs(value) + size_of_terms(r, c, n)) * ROUNDING_ERROR;
  }
  for (uint32_t k = 0; k < n->operand_count; k++) {
    uint32_t operand = n->operands[k];
    double distance = c->errors[operand];
    if (distance == 0) continue;
    if (distance > fabs(rule_float(r, c, operand)) * LARGEST_RELATIVE_ERROR) return false;
    if (is_erratic(r, c, node)) return false;
    double upward = effect_of_moving(r, c, node, result, operand, distance);
    error += fmax(upward, effect_of_moving(r, c, node, result, operand, -distance));
  }
  c->errors[node] = error;
  return isfinite(error);
}
