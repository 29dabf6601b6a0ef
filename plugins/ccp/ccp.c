// Sparse conditional constant propagation (Wegman and Zadeck, "Constant propagation with
// conditional branches", 1991). It replaces the values; the branches that they decide stay.
//
//   int x = 1;                              while (more()) {
//   while (more()) {                          if (false) {}
//     if (x != 1) x = 2;                    }
//   }                                       use(1);
//   use(x);
//
// A block is visited after its dominators, so an operand always has a state when it is read. A phi
// takes in one operand at a time, which keeps wide phis and switches linear.
#include <spvpass/spvpass.h>

// A value's state only falls: from 0 (not seen) to UNDEFINED, to a constant, to VARYING. Only phis
// make anything of UNDEFINED; to all other code it is some value that is not known.
// These are handles of sections, which no constant or block has.
enum { UNDEFINED = SPVP_CAPABILITIES, VARYING = SPVP_EXTENSIONS };

// A block's state is 0 until it is reached, then NO_EXIT, the one block it goes to, or ANY_EXIT.
enum { NO_EXIT = UNDEFINED, ANY_EXIT = VARYING };

typedef struct propagation {
  spvp_module* m;
  spvp_map* states;
  spvp_list reached;    // blocks to visit
  spvp_list lowered;    // values whose users have seen an earlier state
  spvp_list constants;  // values that were constant at some time
  spvp_list operands;
} propagation;

static bool is_known(uint32_t state) { return state > VARYING; }

static inline uint32_t state_of(const propagation* p, spvp_inst value) {
  if (spvp_is(p->m, value, SPVP_CONSTANT)) return value;
  if (spvp_opcode(p->m, value) == SpvOpUndef) return UNDEFINED;
  uint32_t state = spvp_get(p->states, value);
  return state ? state : VARYING;
}

static void meet(propagation* p, spvp_inst value, uint32_t state) {
  uint32_t old = spvp_get(p->states, value);
  if (old == state || old == VARYING || (old && state == UNDEFINED)) return;
  if (is_known(old)) {
    if (is_known(state) && spvp_same_value(p->m, old, state)) return;
    state = VARYING;
  }
  spvp_put(p->m, p->states, value, state);
  if (old) spvp_push(p->m, &p->lowered, value);
  if (is_known(state)) spvp_push(p->m, &p->constants, value);
}

// Most operations fold only if all their operands are constant, but for some, such as x * 0, one
// may be enough.
static inline bool has_enough_constants(const propagation* p, spvp_inst inst) {
  const spvp_module* m = p->m;
  bool needs_one = spvp_has_trait(m, inst, SPVP_TRAIT_MAY_IGNORE_OPERANDS);
  spvp_foreach_input (m, inst, input) {
    if (is_known(state_of(p, input)) != needs_one) continue;
    if (spvp_opcode(m, input) != SpvOpExtInstImport) return needs_one;
  }
  return !needs_one;
}

static uint32_t fold(propagation* p, spvp_inst inst) {
  spvp_module* m = p->m;
  p->operands.count = 0;
  for (uint32_t i = 0; i < spvp_operand_count(m, inst); i++) {
    uint32_t word = spvp_operand(m, inst, i);
    uint32_t state = spvp_is_reference(m, inst, i) ? state_of(p, word) : VARYING;
    spvp_push(m, &p->operands, is_known(state) ? state : word);
  }
  spvp_inst result = spvp_evaluate(m, inst, spvp_opcode(m, inst), spvp_type_of(m, inst),
                                   spvp_list_span(&p->operands));
  return result ? result : VARYING;
}

static inline uint32_t evaluate(propagation* p, spvp_inst inst) {
  return has_enough_constants(p, inst) ? fold(p, inst) : VARYING;
}

