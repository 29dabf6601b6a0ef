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

// An instruction's operation as the rules of a set number it.
static inline uint32_t operation_in(const spvp_module* m, const spvp_rule_set* set, spvp_inst inst,
                                    uint32_t operation) {
  for (uint32_t i = 0; i < set->private_count; i++) {
    const spvp_private_operation* p = &set->privates[i];
    bool is_it = p->set ? operation == SpvOpExtInst && spvp_operand(m, inst, 1) == p->number &&
                              !strcmp(spvp_declared_name(m, spvp_operand(m, inst, 0)), p->set)
                        : operation == p->number;
    if (is_it) return SPVP_PRIVATE(i);
  }
  return operation;
}

// The bits in a lane, of which a boolean has 1.
static inline uint32_t bits_of(const spvp_module* m, spvp_type type) {
  uint32_t width = spvp_width(m, type);
  return width ? width : 1;
}

static inline bool is_ordering(const spvp_rule_node* node) {
  return node->swapped && node->swapped != node->operation;
}

// engine.c, and for the last the code that the build generates. Candidates are rules that may match
// the instruction at hand, which are kept in the order of their set.
void add_candidate(simplifier* s, uint32_t rule);
// The matcher's keys for the value of a constant: none, one, or one in each half.
uint64_t literal_keys(const spvp_module* m, spvp_inst constant);
// These try the rules from the one at `first` on, and return the index after the one that applied,
// or 0.
uint32_t try_candidates(simplifier* s, const spvp_rule_set* set, uint32_t first);
uint32_t try_private_rules(simplifier* s, uint32_t first);
void find_shipped_candidates(simplifier* s);

// patterns.c. Binds the pattern's nodes, with the operands of those in `swaps` swapped.
bool match_pattern(application* a, uint64_t swaps);
// Whether the rule may regroup this value: see the definition.
bool may_regroup(const application* a, spvp_inst value);

// assumptions.c, about private rules. The first is for a pattern that has been matched.
bool match_keeps_assumptions(const application* a);
// Whether an operation whose operands have their values may be matched as `inst`, or written for
// it.
bool float_controls_allow(const application* a, const spvp_rule_node* node, spvp_inst inst);
// Whether an instruction that has just been written must not have RelaxedPrecision.
bool needs_full_precision(const application* a, spvp_inst inst);

// conditions.c
bool conditions_hold(application* a);

// results.c. The value of a node, which is folded or emitted if need be; or 0.
spvp_inst value_of_node(application* a, uint32_t index);
bool write_result(application* a);

#endif
