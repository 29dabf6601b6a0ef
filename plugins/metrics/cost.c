// Estimates the work of one invocation: each instruction's weight, times how often it runs. Both
// arms of a branch count in full, as they do where invocations diverge. A call costs what its
// callee does, so inlining gains only the call itself.
#include <math.h>

#include "plugins/metrics/metrics.h"
#include "plugins/metrics/terms.h"

enum { GUESSED_TRIPS = 8, MAX_TRIPS = 1024 };
// One deep nest must not outweigh the rest of a corpus.
enum { MAX_RUNS = 4096, MAX_COPIES = 4096 };

// How often a function runs, and how many copies of it there would be if all calls were inlined.
typedef struct frequency {
  double runs, copies;
} frequency;

typedef struct estimate {
  const spvp_call_graph* calls;
  spvp_simulator* simulator;
  frequency* frequencies;  // by the row of a function
  double* sums;            // by term
} estimate;

static frequency* frequency_of(const estimate* e, spvp_function function) {
  return &e->frequencies[spvp_function_row(e->calls, function)];
}

static double estimate_trips(spvp_module* m, const estimate* e, spvp_block header) {
  uint32_t trips = spvp_count_trips(m, e->simulator, header, MAX_TRIPS);
  return trips == SPVP_UNKNOWN_TRIPS ? GUESSED_TRIPS : fmax(trips, 1);
}

// This also passes the function's frequency on to its callees.
static void add_function(spvp_module* m, const estimate* e, spvp_function function) {
  frequency own = *frequency_of(e, function);
  double copies = fmin(own.copies, MAX_COPIES);
  const spvp_loops* loops = spvp_get_loops(m, function);
  const spvp_rows* rows = &loops->nesting.rows;
  double* runs = spvp_alloc(m, double, rows->count);
  if (!runs) return;
  runs[0] = own.runs;
  spvp_foreach (loops->nesting.preorder, block) {
    double times = runs[spvp_row(rows, spvp_tree_parent(&loops->nesting, block))];
    if (spvp_loop_of(loops, block) == block) times *= estimate_trips(m, e, block);
    times = runs[spvp_row(rows, block)] = fmin(times, MAX_RUNS * copies);
    spvp_foreach_in (m, block, inst) {
      charge each = charge_for(m, inst);
      e->sums[each.term] += times * each.amount;
      if (spvp_opcode(m, inst) != SpvOpFunctionCall) continue;
      frequency* callee = frequency_of(e, spvp_callee(m, inst));
      *callee = (frequency){callee->runs + times, callee->copies + copies};
    }
  }
}

static bool is_root(const spvp_module* m, spvp_function function) {
  spvp_foreach_use (m, function, use) {
    if (spvp_opcode(m, spvp_user(m, use)) == SpvOpEntryPoint) return true;
  }
  return spvp_is(m, function, SPVP_EXPORTED);
}

void sum_terms(spvp_module* m, double sums[TERM_COUNT]) {
  memset(sums, 0, TERM_COUNT * sizeof *sums);
  const spvp_call_graph* calls = spvp_get_call_graph(m);
  estimate e = {calls, spvp_new_simulator(m), spvp_alloc(m, frequency, calls->rows.count), sums};
  if (!e.frequencies) return;
  // Callers come first, so a recursive call adds nothing.
  for (uint32_t i = calls->order.count; i--;) {
    spvp_function function = calls->order.items[i];
    frequency* own = frequency_of(&e, function);
    if (is_root(m, function)) {
      *own = (frequency){own->runs + 1, own->copies + 1};
      sums[TERM_ENTRY]++;
    }
    if (own->runs > 0 && spvp_entry_block(m, function)) add_function(m, &e, function);
  }
}

double estimate_cost(spvp_module* m) {
#define TERM_WEIGHT(name, weight) weight,
  static const double weights[] = {COST_TERMS(TERM_WEIGHT)};
  double sums[TERM_COUNT], total = 0;
  sum_terms(m, sums);
  for (term t = 0; t < TERM_COUNT; t++) total += weights[t] * sums[t];
  // Otherwise the order of the instructions would show in the last bits.
  return round(100 * total) / 100;
}
