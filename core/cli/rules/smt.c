// Encodes the refinement of a pattern by a result, as Alive does (Lopes, Menendez, Nagarakatte and
// Regehr, 2015). Node N has the value vN, and pN says whether it is poison. A float also has its
// bits, bN, because SMT-LIB has only one NaN. For (UDiv x 1) => x the query is in essence:
//
//   (declare-const v0 (_ BitVec 8))  (declare-const p0 Bool)
//   (define-fun v1 () (_ BitVec 8) (_ bv1 8))
//   (define-fun v2 () (_ BitVec 8) (bvudiv v0 v1))  (define-fun p2 () Bool p0)
//   (assert (not (= v1 (_ bv0 8))))                 ; the pattern's behaviour is defined
//   (assert (and (not p2) (or p0 (not (= v2 v0)))))
#include "core/cli/rules/smt.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/cli/rules/encoder.h"
#include "core/host/platform/strings.h"

// The bits of a NaN that arithmetic gives are of no account, so all get the same ones.
static void define_computed_bits(encoder* e) {
  if (!is_ieee(e->r, e->node)) return;
  uint32_t width = width_of(e, e->node);
  const char* nan = width == 16 ? "7e00" : width == 32 ? "7fc00000" : "7ff8000000000000";
  smt_emit(e, BITS_ARE "(ite (fp.isNaN $r) #x%s (fp.to_ieee_bv $r)))\n", nan);
}

// Leaves

static bool is_input(const rule_instance* r, uint32_t node) {
  return r->nodes[node].kind == SPVP_NODE_VARIABLE || rule_node_is_either_zero(r, node);
}

static void encode_input(encoder* e, const spvp_rule_node* n) {
  if (is_ieee(e->r, e->node)) {
    smt_emit(e, "(declare-const b$n (_ BitVec $w))\n" VALUE_IS "((_ to_fp $f) b$n))\n");
  } else {
    smt_emit(e, "(declare-const $r $s)\n");
  }
  if (n->kind == SPVP_NODE_LITERAL) smt_emit(e, "(assert (fp.isZero $r))\n");
  smt_emit(e,
           n->flags & SPVP_NODE_IS_CONSTANT ? POISON_IS "false)\n" : "(declare-const p$n Bool)\n");
}

static void encode_constant(encoder* e, const spvp_rule_node* n) {
  uint64_t bits = n->kind == SPVP_NODE_UNIFORM ? 1
                  : n->kind == SPVP_NODE_WIDTH ? width_of(e, n->operands[0])
                                               : spvp_literal_bits(n, width_of(e, e->node));
  if (rule_node_is_float(e->r, e->node)) {
    memcpy(&bits, &n->real, sizeof bits);
    smt_emit(e, VALUE_IS "(%s ((_ to_fp 11 53) #x%016" PRIx64 ")))\n",
             e->r->is_real ? "fp.to_real" : "(_ to_fp $f) RNE", bits);
    define_computed_bits(e);
  } else if (e->r->types[e->node] == SPVP_RULE_BOOL) {
    smt_emit(e, VALUE_IS "%s)\n", bits ? "true" : "false");
  } else {
    smt_emit(e, VALUE_IS "(_ bv%" PRIu64 " $w))\n", bits);
  }
  smt_emit(e, POISON_IS "false)\n");
}

// Operations that pass bits on

static void encode_private(encoder* e, const spvp_rule_node* n) {
  smt_emit(e, VALUE_IS "v%u)\n" POISON_IS "p%u)\n", n->definition, n->definition);
  if (is_ieee(e->r, e->node)) smt_emit(e, BITS_ARE "b%u)\n", n->definition);
}

static void encode_select(encoder* e, const spvp_rule_node* n) {
  smt_emit(e, VALUE_IS "(ite $a $b $c))\n" POISON_IS "(or $A (ite $a $B $C)))\n");
  if (is_ieee(e->r, e->node)) {
    smt_emit(e, BITS_ARE "(ite $a b%u b%u))\n", n->operands[1], n->operands[2]);
  }
}

static void encode_bitcast(encoder* e, const spvp_rule_node* n) {
  smt_emit(e, BITS_ARE "%c%u)\n", is_ieee(e->r, n->operands[0]) ? 'b' : 'v', n->operands[0]);
  smt_emit(e, is_ieee(e->r, e->node) ? VALUE_IS "((_ to_fp $f) b$n))\n" : VALUE_IS "b$n)\n");
  smt_emit(e, POISON_IS "$A)\n");
}

// Arithmetic

static smt_theory theory_of(const rule_instance* r, uint32_t node) {
  if (!rule_node_is_float(r, node) && !rule_node_is_float(r, r->nodes[node].operands[0])) {
    return SMT_BIT_VECTORS;
  }
  return r->is_real ? SMT_REALS : SMT_FLOATS;
}

