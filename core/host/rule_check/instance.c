// Chooses a rule's types, and works out what follows from them.
#include "core/host/rule_check/instance.h"

#include "core/host/rule_check/device.h"
#include "core/host/rule_check/reals.h"

uint32_t rule_typing_count(const spvp_rule* rule) {
  uint32_t count = 1;
  for (uint32_t t = 0; t < rule->type_count; t++) count *= __builtin_popcount(rule->types[t]);
  return count;
}

// The number of a typing has a digit for each type variable.
static void choose_types(const spvp_rule* rule, uint32_t typing, uint8_t* types) {
  for (uint32_t t = 0; t < rule->type_count; t++) {
    uint32_t left = rule->types[t];
    uint32_t choices = __builtin_popcount(left);
    for (uint32_t skipped = 0; skipped < typing % choices; skipped++) left &= left - 1;
    types[t] = (uint8_t)(left & -left);
    typing /= choices;
  }
}

static bool is_matched(const rule_instance* r, uint32_t node) {
  return node <= r->rule->pattern && !(r->nodes[node].flags & SPVP_NODE_IN_DEFINITION);
}

// Adds the node to the instance's sets. Its operands have their types.
static void classify(rule_instance* r, uint32_t node) {
  const spvp_rule_node* n = &r->nodes[node];
  uint64_t bit = UINT64_C(1) << node;
  uint64_t own_float = rule_node_is_float(r, node) ? bit : 0;
  uint64_t float_operands = 0;
  for (uint32_t k = 0; k < n->operand_count; k++) {
    float_operands |= (uint64_t)rule_node_is_float(r, n->operands[k]) << n->operands[k];
  }
  if (n->kind != SPVP_NODE_OPERATION) {
    r->float_inputs |= own_float;
    return;
  }
  r->operations |= bit;
  if (float_operands && is_matched(r, node)) {
    r->flagged |= bit;
    r->flagged_floats |= float_operands | own_float;
  }
  bool is_core = n->operation < SPVP_PRIVATE(0) && n->operation != SpvOpBitcast;
  if (is_core && n->operand_count <= 2 && !float_operands && !own_float) r->on_two_integers |= bit;
}

bool rule_node_is_either_zero(const rule_instance* r, uint32_t node) {
  const spvp_rule_node* n = &r->nodes[node];
  return n->kind == SPVP_NODE_LITERAL && rule_node_is_float(r, node) && n->real == 0 &&
         is_matched(r, node) && r->needs & SpvFPFastMathModeNSZMask && !r->is_real;
}

// AllowRecip is about divisions, and allows nothing in a rule that has none.
static bool is_about_real_numbers(const rule_instance* r) {
  uint32_t flags = SpvFPFastMathModeAllowReassocMask | SpvFPFastMathModeAllowTransformMask;
  for (uint32_t i = 0; i < r->rule->node_count; i++) {
    if (r->nodes[i].operation == SpvOpFDiv) flags |= SpvFPFastMathModeAllowRecipMask;
  }
  return r->needs & flags;
}

bool rule_instantiate(const spvp_rule_set* set, const spvp_rule* rule, uint32_t typing,
                      rule_instance* instance) {
  uint8_t types[SPVP_RULE_MAX_TYPES];
  choose_types(rule, typing, types);
  if (!rules_allow_types(set, rule, types)) return false;
  rule_instance r = {.rule = rule, .nodes = set->nodes + rule->first_node};
  for (uint32_t i = 0; i < rule->node_count; i++) {
    r.types[i] = types[r.nodes[i].type];
    classify(&r, i);
    r.writes_round |= i > rule->pattern && r.nodes[i].operation == SPVP_GLSL(GLSLstd450Round);
  }
  // Flags that no matched instruction is asked for allow nothing.
  r.needs = r.flagged ? rule->needs : 0;
  r.is_real = is_about_real_numbers(&r);
  for (uint32_t i = 0; i < rule->node_count; i++) {
    r.widths[i] = r.is_real && rule_node_is_float(&r, i) ? 64 : (uint8_t)rules_width_of(r.types[i]);
  }
  device_find_risks(&r);
  *instance = r;
  return true;
}

void rule_use_floats(rule_instance* r) {
  r->is_real = false;
  for (uint32_t i = 0; i < r->rule->node_count; i++) {
    r->widths[i] = (uint8_t)rules_width_of(r->types[i]);
  }
}

rule_case rule_first_case(const rule_instance* r) {
  rule_case c = {0};
  for (uint32_t i = 0; i < r->rule->node_count; i++) {
    const spvp_rule_node* n = &r->nodes[i];
    if (n->kind == SPVP_NODE_UNIFORM) c.bits[i] = true;
    if (n->kind == SPVP_NODE_WIDTH) c.bits[i] = rules_width_of(r->types[n->operands[0]]);
    if (n->kind != SPVP_NODE_LITERAL) continue;
    c.bits[i] = rule_node_is_float(r, i) ? arithmetic_encode(n->real, r->widths[i])
                                         : spvp_literal_bits(n, r->widths[i]);
    if (r->is_real && rule_node_is_float(r, i)) c.errors[i] = reals_literal_error(r, i);
  }
  return c;
}
