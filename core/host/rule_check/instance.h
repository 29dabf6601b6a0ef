// A rule with one type for each of its type variables, and its meaning for one set of values.
// Every operation works on each lane by itself, so one lane of scalars stands for all vectors.
#ifndef CORE_HOST_RULE_CHECK_INSTANCE_H
#define CORE_HOST_RULE_CHECK_INSTANCE_H

#include "core/host/rules/rules.h"

typedef struct rule_instance {
  const spvp_rule* rule;
  const spvp_rule_node* nodes;
  uint32_t needs;  // the fast-math flags that it may rely on
  bool is_real;    // its floats stand for real numbers, and are held as doubles
  // Those doubles may be NaNs and infinities, and only what becomes of them and of zeros is judged.
  bool has_specials;
  // The pattern may choose which way Round takes a tie, but the result must be right either way.
  bool writes_round;
  bool divides_by_reciprocal;  // a / b stands for a * (1 / b), with both roundings
  // These have a bit for each node.
  uint64_t operations;
  uint64_t on_two_integers;  // the core operations on at most two integers or booleans
  uint64_t flagged;          // the operations that have `needs`
  uint64_t flagged_floats;   // their float operands and results
  uint64_t float_inputs;
  // The operations of the result that bring in a device's errors, or its flushing of denormals.
  uint64_t approximated, flushed;
  uint8_t types[SPVP_RULE_MAX_NODES];   // of each node
  uint8_t widths[SPVP_RULE_MAX_NODES];  // of the bits that hold each node's value
} rule_instance;

// The number of ways to choose the rule's types, some of which SPIR-V may not allow.
uint32_t rule_typing_count(const spvp_rule* rule);
// Makes the instance for one of those ways, and returns false if it is not allowed.
bool rule_instantiate(const spvp_rule_set* set, const spvp_rule* rule, uint32_t typing,
                      rule_instance* instance);

// Makes an instance over the real numbers one in which floats are rounded.
void rule_use_floats(rule_instance* r);

static inline bool rule_node_is_float(const rule_instance* r, uint32_t node) {
  return r->types[node] & SPVP_RULE_FLOATS;
}

static inline bool rule_is_integer_division(uint32_t operation) {
  return operation == SpvOpUDiv || operation == SpvOpUMod || operation == SpvOpSDiv ||
         operation == SpvOpSRem || operation == SpvOpSMod;
}

// Whether the node is a matched operation that must have the rule's fast-math flags.
static inline bool rule_node_has_flags(const rule_instance* r, uint32_t node) {
  return r->flagged >> node & 1;
}

// Whether the node is a literal that matches a zero of either sign.
bool rule_node_is_either_zero(const rule_instance* r, uint32_t node);

// How the operations in `approximated` and `flushed` are computed.
typedef enum rule_device {
  DEVICE_IDEAL,
  DEVICE_UNDERSHOOTS,
  DEVICE_OVERSHOOTS,
  DEVICE_FLUSHES,
} rule_device;

// A value for each node.
typedef struct rule_case {
  uint64_t bits[SPVP_RULE_MAX_NODES];
  double errors[SPVP_RULE_MAX_NODES];  // over the real numbers, how far `bits` may be from them
  bool is_poison[SPVP_RULE_MAX_NODES];
  bool rounds_ties_away;
  rule_device device;
} rule_case;

typedef enum rule_outcome {
  RULE_DOES_NOT_APPLY,
  RULE_UNCONSTRAINED,  // the pattern has no defined value, or rounding errors hide it
  RULE_HOLDS,
  // These refute the rule.
  RULE_DIFFERS,
  RULE_ADDS_POISON,
  RULE_ADDS_UNDEFINED_BEHAVIOUR,
} rule_outcome;

// A case in which the literals and widths have their values, and all variables are zero.
rule_case rule_first_case(const rule_instance* r);
// Computes the operations from the variables and literals.
rule_outcome rule_evaluate(const rule_instance* r, rule_case* c);

#endif
