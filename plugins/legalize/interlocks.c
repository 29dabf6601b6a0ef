// An invocation must begin and end its critical section exactly once, but HLSL front ends put one
// around each access to a rasteriser-ordered view. They are replaced by the smallest section that
// holds them all and lies outside every construct of the entry point.
#include "plugins/legalize/passes.h"

enum { BEGINS = 1, ENDS = 2 };

typedef struct section {
  spvp_module* m;
  const spvp_constructs* constructs;
  spvp_list interlocks;  // the interlock instructions, and the calls that run some
  uint32_t kinds;
} section;

static uint32_t own_kind(const spvp_module* m, spvp_inst inst) {
  if (spvp_opcode(m, inst) == SpvOpBeginInvocationInterlockEXT) return BEGINS;
  return spvp_opcode(m, inst) == SpvOpEndInvocationInterlockEXT ? ENDS : 0;
}

static uint32_t kinds_run_by(const spvp_module* m, spvp_inst inst, const spvp_map* in_function) {
  if (spvp_opcode(m, inst) != SpvOpFunctionCall) return own_kind(m, inst);
  return spvp_get(in_function, spvp_callee(m, inst));
}

static bool runs_once(const section* s, spvp_block block) {
  return !spvp_construct_of(s->constructs, block)->header && !spvp_continue_target(s->m, block);
}

static spvp_block outermost(const section* s, spvp_block block) {
  while (spvp_tree_parent(&s->constructs->nesting, block)) {
    block = spvp_tree_parent(&s->constructs->nesting, block);
  }
  return block;
}

static spvp_cursor start_before(const section* s, spvp_inst first) {
  spvp_block block = spvp_parent(s->m, first);
  if (runs_once(s, block)) return spvp_before(s->m, first);
  block = outermost(s, block);
  while (block && !runs_once(s, block)) block = spvp_tree_parent(&s->constructs->dominators, block);
  return spvp_at_exit(s->m, block);
}

static spvp_cursor finish_after(const section* s, spvp_inst last) {
  spvp_block block = spvp_parent(s->m, last);
  if (runs_once(s, block)) return spvp_after(s->m, last);
  block = spvp_merge_block(s->m, outermost(s, block));
  while (block && !runs_once(s, block)) block = spvp_merge_block(s->m, block);
  return spvp_at_body(s->m, block);
}

static void end_before_returns(const section* s, spvp_block from, spvp_block to) {
  spvp_module* m = s->m;
  bool is_inside = false;
  spvp_foreach (s->constructs->nesting.preorder, block) {
    is_inside = (is_inside || block == from) && block != to;
    if (!is_inside || spvp_opcode(m, spvp_last(m, block)) != SpvOpReturn) continue;
    spvp_emit(m, spvp_at_exit(m, block), SpvOpEndInvocationInterlockEXT, 0);
  }
}

static bool is_in_place(const section* s) {
  spvp_inst begin = spvp_at(&s->interlocks, 0);
  spvp_inst end = spvp_at(&s->interlocks, 1);
  return s->interlocks.count == 2 && own_kind(s->m, begin) == BEGINS &&
         own_kind(s->m, end) == ENDS && runs_once(s, spvp_parent(s->m, begin)) &&
         runs_once(s, spvp_parent(s->m, end));
}

static void place_section(spvp_module* m, spvp_function function, const spvp_map* in_function) {
  section s = {m, .constructs = spvp_get_constructs(m, function)};
  spvp_foreach (s.constructs->nesting.preorder, block) {
    spvp_foreach_in (m, block, inst) {
      uint32_t kinds = kinds_run_by(m, inst, in_function);
      s.kinds |= kinds;
      if (kinds) spvp_push(m, &s.interlocks, inst);
    }
  }
  if (!s.interlocks.count || is_in_place(&s)) return;
  spvp_cursor start = start_before(&s, s.interlocks.items[0]);
  spvp_cursor finish = finish_after(&s, s.interlocks.items[s.interlocks.count - 1]);
  if (s.kinds & BEGINS) spvp_emit(m, start, SpvOpBeginInvocationInterlockEXT, 0);
  if (s.kinds & ENDS) {
    end_before_returns(&s, start.parent, finish.parent);
    spvp_emit(m, finish, SpvOpEndInvocationInterlockEXT, 0);
  }
  spvp_foreach (s.interlocks, inst) {
    if (own_kind(m, inst)) spvp_remove(m, inst);
  }
}

static bool may_interlock(const spvp_module* m) {
  return spvp_has_capability(m, SpvCapabilityFragmentShaderPixelInterlockEXT) ||
         spvp_has_capability(m, SpvCapabilityFragmentShaderSampleInterlockEXT) ||
         spvp_has_capability(m, SpvCapabilityFragmentShaderShadingRateInterlockEXT);
}

spvp_status place_interlocks(spvp_module* m) {
  // The callers of a library's functions are not known.
  if (!may_interlock(m) || spvp_has_capability(m, SpvCapabilityLinkage)) return SPVP_OK;
  const spvp_call_graph* calls = spvp_get_call_graph(m);
  spvp_map* in_function = spvp_new_map(m);
  spvp_foreach (calls->order, function) {
    uint32_t kinds = 0;
    spvp_foreach_inst (m, function, inst) kinds |= kinds_run_by(m, inst, in_function);
    spvp_put(m, in_function, function, kinds);
  }
  spvp_map* placed = spvp_new_map(m);
  spvp_foreach_entry_point (m, entry) {
    spvp_function function = spvp_entry_function(m, entry);
    if (spvp_get(in_function, function) && spvp_mark(m, placed, function)) {
      place_section(m, function, in_function);
    }
  }
  spvp_foreach (calls->order, function) {
    spvp_foreach_inst (m, spvp_get(placed, function) ? 0 : function, inst) {
      if (own_kind(m, inst)) spvp_remove(m, inst);
    }
  }
  return SPVP_OK;
}
