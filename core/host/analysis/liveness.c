// Live values, by intervals (Poletto and Sarkar, "Linear scan register allocation"). Exact sets
// would take time in proportion to the values times the blocks.
#include <spvpass/liveness.h>
#include <spvpass/target.h>

#include "core/host/analysis/builders.h"

typedef struct sweep {
  ir_module* ir;
  spvp_live_range* of;
  uint32_t* type_scalars;  // by handle
  // By position. Position 0 stands for none.
  spvp_inst* inst_at;
  int64_t* change;       // in the number of live scalars, once the instruction has run
  spvp_inst* last_used;  // the first of the values whose last use is here
  spvp_inst* next_used;  // the next value with the same last use as the one defined here
  uint32_t count;
} sweep;

typedef struct extent {
  uint32_t first, last;
} extent;

static uint32_t saturated(uint64_t count) {
  return count > UINT32_MAX ? UINT32_MAX : (uint32_t)count;
}

static void raise_to(uint32_t* peak, uint64_t count) {
  if (count > *peak) *peak = saturated(count);
}

// A type comes after those that it is made of.
static void measure_types(sweep* s) {
  const spvp_module* m = &s->ir->view;
  spvp_foreach_in (m, SPVP_GLOBALS, type) {
    if (!spvp_is(m, type, SPVP_TYPE)) continue;
    uint64_t count = spvp_opcode(m, type) == SpvOpTypeBool ||
                     spvp_has_trait(m, type, SPVP_TRAIT_NUMBER_TYPE) ||
                     spvp_is_physical_pointer(m, type);
    if (spvp_opcode(m, type) == SpvOpTypeStruct) {
      spvp_foreach_input (m, type, member) count += s->type_scalars[member];
    } else if (spvp_element_type(m, type, 0)) {
      // A length that is not fixed yet is at least 1.
      uint32_t length = spvp_element_count(m, type);
      count = (uint64_t)s->type_scalars[spvp_element_type(m, type, 0)] * (length ? length : 1);
    }
    s->type_scalars[type] = saturated(count);
  }
}

static uint32_t scalars_of(const sweep* s, spvp_inst value) {
  const spvp_module* m = &s->ir->view;
  return spvp_has_trait(m, value, SPVP_TRAIT_VARIABLE) ? 0
                                                       : s->type_scalars[spvp_type_of(m, value)];
}

static uint32_t end_of_block(const sweep* s, spvp_block block) {
  return s->of[spvp_last(&s->ir->view, block)].position;
}

static void place(sweep* s, spvp_inst inst) {
  s->of[inst].position = s->count;
  s->of[inst].size = scalars_of(s, inst);
  s->inst_at[s->count++] = inst;
}

static void find_last_uses(sweep* s, uint32_t first) {
  const spvp_module* m = &s->ir->view;
  for (uint32_t position = first; position < s->count; position++) {
    uint32_t last = 0;
    spvp_foreach_use (m, s->inst_at[position], use) {
      spvp_inst user = spvp_user(m, use);
      bool is_phi = spvp_opcode(m, user) == SpvOpPhi;
      raise_to(&last, is_phi ? end_of_block(s, spvp_use_block(m, use)) : s->of[user].position);
    }
    if (last <= position) continue;
    s->next_used[position] = s->last_used[last];
    s->last_used[last] = s->inst_at[position];
  }
}

