// Estimates the vector registers that a module needs, from the host's count of live scalars. That
// count leaves out local variables, which a GPU's compiler keeps in registers too.
#include <math.h>

#include "plugins/metrics/metrics.h"

// A compiler needs fewer registers than there are live scalars, as it keeps uniform values
// elsewhere and moves loads next to their uses. tests/bench/fit_metrics.py fits these two.
static const double least_registers = 4.3, registers_per_scalar = 0.43;

typedef struct sweep {
  spvp_module* m;
  const spvp_call_graph* calls;
  const spvp_liveness* live;
  double* change;  // by position: in the scalars of live variables, once that instruction has run
  double* peaks;   // by the row of a function
} sweep;

// A variable is taken to be live from its first use to its last.
static void add_variable(sweep* s, spvp_inst variable) {
  uint32_t first = UINT32_MAX, last = 0;
  spvp_foreach_user (s->m, variable, user) {
    uint32_t position = s->live->of[user].position;
    if (position && position < first) first = position;
    if (position > last) last = position;
  }
  if (!last) return;
  uint32_t scalars = scalars_in(s->m, spvp_data_type(s->m, variable));
  s->change[first] += scalars;
  s->change[last] -= scalars;
}

static double function_peak(sweep* s, spvp_function function) {
  spvp_module* m = s->m;
  spvp_foreach_in (m, spvp_entry_block(m, function), inst) {
    if (spvp_opcode(m, inst) == SpvOpVariable) add_variable(s, inst);
  }
  double in_variables = 0, peak = 0;
  spvp_foreach (spvp_get_loops(m, function)->nesting.preorder, block) {
    spvp_foreach_in (m, block, inst) {
      double count = spvp_live_scalars(s->live, inst) + in_variables;
      // This counts the arguments on both sides of the call, as a callee often copies them.
      if (spvp_opcode(m, inst) == SpvOpFunctionCall)
        count += s->peaks[spvp_function_row(s->calls, spvp_callee(m, inst))];
      peak = fmax(peak, count);
      in_variables += s->change[s->live->of[inst].position];
    }
  }
  return peak;
}

double count_live_scalars(spvp_module* m) {
  const spvp_call_graph* calls = spvp_get_call_graph(m);
  const spvp_liveness* live = spvp_get_liveness(m);
  sweep s = {m, calls, live, spvp_alloc(m, double, live->count + 1),
             spvp_alloc(m, double, calls->rows.count)};
  if (!s.change || !s.peaks) return 0;
  double most = 0;
  // Callees come first.
  spvp_foreach (calls->order, function) {
    if (!spvp_function_is(calls, function, SPVP_CALLED_FROM_ENTRY) ||
        !spvp_entry_block(m, function))
      continue;
    most = fmax(most, s.peaks[spvp_function_row(calls, function)] = function_peak(&s, function));
  }
  return most;
}

double estimate_live_values(spvp_module* m) {
  return least_registers + registers_per_scalar * count_live_scalars(m);
}
