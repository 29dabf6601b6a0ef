// Runs a loop one trip at a time on the values that are constant. Only the slice is evaluated,
// which is the code that the branch conditions are computed from. Each trip visits the blocks once,
// each after its predecessors, and so what changes within an inner loop stays unknown.
//
//   header:  i = phi(1, next)            trip    1     2     3
//            more = i < 4                i       1     2     4
//            branch more, body, exit     more    true  true  false
//   body:    next = i * 2                next    2     4
//
// A pass that copies trips gets the values as constants of the module. Counting may not change the
// module, so it keeps the bits of integers and booleans on the side. It also follows counters that
// are local variables, so that a count is the same before and after the code is put in SSA form.
#include "core/host/analysis/trips.h"

#include "core/host/analysis/arithmetic.h"
#include "core/host/analysis/induction.h"
#include "core/host/analysis/ranges/ranges.h"
#include "core/host/ir/module.h"

// What is known of a value: 0 for nothing, a constant, or ON_THE_SIDE plus a position in `bits`.
typedef uint32_t known_value;
#define ON_THE_SIDE 0x80000000U

enum { MOST_COUNTER_USES = 256 };

typedef struct simulator {
  spvp_simulator view;  // first, so that it can be cast
  spvp_module* m;
  spvp_map* known;  // the values and the blocks of the latest trip

  const spvp_tree *nesting, *dominators;
  const spvp_loops* loops;  // only while counting
  spvp_block header;
  spvp_span blocks;
  spvp_list slice, slice_ends;  // the second has an entry for each block

  // The header's phis and the variables in the slice, with their values in the next trip.
  spvp_list carriers, carried;
  spvp_list bits, next_bits;  // two words for each value
  spvp_list words;

  // What counting wants to know of the latest trip.
  bool reached_latch, computed_exit_test, made_progress;
} simulator;

static bool is_counting(const simulator* s) { return s->loops != NULL; }

static bool holds(const simulator* s, spvp_block block) {
  return spvp_tree_contains(s->nesting, s->header, block);
}

// Values

static bool is_countable(const spvp_module* m, spvp_type type) {
  SpvOp kind = spvp_opcode(m, type);
  return kind == SpvOpTypeBool || (kind == SpvOpTypeInt && spvp_width(m, type) <= 64);
}

static known_value as_constant(const simulator* s, spvp_inst value) {
  if (!spvp_is(s->m, value, SPVP_CONSTANT)) return 0;
  return !is_counting(s) || is_countable(s->m, spvp_type_of(s->m, value)) ? value : 0;
}

static known_value value_of(const simulator* s, spvp_inst value) {
  return spvp_is(s->m, value, SPVP_CONSTANT) ? as_constant(s, value) : spvp_get(s->known, value);
}

static uint64_t bits_of(const simulator* s, known_value value) {
  if (!(value & ON_THE_SIDE)) return spvp_constant_bits(s->m, value);
  uint32_t at = value & ~ON_THE_SIDE;
  return (uint64_t)spvp_at(&s->bits, at + 1) << 32 | spvp_at(&s->bits, at);
}

static known_value keep_bits(spvp_module* m, spvp_list* list, uint64_t bits) {
  known_value value = ON_THE_SIDE | list->count;
  spvp_push_all(m, list, SPVP_WORDS((uint32_t)bits, (uint32_t)(bits >> 32)));
  return value;
}

static bool are_equal(const simulator* s, known_value a, known_value b) {
  if (!a || !b) return a == b;
  return is_counting(s) ? bits_of(s, a) == bits_of(s, b) : spvp_same_value(s->m, a, b);
}

// Counters in variables

typedef struct counter {
  spvp_inst initialisation, update;  // its stores before the loop and in it
} counter;

