// Peak live values, by intervals (Poletto and Sarkar, "Linear scan register allocation"). Blocks
// are laid out with each loop in one piece. A value lives from its definition to its last use, and
// to the end of any loop that uses it without defining it. At a call, the callee's peak comes on
// top.
#include "core/cli/metrics/estimates.h"
#include "core/host/analysis/analysis.h"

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

typedef struct sweep {
  ir_module* ir;
  uint32_t* place;  // by handle; for a block, its terminator's
  double* peaks;    // by the row of a function
  VEC(position) at;
  VEC(extent) open_loops;  // outermost first
} sweep;

static void place_inst(sweep* s, spvp_inst inst) {
  s->place[inst] = s->at.count;
  vec_push(s->ir->heap, &s->at, (position){.inst = inst});
}

static void lay_out(sweep* s, spvp_function function, const spvp_loops* loops) {
  const spvp_module* m = &s->ir->view;
  s->at.count = 0;
  place_inst(s, 0);
  spvp_foreach_parameter (m, function, parameter) place_inst(s, parameter);
  spvp_foreach (loops->nesting.preorder, block) {
    spvp_foreach_in (m, block, inst) place_inst(s, inst);
    s->place[block] = s->at.count - 1;
  }
}

static void find_last_uses(sweep* s) {
  const spvp_module* m = &s->ir->view;
  for (uint32_t value = 1; value < s->at.count; value++) {
    uint32_t last = 0;
    spvp_foreach_use (m, s->at.items[value].inst, use) {
      spvp_inst user = spvp_user(m, use);
      uint32_t place = s->place[spvp_opcode(m, user) == SpvOpPhi ? spvp_use_block(m, use) : user];
      if (place > last && place < s->at.count) last = place;
    }
    if (last <= value) continue;
    s->at.items[value].next = s->at.items[last].last_used;
    s->at.items[last].last_used = value;
  }
}

// Where a value dies that is last used at `use`, in the loops that are open.
static uint32_t end_of_life(const sweep* s, uint32_t value, uint32_t use) {
  uint32_t low = 0, high = s->open_loops.count;
  while (low < high) {
    uint32_t middle = (low + high) / 2;
    if (s->open_loops.items[middle].first > value) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low < s->open_loops.count ? s->open_loops.items[low].last : use;
}

static void mark_intervals(sweep* s, const spvp_loops* loops) {
  const spvp_module* m = &s->ir->view;
  position* at = s->at.items;
  s->open_loops.count = 0;
  spvp_foreach (loops->nesting.preorder, block) {
    uint32_t first = s->place[spvp_first(m, block)];
    while (s->open_loops.count && vec_last(&s->open_loops).last < first) s->open_loops.count--;
    if (spvp_loop_of(loops, block) == block) {
      spvp_span body = spvp_subtree(&loops->nesting, block);
      vec_push(s->ir->heap, &s->open_loops, (extent){first, s->place[body.items[body.count - 1]]});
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
  const spvp_module* m = &s->ir->view;
  const spvp_loops* loops = analysis_loops(s->ir, function);
  lay_out(s, function, loops);
  find_last_uses(s);
  mark_intervals(s, loops);
  double live = 0, peak = 0;
  for (uint32_t i = 1; i < s->at.count; i++) {
    spvp_inst inst = s->at.items[i].inst;
    double here = live += s->at.items[i].change;
    if (spvp_opcode(m, inst) == SpvOpFunctionCall) {
      double during =
          live - spvp_is_used(m, inst) + s->peaks[ir_row(s->ir, spvp_operand(m, inst, 0))];
      if (during > here) here = during;
    }
    if (here > peak) peak = here;
  }
  return peak;
}

double estimate_live_values(ir_module* ir) {
  const spvp_call_graph* calls = analysis_call_graph(ir);
  sweep s = {.ir = ir,
             .place = heap_zeroed(ir->heap, ir->view.handle_bound, sizeof *s.place),
             .peaks = heap_zeroed(ir->heap, ir->functions.count, sizeof *s.peaks)};
  double most = 0;
  spvp_foreach (calls->order, function) {
    if (!spvp_entry_block(&ir->view, function) ||
        !spvp_function_is(calls, function, SPVP_CALLED_FROM_ENTRY))
      continue;
    double peak = s.peaks[ir_row(ir, function)] = function_peak(&s, function);
    if (peak > most) most = peak;
  }
  heap_free(ir->heap, s.place);
  heap_free(ir->heap, s.peaks);
  vec_free(ir->heap, &s.at);
  vec_free(ir->heap, &s.open_loops);
  return most;
}
