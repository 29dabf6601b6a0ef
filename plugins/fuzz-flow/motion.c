// Moves functions, variables and single instructions.
#include "plugins/fuzz-flow/common.h"

bool propose_two_functions(spvp_module* m, void* instance) {
  pair* t = instance;
  t->first = random_function(m);
  t->second = random_function(m);
  return t->first != t->second;
}

const char* check_swap_functions(spvp_module* m, const void* instance) {
  const pair* t = instance;
  if (t->first == t->second || !spvp_entry_block(m, t->first) || !spvp_entry_block(m, t->second)) {
    return "the ids are not those of two functions with bodies";
  }
  // Calls and entry points are all that may name a function before it is defined.
  spvp_foreach_function (m, function) {
    spvp_foreach_user (m, function, user) {
      if (spvp_opcode(m, user) != SpvOpFunctionCall && spvp_opcode(m, user) != SpvOpEntryPoint) {
        return "an instruction depends on the order of the functions";
      }
    }
  }
  return NULL;
}

bool propose_two_variables(spvp_module* m, void* instance) {
  pair* t = instance;
  spvp_list others = {0};
  t->first = spvp_random_with_opcode(m, SpvOpVariable);
  spvp_foreach_in (m, spvp_parent(m, t->first), inst) {
    if (spvp_opcode(m, inst) == SpvOpVariable && inst != t->first) spvp_push(m, &others, inst);
  }
  return (t->second = spvp_pick(m, spvp_list_span(&others)));
}

const char* check_swap_variables(spvp_module* m, const void* instance) {
  const pair* t = instance;
  uint32_t found = 0;
  spvp_inst inst = spvp_first(m, spvp_entry_block(m, spvp_function_of(m, t->first)));
  for (; spvp_opcode(m, inst) == SpvOpVariable; inst = spvp_next(m, inst)) {
    found += inst == t->first || inst == t->second;
  }
  return found == 2 ? NULL : "the ids are not those of two variables of one function";
}

void apply_swap(spvp_module* m, const void* instance) {
  const pair* t = instance;
  spvp_cursor vacated = spvp_after(m, t->first);
  if (vacated.before == t->second) {
    vacated = spvp_before(m, t->first);
  } else {
    spvp_move(m, t->first, spvp_before(m, t->second));
  }
  spvp_move(m, t->second, vacated);
}

// Neither part of a block's start nor of its end.
static bool is_ordinary(const spvp_module* m, spvp_inst inst) {
  return spvp_may_insert_before(m, inst) && spvp_may_insert_before(m, spvp_next(m, inst));
}

const char* check_move_instruction(spvp_module* m, const void* instance) {
  spvp_inst inst = ((const single*)instance)->subject;
  spvp_inst next = spvp_next(m, inst);
  if (!is_ordinary(m, inst) || !is_ordinary(m, next)) return "it or the next has a fixed place";
  spvp_foreach_input (m, next, input) {
    if (input == inst) return "the next instruction uses it";
  }
  if (is_pure(m, inst) || is_pure(m, next)) return NULL;
  bool has_load = spvp_opcode(m, inst) == SpvOpLoad || spvp_opcode(m, next) == SpvOpLoad;
  if (has_load && spvp_may_remove(m, inst) && spvp_may_remove(m, next)) return NULL;
  return "the order of the two instructions may matter";
}

// Whether it computes plain data from plain data.
static bool is_movable(const spvp_module* m, spvp_inst inst) {
  if (!is_pure(m, inst) || !is_ordinary(m, inst)) return false;
  spvp_foreach_input (m, inst, input) {
    if (spvp_type_of(m, input) && !is_plain_type(m, spvp_type_of(m, input))) return false;
  }
  return is_plain_value(m, inst);
}

bool propose_movable(spvp_module* m, void* instance) {
  enum { TRIES = 8 };
  single* t = instance;
  spvp_list found = {0};
  for (int i = 0; i < TRIES && !found.count; i++) {
    spvp_foreach_in (m, spvp_random_block(m), inst) {
      if (is_movable(m, inst) && spvp_may_speculate(m, inst)) spvp_push(m, &found, inst);
    }
  }
  // The ends of a block are where an instruction is likely to be free to leave.
  t->subject = spvp_at(&found, spvp_random(m, 2) ? 0 : found.count - 1);
  return t->subject;
}

