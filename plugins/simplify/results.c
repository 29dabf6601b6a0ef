// Computes a rule's constants and writes its result, with the lanes and the signedness that each
// instruction needs. Every function here gives 0 or false if the rule cannot be applied.
#include "plugins/simplify/engine.h"

// An instruction that is about to be folded or written.
typedef struct planned {
  SpvOp opcode;
  spvp_type type;
  uint32_t words[2 + SPVP_RULE_MAX_OPERANDS];
  uint32_t count;
} planned;

static spvp_span words_of(const planned* p) { return spvp_span_of(p->words, p->count); }

// Types

// A type variable that the pattern does not bind stands for a single type.
static spvp_type scalar_type_of(application* a, const spvp_rule_node* node) {
  spvp_module* m = a->s->m;
  spvp_type* type = &a->types[node->type];
  uint32_t lane = a->rule->types[node->type];
  if (*type) return *type;
  if (lane == SPVP_RULE_I64 && !spvp_implies_capability(m, SpvCapabilityInt64)) return 0;
  if (lane == SPVP_RULE_F64 && !spvp_implies_capability(m, SpvCapabilityFloat64)) return 0;
  if (lane == SPVP_RULE_BOOL) return *type = spvp_bool_type(m);
  if (lane & SPVP_RULE_FLOATS) return *type = spvp_float_type(m, lane / SPVP_RULE_F16 * 16);
  return *type = spvp_int_type(m, lane / SPVP_RULE_I8 * 8, false);
}

static bool can_compute_with(const spvp_module* m, spvp_type type) {
  return type && (is_ordinary(m, type) || !spvp_is_for_storage_only(m, type));
}

// Gives a value another signedness or more lanes. Only a lowering may add instructions for that.
static spvp_inst adapt(const application* a, spvp_inst value, spvp_type scalar, uint32_t lanes) {
  simplifier* s = a->s;
  spvp_module* m = s->m;
  uint32_t own_lanes = spvp_lanes(m, spvp_type_of(m, value));
  bool has_sign = spvp_scalar_type(m, spvp_type_of(m, value)) == scalar;
  if (has_sign && own_lanes == lanes) return value;
  if (!can_compute_with(m, scalar)) return 0;
  spvp_type type = spvp_vector_type(m, scalar, lanes);
  uint64_t bits = 0;
  if (spvp_splat_bits(m, value, &bits)) return spvp_splat_constant(m, type, bits);
  if (own_lanes != lanes && own_lanes != 1) return 0;
  if (is_constant(m, value))
    return spvp_evaluate(m, s->inst, SpvOpBitcast, type, SPVP_WORDS(value));
  if (!s->is_lowering) return 0;
  if (!has_sign)
    value = emit_move(s, SpvOpBitcast, spvp_vector_type(m, scalar, own_lanes), SPVP_WORDS(value));
  if (own_lanes == lanes) return value;
  return emit_move(s, SpvOpCompositeConstruct, type, spvp_repeat_item(m, value, lanes));
}

// Operations

// Starts an instruction with its opcode, and for an extended one its set and number.
static bool plan_opcode(const application* a, const spvp_rule_node* node, planned* p) {
  simplifier* s = a->s;
  bool is_folded = node->flags & SPVP_NODE_IS_CONSTANT;
  uint32_t operation = a->is_mirrored && is_ordering(node) ? node->swapped : node->operation;
  if (operation == SpvOpVectorTimesScalar && !vector_size(s->m, p->type)) operation = SpvOpFMul;
  if (!is_folded && is_avoided(s, operation)) return false;
  // A kernel has the bit-field operations only with a capability that few devices offer.
  bool is_bit_field = operation >= SpvOpBitFieldInsert && operation <= SpvOpBitReverse;
  if (is_bit_field && !is_folded && !spvp_is_structured(s->m)) return false;
  const char* set = operation > GLSL(Bad) ? "GLSL.std.450" : NULL;
  uint32_t number = set ? operation - GLSL(Bad) : operation;
  if (operation >= SPVP_PRIVATE(0)) {
    set = a->set->privates[operation - SPVP_PRIVATE(0)].set;
    number = a->set->privates[operation - SPVP_PRIVATE(0)].number;
  }
  p->opcode = set ? SpvOpExtInst : (SpvOp)number;
  p->count = set ? 2 : 0;
  if (!set) return true;
  // An import would cost more than a shipped rule saves, and kernels do not use GLSL.std.450.
  bool may_import = is_folded || operation >= SPVP_PRIVATE(0) ||
                    (a->set != &shipped_rules && spvp_is_structured(s->m));
  p->words[0] = find_import(s, set, may_import);
  p->words[1] = number;
  return p->words[0] != 0;
}

