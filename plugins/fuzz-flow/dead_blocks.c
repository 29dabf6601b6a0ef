// Blocks and edges that never run, behind constant conditions that other kinds then disguise.
#include "plugins/fuzz-flow/common.h"

bool propose_site(spvp_module* m, void* instance) {
  single* t = instance;
  t->subject = spvp_random_inst(m, spvp_may_insert_before);
  t->choice = spvp_random(m, 2);
  return t->subject;
}

const char* check_split(spvp_module* m, const void* instance) {
  return why_not_split(m, ((const single*)instance)->subject);
}

static spvp_block add_dead_block(spvp_module* m, spvp_block after, spvp_block target) {
  spvp_block dead = new_block_after(m, after);
  spvp_add_fact(m, dead, SPVP_FACT_DEAD);
  spvp_set_branch(m, dead, target);
  return dead;
}

void apply_dead_block(spvp_module* m, const void* instance) {
  const single* t = instance;
  spvp_block head = spvp_parent(m, t->subject);
  spvp_block tail = split_before(m, t->subject);
  spvp_emit_selection_merge(m, spvp_at_end(m, head), tail);
  end_with_guard(m, head, t->choice, tail, add_dead_block(m, head, tail));
}

static const spvp_construct* around(spvp_module* m, spvp_block block) {
  return spvp_construct_of(spvp_get_constructs(m, spvp_parent(m, block)), block);
}

// Of a loop or switch. A continue construct is left only by its last block.
static spvp_block break_target(spvp_module* m, spvp_block block, spvp_block header) {
  return header == around(m, block)->continuing ? 0 : spvp_merge_block(m, header);
}

static spvp_block continue_target(spvp_module* m, spvp_block block) {
  const spvp_construct* place = around(m, block);
  return place->loop == place->continuing ? 0 : spvp_continue_target(m, place->loop);
}

static bool propose_dead_edge(spvp_module* m, pair* t, bool continues) {
  spvp_list found = {0};
  spvp_foreach_function (m, function) {
    spvp_foreach_block (m, function, block) {
      if (!spvp_plain_successor(m, block)) continue;
      if (continues ? continue_target(m, block) : around(m, block)->breakable) {
        spvp_push(m, &found, block);
      }
    }
  }
  t->first = spvp_pick(m, spvp_list_span(&found));
  if (!t->first) return false;
  const spvp_construct* place = around(m, t->first);
  spvp_block header = place->loop && spvp_random(m, 2) ? place->loop : place->breakable;
  t->second = continues ? continue_target(m, t->first) : break_target(m, t->first, header);
  t->choice = spvp_random(m, 2);
  return t->second;
}

bool propose_dead_break(spvp_module* m, void* instance) {
  return propose_dead_edge(m, instance, false);
}

bool propose_dead_continue(spvp_module* m, void* instance) {
  return propose_dead_edge(m, instance, true);
}

static const char* why_no_edge(spvp_module* m, spvp_block from, spvp_block to) {
  if (!spvp_is_structured(m)) return "the module's control flow is not structured";
  spvp_foreach_phi (m, to, phi) {
    if (!is_plain_type(m, spvp_type_of(m, phi))) return "a phi's type has no placeholder value";
  }
  spvp_map* edges = spvp_new_map(m);
  spvp_put(m, edges, from, to);
  if (spvp_keeps_dominance(m, spvp_parent(m, from), edges)) return NULL;
  return "the new edge would break dominance";
}

static const char* why_no_second_target(spvp_module* m, const pair* t) {
  if (!is_reachable_block(m, t->first)) return "the source is not a reachable block";
  if (!spvp_plain_successor(m, t->first)) return "the block does not simply branch to another";
  return spvp_plain_successor(m, t->first) == t->second ? "the block already branches there" : NULL;
}

const char* check_dead_break(spvp_module* m, const void* instance) {
  const pair* t = instance;
  const char* fault = why_no_second_target(m, t);
  if (fault) return fault;
  const spvp_construct* place = around(m, t->first);
  if (t->second != break_target(m, t->first, place->loop) &&
      t->second != break_target(m, t->first, place->breakable)) {
    return "the block may not break to that target";
  }
  return why_no_edge(m, t->first, t->second);
}

const char* check_dead_continue(spvp_module* m, const void* instance) {
  const pair* t = instance;
  const char* fault = why_no_second_target(m, t);
  if (fault) return fault;
  if (t->second != continue_target(m, t->first)) return "the block may not continue at that target";
  return why_no_edge(m, t->first, t->second);
}

// `site` is the last place before the edge.
static void extend_phis(spvp_module* m, spvp_block to, spvp_block from, spvp_inst site) {
  spvp_foreach_phi (m, to, phi) {
    spvp_inst value = spvp_prev(m, site);
    if (spvp_type_of(m, value) != spvp_type_of(m, phi)) value = spvp_zero(m, spvp_type_of(m, phi));
    append_operands(m, phi, SPVP_WORDS(value, from));
  }
}

