// Decides whether a rule's result refines its pattern for one set of values, in the manner of Alive
// (Lopes, Menendez, Nagarakatte and Regehr, 2015). A pattern with undefined behaviour allows
// anything, and one that is poison allows any value. An undefined float counts as poison.
#include <math.h>

#include "core/host/rule_check/reals.h"

typedef struct evaluation {
  const rule_instance* r;
  rule_case* c;
  bool does_not_apply, is_unconstrained, adds_undefined_behaviour;
} evaluation;

static void copy_node(evaluation* e, uint32_t to, uint32_t from) {
  e->c->bits[to] = e->c->bits[from];
  e->c->is_poison[to] = e->c->is_poison[from];
  e->c->errors[to] = e->c->errors[from];
}

static void note_undefined_behaviour(evaluation* e, uint32_t node) {
  *(node <= e->r->rule->pattern ? &e->is_unconstrained : &e->adds_undefined_behaviour) = true;
}

// Poison may stand for whichever value makes the division undefined.
static bool may_divide_badly(const evaluation* e, const spvp_rule_node* n) {
  if (!rule_is_integer_division(n->operation)) return false;
  uint32_t divisor = n->operands[1];
  bool is_signed = n->operation != SpvOpUDiv && n->operation != SpvOpUMod;
  return e->c->is_poison[divisor] || !e->c->bits[divisor] ||
         (is_signed && e->c->bits[divisor] == low_bits(e->r->widths[divisor]));
}

static bool is_folded(const evaluation* e, uint32_t node, computed result) {
  const spvp_rule_node* n = &e->r->nodes[node];
  if (result.caveats & ARITHMETIC_UNDEFINED) return false;
  if (!rule_node_is_float(e->r, node) || n->operation == SpvOpBitcast) return true;
  double value = rule_float(e->r, e->c, node);
  for (uint32_t k = 0; k < n->operand_count && isinf(value); k++) {
    uint32_t operand = n->operands[k];
    if (rule_node_is_float(e->r, operand) && !isfinite(rule_float(e->r, e->c, operand)))
      return true;
  }
  return isfinite(value);
}

// Whether floats are finite real numbers, whose rounding errors are followed.
static bool bounds_errors(const rule_instance* r) { return r->is_real && !r->has_specials; }

// A float division by zero gives what IEEE 754 says. Over the real numbers a pattern must stay
// finite, but a result may pass through a pole as exp2(y * log2(0)) does, which is how Vulkan
// itself defines pow.
static bool is_undefined(const evaluation* e, uint32_t node, computed result) {
  bool is_outside_domain = result.caveats & ARITHMETIC_UNDEFINED;
  bool has_no_value = is_outside_domain && e->r->nodes[node].operation != SpvOpFDiv;
  if (!e->r->is_real || !rule_node_is_float(e->r, node)) return has_no_value;
  double value = rule_float(e->r, e->c, node);
  if (isinf(value) && node > e->r->rule->pattern) return false;
  return e->r->has_specials ? has_no_value : is_outside_domain || !isfinite(value);
}

static void evaluate_arithmetic(evaluation* e, uint32_t node) {
  const spvp_rule_node* n = &e->r->nodes[node];
  computed result = rule_compute(e->r, e->c, node);
  e->c->bits[node] = result.bits;
  if (bounds_errors(e->r) && !reals_bound_error(e->r, e->c, node, result)) {
    e->is_unconstrained = true;
  }
  if (n->flags & SPVP_NODE_IS_CONSTANT && !is_folded(e, node, result)) e->does_not_apply = true;
  e->c->is_poison[node] = is_undefined(e, node, result);
  if (e->c->is_poison[node] &&
      (rule_is_integer_division(n->operation) || n->operation == SpvOpConvertFToS ||
       n->operation == SpvOpConvertFToU)) {
    note_undefined_behaviour(e, node);
  }
}

static void evaluate_operation(evaluation* e, uint32_t node) {
  const spvp_rule_node* n = &e->r->nodes[node];
  rule_case* c = e->c;
  if (n->operation >= SPVP_PRIVATE(0)) {
    copy_node(e, node, n->definition);
    return;
  }
  if (n->operation == SpvOpSelect) {
    copy_node(e, node, n->operands[c->bits[n->operands[0]] ? 1 : 2]);
    c->is_poison[node] |= c->is_poison[n->operands[0]];
    return;
  }
  c->is_poison[node] = false;
  for (uint32_t k = 0; k < n->operand_count; k++)
    c->is_poison[node] |= c->is_poison[n->operands[k]];
  if (!c->is_poison[node]) {
    evaluate_arithmetic(e, node);
  } else if (may_divide_badly(e, n)) {
    note_undefined_behaviour(e, node);
  }
}