// Whether a store outside the loop runs again whenever the loop is entered again.
static bool precedes_every_entry(const simulator* s, spvp_block block) {
  spvp_module* m = s->m;
  if (!spvp_tree_contains(s->dominators, block, s->header)) return false;
  if (spvp_is_structured(m)) {
    return spvp_loop_of(s->loops, block) == spvp_tree_parent(s->nesting, s->header);
  }
  // A kernel may have cycles that are no loops, so nothing else may lead to the header.
  spvp_foreach (spvp_predecessors(spvp_get_cfg(m, spvp_parent(m, block)), s->header), from) {
    if (from != block && !holds(s, from)) return false;
  }
  return true;
}

static bool runs_once_per_trip(const simulator* s, spvp_block block) {
  spvp_module* m = s->m;
  spvp_foreach (spvp_predecessors(spvp_get_cfg(m, spvp_parent(m, block)), s->header), from) {
    if (holds(s, from) && !spvp_tree_contains(s->dominators, block, from)) return false;
  }
  return spvp_loop_of(s->loops, block) == s->header;
}

// The result is blank unless the variable is local, and is only loaded apart from those two stores.
static counter find_counter(const simulator* s, spvp_inst variable) {
  const spvp_module* m = s->m;
  const counter none = {0, 0};
  if (spvp_opcode(m, variable) != SpvOpVariable || spvp_is_global(m, variable) ||
      spvp_is(m, variable, SPVP_VOLATILE)) {
    return none;
  }
  counter found = none;
  uint32_t uses = 0;
  spvp_foreach_use (m, variable, use) {
    spvp_inst user = spvp_user(m, use);
    if (++uses > MOST_COUNTER_USES || spvp_use_index(m, use) || !spvp_is_plain_access(m, user)) {
      return none;
    }
    if (spvp_opcode(m, user) == SpvOpLoad) continue;
    spvp_inst* store = holds(s, spvp_parent(m, user)) ? &found.update : &found.initialisation;
    if (*store) return none;
    *store = user;
  }
  bool is_regular = precedes_every_entry(s, spvp_parent(m, found.initialisation)) &&
                    (!found.update || runs_once_per_trip(s, spvp_parent(m, found.update)));
  return is_regular ? found : none;
}

// The slice

static void want(simulator* s, spvp_inst inst) {
  if (holds(s, spvp_parent(s->m, inst)) && spvp_mark(s->m, s->known, inst)) {
    spvp_push(s->m, &s->words, inst);
  }
}

static void want_counter(simulator* s, spvp_inst variable) {
  if (spvp_get(s->known, variable)) return;
  counter found = find_counter(s, variable);
  if (!found.initialisation) return;
  spvp_mark(s->m, s->known, variable);
  spvp_push(s->m, &s->carriers, variable);
  want(s, found.update);
}

static void mark_slice(simulator* s) {
  spvp_module* m = s->m;
  spvp_foreach (s->blocks, block) {
    spvp_inst end = spvp_last(m, block);
    if (spvp_opcode(m, end) == SpvOpBranchConditional || spvp_opcode(m, end) == SpvOpSwitch) {
      want(s, spvp_operand(m, end, 0));
    }
  }
  for (spvp_inst inst; (inst = spvp_pop(m, &s->words));) {
    if (!spvp_is(m, inst, SPVP_READS)) {
      spvp_foreach_reference (m, inst, i) want(s, spvp_operand(m, inst, i));
    } else if (is_counting(s) && spvp_opcode(m, inst) == SpvOpLoad) {
      want_counter(s, spvp_operand(m, inst, 0));
    }
  }
}

static void find_slice(simulator* s, spvp_block header) {
  spvp_module* m = s->m;
  s->header = header;
  s->blocks = spvp_subtree(s->nesting, header);
  s->slice.count = s->slice_ends.count = s->carriers.count = s->carried.count = s->words.count = 0;
  spvp_clear(s->known);
  mark_slice(s);
  spvp_foreach (s->blocks, block) {
    spvp_foreach_in (m, block, inst) {
      if (!spvp_get(s->known, inst)) continue;
      bool is_carrier = block == header && spvp_opcode(m, inst) == SpvOpPhi;
      spvp_push(m, is_carrier ? &s->carriers : &s->slice, inst);
    }
    spvp_push(m, &s->slice_ends, s->slice.count);
  }
  spvp_clear(s->known);
}