// Lets a phi take in the pair of operands that `use` is one of, if control can come that way.
static void feed_phi(propagation* p, spvp_use use) {
  spvp_inst phi = spvp_user(p->m, use);
  spvp_incoming edge = spvp_incoming_of(p->m, use);
  uint32_t exit = spvp_get(p->states, edge.from);
  if (exit == ANY_EXIT || exit == spvp_parent(p->m, phi)) meet(p, phi, state_of(p, edge.value));
}

static void reach(propagation* p, spvp_block block) {
  if (spvp_get(p->states, block)) return;
  spvp_put(p->m, p->states, block, NO_EXIT);
  spvp_push(p->m, &p->reached, block);
}

static uint32_t exit_of(const propagation* p, spvp_inst branch) {
  uint32_t selector = state_of(p, spvp_branch_selector(p->m, branch));
  spvp_block taken = is_known(selector) ? spvp_taken_target(p->m, branch, selector) : 0;
  return taken ? taken : ANY_EXIT;
}

static void visit_terminator(propagation* p, spvp_inst branch) {
  spvp_module* m = p->m;
  spvp_block block = spvp_parent(m, branch);
  uint32_t old = spvp_get(p->states, block);
  uint32_t exit = old == ANY_EXIT ? old : exit_of(p, branch);
  if (exit == old) return;
  if (old != NO_EXIT) exit = ANY_EXIT;
  spvp_put(m, p->states, block, exit);
  spvp_foreach_use (m, block, use) {
    if (spvp_opcode(m, spvp_user(m, use)) == SpvOpPhi) feed_phi(p, use);
  }
  spvp_foreach_successor (m, block, target) {
    if (exit == ANY_EXIT || exit == target) reach(p, target);
  }
}

// Most code is VARYING from the start, and that is left unrecorded.
static void visit_block(propagation* p, spvp_block block) {
  spvp_module* m = p->m;
  for (spvp_inst inst = spvp_first(m, block); inst; inst = spvp_next(m, inst)) {
    if (spvp_is(m, inst, SPVP_READS | SPVP_WRITES | SPVP_EFFECTS)) continue;
    uint32_t state = spvp_opcode(m, inst) == SpvOpPhi ? VARYING : evaluate(p, inst);
    if (state != VARYING) meet(p, inst, state);
  }
  visit_terminator(p, spvp_last(m, block));
}

static void revisit_users(propagation* p, spvp_inst value) {
  spvp_module* m = p->m;
  spvp_foreach_use (m, value, use) {
    spvp_inst user = spvp_user(m, use);
    if (spvp_opcode(m, user) == SpvOpPhi) {
      feed_phi(p, use);
    } else if (is_known(spvp_get(p->states, user))) {
      meet(p, user, evaluate(p, user));
    } else if (spvp_is(m, user, SPVP_TERMINATOR) &&
               spvp_get(p->states, spvp_parent(m, user)) > NO_EXIT) {
      visit_terminator(p, user);
    }
  }
}

static spvp_status propagate(spvp_module* m, spvp_function function) {
  propagation p = {.m = m, .states = spvp_new_map(m)};
  reach(&p, spvp_entry_block(m, function));
  for (spvp_block block; (block = spvp_pop(m, &p.reached));) {
    visit_block(&p, block);
    for (spvp_inst value; (value = spvp_pop(m, &p.lowered));) revisit_users(&p, value);
  }
  // Last first, so that debug records are not handed from each removed value to the next.
  for (spvp_inst value; (value = spvp_pop(m, &p.constants));) {
    uint32_t state = spvp_get(p.states, value);
    if (is_known(state)) spvp_replace(m, value, state);
  }
  return SPVP_OK;
}

static const spvp_pass PASSES[] = {{
    .name = "ccp",
    .summary = "Replaces values that are constant on every path that can run.",
    .flags = SPVP_PASS_OPTIMIZES,
    .run_function = propagate,
    .preferences =
        SPVP_PREFER({SPVP_AFTER, "ssa", "It follows values, and not what variables hold."}),
}};

SPVP_PLUGIN(.name = "ccp", .version = "1.0", .passes = SPVP_ARRAY(PASSES),
            .finished_by = "portable-loops");
