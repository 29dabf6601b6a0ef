// Moves each instruction out of all the loops in which it yields the same on every trip. What could
// go wrong where it did not run before moves only if the first trip certainly runs it.
//
//   for (...) sum += a[i] * (x / y);        t = x / y;
//                                           for (...) sum += a[i] * t;
#include "plugins/loops/passes.h"

typedef struct loop_facts {
  bool is_entered;  // certainly, by the first trip of the loop around it
  bool knows_writes;
  spvp_writes writes;
  spvp_block preheader;
} loop_facts;

typedef struct hoister {
  spvp_module* m;
  const spvp_loops* loops;
  loop_facts* facts;  // by the header's row
  spvp_map* certain;  // what the first trip of its innermost loop runs
  spvp_map* target;   // the outermost header that an instruction moves past
  spvp_list moves;
} hoister;

static loop_facts* facts_of(const hoister* h, spvp_block header) {
  return &h->facts[spvp_row(&h->loops->nesting.rows, header)];
}

static bool is_inside(const hoister* h, spvp_block header, spvp_block block) {
  return spvp_tree_contains(&h->loops->nesting, header, block);
}

static spvp_inst on_first_trip(const hoister* h, spvp_block header, spvp_inst value) {
  const spvp_module* m = h->m;
  if (spvp_opcode(m, value) != SpvOpPhi || spvp_parent(m, value) != header) return value;
  spvp_foreach_incoming (m, value, edge) {
    if (spvp_incoming_count(m, value) == 2 && !is_inside(h, header, edge.from)) return edge.value;
  }
  return value;
}

// Where the first trip goes from a block, or 0. It passes a test such as `i < 4`.
static spvp_block first_successor(hoister* h, spvp_block header, spvp_block block) {
  spvp_module* m = h->m;
  spvp_inst end = spvp_last(m, block);
  if (spvp_opcode(m, end) == SpvOpBranch) return spvp_jump_target(m, end);
  spvp_inst test = spvp_condition(m, end);
  if (spvp_opcode(m, end) != SpvOpBranchConditional || spvp_operand_count(m, test) != 2 ||
      !spvp_is_reference(m, test, SPVP_RHS) || !spvp_may_move(m, test)) {
    return 0;
  }
  spvp_inst result = spvp_evaluate(m, test, spvp_opcode(m, test), spvp_type_of(m, test),
                                   SPVP_WORDS(on_first_trip(h, header, spvp_lhs(m, test)),
                                              on_first_trip(h, header, spvp_rhs(m, test))));
  return spvp_taken_target(m, end, result);
}

static void mark_certain(hoister* h, spvp_block header) {
  spvp_module* m = h->m;
  spvp_block block = header;
  while (spvp_loop_of(h->loops, block) == header && spvp_mark(m, h->certain, block)) {
    spvp_foreach_code (m, block, inst) {
      if (spvp_is(m, inst, SPVP_EFFECTS)) return;
      spvp_mark(m, h->certain, inst);
    }
    block = first_successor(h, header, block);
  }
  if (block != header && is_inside(h, header, block)) facts_of(h, block)->is_entered = true;
}

static bool may_change(hoister* h, spvp_block header, spvp_inst pointer) {
  loop_facts* facts = facts_of(h, header);
  if (!facts->knows_writes && spvp_stability_of(h->m, pointer) == SPVP_ORDINARY) {
    spvp_span blocks = spvp_subtree(&h->loops->nesting, header);
    spvp_foreach (blocks, block) spvp_note_writes(h->m, &facts->writes, block);
    facts->knows_writes = true;
  }
  return spvp_may_change(h->m, &facts->writes, pointer);
}

static bool is_invariant(hoister* h, spvp_block header, spvp_inst inst) {
  const spvp_module* m = h->m;
  spvp_foreach_input (m, inst, value) {
    spvp_block passed = spvp_get(h->target, value);
    if (passed != header && is_inside(h, header, passed ? passed : spvp_parent(m, value))) {
      return false;
    }
  }
  return spvp_opcode(m, inst) != SpvOpLoad || !may_change(h, header, spvp_load_pointer(m, inst));
}

