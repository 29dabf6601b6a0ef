// Applies the rules of rule files, whose language docs/rules.md describes. engine.c finds the rules
// to try, patterns.c matches one, conditions.c decides its conditions and results.c writes it.
#ifndef PLUGINS_SIMPLIFY_ENGINE_H
#define PLUGINS_SIMPLIFY_ENGINE_H

#include "plugins/simplify/simplifier.h"

// One attempt to apply a rule to the instruction at hand.
typedef struct application {
  simplifier* s;
  const spvp_rule_set* set;
  const spvp_rule* rule;
  const spvp_rule_node* nodes;
  spvp_inst model;   // the matched operation whose decorations the result takes
  bool is_mirrored;  // an ordering was matched the other way round, as `b > a` for `a < b`
  spvp_type types[SPVP_RULE_MAX_TYPES];   // a scalar type for each type variable, or 0 so far
  spvp_inst values[SPVP_RULE_MAX_NODES];  // of each node, or 0 so far
} application;

// The bits in a lane, of which a boolean has 1.
static inline uint32_t bits_of(const spvp_module* m, spvp_type type) {
  uint32_t width = spvp_width(m, type);
  return width ? width : 1;
}

static inline bool is_ordering(const spvp_rule_node* node) {
  return node->swapped && node->swapped != node->operation;
}

// engine.c. These try the rules from the one at `first` on, and return the index after the one that
// applied, or 0. The candidates are the rules that may match the instruction at hand.
uint32_t try_candidates(simplifier* s, const spvp_rule_set* set, uint32_t first);
uint32_t try_private_rules(simplifier* s, uint32_t first);
// The build generates this one.
void find_shipped_candidates(simplifier* s);

// patterns.c. Binds the pattern's nodes, with the operands of those in `swaps` swapped.
bool match_pattern(application* a, uint64_t swaps);

// assumptions.c. Whether the rule may regroup this value.
bool may_regroup(const application* a, spvp_inst value);
// Whether an operation whose operands have their values may be matched as `inst`, or written for
// it.
bool float_controls_allow(const application* a, const spvp_rule_node* node, spvp_inst inst);
// Whether the result of a matched rule may use those of the pattern's operations that it names.
bool may_reuse_operations(const application* a);
// Changes the decorations of an instruction that has just been written, so that a device computes
// it as the checker did.
void keep_assumptions(const application* a, spvp_inst inst);

// conditions.c
bool conditions_hold(application* a);

// results.c. The value of a node, which is folded or emitted if need be; or 0.
spvp_inst value_of_node(application* a, uint32_t index);
bool write_result(application* a);

#endif
