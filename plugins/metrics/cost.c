// Estimates the work of one invocation: each instruction's weight, times how often it runs. Both
// arms of a branch count in full, as they do where invocations diverge. A call costs what its
// callee does, so inlining gains only the call itself.
#include <math.h>

#include "plugins/metrics/metrics.h"

enum { EFFECT_COST = 4, MEMORY_COST = 4, TEXTURE_COST = 16, DECISION_COST = 2 };
enum { GUESSED_TRIPS = 8, MAX_TRIPS = 1024 };
// One deep nest must not outweigh the rest of a corpus.
enum { MAX_RUNS = 4096, MAX_COPIES = 4096 };

static uint32_t scalars_in(const spvp_module* m, spvp_type type) {
  if (spvp_opcode(m, type) != SpvOpTypeMatrix) return spvp_lanes(m, type);
  return spvp_element_count(m, type) * spvp_lanes(m, spvp_matrix_column(m, type));
}

static uint32_t alu_weight(const spvp_module* m, spvp_inst inst) {
  if (spvp_class_of(m, inst) == SPVP_CLASS_COMPOSITE) return 1;
  // A dot product works on more scalars than it gives.
  uint32_t most = scalars_in(m, spvp_type_of(m, inst));
  spvp_foreach_reference (m, inst, i) {
    uint32_t scalars = scalars_in(m, spvp_type_of(m, spvp_operand(m, inst, i)));
    if (scalars > most) most = scalars;
  }
  return most;
}

static uint32_t memory_weight(const spvp_module* m, spvp_inst inst) {
  if (!spvp_is(m, inst, SPVP_READS | SPVP_WRITES | SPVP_EFFECTS)) return 1;
  SpvStorageClass storage = spvp_storage_of(m, spvp_accessed_pointer(m, inst));
  return storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate ? 1 : MEMORY_COST;
}

static uint32_t weight_of(const spvp_module* m, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(m, inst);
  switch (work_of(m, inst)) {
    case WORK_ALU:
      return alu_weight(m, inst);
    case WORK_MEMORY:
      return memory_weight(m, inst);
    case WORK_TEXTURE:
      return TEXTURE_COST;
    case WORK_CONTROL_FLOW:
      return opcode == SpvOpBranchConditional || opcode == SpvOpSwitch ? DECISION_COST : 1;
    case WORK_EFFECT:
      return EFFECT_COST;
    default:
      return 0;
  }
}

// How often a function runs, and how many copies of it there would be if all calls were inlined.
typedef struct frequency {
  double runs, copies;
} frequency;

typedef struct estimate {
  const spvp_call_graph* calls;
  spvp_simulator* simulator;
  frequency* frequencies;  // by the row of a function
} estimate;

static frequency* frequency_of(const estimate* e, spvp_function function) {
  return &e->frequencies[spvp_function_row(e->calls, function)];
}

static double estimate_trips(spvp_module* m, const estimate* e, spvp_block header) {
  uint32_t trips = spvp_count_trips(m, e->simulator, header, MAX_TRIPS);
  return trips == SPVP_UNKNOWN_TRIPS ? GUESSED_TRIPS : fmax(trips, 1);
}

// This also passes the function's frequency on to its callees.
static double function_cost(spvp_module* m, const estimate* e, spvp_function function) {
  frequency own = *frequency_of(e, function);
  double copies = fmin(own.copies, MAX_COPIES);
  const spvp_loops* loops = spvp_get_loops(m, function);
  const spvp_rows* rows = &loops->nesting.rows;
  double* runs = spvp_alloc(m, double, rows->count);
  if (!runs) return 0;
  runs[0] = own.runs;
  double total = 0;
  spvp_foreach (loops->nesting.preorder, block) {
    double times = runs[spvp_row(rows, spvp_tree_parent(&loops->nesting, block))];
    if (spvp_loop_of(loops, block) == block) times *= estimate_trips(m, e, block);
    times = runs[spvp_row(rows, block)] = fmin(times, MAX_RUNS * copies);
    spvp_foreach_in (m, block, inst) {
      total += times * weight_of(m, inst);
      if (spvp_opcode(m, inst) != SpvOpFunctionCall) continue;
      frequency* callee = frequency_of(e, spvp_callee(m, inst));
      *callee = (frequency){callee->runs + times, callee->copies + copies};
    }
  }
  return total;
}

static bool is_root(const spvp_module* m, spvp_function function) {
  spvp_foreach_use (m, function, use) {
    if (spvp_opcode(m, spvp_user(m, use)) == SpvOpEntryPoint) return true;
  }
  return spvp_is(m, function, SPVP_EXPORTED);
}

double estimate_cost(spvp_module* m) {
  const spvp_call_graph* calls = spvp_get_call_graph(m);
  estimate e = {calls, spvp_new_simulator(m), spvp_alloc(m, frequency, calls->rows.count)};
  if (!e.frequencies) return 0;
  double total = 0;
  // Callers come first, so a recursive call adds nothing.
  for (uint32_t i = calls->order.count; i--;) {
    spvp_function function = calls->order.items[i];
    frequency* own = frequency_of(&e, function);
    if (is_root(m, function)) *own = (frequency){own->runs + 1, own->copies + 1};
    if (own->runs > 0 && spvp_entry_block(m, function)) total += function_cost(m, &e, function);
  }
  return total;
}
