// Restates the rules that would defeat a solver if it had to turn them into circuits as they are.
#include "core/cli/rules/encoder.h"

#define HAS_TERMS(p, q) "(or (and (= x$n " p ") (= y$n " q ")) (and (= x$n " q ") (= y$n " p ")))"
#define IS_POWER "(= $r (bvshl (_ bv1 $w) (_ bv$i $w)))"

// Float sums and products

static bool is_float_product(const rule_instance* r, uint32_t node) {
  uint32_t operation = r->nodes[node].operation;
  return is_ieee(r, node) &&
         (operation == SpvOpFMul || operation == SpvOpVectorTimesScalar || operation == SpvOpFDiv);
}

// Rounding to nearest is symmetric, so a product is its sign and a function of the operands'
// magnitudes. A rule that only moves signs holds whatever that function is.
static void declare_abstract_product(encoder* e) {
  smt_emit(
      e, "(declare-const m$n $s)\n(assert (=> (or (fp.isNaN $a) (fp.isNaN $b)) (fp.isNaN m$n)))\n");
  smt_emit(e, VALUE_IS "(ite (xor (fp.isNegative $a) (fp.isNegative $b)) (fp.neg m$n) m$n))\n");
  for (uint32_t other = 0; other < e->node; other++) {
    if (!is_same_function(e->r, e->node, other)) continue;
    const uint8_t* operands = e->r->nodes[other].operands;
    smt_emit(e,
             "(assert (=> (and (= (fp.abs $a) (fp.abs v%u)) (= (fp.abs $b) (fp.abs v%u))) (= m$n "
             "m%u)))\n",
             operands[0], operands[1], other);
  }
}

static bool is_float_sum(const rule_instance* r, uint32_t node) {
  uint32_t operation = r->nodes[node].operation;
  return is_ieee(r, node) && (operation == SpvOpFAdd || operation == SpvOpFSub);
}

// All that is kept of a sum of x and y is that it commutes, and that negating both negates it
// unless it is zero.
static void declare_abstract_sum(encoder* e, const spvp_rule_node* n) {
  smt_emit(e, "(declare-const $r $s)\n(define-fun x$n () $s $a)\n(define-fun y$n () $s %s)\n",
           n->operation == SpvOpFSub ? "(fp.neg $b)" : "$b");
  for (uint32_t other = 0; other < e->node; other++) {
    if (!is_float_sum(e->r, other) || e->r->types[other] != e->r->types[e->node]) continue;
    smt_emit(e, "(assert (let ((x x%u) (y y%u) (sum v%u)) (and\n", other, other, other);
    smt_emit(e, " (=> " HAS_TERMS("x", "y") " (= $r sum))\n");
    smt_emit(e, " (=> " HAS_TERMS("(fp.neg x)", "(fp.neg y)") "\n");
    smt_emit(e, "  (or (= $r (fp.neg sum)) (and (fp.isZero $r) (fp.isZero sum)))))))\n");
  }
}

bool smt_can_abstract(const rule_instance* r, uint32_t node) {
  return is_float_product(r, node) || is_float_sum(r, node);
}

void smt_declare_abstract(encoder* e) {
  if (is_float_product(e->r, e->node)) {
    declare_abstract_product(e);
  } else {
    declare_abstract_sum(e, &e->r->nodes[e->node]);
  }
}

// Shifts

#define AMOUNT "((_ extract 7 0) $b)"
#define RAISED "(let ((j (bvadd i " AMOUNT "))) "