static const char* why_not_propagate(spvp_module* m, spvp_inst inst) {
  if (!is_movable(m, inst)) return "it is not a pure computation on plain data";
  return is_reachable_block(m, spvp_parent(m, inst)) ? NULL : "its block is unreachable";
}

const char* check_propagate_up(spvp_module* m, const void* instance) {
  spvp_inst inst = ((const single*)instance)->subject;
  const char* fault = why_not_propagate(m, inst);
  if (fault) return fault;
  spvp_block block = spvp_parent(m, inst);
  spvp_foreach_input (m, inst, value) {
    if (spvp_parent(m, value) == block && spvp_opcode(m, value) != SpvOpPhi) {
      return "an operand is computed in the same block";
    }
  }
  spvp_span sources = spvp_predecessors(spvp_get_cfg(m, spvp_parent(m, block)), block);
  spvp_foreach (sources, from) {
    if (!is_reachable_block(m, from) || !spvp_may_insert_before(m, spvp_at_exit(m, from).before)) {
      return "a predecessor cannot take it";
    }
  }
  return sources.count ? NULL : "its block has no predecessors";
}

void apply_propagate_up(spvp_module* m, const void* instance) {
  spvp_inst inst = ((const single*)instance)->subject;
  spvp_block block = spvp_parent(m, inst);
  spvp_map* copies = spvp_new_map(m);
  spvp_list edges = {0};
  spvp_foreach_of (spvp_predecessors(spvp_get_cfg(m, spvp_parent(m, block)), block), from) {
    spvp_clear(copies);
    spvp_foreach_phi (m, block, phi) spvp_put(m, copies, phi, spvp_phi_value(m, phi, from));
    spvp_clone(m, SPVP_WORDS(inst), spvp_at_exit(m, from), copies, 0);
    spvp_push_edge(m, &edges, spvp_get(copies, inst), from);
  }
  spvp_inst phi = spvp_add_phi(m, spvp_at_start(m, block), inst, spvp_list_span(&edges));
  spvp_substitute(m, inst, phi);
}

// The successor of `block`, entered from nowhere else, that dominates a use; or 0.
static spvp_block successor_above(spvp_module* m, spvp_block block, spvp_use use) {
  const spvp_cfg* cfg = spvp_get_cfg(m, spvp_parent(m, block));
  const spvp_tree* dominators = spvp_get_dominators(m, spvp_parent(m, block));
  spvp_foreach_of (spvp_successors(cfg, block), next) {
    if (spvp_predecessors(cfg, next).count == 1 &&
        spvp_tree_contains(dominators, next, spvp_use_block(m, use))) {
      return next;
    }
  }
  return 0;
}

const char* check_propagate_down(spvp_module* m, const void* instance) {
  spvp_inst inst = ((const single*)instance)->subject;
  const char* fault = why_not_propagate(m, inst);
  if (fault) return fault;
  spvp_foreach_use (m, inst, use) {
    if (!successor_above(m, spvp_parent(m, inst), use)) return "no successor dominates a use";
  }
  return spvp_is_used(m, inst) ? NULL : "nothing uses it";
}

void apply_propagate_down(spvp_module* m, const void* instance) {
  spvp_inst inst = ((const single*)instance)->subject;
  spvp_block block = spvp_parent(m, inst);
  const spvp_cfg* cfg = spvp_get_cfg(m, spvp_parent(m, block));
  spvp_map* copy_in = spvp_new_map(m);
  spvp_foreach_of (spvp_successors(cfg, block), next) {
    if (spvp_predecessors(cfg, next).count != 1) continue;
    spvp_put(m, copy_in, next, spvp_duplicate(m, inst, spvp_at_body(m, next)));
  }
  spvp_foreach_use (m, inst, use) {
    spvp_set_use(m, use, spvp_get(copy_in, successor_above(m, block, use)));
  }
  spvp_remove(m, inst);
}