// The end of the outermost open loop that starts after the definition, or else the use.
static uint32_t end_of_life(const extent* open_loops, uint32_t depth, uint32_t definition,
                            uint32_t use) {
  uint32_t low = 0, high = depth;
  while (low < high) {
    uint32_t middle = (low + high) / 2;
    if (open_loops[middle].first > definition) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low < depth ? open_loops[low].last : use;
}

static void mark_intervals(sweep* s, spvp_function function, const spvp_loops* loops) {
  const spvp_module* m = &s->ir->view;
  // A cycle that is no loop may run any of the code again.
  bool is_reducible = analysis_is_reducible(s->ir, function);
  extent* open_loops = ARENA_RAW(&s->ir->scratch, extent, loops->headers.count);
  uint32_t depth = 0;
  spvp_foreach (loops->nesting.preorder, block) {
    uint32_t first = s->of[spvp_first(m, block)].position;
    if (!first) continue;
    while (depth && open_loops[depth - 1].last < first) depth--;
    if (spvp_loop_of(loops, block) == block) {
      spvp_span body = spvp_subtree(&loops->nesting, block);
      open_loops[depth++] = (extent){first, end_of_block(s, body.items[body.count - 1])};
    }
    for (uint32_t use = first; use <= end_of_block(s, block); use++) {
      for (spvp_inst value = s->last_used[use]; value;
           value = s->next_used[s->of[value].position]) {
        spvp_live_range* range = &s->of[value];
        range->end =
            is_reducible ? end_of_life(open_loops, depth, range->position, use) : s->count - 1;
        s->change[range->position] += range->size;
        s->change[range->end] -= range->size;
      }
    }
  }
}

static void count_scalars(sweep* s, spvp_function function, uint32_t first) {
  const spvp_module* m = &s->ir->view;
  int64_t live = 0;
  for (uint32_t position = first; position < s->count; position++) {
    spvp_inst inst = s->inst_at[position];
    uint32_t peak = s->of[inst].scalars = saturated((uint64_t)live);
    live += s->change[position];
    if (spvp_opcode(m, inst) == SpvOpFunctionCall) {
      int64_t across = live - (s->of[inst].end ? s->of[inst].size : 0);
      raise_to(&peak, (uint64_t)across + s->of[spvp_callee(m, inst)].scalars);
    }
    raise_to(&s->of[spvp_parent(m, inst)].scalars, peak);
    raise_to(&s->of[function].scalars, peak);
  }
}

static bool is_called(const spvp_module* m, spvp_function function) {
  spvp_foreach_user (m, function, user) {
    if (spvp_opcode(m, user) == SpvOpFunctionCall) return true;
  }
  return spvp_is(m, function, SPVP_EXPORTED);
}

// A GPU gives a shader the registers of its busiest point throughout, so up to there they are free.
static uint32_t limit_of(const sweep* s, spvp_function function) {
  enum { FREE_SCALARS = 16 };  // So few cost no occupancy, even in a shader that needed fewer.
  uint32_t peak = s->of[function].scalars;
  uint32_t stated = s->ir->target ? s->ir->target->registers : 0;
  if (is_called(&s->ir->view, function)) return stated && stated < peak ? stated : peak;
  if (stated) return stated;
  return peak > FREE_SCALARS ? peak : FREE_SCALARS;
}

static void sweep_function(sweep* s, spvp_function function) {
  const spvp_module* m = &s->ir->view;
  const spvp_loops* loops = analysis_loops(s->ir, function);
  uint32_t first = s->count;
  spvp_foreach_parameter (m, function, parameter) place(s, parameter);
  spvp_foreach (loops->nesting.preorder, block) {
    spvp_foreach_in (m, block, inst) place(s, inst);
  }
  find_last_uses(s, first);
  mark_intervals(s, function, loops);
  count_scalars(s, function, first);
  s->of[function].size = limit_of(s, function);
}

static void* build_liveness(ir_module* ir) {
  const spvp_call_graph* calls = analysis_call_graph(ir);
  uint32_t bound = ir->view.handle_bound;
  uint32_t* memory = NULL;
  spvp_liveness* live =
      snapshot_new(ir, sizeof *live, bound * (sizeof(spvp_live_range) / sizeof *memory), &memory);
  sweep s = {.ir = ir, .of = (spvp_live_range*)memory, .count = 1};
  s.type_scalars = ARENA_NEW(&ir->scratch, uint32_t, bound);
  s.inst_at = ARENA_NEW(&ir->scratch, spvp_inst, bound);
  s.change = ARENA_NEW(&ir->scratch, int64_t, bound);
  s.last_used = ARENA_NEW(&ir->scratch, spvp_inst, bound);
  s.next_used = ARENA_NEW(&ir->scratch, spvp_inst, bound);
  measure_types(&s);
  spvp_foreach (calls->order, function) {
    if (spvp_entry_block(&ir->view, function)) sweep_function(&s, function);
  }
  *live = (spvp_liveness){s.of, bound};
  return live;
}

const spvp_liveness* analysis_liveness(ir_module* ir, spvp_function function) {
  const ir_cache* cache = &ir->liveness;
  bool is_current = function ? cache->epoch >= ir->changed_epoch &&
                                   cache->epoch >= ir_function_of(ir, function)->body_epoch
                             : cache->epoch == ir->clock;
  if (cache->snapshot && is_current) return cache->snapshot;
  arena mark = ir->scratch;
  const spvp_liveness* live = snapshot_store(ir, &ir->liveness, build_liveness(ir));
  arena_rewind(&ir->scratch, mark);
  return live;
}
