// Legality comes before hints. This takes DontInline off the functions that are legal only once
// they are inlined, and marks for unrolling the loops that compute a value which must be constant.
//
// A sample's texel offset must be constant. A fetch's offset and an index into a local array of
// resources can be repaired in other ways, so for those only short loops without a hint are marked.
#include "plugins/legalize/choices.h"
#include "plugins/legalize/passes.h"

enum { MOST_NEEDED_TRIPS = 4096, MOST_OPTIONAL_TRIPS = 64, LARGEST_SLICE = 4096 };

typedef struct hinter {
  spvp_module* m;
  spvp_map *holds_resource, *in_slice;
  spvp_map* uses_static;  // functions that reach a private variable with a resource in it
  spvp_map* trips;        // by loop header, plus 1
  spvp_list slice;
  spvp_simulator* simulator;
} hinter;

static void allow_inlining(spvp_module* m, spvp_function function, const char* reason) {
  uint32_t control = spvp_function_control(m, function);
  if (!(control & SpvFunctionControlDontInlineMask) || !spvp_is_internal_function(m, function))
    return;
  spvp_report(m, SPVP_WARNING, function, "This function is inlined despite DontInline, as %s.",
              reason);
  spvp_set_operand(m, function, SPVP_FUNCTION_CONTROL,
                   control & ~(uint32_t)SpvFunctionControlDontInlineMask);
}

static bool is_legal_argument(hinter* h, spvp_inst parameter, spvp_inst argument) {
  spvp_module* m = h->m;
  spvp_type type = spvp_type_of(m, parameter);
  if (type != spvp_type_of(m, argument)) return false;
  if (!spvp_is_pointer(m, type) || spvp_is_physical_pointer(m, type))
    return !holds_resource(m, h->holds_resource, type);
  switch (spvp_storage_class(m, type)) {
    case SpvStorageClassUniformConstant:
      return is_origin(m, spvp_base_pointer(m, argument));
    case SpvStorageClassFunction:
    case SpvStorageClassPrivate:
    case SpvStorageClassWorkgroup:
      return is_origin(m, argument) && !holds_resource(m, h->holds_resource, spvp_pointee(m, type));
    default:
      return spvp_phi_support_of(m, type) == SPVP_PHI_WITH_CAPABILITY;
  }
}

static void review_call(hinter* h, spvp_inst call) {
  spvp_module* m = h->m;
  spvp_function callee = spvp_callee(m, call);
  if (holds_resource(m, h->holds_resource, spvp_type_of(m, call)))
    allow_inlining(m, callee, "it returns a resource");
  spvp_foreach_argument (m, call, parameter, argument) {
    if (!is_legal_argument(h, parameter, argument))
      allow_inlining(m, callee, "it takes a resource, or a pointer that no call may pass");
  }
}

// Such a variable can be promoted only when all its uses are in the entry point.
static void review_statics(hinter* h) {
  spvp_module* m = h->m;
  spvp_list functions = {0};
  spvp_foreach_in (m, SPVP_GLOBALS, variable) {
    if (spvp_storage_of(m, variable) != SpvStorageClassPrivate) continue;
    if (holds_resource(m, h->holds_resource, spvp_pointee_of(m, variable)))
      spvp_push(m, &functions, variable);
  }
  spvp_foreach (functions, used) {
    spvp_foreach_user (m, used, user) {
      spvp_function function = spvp_function_of(m, user);
      if (!function || !spvp_mark(m, h->uses_static, function)) continue;
      allow_inlining(m, function, "it reaches a static variable that holds a resource");
      spvp_push(m, &functions, function);
    }
  }
}

static bool is_own_memory(const spvp_module* m, spvp_inst pointer) {
  SpvStorageClass storage = spvp_storage_of(m, pointer);
  return storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate;
}

static void add_to_slice(hinter* h, spvp_inst inst) {
  bool matters = spvp_is_global(h->m, inst) ? is_own_memory(h->m, inst)
                                            : spvp_opcode(h->m, inst) != SpvOpLabel;
  if (matters && h->slice.count < LARGEST_SLICE && spvp_mark(h->m, h->in_slice, inst))
    spvp_push(h->m, &h->slice, inst);
}

// Lists the instructions that a value is computed from, following it through local variables. False
// if it also depends on other memory, which unrolling is unlikely to change.
static bool find_slice(hinter* h, spvp_inst value) {
  spvp_module* m = h->m;
  bool is_closed = true;
  h->slice.count = 0;
  spvp_clear(h->in_slice);
  add_to_slice(h, value);
  spvp_foreach (h->slice, inst) {
    if (spvp_is(m, inst, SPVP_READS | SPVP_CONVERGENT) &&
        !(spvp_opcode(m, inst) == SpvOpLoad && is_own_memory(m, spvp_load_pointer(m, inst)))) {
      is_closed = false;
      continue;
    }
    spvp_foreach_input (m, inst, input) add_to_slice(h, input);
    if (!is_own_memory(m, inst)) continue;
    spvp_foreach_user (m, inst, user) {
      if (spvp_opcode(m, user) == SpvOpStore || spvp_derived_from(m, user)) add_to_slice(h, user);
    }
  }
  return is_closed;
}