// Evaluation

static known_value evaluate_phi(const simulator* s, spvp_inst phi) {
  const spvp_module* m = s->m;
  spvp_block block = spvp_parent(m, phi);
  known_value only = 0;
  for (uint32_t at = 0; at < spvp_operand_count(m, phi); at += 2) {
    spvp_block from = spvp_operand(m, phi, at + 1);
    if (spvp_tree_contains(s->dominators, block, from)) return 0;
    spvp_block target = spvp_trip_target(&s->view, from);
    if (!spvp_trip_runs(&s->view, from) || (target && target != block)) continue;
    known_value value = value_of(s, spvp_operand(m, phi, at));
    if (!value || (only && !are_equal(s, only, value))) return 0;
    only = value;
  }
  return only;
}

static known_value evaluate_to_constant(simulator* s, spvp_inst inst) {
  spvp_module* m = s->m;
  if (spvp_is(m, inst, SPVP_READS | SPVP_WRITES | SPVP_EFFECTS)) return 0;
  bool needs_all = !spvp_has_trait(m, inst, SPVP_TRAIT_MAY_IGNORE_OPERANDS);
  s->words.count = 0;
  for (uint32_t i = 0; i < spvp_operand_count(m, inst); i++) {
    uint32_t word = spvp_operand(m, inst, i);
    if (spvp_is_reference(m, inst, i)) {
      word = spvp_mapped(s->known, word);
      if (needs_all && !spvp_is_global(m, word)) return 0;
    }
    spvp_push(m, &s->words, word);
  }
  return spvp_evaluate(m, inst, spvp_opcode(m, inst), spvp_type_of(m, inst),
                       spvp_list_span(&s->words));
}

static numbers scalar_like(const spvp_module* m, spvp_inst value, uint64_t bits) {
  uint32_t width = spvp_width(m, spvp_type_of(m, value));
  return (numbers){.width = width ? (uint8_t)width : 1, .rows = 1, .count = 1, .bits = {bits}};
}

static known_value evaluate_to_bits(simulator* s, spvp_inst inst) {
  spvp_module* m = s->m;
  SpvOp opcode = spvp_opcode(m, inst);
  if (opcode == SpvOpStore) {
    spvp_put(m, s->known, spvp_operand(m, inst, 0), value_of(s, spvp_operand(m, inst, 1)));
    return 0;
  }
  if (!is_countable(m, spvp_type_of(m, inst))) return 0;
  if (opcode == SpvOpLoad || opcode == SpvOpCopyObject)
    return value_of(s, spvp_operand(m, inst, 0));
  enum GLSLstd450 glsl = spvp_glsl_opcode(m, inst);
  uint32_t first = glsl ? 2 : 0;
  uint32_t count = spvp_operand_count(m, inst) - first;
  if (!count || count > ARITHMETIC_MAX_OPERANDS) return 0;
  numbers operands[ARITHMETIC_MAX_OPERANDS];
  for (uint32_t i = 0; i < count; i++) {
    spvp_inst operand =
        spvp_is_reference(m, inst, first + i) ? spvp_operand(m, inst, first + i) : 0;
    if (!value_of(s, operand)) return 0;
    operands[i] = scalar_like(m, operand, bits_of(s, value_of(s, operand)));
  }
  numbers result = scalar_like(m, inst, 0);
  if (spvp_decoration(m, inst, SpvDecorationSaturatedConversion) ||
      arithmetic_apply(glsl ? ARITHMETIC_GLSL(glsl) : opcode, operands, count, &result, 1)) {
    return 0;
  }
  return keep_bits(m, &s->bits, result.bits[0]);
}

static void evaluate(simulator* s, spvp_trip* trip, spvp_inst inst) {
  bool is_phi = spvp_opcode(s->m, inst) == SpvOpPhi;
  known_value value = is_phi           ? evaluate_phi(s, inst)
                      : is_counting(s) ? evaluate_to_bits(s, inst)
                                       : evaluate_to_constant(s, inst);
  spvp_put(s->m, s->known, inst, value);
  trip->folded += value && !is_phi;
}

