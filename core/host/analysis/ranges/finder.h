// Finds the ranges of the values of one function. The files call each other in this order: cache.c,
// loop_phis.c, instructions.c, conditions.c. Each asks for an operand's range through `look_up`.
// All of it needs a heap_guard.
#ifndef CORE_HOST_ANALYSIS_RANGES_FINDER_H
#define CORE_HOST_ANALYSIS_RANGES_FINDER_H

#include "core/host/analysis/ranges/range.h"
#include "core/host/ir/module.h"

enum { MOST_LANES = 16 };

// A scalar, or one lane of a vector.
typedef struct component {
  spvp_inst value;
  uint32_t lane;
} component;

// The most invocations that a workgroup of any entry point has along each axis; 0 if not known.
typedef struct workgroup_bounds {
  bool were_sought;
  uint32_t size[3];
} workgroup_bounds;

typedef struct range_finder {
  ir_module* ir;
  const spvp_module* m;
  const spvp_cfg* cfg;
  const spvp_tree* dominators;
  const spvp_loops* loops;
  const spvp_block* guards;  // see analysis_guards
  workgroup_bounds* workgroup;

  // The range of a component of an instruction in a block, at its definition.
  range (*look_up)(struct range_finder* f, component c);
  word_vec* read;  // the instructions that the result rests on, so far
} range_finder;

// Records that the result would have to be found again if the instruction changed.
static inline void finder_note(range_finder* f, spvp_inst inst) {
  if (!spvp_is_global(f->m, inst)) vec_push(f->ir->heap, f->read, inst);
}

// The width is 0 unless the value is a scalar or a short vector of a type that is followed.
static inline number_kind kind_of(const spvp_module* m, spvp_inst value) {
  spvp_type type = spvp_type_of(m, value);
  spvp_type scalar = spvp_scalar_type(m, type);
  uint32_t width = spvp_is_bool(m, type) ? 1 : spvp_width(m, type);
  bool is_float = spvp_is_float(m, type);
  bool is_ieee = width == 16 || width == 32 || width == 64;
  bool is_followed = is_float ? spvp_operand_count(m, scalar) == 1 && is_ieee : width <= 64;
  if (!is_followed || spvp_lanes(m, type) > MOST_LANES) return (number_kind){0, false};
  return (number_kind){(uint8_t)width, is_float};
}

// The lane of an operand that goes with a lane of the result. A scalar goes with every lane.
static inline component operand_lane(const spvp_module* m, component c, uint32_t index) {
  spvp_inst operand = spvp_operand(m, c.value, index);
  return (component){operand, c.lane < spvp_lanes(m, spvp_type_of(m, operand)) ? c.lane : 0};
}

// Allows for RelaxedPrecision on the instruction, in one of its operands or in its result.
static inline range range_relaxed(const spvp_module* m, spvp_inst inst, range r) {
  if (!spvp_is(m, inst, SPVP_RELAXED_PRECISION) || r.kind.width != 32) return r;
  if (r.kind.is_float) return float_round(r, float_format_of(32, true));
  return int_relax(r, spvp_is_signed(m, spvp_type_of(m, inst)));
}

// conditions.c

typedef struct comparison {
  uint8_t orders;  // those that make it true; 0 for an instruction that is no comparison
  bool is_signed;
} comparison;

comparison comparison_of(const spvp_module* m, spvp_inst inst);

// The range of any value, constants included, without the conditions that follow its definition.
range range_of(range_finder* f, component c);
// The same in a block, or on an edge, given the conditions that must have held to get there.
range range_in_block(range_finder* f, component c, spvp_block block);
range range_on_edge(range_finder* f, component c, spvp_block from, spvp_block to);
// Narrows the range `r` of a component, given that a boolean has this truth value.
range range_given(range_finder* f, component c, range r, component condition, bool truth);

// built_ins.c

range range_of_load(range_finder* f, component load);

// instructions.c

// The result of an instruction, from the ranges of its operands. A phi may not be in a cycle.
range range_of_instruction(range_finder* f, component c);

// loop_phis.c

range range_of_loop_phi(range_finder* f, component phi);
// The most times that the loop takes a back edge once it is entered; UINT64_MAX if not known.
uint64_t most_back_edges(range_finder* f, spvp_block header);

#endif