// Counting knows only integers. Running the loop as loop-unroll does also follows a float counter,
// and a test such as `i < 3 && !found`.
static uint32_t simulate_trips(hinter* h, spvp_block header) {
  spvp_module* m = h->m;
  if (!spvp_continue_target(m, header)) return MOST_NEEDED_TRIPS;
  spvp_simulate_loop(m, h->simulator, spvp_get_constructs(m, spvp_function_of(m, header)), header);
  spvp_seek_first_trip(m, h->simulator);
  for (uint32_t trips = 0, untested = 0; trips < MOST_NEEDED_TRIPS; trips++) {
    spvp_trip trip = spvp_run_trip(m, h->simulator);
    if (!trip.repeats) return trips;
    untested = trip.tests_exit ? 0 : untested + 1;
    if (!trip.folded || untested > MOST_OPTIONAL_TRIPS) break;
  }
  return MOST_NEEDED_TRIPS;
}

static uint32_t trips_of(hinter* h, spvp_block header) {
  spvp_module* m = h->m;
  if (!h->simulator) h->simulator = spvp_new_simulator(m);
  if (!spvp_get(h->trips, header)) {
    uint32_t trips = spvp_count_trips(m, h->simulator, header, MOST_NEEDED_TRIPS);
    if (trips == SPVP_UNKNOWN_TRIPS) trips = simulate_trips(h, header);
    spvp_put(m, h->trips, header, 1 + (trips < MOST_NEEDED_TRIPS ? trips : MOST_NEEDED_TRIPS));
  }
  return spvp_get(h->trips, header) - 1;
}

static void mark_loop(spvp_module* m, spvp_block header, bool is_needed) {
  if (!spvp_continue_target(m, header)) return;
  spvp_inst merge = spvp_merge_inst(m, header);
  uint32_t control = spvp_loop_control(m, merge);
  if (control & SpvLoopControlDontUnrollMask) {
    if (!is_needed) return;
    spvp_report(m, SPVP_WARNING, merge,
                "This loop is unrolled despite DontUnroll, as a texel offset depends on it.");
  }
  spvp_set_operand(m, merge, SPVP_LOOP_CONTROL,
                   (control & ~(uint32_t)SpvLoopControlDontUnrollMask) | SpvLoopControlUnrollMask);
}

// If the trips of the loop around a phi are unknown, unrolling an outer loop may reveal them.
static void unroll_around(hinter* h, spvp_inst phi) {
  const spvp_loops* loops = spvp_get_loops(h->m, spvp_function_of(h->m, phi));
  spvp_block header = spvp_loop_of(loops, spvp_parent(h->m, phi));
  while (header && trips_of(h, header) >= MOST_NEEDED_TRIPS)
    header = spvp_tree_parent(&loops->nesting, header);
  if (header) mark_loop(h->m, header, true);
}

static void require_constant(hinter* h, spvp_inst value) {
  static const char reason[] = "a texel offset depends on its arguments or its result";
  spvp_module* m = h->m;
  find_slice(h, value);
  spvp_foreach (h->slice, inst) {
    SpvOp opcode = spvp_opcode(m, inst);
    if (opcode == SpvOpPhi) unroll_around(h, inst);
    if (opcode == SpvOpFunctionParameter) allow_inlining(m, spvp_function_of(m, inst), reason);
    if (opcode == SpvOpFunctionCall) allow_inlining(m, spvp_callee(m, inst), reason);
  }
}

static void prefer_constant(hinter* h, spvp_inst value) {
  spvp_module* m = h->m;
  if (!find_slice(h, value)) return;
  spvp_foreach (h->slice, inst) {
    spvp_block block = spvp_parent(m, inst);
    if (spvp_opcode(m, inst) != SpvOpPhi || !spvp_continue_target(m, block)) continue;
    if (trips_of(h, block) <= MOST_OPTIONAL_TRIPS) mark_loop(m, block, false);
  }
}

spvp_status fix_hints(spvp_module* m) {
  hinter h = {m, .holds_resource = spvp_new_map(m), .in_slice = spvp_new_map(m),
              .uses_static = spvp_new_map(m), .trips = spvp_new_map(m)};
  review_statics(&h);
  spvp_foreach_inst_in_module (m, inst) {
    if (spvp_opcode(m, inst) == SpvOpFunctionCall) review_call(&h, inst);
    spvp_inst index = find_resource_index(m, h.holds_resource, inst).index;
    if (index) prefer_constant(&h, index);
    uint32_t at = find_illegal_offset(m, inst);
    if (at) (is_fetch(m, inst) ? prefer_constant : require_constant)(&h, spvp_operand(m, inst, at));
  }
  return SPVP_OK;
}