// Trips

// Whether a block is outside the loop, or goes there next.
static bool leads_out(const simulator* s, spvp_block block) {
  return !holds(s, block) || !holds(s, spvp_branch_target(s->m, spvp_last(s->m, block), 0));
}

static void follow_branch(simulator* s, spvp_trip* trip, spvp_block block) {
  spvp_module* m = s->m;
  spvp_inst end = spvp_last(m, block);
  spvp_inst condition = spvp_opcode(m, end) == SpvOpBranch ? 0 : spvp_operand(m, end, 0);
  known_value value = value_of(s, condition);
  spvp_block target = 0;
  if (value & ON_THE_SIDE || spvp_is_scalar_constant(m, value)) {
    target = spvp_branch_target(m, end, bits_of(s, value));
  }
  if (target) spvp_put(m, s->known, block, target);
  spvp_foreach_reference (m, end, i) {
    spvp_block to = spvp_operand(m, end, i);
    if (spvp_opcode(m, to) != SpvOpLabel) continue;
    s->reached_latch |= to == s->header;
    if (target && target != to) {
      trip->decides = true;
      trip->tests_exit |= leads_out(s, to);
      s->computed_exit_test |= !holds(s, to) && !spvp_is_global(m, condition);
    } else if (to == s->header) {
      trip->repeats = true;
    } else if (!spvp_trip_runs(&s->view, to)) {
      spvp_put(m, s->known, to, SPVP_RUNS_);
    }
  }
}

static spvp_inst initial_value(const simulator* s, spvp_inst carrier) {
  if (spvp_opcode(s->m, carrier) == SpvOpPhi) return induction_incoming(s->nesting, carrier, false);
  return spvp_operand(s->m, find_counter(s, carrier).initialisation, 1);
}

static void carry_values(simulator* s) {
  s->next_bits.count = 0;
  s->made_progress = false;
  for (uint32_t i = 0; i < s->carried.count; i++) {
    spvp_inst carrier = s->carriers.items[i];
    bool is_phi = spvp_opcode(s->m, carrier) == SpvOpPhi;
    known_value value =
        value_of(s, is_phi ? induction_incoming(s->nesting, carrier, true) : carrier);
    s->made_progress |= is_counting(s) && !are_equal(s, value, s->carried.items[i]);
    if (value & ON_THE_SIDE) value = keep_bits(s->m, &s->next_bits, bits_of(s, value));
    s->carried.items[i] = value;
  }
  spvp_list spent = s->bits;
  s->bits = s->next_bits;
  s->next_bits = spent;
}

spvp_simulator* trips_new_simulator(spvp_module* m) {
  // A pass that has failed gets one that it can only read.
  static const spvp_map nothing;
  static const spvp_simulator blank = {&nothing};
  simulator* s = spvp_alloc(m, simulator, 1);
  if (!s) return (spvp_simulator*)&blank;
  s->m = m;
  s->view.known_ = s->known = spvp_new_map(m);
  return &s->view;
}

void trips_simulate_loop(spvp_module* m, spvp_simulator* view, const spvp_constructs* constructs,
                         spvp_block header) {
  if (header >= m->handle_bound) ir_fail(ir_of(m), "it simulated %u, which is no handle", header);
  if (m->failed) return;
  simulator* s = (simulator*)view;
  s->nesting = &constructs->nesting;
  s->dominators = &constructs->dominators;
  s->loops = NULL;
  find_slice(s, header);
}

void trips_seek(spvp_module* m, spvp_simulator* view, bool is_first) {
  if (m->failed) return;
  simulator* s = (simulator*)view;
  s->carried.count = s->bits.count = 0;
  spvp_foreach (s->carriers, carrier) {
    spvp_push(m, &s->carried, is_first ? as_constant(s, initial_value(s, carrier)) : 0);
  }
}