// A new constant that equals each earlier one with equal operands (Ackermann, 1954). Unlike an
// uninterpreted function, that keeps the query within a theory that has a decision procedure.
static void declare_unknown_value(encoder* e, const spvp_rule_node* n) {
  e->query.is_exact = false;
  smt_emit(e, "(declare-const $r $s)\n");
  for (uint32_t other = 0; other < e->node; other++) {
    if (!is_same_function(e->r, e->node, other)) continue;
    smt_emit(e, "(assert (=> (and");
    for (uint32_t k = 0; k < n->operand_count; k++) {
      smt_emit(e, " (= v%u v%u)", n->operands[k], e->r->nodes[other].operands[k]);
    }
    smt_emit(e, ") (= $r v%u)))\n", other);
  }
}

// The rule applies only if the operation on constants is folded.
static void assume_folded(encoder* e, const spvp_rule_node* n) {
  smt_emit(e, "(assert (not p$n))\n");
  if (!is_ieee(e->r, e->node)) return;
  if (n->operation == SpvOpFDiv) smt_emit(e, "(assert (not (fp.isZero $b)))\n");
  smt_emit(e, "(assert (not (fp.isNaN $r)))\n(assert (or (not (fp.isInfinite $r))");
  for (const uint8_t* operand = n->operands; operand < n->operands + n->operand_count; operand++) {
    if (is_ieee(e->r, *operand))
      smt_emit(e, " (fp.isInfinite v%u) (fp.isNaN v%u)", *operand, *operand);
  }
  smt_emit(e, "))\n");
}

// A poison divisor may be zero, and a poison dividend may be the least integer.
static void encode_behaviour(encoder* e, const spvp_rule_node* n) {
  bool is_unsigned = n->operation == SpvOpUDiv || n->operation == SpvOpUMod;
  const char* from_poison = n->operand_count == 1 ? "false"
                            : is_unsigned
                                ? "(or $B (= $b (_ bv0 $w)))"
                                : "(or $B (= $b (_ bv0 $w)) (and $A (= (bvnot $b) (_ bv0 $w))))";
  smt_emit(e, "(define-fun faults$n () Bool (or %s (and (not $A) undefined$n)))\n", from_poison);
  if (e->node <= e->r->rule->pattern) {
    smt_emit(e, "(assert (not faults$n))\n");
  } else {
    smt_expand(e, &e->undefined_behaviour, " faults$n");
  }
}

static void encode_arithmetic(encoder* e, const spvp_rule_node* n) {
  smt_operation o = smt_find_operation(theory_of(e->r, e->node), n->operation);
  e->query.is_exact &= !o.is_approximate;
  if (e->is_abstract && smt_can_abstract(e->r, e->node)) {
    smt_declare_abstract(e);
  } else if (o.value) {
    smt_emit(e, VALUE_IS "%s)\n", o.value);
  } else {
    declare_unknown_value(e, n);
  }
  define_computed_bits(e);
  smt_emit(e, "(define-fun undefined$n () Bool %s)\n", o.undefined ? o.undefined : "false");
  if (o.fact) smt_emit(e, "(assert (or undefined$n %s))\n", o.fact);
  smt_emit(e, POISON_IS "(or undefined$n");
  for (uint32_t k = 0; k < n->operand_count; k++) smt_emit(e, " p%u", n->operands[k]);
  smt_emit(e, "))\n");
  if (n->flags & SPVP_NODE_IS_CONSTANT) assume_folded(e, n);
  if (o.is_behaviour) encode_behaviour(e, n);
}

// Rules

static void assume_flags_of(encoder* e, uint32_t node) {
  if (!is_ieee(e->r, node)) return;
  if (e->r->needs & SpvFPFastMathModeNotNaNMask) {
    smt_emit(e, "(assert (or p%u (not (fp.isNaN v%u))))\n", node, node);
  }
  if (e->r->needs & SpvFPFastMathModeNotInfMask) {
    smt_emit(e, "(assert (or p%u (not (fp.isInfinite v%u))))\n", node, node);
  }
}

static void encode_node(encoder* e) {
  const spvp_rule_node* n = &e->r->nodes[e->node];
  if (is_input(e->r, e->node)) {
    encode_input(e, n);
  } else if (n->kind != SPVP_NODE_OPERATION) {
    encode_constant(e, n);
  } else if (n->operation >= SPVP_PRIVATE(0)) {
    encode_private(e, n);
  } else if (n->operation == SpvOpSelect) {
    encode_select(e, n);
  } else if (n->operation == SpvOpBitcast && theory_of(e->r, e->node) != SMT_REALS) {
    encode_bitcast(e, n);
  } else {
    encode_arithmetic(e, n);
  }
  if (!rule_node_has_flags(e->r, e->node)) return;
  assume_flags_of(e, e->node);
  for (uint32_t k = 0; k < n->operand_count; k++) assume_flags_of(e, n->operands[k]);
}