// A shortcut for the most common operations, which gives up at anything but a plain value.
static bool evaluate_on_two_integers(const rule_instance* r, rule_case* c, uint32_t node) {
  const spvp_rule_node* n = &r->nodes[node];
  uint8_t first = n->operands[0];
  uint8_t last = n->operands[n->operand_count - 1];
  if (c->is_poison[first] || c->is_poison[last]) return false;
  lane l = {{c->bits[first], c->bits[last]}, r->widths[first], .result_width = r->widths[node]};
  c->bits[node] = integer_lane(n->operation, &l) & low_bits(l.result_width);
  c->is_poison[node] = false;
  return !l.caveats;
}

// Whether the flags let the rule assume that one of its floats does not have the value that it has.
static bool is_ruled_out(const rule_instance* r, const rule_case* c) {
  for (uint64_t left = r->flagged_floats; left; left &= left - 1) {
    uint32_t node = __builtin_ctzll(left);
    uint64_t size = c->bits[node] & low_bits(r->widths[node] - 1);
    uint64_t infinity = bits_of_infinity(r->widths[node]);
    if (size < infinity || c->is_poison[node]) continue;
    if (r->needs & (size == infinity ? SpvFPFastMathModeNotInfMask : SpvFPFastMathModeNotNaNMask))
      return true;
  }
  return false;
}

static bool has_moderate_inputs(const rule_instance* r, const rule_case* c) {
  for (uint64_t left = r->float_inputs; left; left &= left - 1) {
    if (!reals_is_moderate(rule_float(r, c, __builtin_ctzll(left)))) return false;
  }
  return true;
}

static bool are_equal(const evaluation* e, uint32_t a, uint32_t b) {
  // The bounds on the errors are estimates, so they get a margin.
  enum { MARGIN = 4 };
  if (e->c->bits[a] == e->c->bits[b]) return true;
  if (!rule_node_is_float(e->r, a)) return false;
  double x = rule_float(e->r, e->c, a);
  double y = rule_float(e->r, e->c, b);
  if (bounds_errors(e->r)) return fabs(x - y) <= MARGIN * (e->c->errors[a] + e->c->errors[b]);
  return (isnan(x) && isnan(y)) || (x == y && e->r->needs & SpvFPFastMathModeNSZMask);
}

// Whether a difference would be one of NaNs, infinities or the sign of a zero, and not of rounding.
static bool shows_specials(const rule_instance* r, const rule_case* c) {
  uint32_t pattern = r->rule->pattern;
  uint32_t result = r->rule->result;
  if (rule_node_is_float(r, pattern) && !c->is_poison[pattern] && !c->is_poison[result]) {
    double x = rule_float(r, c, pattern);
    double y = rule_float(r, c, result);
    if (!isfinite(x) || !isfinite(y) || (x == 0 && y == 0)) return true;
    // Where the two are near, they may differ by rounding alone.
    if (fabs(x - y) <= 0x1p-10 * fmax(1, fabs(x))) return false;
  }
  for (uint32_t i = 0; i < r->rule->node_count; i++) {
    if (rule_node_is_float(r, i) && !c->is_poison[i] && !isfinite(rule_float(r, c, i))) return true;
  }
  return false;
}

rule_outcome rule_evaluate(const rule_instance* r, rule_case* c) {
  const spvp_rule* rule = r->rule;
  evaluation e = {.r = r, .c = c};
  for (uint64_t left = r->operations; left; left &= left - 1) {
    uint32_t node = __builtin_ctzll(left);
    c->errors[node] = 0;
    bool is_done = r->on_two_integers >> node & 1 && evaluate_on_two_integers(r, c, node);
    if (!is_done) evaluate_operation(&e, node);
  }
  // What an analysis knows of a value says nothing about whether it is poison.
  for (uint32_t i = 0; i < rule->condition_count; i++) {
    e.does_not_apply |= !c->bits[rule->conditions[i]] && !c->is_poison[rule->conditions[i]];
  }
  if (e.does_not_apply) return RULE_DOES_NOT_APPLY;
  e.is_unconstrained |= bounds_errors(r) ? !has_moderate_inputs(r, c) : is_ruled_out(r, c);
  if (e.is_unconstrained || (r->has_specials && !shows_specials(r, c))) return RULE_UNCONSTRAINED;
  if (e.adds_undefined_behaviour) return RULE_ADDS_UNDEFINED_BEHAVIOUR;
  if (c->is_poison[rule->pattern]) return RULE_UNCONSTRAINED;
  if (c->is_poison[rule->result]) return RULE_ADDS_POISON;
  return are_equal(&e, rule->pattern, rule->result) ? RULE_HOLDS : RULE_DIFFERS;
}