void apply_dead_edge(spvp_module* m, const void* instance) {
  const pair* t = instance;
  spvp_block taken = spvp_plain_successor(m, t->first);
  extend_phis(m, t->second, t->first, spvp_last(m, t->first));
  spvp_remove(m, spvp_last(m, t->first));
  end_with_guard(m, t->first, t->choice, taken, t->second);
}

static bool is_constant_switch(const spvp_module* m, spvp_inst inst) {
  spvp_inst selector = spvp_opcode(m, inst) == SpvOpSwitch ? spvp_selector(m, inst) : 0;
  return spvp_is_scalar_constant(m, selector) && spvp_width(m, spvp_type_of(m, selector)) == 32;
}

bool propose_dead_case(spvp_module* m, void* instance) {
  single* t = instance;
  t->subject = spvp_parent(m, spvp_random_inst(m, is_constant_switch));
  t->choice = spvp_random(m, 16);
  return t->subject;
}

const char* check_dead_case(spvp_module* m, const void* instance) {
  enum { MOST_CASES = 1000 };
  const single* t = instance;
  spvp_inst branch = spvp_last(m, t->subject);
  if (!is_reachable_block(m, t->subject) || !is_constant_switch(m, branch) ||
      !spvp_merge_inst(m, t->subject)) {
    return "the block is not a reachable header of a switch on a 32-bit constant";
  }
  if (spvp_operand_count(m, branch) > 2 * MOST_CASES) return "the switch has too many cases";
  if (spvp_constant_bits(m, spvp_selector(m, branch)) == t->choice) return "the case would run";
  for (uint32_t at = SPVP_SWITCH_CASES; at < spvp_operand_count(m, branch); at += 2) {
    if (spvp_operand(m, branch, at) == t->choice) return "the switch already has that case";
  }
  return why_no_edge(m, t->subject, spvp_merge_block(m, t->subject));
}

void apply_dead_case(spvp_module* m, const void* instance) {
  const single* t = instance;
  spvp_block merge = spvp_merge_block(m, t->subject);
  spvp_block dead = add_dead_block(m, t->subject, merge);
  extend_phis(m, merge, dead, spvp_merge_inst(m, t->subject));
  append_operands(m, spvp_last(m, t->subject), SPVP_WORDS(t->choice, dead));
}

bool propose_dead_end(spvp_module* m, void* instance) {
  single* t = instance;
  t->subject = spvp_parent(m, random_dead_site(m));
  bool is_void = spvp_opcode(m, spvp_type_of(m, spvp_parent(m, t->subject))) == SpvOpTypeVoid;
  t->choice = spvp_pick(
      m, SPVP_WORDS(SpvOpKill, SpvOpUnreachable, is_void ? SpvOpReturn : SpvOpReturnValue));
  return t->subject;
}

static bool is_for_fragments_only(spvp_module* m, spvp_function function) {
  const spvp_map* callers = callers_of(m, function);
  bool is_called = false;
  spvp_foreach_in (m, SPVP_ENTRY_POINTS, entry) {
    if (spvp_opcode(m, entry) != SpvOpEntryPoint) return false;
    if (!spvp_get(callers, spvp_entry_function(m, entry))) continue;
    if (spvp_entry_model(m, entry) != SpvExecutionModelFragment) return false;
    is_called = true;
  }
  return is_called;
}

static bool may_end_with(spvp_module* m, spvp_function function, uint32_t opcode) {
  spvp_type result = spvp_type_of(m, function);
  if (opcode == SpvOpKill) return is_for_fragments_only(m, function);
  if (opcode == SpvOpReturn) return spvp_opcode(m, result) == SpvOpTypeVoid;
  if (opcode == SpvOpReturnValue) return is_plain_type(m, result);
  return opcode == SpvOpUnreachable;
}

const char* check_dead_end(spvp_module* m, const void* instance) {
  const single* t = instance;
  if (!is_reachable_block(m, t->subject) || !spvp_never_runs(m, t->subject)) {
    return "the id is not that of a reachable block that is known to be dead";
  }
  spvp_function function = spvp_parent(m, t->subject);
  spvp_block next = spvp_plain_successor(m, t->subject);
  if (!next || !(around(m, next)->merge_of || around(m, next)->continue_of)) {
    return "the block does not simply branch to a merge block or continue target";
  }
  if (around(m, t->subject)->continuing) return "the block is in a continue construct";
  if (!may_end_with(m, function, t->choice)) return "the function may not end with that opcode";
  if (spvp_tree_contains(spvp_get_dominators(m, function), t->subject, next)) {
    return "the block's successor would become unreachable";
  }
  return NULL;
}

void apply_dead_end(spvp_module* m, const void* instance) {
  const single* t = instance;
  spvp_inst end = spvp_last(m, t->subject);
  spvp_remove_edge(m, t->subject, spvp_jump_target(m, end));
  if (t->choice == SpvOpReturnValue) {
    spvp_set_return(m, end,
                    placeholder_before(m, spvp_type_of(m, spvp_parent(m, t->subject)), end));
  } else {
    spvp_rewrite(m, end, (SpvOp)t->choice, 0);
  }
}