void trips_run(spvp_module* m, spvp_simulator* view, spvp_trip* trip) {
  *trip = (spvp_trip){0};
  if (m->failed) return;
  simulator* s = (simulator*)view;
  s->reached_latch = s->computed_exit_test = false;
  spvp_clear(s->known);
  spvp_put(m, s->known, s->header, SPVP_RUNS_);
  for (uint32_t i = 0; i < s->carried.count; i++) {
    spvp_put(m, s->known, s->carriers.items[i], s->carried.items[i]);
  }
  for (uint32_t i = 0; i < s->blocks.count; i++) {
    if (!spvp_trip_runs(view, s->blocks.items[i])) continue;
    for (uint32_t at = i ? s->slice_ends.items[i - 1] : 0; at < s->slice_ends.items[i]; at++) {
      evaluate(s, trip, s->slice.items[at]);
    }
    follow_branch(s, trip, s->blocks.items[i]);
  }
  carry_values(s);
  trip->repeats &= !m->failed;
}

spvp_inst trips_carried_constant(spvp_module* m, const spvp_simulator* view, spvp_inst phi) {
  const simulator* s = (const simulator*)view;
  if (m->failed || is_counting(s)) return 0;
  for (uint32_t i = 0; i < s->carried.count; i++) {
    if (s->carriers.items[i] == phi) return s->carried.items[i];
  }
  return 0;
}

// Counting

static uint32_t position(const simulator* s, spvp_block block) {
  return s->nesting->start[spvp_row(&s->nesting->rows, block)];
}

// A cycle with two entries has no block that could be visited first.
static bool is_reducible(const simulator* s, const spvp_cfg* cfg) {
  spvp_foreach (s->blocks, from) {
    spvp_foreach (spvp_successors(cfg, from), to) {
      bool goes_back = holds(s, to) && position(s, to) <= position(s, from);
      if (goes_back && !spvp_tree_contains(s->dominators, to, from)) return false;
    }
  }
  return true;
}

uint32_t trips_count(spvp_module* m, spvp_simulator* view, spvp_block header, uint32_t limit) {
  spvp_function function = header < m->handle_bound ? spvp_parent(m, header) : 0;
  const spvp_loops* loops = spvp_get_loops(m, function);
  const spvp_tree* dominators = spvp_get_dominators(m, function);
  if (m->failed || spvp_loop_of(loops, header) != header) return SPVP_UNKNOWN_TRIPS;
  simulator* s = (simulator*)view;
  s->nesting = &loops->nesting;
  s->dominators = dominators;
  s->loops = loops;
  find_slice(s, header);
  if (!is_reducible(s, spvp_get_cfg(m, function))) return SPVP_UNKNOWN_TRIPS;
  trips_seek(m, view, true);
  for (uint32_t count = 0; count < limit; count++) {
    spvp_trip trip;
    trips_run(m, view, &trip);
    if (m->failed) return SPVP_UNKNOWN_TRIPS;
    if (!trip.repeats) return count + s->reached_latch;
    if (!s->computed_exit_test || !s->made_progress) return SPVP_UNKNOWN_TRIPS;
  }
  return limit;
}

uint64_t trips_bound(spvp_module* m, spvp_simulator* view, spvp_block header) {
  enum { MOST_SIMULATED = 256 };
  spvp_function function = header < m->handle_bound ? spvp_parent(m, header) : 0;
  const spvp_loops* loops = spvp_get_loops(m, function);
  const spvp_cfg* cfg = spvp_get_cfg(m, function);
  if (m->failed || spvp_loop_of(loops, header) != header) return UINT64_MAX;
  uint64_t bound = ranges_most_back_edges(ir_of(m), header);
  // The last trip may reach a back edge without taking it.
  bool may_decline = false;
  spvp_foreach_of (spvp_predecessors(cfg, header), from) {
    may_decline |=
        spvp_tree_contains(&loops->nesting, header, from) && spvp_successors(cfg, from).count > 1;
  }
  bound += may_decline && bound != UINT64_MAX;
  uint32_t limit = bound < MOST_SIMULATED ? (uint32_t)bound : MOST_SIMULATED;
  uint32_t counted = trips_count(m, view, header, limit);
  return counted < limit ? counted : bound;
}
