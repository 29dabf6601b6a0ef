// Finds the rules that may match an instruction, and applies the first that does.
#include "plugins/simplify/engine.h"

void add_candidate(simplifier* s, uint32_t rule) {
  uint32_t at = s->candidates.count;
  while (at && s->candidates.items[at - 1] > rule) at--;
  if (!at || s->candidates.items[at - 1] != rule) spvp_insert(s->m, &s->candidates, at, rule);
}

uint64_t literal_keys(const spvp_module* m, spvp_inst constant) {
  spvp_type type = spvp_scalar_type(m, spvp_type_of(m, constant));
  uint32_t width = spvp_width(m, type);
  uint64_t bits = spvp_operand(m, constant, 0);
  bool is_word = spvp_opcode(m, constant) == SpvOpConstant && width == 32;
  if (!is_word && !spvp_splat_bits(m, constant, &bits)) return 0;
  if (spvp_opcode(m, type) != SpvOpTypeFloat) {
    uint64_t extended = (uint64_t)spvp_sign_extend(bits, width);
    return spvp_integer_key(bits) |
           (extended == bits ? 0 : (uint64_t)spvp_integer_key(extended) << 32);
  }
  float single = 0;
  memcpy(&single, &(uint32_t){(uint32_t)bits}, sizeof single);
  double real = single;
  return width == 32 || spvp_lane_real(m, constant, 0, &real) ? spvp_float_key(real) : 0;
}

// Walks the tree of the private rules. `values` holds those that the path has reached.
// NOLINTNEXTLINE(misc-no-recursion): no path is longer than SPVP_MATCHER_MAX_DEPTH.
static void follow(simplifier* s, uint32_t probe, uint32_t key, spvp_inst* values, uint32_t depth) {
  const spvp_module* m = s->m;
  const spvp_matcher* tree = s->options.private_rules;
  const spvp_matcher_state* state = &tree->states[spvp_next_state(tree, probe, key)];
  for (uint32_t at = state->first_candidate; at; at = tree->candidates[at].next) {
    add_candidate(s, tree->candidates[at].rule);
  }
  for (uint32_t at = state->first_probe; at; at = tree->probes[at].next) {
    spvp_inst parent = values[tree->probes[at].parent];
    spvp_inst value = values[depth] = spvp_argument(m, parent, tree->probes[at].operand);
    uint64_t literals = is_constant(m, value) ? literal_keys(m, value) : 0;
    uint32_t keys[] = {is_constant(m, value)
                           ? SPVP_KEY_CONSTANT
                           : operation_in(m, &tree->set, value, own_operation(m, value)),
                       tree->probes[at].operand && value == spvp_argument(m, parent, 0)
                           ? SPVP_KEY_SAME_AS_FIRST_OPERAND
                           : 0,
                       (uint32_t)literals, (uint32_t)(literals >> 32)};
    for (size_t i = 0; i < SPVP_COUNT(keys); i++) {
      if (keys[i] && spvp_next_state(tree, at, keys[i])) follow(s, at, keys[i], values, depth + 1);
    }
  }
}

static bool try_rule(simplifier* s, const spvp_rule_set* set, const spvp_rule* rule) {
  if (is_disabled(&s->options, rule->name)) return false;
  application a = {.s = s, .set = set, .rule = rule, .nodes = set->nodes + rule->first_node};
  uint64_t swappable = spvp_swappable_nodes(rule, a.nodes);
  spvp_foreach_subset (swappable, swaps) {
    if (!match_pattern(&a, swaps) || !match_keeps_assumptions(&a)) continue;
    if (end_attempt(s, rule->name, conditions_hold(&a) && write_result(&a))) return true;
  }
  return false;
}

uint32_t try_candidates(simplifier* s, const spvp_rule_set* set, uint32_t first) {
  spvp_span candidates = spvp_list_span(&s->candidates);
  s->candidates.count = 0;
  spvp_foreach (candidates, index) {
    const spvp_rule* rule = &set->rules[index];
    if (index >= first && rule->is_lowering == s->is_lowering && try_rule(s, set, rule))
      return index + 1;
  }
  return 0;
}

uint32_t try_private_rules(simplifier* s, uint32_t first) {
  const spvp_rule_set* set = &s->options.private_rules->set;
  spvp_inst values[SPVP_MATCHER_MAX_DEPTH] = {s->inst};
  follow(s, 0, operation_in(s->m, set, s->inst, s->operation), values, 1);
  return try_candidates(s, set, first);
}

// Users go first, so that a pattern still finds the operands that it looks into.
void apply_lowerings(simplifier* s) {
  spvp_module* m = s->m;
  spvp_list waiting = {0};
  spvp_map* first_rules = spvp_new_map(m);
  spvp_foreach_inst (m, s->function, inst) spvp_push(m, &waiting, inst);
  s->is_lowering = true;
  for (spvp_inst inst; (inst = spvp_pop(m, &waiting));) {
    if (spvp_is_removed(m, inst) || !has_plain_decorations(m, inst, true)) continue;
    focus_on(s, inst);
    uint32_t next = try_private_rules(s, spvp_get(first_rules, inst));
    if (!next) continue;
    spvp_push(m, &s->added, inst);
    spvp_foreach (s->added, written) {
      spvp_put(m, first_rules, written, next);
      spvp_push(m, &waiting, written);
    }
    s->added.count = 0;
    remove_released(s);
  }
}