// The result and the main operands keep their own signedness, or else get the one that is asked.
typedef enum signs { OWN_SIGNS, ALL_UNSIGNED, ALL_SIGNED } signs;

static spvp_type with_signs(spvp_module* m, spvp_type scalar, signs wanted) {
  if (wanted == OWN_SIGNS || !spvp_is_int(m, scalar)) return scalar;
  return spvp_int_type(m, spvp_width(m, scalar), wanted == ALL_SIGNED);
}

static bool plan_operands(application* a, const spvp_rule_node* node, signs wanted, planned* p) {
  spvp_module* m = a->s->m;
  for (uint32_t i = 0; i < node->operand_count; i++) {
    uint8_t operand = node->operands[a->is_mirrored && is_ordering(node) ? 1 - i : i];
    spvp_inst value = a->values[operand];
    spvp_type own = spvp_type_of(m, value);
    spvp_type scalar = spvp_scalar_type(m, own);
    bool is_scalar = node->flags & SPVP_NODE_SCALAR_OPERAND << i;
    bool has_main_type = !is_scalar && a->nodes[operand].type == node->type;
    if (has_main_type && (node->flags & SPVP_NODE_SAME_SIGNS || is_constant(m, value))) {
      scalar = spvp_scalar_type(m, p->type);
    } else if (has_main_type || !i) {
      scalar = with_signs(m, scalar, wanted);
    }
    // From SPIR-V 1.4 on, one boolean can choose between vectors.
    is_scalar |= p->opcode == SpvOpSelect && !i && own == scalar && m->version >= 0x10400;
    if (!(node->flags & SPVP_NODE_CHANGES_WIDTH) && !can_compute_with(m, own)) return false;
    value = adapt(a, value, scalar, is_scalar ? 1 : spvp_lanes(m, p->type));
    if (!value) return false;
    p->words[p->count++] = value;
  }
  return true;
}

// An operation has as many lanes as its widest operand, and the signedness of its first.
static spvp_type natural_type(application* a, const spvp_rule_node* node) {
  spvp_module* m = a->s->m;
  spvp_type scalar = scalar_type_of(a, node);
  uint32_t lanes = 1;
  for (uint32_t i = node->operand_count; i--;) {
    spvp_inst value = a->values[node->operands[i]];
    spvp_type own = spvp_type_of(m, value);
    if (spvp_lanes(m, own) > lanes) lanes = spvp_lanes(m, own);
    if (a->nodes[node->operands[i]].type == node->type && !is_constant(m, value))
      scalar = spvp_scalar_type(m, own);
  }
  return scalar ? spvp_vector_type(m, scalar, lanes) : 0;
}

// NOLINTBEGIN(misc-no-recursion): a rule has at most SPVP_RULE_MAX_NODES nodes.

// `type` is the one that the instruction should have, or 0 if any will do.
static bool plan(application* a, const spvp_rule_node* node, spvp_type type, planned* p) {
  simplifier* s = a->s;
  spvp_module* m = s->m;
  for (uint32_t i = 0; i < node->operand_count; i++) {
    if (!value_of_node(a, node->operands[i])) return false;
  }
  if (!float_controls_allow(a, node, s->inst)) return false;
  if (!type) type = natural_type(a, node);
  spvp_type source = spvp_type_of(m, a->values[node->operands[0]]);
  bool keeps_width = spvp_width(m, type) == spvp_width(m, source);
  if (node->flags & (keeps_width ? SPVP_NODE_CHANGES_WIDTH : SPVP_NODE_KEEPS_WIDTH)) return false;
  if (!can_compute_with(m, type)) return false;
  uint32_t added = s->added.count;
  for (signs wanted = OWN_SIGNS; wanted <= ALL_SIGNED; wanted++) {
    spvp_type scalar = with_signs(m, spvp_scalar_type(m, type), wanted);
    p->type = wanted == OWN_SIGNS ? type : spvp_vector_type(m, scalar, spvp_lanes(m, type));
    if (!plan_opcode(a, node, p)) return false;
    if (plan_operands(a, node, wanted, p)) {
      if (node->flags & SPVP_NODE_IS_CONSTANT) return true;
      bool is_valid = !(node->flags & SPVP_NODE_UNSIGNED && spvp_is_signed(m, scalar));
      if (is_valid && spvp_signs_agree(m, p->opcode, p->type, words_of(p))) return true;
    }
    take_back(s, added);
  }
  return false;
}

