// Moves each instruction out of all the loops in which it yields the same on every trip. What could
// go wrong where it did not run before moves only if the first trip certainly runs it.
//
//   for (...) sum += a[i] * (x / y);        t = x / y;
//                                           for (...) sum += a[i] * t;
//
// A value that leaves a loop holds registers throughout it. So an instruction moves only while the
// loop stays within spvp_live_limit, unless it frees as many registers as it takes.
#include "plugins/loops/passes.h"

typedef struct loop_facts {
  bool is_entered;  // certainly, by the first trip of the loop around it
  bool knows_writes;
  bool knows_length, is_short;
  spvp_writes writes;
  spvp_block preheader;
  uint32_t peak;            // the most scalars that were live in it before the pass
  struct loop_facts* nest;  // the outermost loop around it, or itself
  int64_t added;            // for an outermost loop, the scalars that moves have added within it
} loop_facts;

typedef struct hoister {
  spvp_module* m;
  const spvp_loops* loops;
  loop_facts* facts;  // by the header's row
  spvp_map* certain;  // what the first trip of its innermost loop runs
  spvp_map* target;   // the outermost header that an instruction moves past
  spvp_list moves;
  spvp_function function;
  uint32_t short_loop;        // the option
  spvp_simulator* simulator;  // once it is needed
  const spvp_liveness* live;  // NULL until a move needs it, like each loop's `peak` and `nest`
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

// Whether a value will be defined outside a loop, after the moves that have been chosen so far.
static bool is_outside(const hoister* h, spvp_block header, spvp_inst value) {
  spvp_block passed = spvp_get(h->target, value);
  return passed == header || !is_inside(h, header, passed ? passed : spvp_parent(h->m, value));
}

static bool is_invariant(hoister* h, spvp_block header, spvp_inst inst) {
  const spvp_module* m = h->m;
  spvp_foreach_input (m, inst, value) {
    if (!is_outside(h, header, value)) return false;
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

// Whether an operand of `inst` is needed neither in a loop nor after it, once `inst` has left.
static bool is_freed(const hoister* h, spvp_block header, spvp_inst inst, spvp_inst operand) {
  enum { MOST_USERS = 16 };
  const spvp_module* m = h->m;
  const spvp_tree* nesting = &h->loops->nesting;
  spvp_block outer = spvp_tree_parent(nesting, header);
  // The next trip of the outer loop needs it again.
  if (outer && is_outside(h, outer, operand)) return false;
  uint32_t count = 0;
  spvp_foreach_use (m, operand, use) {
    if (++count > MOST_USERS) return false;
    spvp_inst user = spvp_user(m, use);
    spvp_block passed = spvp_get(h->target, user);
    if (user == inst || (passed && is_inside(h, passed, header))) continue;
    if (spvp_tree_position(nesting, spvp_use_block(m, use)) >= spvp_tree_position(nesting, header))
      return false;
  }
  return true;
}

// How many more scalars are live throughout a loop once the instruction has left it.
static int64_t growth_of(const hoister* h, spvp_block header, spvp_inst inst) {
  const spvp_module* m = h->m;
  int64_t growth = spvp_value_scalars(h->live, inst);
  spvp_inst previous = 0;
  spvp_foreach_input (m, inst, operand) {
    uint32_t scalars = operand == previous ? 0 : spvp_value_scalars(h->live, operand);
    if (scalars && is_freed(h, header, inst, operand)) growth -= scalars;
    previous = operand;
  }
  return growth;
}

static void measure_loops(hoister* h) {
  const spvp_tree* nesting = &h->loops->nesting;
  h->live = spvp_get_liveness_for(h->m, h->function);
  for (uint32_t i = nesting->preorder.count; i--;) {
    spvp_block block = nesting->preorder.items[i];
    loop_facts* own = facts_of(h, block);
    loop_facts* outer = facts_of(h, spvp_tree_parent(nesting, block));
    if (own->peak < spvp_live_scalars(h->live, block))
      own->peak = spvp_live_scalars(h->live, block);
    if (outer->peak < own->peak) outer->peak = own->peak;
  }
  for (uint32_t i = h->loops->headers.count; i--;) {
    spvp_block header = h->loops->headers.items[i];
    spvp_block outer = spvp_tree_parent(nesting, header);
    facts_of(h, header)->nest = outer ? facts_of(h, outer)->nest : facts_of(h, header);
  }
}

static bool has_room(const hoister* h, spvp_block header, int64_t growth) {
  const loop_facts* facts = facts_of(h, header);
  return growth <= 0 ||
         facts->peak + facts->nest->added + growth <= spvp_live_limit(h->live, h->function);
}

// Whether a driver is likely to unroll the loop, after which it computes an invariant once anyway.
static bool is_short(hoister* h, spvp_block header) {
  spvp_module* m = h->m;
  loop_facts* facts = facts_of(h, header);
  if (facts->knows_length || !h->short_loop) return facts->is_short;
  facts->knows_length = true;
  if (!spvp_continue_target(m, header) ||
      spvp_loop_control(m, spvp_merge_inst(m, header)) & SpvLoopControlDontUnrollMask) {
    return false;
  }
  uint32_t size = 1;
  spvp_span blocks = spvp_subtree(&h->loops->nesting, header);
  spvp_foreach (blocks, block) {
    spvp_foreach_in (m, block, inst) {
      if (++size > h->short_loop) return false;
    }
  }
  if (!h->simulator) h->simulator = spvp_new_simulator(m);
  uint32_t limit = h->short_loop / size + 1;
  return facts->is_short = spvp_count_trips(m, h->simulator, header, limit) < limit;
}

static void choose_target(hoister* h, spvp_block header, spvp_inst inst) {
  spvp_block target = 0;
  int64_t added = 0;
  bool takes_registers = spvp_may_merge(h->m, spvp_type_of(h->m, inst));
  for (; header && is_invariant(h, header, inst);
       header = spvp_tree_parent(&h->loops->nesting, header)) {
    // A value that stayed in a short inner loop could not leave the loops around that one.
    bool is_outermost = !spvp_tree_parent(&h->loops->nesting, header);
    if (takes_registers && is_outermost && is_short(h, header)) break;
    if (!h->live && takes_registers) measure_loops(h);
    int64_t growth = takes_registers ? growth_of(h, header, inst) : 0;
    if (!has_room(h, header, growth)) break;
    target = header;
    added = growth;
    if (!may_run_anywhere(h->m, inst) && !facts_of(h, header)->is_entered) break;
  }
  if (!target) return;
  if (added) facts_of(h, target)->nest->added += added;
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
               .target = spvp_new_map(m), .function = function};
  h.facts = spvp_alloc(m, loop_facts, h.loops->nesting.rows.count);
  if (!h.facts) return SPVP_FAILED;
  h.short_loop = (uint32_t)spvp_get_option(m, "short-loop")->integer;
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
