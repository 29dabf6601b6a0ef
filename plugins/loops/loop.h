// A loop that may be copied, and the simulation of its trips. A trip here is one visit to the
// header, so a `for` loop has one more than its body does.
#ifndef PLUGINS_LOOPS_LOOP_H
#define PLUGINS_LOOPS_LOOP_H

#include <spvpass/spvpass.h>

typedef struct loop_block {
  uint32_t size;  // in instructions, without phis, merge and terminator
  bool is_kept;   // its copy in this trip is reachable, as only the loop's own tests are folded
} loop_block;

typedef struct loop {
  spvp_module* m;
  const spvp_constructs* constructs;
  spvp_block header, merge, continue_target, latch;
  spvp_span blocks;    // each after its predecessors, back edges aside
  loop_block* rows;    // by spvp_row
  uint32_t size;       // in instructions
  spvp_list escaping;  // the values that code after the loop uses
  spvp_list words;
  spvp_map *values, *copies;
  spvp_simulator* simulator;
  uint64_t budget;  // how many more instructions the pass may copy in this function
} loop;

typedef struct trip {
  bool repeats;       // the back edge may be taken
  bool decides;       // a constant condition decided some branch
  bool tests_exit;    // a constant condition decided whether to leave
  bool may_leave;     // it may break or leave the function, although it may also repeat
  uint32_t work;      // the instructions that do not fold away
  uint32_t breaks;    // the edges from its copy to the end of the loop
  bool breaks_early;  // one of them needs a construct to break from
  spvp_wrapper body;  // what its continues need around all but the continue construct, or 0
} trip;

// The sum of several trips.
typedef struct plan {
  uint64_t trips, work, breaks;
  uint64_t early_exit_work;  // of the trips that may leave
  bool breaks_early;
  bool has_conflicting_exits;  // One of them both breaks and needs a loop around its body, so it
                               // cannot be copied.
} plan;

static inline void plan_add(plan* p, trip t) {
  p->trips++;
  p->work += t.work;
  p->early_exit_work += t.may_leave ? t.work : 0;
  p->breaks += t.breaks;
  p->breaks_early |= t.breaks_early;
  p->has_conflicting_exits |= t.body == SPVP_WRAP_LOOP && t.breaks_early;
}

// Whether the copies of trips that end the loop need a construct to break from.
static inline bool plan_needs_wrapper(const loop* l, const plan* p) {
  return (p->breaks > 1 || p->breaks_early) && spvp_is_structured(l->m);
}

// The longest loop that is simulated to its end for other than unrolling it fully.
enum { MOST_SIMULATED_TRIPS = 4096 };

static inline bool loop_has_hint(const spvp_module* m, spvp_block header, uint32_t hint) {
  return spvp_loop_control(m, spvp_merge_inst(m, header)) & hint;
}

static inline bool loop_holds(const loop* l, spvp_block block) {
  return spvp_tree_contains(&l->constructs->nesting, l->header, block);
}

static inline loop_block* loop_row(const loop* l, spvp_block block) {
  return &l->rows[spvp_row(&l->constructs->nesting.rows, block)];
}

// How a pass treats each loop. Its state starts with the `loop` that these are given.
typedef struct loop_pass {
  bool (*is_candidate)(const loop* l, spvp_block header);
  bool (*rewrite)(loop* l, spvp_block header);  // true if it replaced the loop
} loop_pass;

// Visits the loops, outer ones first, until no candidate changes. The pass needs the option
// max-instructions.
void loops_rewrite(loop* l, spvp_function function, loop_pass pass);

// False if the loop has a shape that cannot be copied.
bool loop_describe(loop* l, spvp_block header);
// Lists the values of some blocks of a construct that code after the construct uses. False if one
// may not pass through a phi, as they must from several exits.
bool list_escaping(spvp_module* m, const spvp_tree* nesting, spvp_block header, spvp_span blocks,
                   spvp_list* values);
// Does that for the whole loop, into its `escaping`.
bool loop_find_escaping(loop* l);

// Runs the next trip of `simulator`.
trip trips_next(loop* l);
// The same, but quicker, as it leaves out how the trip is copied: `breaks` and the fields after it.
trip trips_estimate(loop* l);
// Whether a trip certainly goes round again, unless it leaves the function.
static inline bool trip_always_repeats(const trip* t) { return t->repeats && !t->breaks; }
// Where the copy of a block goes unconditionally in the current trip, if its test is folded; or 0.
spvp_block trip_folded_target(const loop* l, spvp_block block);
// Whether the copy of a block goes to the end of the loop.
bool trip_leaves_from(const loop* l, const trip* t, spvp_block block);

// Replaces the loop by a copy for each trip. What cannot be reached is left for the caller.
void loop_expand(loop* l, bool needs_wrapper);

// Turns a `for` loop whose body runs once into a construct that runs once, and leaves its blocks
// where they are. False if it is no such loop.
bool unroll_in_place(loop* l);

// Emits an OpCopyObject that is as uniform and as precise as the value.
spvp_inst copy_at(spvp_module* m, spvp_inst value, spvp_cursor at);
// Makes all users of a value take a copy that directly follows it.
void keep_in_copy(spvp_module* m, spvp_inst value);
// Whether SPIRV-Cross may write it as text inside its users.
bool is_forwarded(const spvp_module* m, spvp_inst inst);

#endif