// A load that may never have run is left in place, as it costs time and a register.
static bool may_run_anywhere(const spvp_module* m, spvp_inst inst) {
  return spvp_opcode(m, inst) != SpvOpLoad && spvp_may_speculate(m, inst);
}

static bool is_candidate(const hoister* h, spvp_inst inst) {
  const spvp_module* m = h->m;
  SpvOp opcode = spvp_opcode(m, inst);
  spvp_type type = spvp_type_of(m, inst);
  if (!type || opcode == SpvOpPhi || spvp_is(m, inst, SPVP_WRITES | SPVP_EFFECTS | SPVP_CONVERGENT))
    return false;
  if (!spvp_may_merge(m, type) && !spvp_is_pointer(m, type)) return false;
  if (may_run_anywhere(m, inst)) return true;
  return spvp_get(h->certain, inst) &&
         (opcode == SpvOpLoad ? spvp_is_plain_access(m, inst) : !spvp_is(m, inst, SPVP_READS));
}

static void choose_target(hoister* h, spvp_block header, spvp_inst inst) {
  spvp_block target = 0;
  for (; header && is_invariant(h, header, inst);
       header = spvp_tree_parent(&h->loops->nesting, header)) {
    target = header;
    if (!may_run_anywhere(h->m, inst) && !facts_of(h, header)->is_entered) break;
  }
  if (!target) return;
  spvp_put(h->m, h->target, inst, target);
  spvp_push(h->m, &h->moves, inst);
}

// The block that alone leads to the loop and leads nowhere else, or 0.
static spvp_block find_preheader(const hoister* h, const spvp_cfg* cfg, spvp_block header) {
  spvp_block found = 0;
  spvp_foreach_of (spvp_predecessors(cfg, header), source) {
    if (is_inside(h, header, source)) continue;
    if (found || !spvp_sole_successor(h->m, source)) return 0;
    found = source;
  }
  return found;
}

static spvp_block add_preheader(spvp_module* m, const spvp_constructs* all, spvp_block header) {
  spvp_block preheader = spvp_add_preheader(m, all, header, spvp_last(m, header));
  spvp_foreach_phi (m, preheader, phi) {
    if (spvp_incoming_count(m, phi) == 1) spvp_replace(m, phi, spvp_trivial_phi_value(m, phi));
  }
  return preheader;
}

static void move_all(hoister* h, const spvp_cfg* cfg, spvp_function function) {
  const spvp_constructs* all = NULL;
  spvp_foreach (h->moves, inst) {
    spvp_block header = spvp_get(h->target, inst);
    loop_facts* facts = facts_of(h, header);
    if (!facts->preheader) facts->preheader = find_preheader(h, cfg, header);
    if (!facts->preheader) {
      if (!all) all = spvp_get_constructs(h->m, function);
      facts->preheader = add_preheader(h->m, all, header);
    }
    spvp_move(h->m, inst, spvp_at_exit(h->m, facts->preheader));
  }
}

static bool may_have_loop(const spvp_module* m, spvp_function function) {
  spvp_foreach_block (m, function, block) {
    if (spvp_continue_target(m, block)) return true;
  }
  return !spvp_is_structured(m);
}

spvp_status hoist_invariants(spvp_module* m, spvp_function function) {
  if (!may_have_loop(m, function)) return SPVP_OK;
  const spvp_cfg* cfg = spvp_get_cfg(m, function);
  hoister h = {m, spvp_get_loops(m, function), .certain = spvp_new_map(m),
               .target = spvp_new_map(m)};
  h.facts = spvp_alloc(m, loop_facts, h.loops->nesting.rows.count);
  if (!h.facts) return SPVP_FAILED;
  spvp_foreach (h.loops->headers, header) mark_certain(&h, header);
  spvp_foreach (cfg->order, block) {
    spvp_block header = spvp_loop_of(h.loops, block);
    spvp_foreach_in (m, header ? block : 0, inst) {
      if (is_candidate(&h, inst)) choose_target(&h, header, inst);
    }
  }
  move_all(&h, cfg, function);
  return SPVP_OK;
}
