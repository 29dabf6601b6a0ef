// Peak live values, by intervals (Poletto and Sarkar, "Linear scan register allocation"). Blocks
// are laid out with each loop in one piece. A value lives from its definition to its last use, and
// to the end of any loop that uses it without defining it. At a call, the callee's peak comes on
// top.
#include "plugins/metrics/metrics.h"

// Position 0 stands for none, and for unreachable code.
typedef struct position {
  spvp_inst inst;
  uint32_t last_used;  // the first of the values whose last use is here
  uint32_t next;       // the next value with the same last use as this one
  int32_t change;      // in the number of live values, once this has run
} position;

typedef struct extent {
  uint32_t first, last;
} extent;

// No function has more instructions or loops than the module has handles, so the arrays never grow.
typedef struct sweep {
  spvp_module* m;
  const spvp_call_graph* calls;
  uint32_t* place;  // the position of each handle; for a block, that of its terminator
  double* peaks;    // by the row of a function
  position* at;
  uint32_t position_count;
  extent* open_loops;  // outermost first
  uint32_t open_count;
} sweep;

static void place_inst(sweep* s, spvp_inst inst) {
  s->place[inst] = s->position_count;
  s->at[s->position_count++] = (position){.inst = inst};
}

static void lay_out(sweep* s, spvp_function function, const spvp_loops* loops) {
  const spvp_module* m = s->m;
  s->position_count = 0;
  place_inst(s, 0);
  spvp_foreach_parameter (m, function, parameter) place_inst(s, parameter);
  spvp_foreach (loops->nesting.preorder, block) {
    spvp_foreach_in (m, block, inst) place_inst(s, inst);
    s->place[block] = s->position_count - 1;
  }
}

static void find_last_uses(sweep* s) {
  const spvp_module* m = s->m;
  for (uint32_t value = 1; value < s->position_count; value++) {
    uint32_t last = 0;
    spvp_foreach_use (m, s->at[value].inst, use) {
      spvp_inst user = spvp_user(m, use);
      uint32_t place = s->place[spvp_opcode(m, user) == SpvOpPhi ? spvp_use_block(m, use) : user];
      if (place > last && place < s->position_count) last = place;
    }
    if (last <= value) continue;
    s->at[value].next = s->at[last].last_used;
    s->at[last].last_used = value;
  }
}

// Where a value dies that is last used at `use`, in the loops that are open.
static uint32_t end_of_life(const sweep* s, uint32_t value, uint32_t use) {
  uint32_t low = 0, high = s->open_count;
  while (low < high) {
    uint32_t middle = (low + high) / 2;
    if (s->open_loops[middle].first > value) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low < s->open_count ? s->open_loops[low].last : use;
}

static void mark_intervals(sweep* s, const spvp_loops* loops) {
  const spvp_module* m = s->m;
  position* at = s->at;
  s->open_count = 0;
  spvp_foreach (loops->nesting.preorder, block) {
    uint32_t first = s->place[spvp_first(m, block)];
    while (s->open_count && s->open_loops[s->open_count - 1].last < first) s->open_count--;
    if (spvp_loop_of(loops, block) == block) {
      spvp_span body = spvp_subtree(&loops->nesting, block);
      s->open_loops[s->open_count++] = (extent){first, s->place[body.items[body.count - 1]]};
    }
    for (uint32_t use = first; use <= s->place[block]; use++) {
      for (uint32_t value = at[use].last_used; value; value = at[value].next) {
        at[value].change++;
        at[end_of_life(s, value, use)].change--;
      }
    }
  }
}

static double function_peak(sweep* s, spvp_function function) {
  const spvp_module* m = s->m;
  const spvp_loops* loops = spvp_get_loops(s->m, function);
  lay_out(s, function, loops);
  find_last_uses(s);
  mark_intervals(s, loops);
  double live = 0, peak = 0;
  for (uint32_t i = 1; i < s->position_count; i++) {
    spvp_inst inst = s->at[i].inst;
    double here = live += s->at[i].change;
    if (spvp_opcode(m, inst) == SpvOpFunctionCall) {
      double during = live - spvp_is_used(m, inst) +
                      s->peaks[spvp_function_row(s->calls, spvp_callee(m, inst))];
      if (during > here) here = during;
    }
    if (here > peak) peak = here;
  }
  return peak;
}

double estimate_live_values(spvp_module* m) {
  const spvp_call_graph* calls = spvp_get_call_graph(m);
  sweep s = {.m = m,
             .calls = calls,
             .place = spvp_alloc(m, uint32_t, m->handle_bound),
             .peaks = spvp_alloc(m, double, calls->rows.count),
             .at = spvp_alloc(m, position, m->handle_bound),
             .open_loops = spvp_alloc(m, extent, m->handle_bound)};
  if (!s.place || !s.peaks || !s.at || !s.open_loops) return 0;
  double most = 0;
  spvp_foreach (calls->order, function) {
    if (!spvp_entry_block(m, function) ||
        !spvp_function_is(calls, function, SPVP_CALLED_FROM_ENTRY))
      continue;
    double peak = s.peaks[spvp_function_row(calls, function)] = function_peak(&s, function);
    if (peak > most) most = peak;
  }
  return most;
}
