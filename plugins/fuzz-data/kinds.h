// The instances and functions of the transformations. kinds.inc lists them.
#ifndef PLUGINS_FUZZ_DATA_KINDS_H
#define PLUGINS_FUZZ_DATA_KINDS_H

#include <spvpass/spvpass.h>

// For a kind that does something with one value at one place.
typedef struct placed {
  spvp_inst value, before;
} placed;

// For a kind that changes one instruction.
typedef struct target {
  spvp_inst instruction;
} target;

// uses.c

typedef struct substitution {
  spvp_operand_use use;
  spvp_inst replacement;
} substitution;

// comparisons.c

typedef struct constant_binary {
  spvp_operand_use use;
  spvp_inst lhs, rhs;
  uint32_t opcode, fresh_id;
} constant_binary;

// composites.c

typedef struct construction {
  spvp_type type;
  spvp_span elements;
  spvp_inst before;
} construction;

typedef struct extraction {
  spvp_inst composite;
  uint32_t index;
  spvp_inst before;
} extraction;

// Without an object, the element that is there is taken out and put back.
typedef struct insertion {
  extraction place;
  spvp_inst object;
} insertion;

typedef struct shuffle {
  spvp_inst first, second;
  spvp_span components;
  spvp_inst before;
} shuffle;

// uniforms.c

// It carries the stated value, as the words of a constant, so that a replay needs no option.
typedef struct uniform_use {
  spvp_operand_use use;
  uint32_t set, binding;
  spvp_span indices, words;
} uniform_use;

// pointers.c

typedef struct new_local {
  spvp_type type;
  spvp_function function;
} new_local;

typedef struct new_global {
  spvp_type type;
} new_global;

typedef struct new_chain {
  spvp_inst pointer;
  spvp_span indices;
  spvp_inst before;
} new_chain;

// accesses.c

typedef struct reading {
  spvp_inst pointer, before;
} reading;

typedef struct writing {
  spvp_inst pointer, value, before;
} writing;

// arithmetic.c

typedef struct widening {
  spvp_inst instruction;
  uint32_t lanes, lane;
} widening;

// synonyms.c

typedef struct operation {
  spvp_inst value;
  uint32_t opcode;
  spvp_inst other, before;
} operation, identity, equation;

typedef struct choice {
  spvp_inst value, other;
  uint32_t condition;
  spvp_inst before;
} choice;

typedef struct slicing {
  spvp_inst value;
  uint32_t bits;  // in each slice
  spvp_inst before;
} slicing;

// phis.c

typedef struct new_phi {
  spvp_block block;
  spvp_inst value;
  spvp_span synonyms;  // by predecessor; one that is left out gives the value itself
} new_phi;

typedef struct counting_loop {
  spvp_inst constant;
  uint32_t step, trips;
  spvp_block block;  // whose code the loop comes before
} counting_loop;

// hints.c

typedef struct new_mask {
  spvp_inst instruction;
  uint32_t mask;
} new_mask;

// NOLINTBEGIN(bugprone-macro-parentheses): `instance` is a type.
#define VARIANT(kind, model, instance, ...)                     \
  bool propose_##model(spvp_module* m, instance* t);            \
  const char* check_##model(spvp_module* m, const instance* t); \
  void apply_##kind(spvp_module* m, const instance* t);
#define REWRITE(kind, ...)                                  \
  const char* check_##kind(spvp_module* m, spvp_inst inst); \
  void apply_##kind(spvp_module* m, spvp_inst inst);
// NOLINTEND(bugprone-macro-parentheses)
#include "plugins/fuzz-data/kinds.inc"

#endif