// Bit i of the node's value. Where a shift is too long the value is poison, so any bit will do.
static const char* bit_term(uint32_t operation) {
  // clang-format off
  switch (operation) {
    case SpvOpNot: return "(not (bit-$a i))";
    case SpvOpBitwiseAnd: return "(and (bit-$a i) (bit-$b i))";
    case SpvOpBitwiseOr: return "(or (bit-$a i) (bit-$b i))";
    case SpvOpBitwiseXor: return "(xor (bit-$a i) (bit-$b i))";
    case SpvOpShiftLeftLogical: return "(and (bvuge i " AMOUNT ") (bit-$a (bvsub i " AMOUNT ")))";
    case SpvOpShiftRightLogical: return RAISED "(and (bvult j (_ bv$w 8)) (bit-$a j)))";
    case SpvOpShiftRightArithmetic: return RAISED "(bit-$a (ite (bvult j (_ bv$w 8)) j (_ bv$m 8))))";
    default: return "(= #b1 ((_ extract 0 0) (bvlshr $r ((_ extract $m 0) ((_ zero_extend 56) i)))))";
  }
  // clang-format on
}

static bool is_variable_shift(const rule_instance* r, const spvp_rule_node* n) {
  bool is_shift = n->operation == SpvOpShiftLeftLogical || n->operation == SpvOpShiftRightLogical ||
                  n->operation == SpvOpShiftRightArithmetic;
  return is_shift && r->nodes[n->operands[1]].kind != SPVP_NODE_LITERAL;
}

// Two integers differ if they do in some one bit. Following that bit through the shifts turns them
// into sums of small indices.
bool smt_compare_one_bit(encoder* e) {
  const rule_instance* r = e->r;
  const spvp_rule* rule = r->rule;
  uint32_t shifts = 0;
  for (uint32_t i = 0; i <= rule->pattern; i++) shifts += is_variable_shift(r, &r->nodes[i]);
  if (shifts < 2 || !(r->types[rule->pattern] & SPVP_RULE_INTEGERS)) return false;
  for (e->node = 0; e->node < rule->node_count; e->node++) {
    if (r->types[e->node] != r->types[rule->pattern]) continue;
    smt_emit(e, "(define-fun bit-$r ((i (_ BitVec 8))) Bool %s)\n",
             bit_term(r->nodes[e->node].operation));
  }
  e->node = rule->result;
  smt_emit(e, "(declare-const place (_ BitVec 8))\n(assert (bvult place (_ bv$w 8)))\n");
  smt_emit(e, "(define-fun same () Bool (= (bit-v%u place) (bit-$r place)))\n", rule->pattern);
  return true;
}

// Powers of two

// Whether a condition is (IEqual (BitCount node) 1).
static bool has_one_bit(const rule_instance* r, uint32_t node) {
  for (uint32_t i = 0; i < r->rule->condition_count; i++) {
    const spvp_rule_node* condition = &r->nodes[r->rule->conditions[i]];
    const spvp_rule_node* count = &r->nodes[condition->operands[0]];
    const spvp_rule_node* one = &r->nodes[condition->operands[1]];
    if (condition->operation == SpvOpIEqual && count->operation == SpvOpBitCount &&
        count->operands[0] == node && one->kind == SPVP_NODE_LITERAL && one->integer == 1) {
      return true;
    }
  }
  return false;
}

// Multiplying or dividing by a symbolic power of two is hard for a solver, but by each single one
// it is easy. This lists them as cases for the solver to split, with one more for all other values.
bool smt_list_powers_of_two(encoder* e) {
  const rule_instance* r = e->r;
  for (const spvp_rule_node* n = r->nodes; n < r->nodes + r->rule->node_count; n++) {
    bool is_product = n->operation == SpvOpIMul;
    if (!is_product && !rule_is_integer_division(n->operation)) continue;
    for (uint32_t k = is_product ? 0 : 1; k < 2; k++) {
      const spvp_rule_node* factor = &r->nodes[n->operands[k]];
      bool is_limited = factor->flags & SPVP_NODE_IS_CONSTANT && r->rule->condition_count &&
                        factor->kind != SPVP_NODE_LITERAL;
      if (!is_limited && factor->operation != SpvOpShiftLeftLogical) continue;
      e->node = n->operands[k];
      smt_emit(e, has_one_bit(r, e->node) ? "(assert (or[ " IS_POWER "]))\n"
                                          : "(assert (or[ " IS_POWER "] (not (or[ " IS_POWER
                                            "]))))\n");
      return true;
    }
  }
  return false;
}
