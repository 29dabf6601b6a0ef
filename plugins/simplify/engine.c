// Finds the rules that may match an instruction, and applies the first that does.
#include "plugins/simplify/engine.h"

static bool try_rule(simplifier* s, const spvp_rule_set* set, const spvp_rule* rule) {
  if (is_disabled(&s->options, rule->name)) return false;
  application a;  // It is large, and match_pattern clears as much of the rest as the rule uses.
  a.s = s;
  a.set = set;
  a.rule = rule;
  a.nodes = set->nodes + rule->first_node;
  uint64_t swappable = spvp_swappable_nodes(rule, a.nodes);
  spvp_foreach_subset (swappable, swaps) {
    if (!match_pattern(&a, swaps) || !may_reuse_operations(&a)) continue;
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
  spvp_find_rules(s->m, s->options.private_rules, s->inst, &s->candidates);
  return try_candidates(s, s->options.private_rules, first);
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
