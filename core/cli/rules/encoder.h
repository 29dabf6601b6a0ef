// What the files that write a rule as SMT-LIB share.
#ifndef CORE_CLI_RULES_ENCODER_H
#define CORE_CLI_RULES_ENCODER_H

#include "core/cli/rules/smt.h"
#include "core/host/support/text.h"

typedef struct encoder {
  const rule_instance* r;
  text out;
  text undefined_behaviour;  // of the result: the operands of an `or`
  smt_query query;
  bool is_abstract;  // it is writing the query's abstraction
  uint32_t node;     // the one that placeholders refer to
} encoder;

static inline uint32_t width_of(const encoder* e, uint32_t node) {
  return rules_width_of(e->r->types[node]);
}

static inline bool is_ieee(const rule_instance* r, uint32_t node) {
  return rule_node_is_float(r, node) && !r->is_real;
}

static inline bool is_same_function(const rule_instance* r, uint32_t a, uint32_t b) {
  return r->nodes[a].operation == r->nodes[b].operation && r->types[a] == r->types[b] &&
         r->types[r->nodes[a].operands[0]] == r->types[r->nodes[b].operands[0]];
}

// Terms: terms.c.

// Appends a term with its placeholders filled in. Besides those of smt_operations.h, there are $n
// for the node's number, $s for its sort, and $A to $C for whether an operand is poison.
void smt_expand(const encoder* e, text* out, const char* term);
// Formats as printf does, and expands that into the encoder's text.
__attribute__((format(printf, 2, 3))) void smt_emit(encoder* e, const char* format, ...);

#define VALUE_IS "(define-fun $r () $s "
#define POISON_IS "(define-fun p$n () Bool "
#define BITS_ARE "(define-fun b$n () (_ BitVec $w) "

// Forms that are easier for the solver: shortcuts.c. Those that write return whether they did.

bool smt_can_abstract(const rule_instance* r, uint32_t node);
// Declares the value of the node at hand, and asserts only some of what is true of it.
void smt_declare_abstract(encoder* e);
// Defines `same` for a rule with several shifts.
bool smt_compare_one_bit(encoder* e);
bool smt_list_powers_of_two(encoder* e);

#endif
