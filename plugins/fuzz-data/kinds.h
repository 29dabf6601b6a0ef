// The instances and functions of the transformations. plugin.c names and describes them.
#ifndef PLUGINS_FUZZ_DATA_KINDS_H
#define PLUGINS_FUZZ_DATA_KINDS_H

#include <spvpass/spvpass.h>

typedef bool proposal(spvp_module* m, void* instance);
typedef const char* precondition(spvp_module* m, const void* instance);
typedef void effect(spvp_module* m, const void* instance);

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

proposal propose_use_synonym, propose_use_anything;
precondition check_use_synonym, check_use_anything;
effect substitute;

// comparisons.c

typedef struct constant_binary {
  spvp_operand_use use;
  spvp_inst lhs, rhs;
  uint32_t opcode, fresh_id;
} constant_binary;

proposal propose_constant_binary, propose_invert, propose_swap;
precondition check_constant_binary, check_invert, check_swap;
effect apply_constant_binary, apply_invert, apply_swap;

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

proposal propose_construct, propose_extract, propose_insert, propose_shuffle;
precondition check_construct, check_extract, check_insert, check_shuffle;
effect apply_construct, apply_extract, apply_insert, apply_shuffle;

// uniforms.c

// It carries the stated value, as the words of a constant, so that a replay needs no option.
typedef struct uniform_use {
  spvp_operand_use use;
  uint32_t set, binding;
  spvp_span indices, words;
} uniform_use;

proposal propose_uniform;
precondition check_uniform;
effect apply_uniform;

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

proposal propose_local, propose_global, propose_chain, propose_toggle;
precondition check_local, check_global, check_chain, check_toggle;
effect apply_local, apply_global, apply_chain, apply_toggle;

// accesses.c

typedef struct reading {
  spvp_inst pointer, before;
} reading;

typedef struct writing {
  spvp_inst pointer, value, before;
} writing;

proposal propose_reading, propose_store, propose_split_copy, propose_join_copy, propose_spill_copy;
precondition check_reading, check_store, check_split_copy, check_join_copy, check_spill_copy;
effect apply_load, apply_copy_memory, apply_store, apply_split_copy, apply_join_copy, apply_push,
    apply_spill_copy;

// arithmetic.c

typedef struct widening {
  target scalar;
  uint32_t lanes, lane;
} widening;

proposal propose_reduction, propose_split, propose_algebra, propose_widen, propose_carry;
precondition check_reduction, check_split, check_algebra, check_widen, check_carry;
effect apply_reduction, apply_split, apply_algebra, apply_widen, apply_carry;

// synonyms.c

typedef struct operation {
  spvp_inst value;
  uint32_t opcode;
  spvp_inst other, before;
} operation;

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

proposal propose_original, propose_identity, propose_equation, propose_bitcast, propose_select,
    propose_slices;
precondition check_placed, check_identity, check_equation, check_bitcast, check_select,
    check_slices;
effect apply_copy, apply_identity, apply_equation, apply_bitcast, apply_select, apply_slices;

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

proposal propose_phi, propose_loop;
precondition check_phi, check_loop;
effect apply_phi, apply_loop;

// hints.c

typedef struct new_mask {
  target access;
  uint32_t mask;
} new_mask;

proposal propose_mask, propose_no_contraction, propose_relaxed;
precondition check_mask, check_no_contraction, check_relaxed;
effect apply_mask, apply_no_contraction, apply_relaxed;

#endif