// Gives a new instruction the decorations of those that it stands for.
static void decorate(const application* a, spvp_inst inst) {
  spvp_module* m = a->s->m;
  if (a->model && a->model != inst) spvp_copy_decorations(m, inst, a->model);
  if (inst != a->s->inst) spvp_inherit(m, inst, a->s->inst, SPVP_NON_UNIFORM);
  for (uint32_t i = 0; !a->rule->needs && i <= a->rule->pattern; i++) {
    if (a->values[i] && a->nodes[i].kind == SPVP_NODE_OPERATION) {
      spvp_inherit(m, inst, a->values[i], SPVP_NO_CONTRACTION);
    }
  }
  keep_assumptions(a, inst);
}

static spvp_inst emit_planned(const application* a, const planned* p) {
  spvp_inst inst = emit_move(a->s, p->opcode, p->type, words_of(p));
  decorate(a, inst);
  return inst;
}

static spvp_inst make_literal(application* a, const spvp_rule_node* node) {
  spvp_module* m = a->s->m;
  spvp_type type = scalar_type_of(a, node);
  if (!can_compute_with(m, type)) return 0;
  if (spvp_is_float(m, type)) return spvp_real_constant(m, type, node->real);
  if (node->kind == SPVP_NODE_LITERAL)
    return spvp_constant(m, type, spvp_literal_bits(node, bits_of(m, type)));
  spvp_type measured = scalar_type_of(a, &a->nodes[node->operands[0]]);
  return measured ? spvp_constant(m, type, bits_of(m, measured)) : 0;
}

spvp_inst value_of_node(application* a, uint32_t index) {
  const spvp_rule_node* node = &a->nodes[index];
  spvp_inst* value = &a->values[index];
  planned p;
  if (*value) return *value;
  if (node->kind != SPVP_NODE_OPERATION) return *value = make_literal(a, node);
  if (!plan(a, node, 0, &p)) return 0;
  if (!(node->flags & SPVP_NODE_IS_CONSTANT)) return *value = emit_planned(a, &p);
  spvp_inst folded = spvp_evaluate(a->s->m, a->s->inst, p.opcode, p.type, words_of(&p));
  return *value = folded && may_regroup(a, folded) ? folded : 0;
}
// NOLINTEND(misc-no-recursion)

// The result

static bool become_adapted(application* a, spvp_inst value) {
  simplifier* s = a->s;
  spvp_module* m = s->m;
  if (!value) return false;
  // `become` turns the instruction into the cast, if one is all that it needs.
  if (!is_constant(m, value) && spvp_lanes(m, spvp_type_of(m, value)) == spvp_lanes(m, s->type)) {
    bool may_cast =
        can_compute_with(m, s->type) && !(s->operation == SpvOpBitcast && s->lhs == value);
    return (spvp_type_of(m, value) == s->type || may_cast) && become(s, value);
  }
  return become(s, adapt(a, value, spvp_scalar_type(m, s->type), spvp_lanes(m, s->type)));
}

static void declare_private_operations(const application* a) {
  for (uint32_t i = a->rule->pattern + 1; i <= a->rule->result; i++) {
    const spvp_rule_node* node = &a->nodes[i];
    if (node->operation < SPVP_PRIVATE(0) || node->flags & SPVP_NODE_IN_DEFINITION) continue;
    const spvp_private_operation* p = &a->set->privates[node->operation - SPVP_PRIVATE(0)];
    if (p->extension) spvp_add_extension(a->s->m, p->extension);
    if (p->capability != UINT32_MAX) spvp_add_capability(a->s->m, (SpvCapability)p->capability);
  }
}

static bool write_operation(application* a, const spvp_rule_node* node) {
  simplifier* s = a->s;
  planned p;
  if (!plan(a, node, s->type, &p)) return false;
  if (p.type != s->type) return s->is_lowering && become(s, emit_planned(a, &p));
  if (!rewrite_span(s, p.opcode, words_of(&p))) return false;
  decorate(a, s->inst);
  return true;
}

bool write_result(application* a) {
  const spvp_rule_node* node = &a->nodes[a->rule->result];
  bool is_new = !a->values[a->rule->result] && !(node->flags & SPVP_NODE_IS_CONSTANT);
  bool is_written =
      is_new ? write_operation(a, node) : become_adapted(a, value_of_node(a, a->rule->result));
  if (is_written) declare_private_operations(a);
  return is_written;
}