static void compare_values(encoder* e) {
  const spvp_rule* rule = e->r->rule;
  e->node = rule->result;
  smt_emit(e, "(define-fun same () Bool (or (= v%u $r)", rule->pattern);
  if (is_ieee(e->r, e->node) && e->r->needs & SpvFPFastMathModeNSZMask) {
    smt_emit(e, " (and (fp.isZero v%u) (fp.isZero $r))", rule->pattern);
  }
  smt_emit(e, "))\n");
}

static void assert_wrong(encoder* e) {
  const spvp_rule* rule = e->r->rule;
  for (uint32_t i = 0; i < rule->condition_count; i++) {
    smt_emit(e, "(assert (or p%u v%u))\n", rule->conditions[i], rule->conditions[i]);
  }
  if (!smt_compare_one_bit(e)) compare_values(e);
  e->node = rule->result;
  smt_emit(e, "(assert (or%s (and (not p%u) (or p$n (not same)))))\n",
           text_string(&e->undefined_behaviour), rule->pattern);
}

static const char* take_text(arena* a, text* t) {
  const char* copy = arena_string(a, text_string(t), t->length);
  t->length = 0;
  return copy;
}

static const char* encode_rule(arena* a, encoder* e) {
  const rule_instance* r = e->r;
  e->undefined_behaviour.length = 0;
  smt_emit(e, r->writes_round ? "(declare-const ties-away Bool)\n"
                              : "(define-fun ties-away () Bool false)\n");
  smt_emit(e, "(define-fun contracts () Bool %s)\n",
           r->needs & SpvFPFastMathModeAllowContractMask ? "true" : "false");
  for (e->node = 0; e->node < r->rule->node_count; e->node++) encode_node(e);
  assert_wrong(e);
  e->query.has_cases = smt_list_powers_of_two(e);
  return take_text(a, &e->out);
}

smt_theory smt_theory_of(const rule_instance* r) {
  for (uint32_t i = 0; i < r->rule->node_count; i++) {
    if (rule_node_is_float(r, i)) return r->is_real ? SMT_REALS : SMT_FLOATS;
  }
  return SMT_BIT_VECTORS;
}

smt_query smt_encode(arena* a, const rule_instance* r) {
  encoder e = {.r = r, .out.heap = a->heap, .undefined_behaviour.heap = a->heap};
  e.query.theory = smt_theory_of(r);
  e.query.is_exact = !r->is_real;
  e.query.assertions = encode_rule(a, &e);
  for (uint32_t i = 0; i < r->rule->node_count; i++) {
    e.is_abstract |= i > r->rule->pattern && smt_can_abstract(r, i);
  }
  if (e.is_abstract) e.query.abstraction = encode_rule(a, &e);
  smt_emit(&e, "(eval ties-away :completion true)\n");
  for (e.node = 0; e.node < r->rule->node_count; e.node++) {
    if (!is_input(r, e.node)) continue;
    smt_emit(&e, "(eval %c$n :completion true)\n(eval p$n :completion true)\n",
             is_ieee(r, e.node) ? 'b' : 'v');
  }
  e.query.requests = take_text(a, &e.out);
  text_free(&e.out);
  text_free(&e.undefined_behaviour);
  return e.query;
}

// Models

// Reads a line such as true, #x7f, 1.5 or (- 0.3333?), and moves on to the next.
static bool read_value(const char** line, uint64_t* bits) {
  const char* start = *line;
  const char* end = strchr(start, '\n');
  if (!end) return false;
  *line = end + 1;
  if (*start == 't' || *start == 'f') {
    *bits = *start == 't';
    return true;
  }
  if (!strncmp(start, "#x", 2)) {
    *bits = strtoull(start + 2, NULL, 16);
    return true;
  }
  bool is_negative = !strncmp(start, "(- ", 3);
  const char* digits = is_negative ? start + 3 : start;
  char* after = NULL;
  double real = (is_negative ? -1 : 1) * os_parse_double(digits, &after);
  memcpy(bits, &real, sizeof real);
  return after != digits;
}

bool smt_read_model(const rule_instance* r, const char* lines, rule_case* c) {
  uint64_t flag = 0;
  if (!read_value(&lines, &flag)) return false;
  c->rounds_ties_away = flag;
  for (uint32_t i = 0; i < r->rule->node_count; i++) {
    if (!is_input(r, i)) continue;
    if (!read_value(&lines, &c->bits[i]) || !read_value(&lines, &flag)) return false;
    c->is_poison[i] = flag;
  }
  return true;
}
