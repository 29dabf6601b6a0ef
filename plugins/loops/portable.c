// Rewrites the shapes of loop that are valid, but that SPIRV-Cross or naga translates wrongly.
//
// SPIRV-Cross makes each phi a variable, and assigns the variables one after another on each edge.
// It writes most other values as text at the place where they are used. It notices when such text
// names a variable that has been assigned since, except where the name is inside an access chain:
//
//   %i   = OpPhi %zero %entry %next %latch             i++;
//   %sum = OpPhi %zero %entry %more %latch             sum += light[i];    reads the next element
//   %p   = OpAccessChain %light %i
//   %more = OpFAdd %sum (OpLoad %p)
//
// Here a value "hides" the phis that its text would name in that way. OpCopyObject always becomes a
// variable of its own, so a copy hides nothing.
//
//   Shape                                     Symptom                        Remedy
//   A phi precedes one whose next value       The wrong element is read.     Reorder the phis.
//   hides it.
//   Phis hide each other, in a cycle.         The wrong element is read.     Copy a next value.
//   A value of the header hides a phi, and    The counter is named outside   Copy the value.
//   is used after the loop.                   its `for` statement.
//   A loop is its own continue target.        Its phis are taken for those   Add an empty continue
//                                             of the next loop.              target.
//   The block after an empty header leaves    The phi loses that value.      Make the test a
//   for a phi in the merge block.                                            selection.
//   A loop inserts into a composite that      The original is changed, and   Copy the composite in
//   was made before it.                       the next trip sees that.       the loop.
//
// naga keeps a value that leaves its construct in a local variable, and refuses the module if the
// value is a pointer. So an access chain is made again where it is used after its construct.
// switch_breaks.c mends one more shape for naga. outer_loads.c, ray_payloads.c and derivatives.c
// mend others for SPIRV-Cross.
#include "plugins/loops/loop.h"
#include "plugins/loops/passes.h"

typedef struct reshaper {
  spvp_module* m;
  const spvp_tree* nesting;
  spvp_block header, latch;
  spvp_map* seen;
  spvp_map* start_of;   // by phi, where its part of `hidden` starts, plus 1; 0 once it is released
  spvp_map* hidden_by;  // by phi, how many of the phis that are yet to be placed hide it
  spvp_list work;
  spvp_list hidden;  // for each phi in turn, the others that its next value hides, and then 0
} reshaper;

static bool is_in_loop(const reshaper* r, spvp_inst inst) {
  spvp_block block = spvp_parent(r->m, inst);
  return spvp_opcode(r->m, block) == SpvOpLabel && spvp_tree_contains(r->nesting, r->header, block);
}

// Whether SPIRV-Cross is known to record what the text of this instruction depends on. It does for
// plain arithmetic, and does not for some of the instructions on pointers and images.
static bool is_tracked(const spvp_module* m, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(m, inst);
  if (opcode == SpvOpTranspose || opcode == SpvOpCompositeConstructReplicateEXT) return false;
  return spvp_may_move(m, inst) || (opcode >= SpvOpConvertFToU && opcode <= SpvOpFMod);
}

enum { VISIBLE = 1, HIDDEN = 2 };

static void visit(reshaper* r, spvp_inst value, uint32_t how) {
  if (spvp_get(r->seen, value) >= how || !is_in_loop(r, value)) return;
  spvp_put(r->m, r->seen, value, how);
  if (spvp_opcode(r->m, value) != SpvOpPhi) {
    if (is_forwarded(r->m, value)) spvp_push(r->m, &r->work, value);
  } else if (how == HIDDEN && spvp_parent(r->m, value) == r->header) {
    spvp_push(r->m, &r->hidden, value);
  }
}

// Appends to `hidden` the header's phis that a value hides, other than `own`. True if there are
// any.
static bool list_hidden(reshaper* r, spvp_inst value, spvp_inst own) {
  spvp_module* m = r->m;
  uint32_t before = r->hidden.count;
  spvp_clear(r->seen);
  if (own) spvp_put(m, r->seen, own, HIDDEN);
  visit(r, value, VISIBLE);
  for (spvp_inst inst; (inst = spvp_pop(m, &r->work));) {
    uint32_t how = is_tracked(m, inst) ? spvp_get(r->seen, inst) : HIDDEN;
    spvp_foreach_input (m, inst, input) visit(r, input, how);
  }
  return r->hidden.count > before;
}

static void copy_next_value(reshaper* r, spvp_inst phi) {
  spvp_module* m = r->m;
  spvp_foreach_incoming (m, phi, edge) {
    if (edge.from != r->latch) continue;
    spvp_set_operand(m, phi, edge.index, copy_at(m, edge.value, spvp_at_exit(m, r->latch)));
  }
}

// Whether a phi hides one that stands before it. Fills `hidden`, `hidden_by` and `start_of`.
static bool has_misplaced_phis(reshaper* r) {
  spvp_module* m = r->m;
  bool found = false;
  r->hidden.count = 0;
  spvp_clear(r->start_of);
  spvp_clear(r->hidden_by);
  spvp_foreach_phi (m, r->header, phi) {
    uint32_t start = r->hidden.count;
    list_hidden(r, spvp_phi_value(m, phi, r->latch), phi);
    for (uint32_t i = start; i < r->hidden.count; i++) {
      spvp_inst other = r->hidden.items[i];
      found |= spvp_get(r->start_of, other) != 0;
      spvp_put(m, r->hidden_by, other, spvp_get(r->hidden_by, other) + 1);
    }
    spvp_push(m, &r->hidden, 0);
    spvp_put(m, r->start_of, phi, start + 1);
  }
  return found;
}

// Notes that a phi no longer holds up those that it hides, and queues the ones that are then free.
static void release_hidden(reshaper* r, spvp_inst phi, spvp_list* ready) {
  uint32_t start = spvp_get(r->start_of, phi);
  spvp_put(r->m, r->start_of, phi, 0);
  for (spvp_inst other; start && (other = spvp_at(&r->hidden, start - 1)); start++) {
    uint32_t left = spvp_get(r->hidden_by, other) - 1;
    spvp_put(r->m, r->hidden_by, other, left);
    if (!left) spvp_push(r->m, ready, other);
  }
}

// A topological sort (Kahn, 1962). When only cycles are left, a copy breaks one.
static void order_phis(reshaper* r) {
  spvp_module* m = r->m;
  if (!has_misplaced_phis(r)) return;
  spvp_list phis = {0};
  spvp_list ready = {0};
  spvp_foreach_phi (m, r->header, phi) {
    spvp_push(m, &phis, phi);
    if (!spvp_get(r->hidden_by, phi)) spvp_push(m, &ready, phi);
  }
  uint32_t released = 0;
  spvp_foreach (phis, phi) {
    while (released < ready.count) release_hidden(r, ready.items[released++], &ready);
    uint32_t start = spvp_get(r->start_of, phi);
    if (!start || !spvp_at(&r->hidden, start - 1)) continue;
    copy_next_value(r, phi);
    release_hidden(r, phi, &ready);
  }
  spvp_cursor body = spvp_at_body(m, r->header);
  spvp_foreach (ready, phi) spvp_move(m, phi, body);
}

// SPIRV-Cross gives variables to the values that leave any other block of the loop.
static void copy_values_leaving_header(reshaper* r) {
  spvp_module* m = r->m;
  spvp_foreach_in (m, r->header, value) {
    r->hidden.count = 0;
    if (!spvp_is_used_outside(r->nesting, r->header, value) || !spvp_may_pass_phi(m, value) ||
        !list_hidden(r, value, 0)) {
      continue;
    }
    spvp_inst copy = copy_at(m, value, spvp_at_exit(m, r->header));
    spvp_foreach_use (m, value, use) {
      if (!spvp_tree_contains(r->nesting, r->header, spvp_use_block(m, use)))
        spvp_set_use(m, use, copy);
    }
  }
}

// The block whose branch is the loop's back edge, or 0 if that cannot run.
static spvp_block find_latch(const reshaper* r) {
  spvp_foreach_branch_to (r->m, r->header, branch) {
    if (is_in_loop(r, branch)) return spvp_parent(r->m, branch);
  }
  return 0;
}

// SPIRV-Cross makes such a test the condition of a `for` statement, which cannot assign a phi.
static void protect_exit_phis(spvp_module* m, spvp_block header) {
  spvp_block test = spvp_sole_successor(m, header);
  if (!test || spvp_at_body(m, header).before != spvp_merge_inst(m, header)) return;
  spvp_block exit = spvp_merge_block(m, header);
  spvp_inst choice = spvp_last(m, test);
  if (spvp_opcode(m, choice) != SpvOpBranchConditional || spvp_merge_inst(m, test) ||
      test == spvp_continue_target(m, header) || !spvp_has_phis(m, exit)) {
    return;
  }
  spvp_block body = spvp_other_target(m, choice, exit);
  if (body == exit || !spvp_phi_value(m, spvp_first(m, exit), test)) return;
  spvp_block rest = spvp_split_edge(m, test, body);
  spvp_emit_selection_merge(m, spvp_before(m, choice), rest);
}

static void reshape_loop(reshaper* r) {
  spvp_module* m = r->m;
  r->latch = find_latch(r);
  if (!r->latch) return;
  order_phis(r);
  copy_values_leaving_header(r);
  if (spvp_continue_target(m, r->header) == r->header) {
    spvp_block target = spvp_split_edge(m, r->latch, r->header);
    spvp_set_operand(m, spvp_merge_inst(m, r->header), SPVP_CONTINUE_LABEL, target);
  }
  protect_exit_phis(m, r->header);
}

// SPIRV-Cross copies a constant or a phi before it inserts, and changes any other value in place.
static void copy_outer_composite(spvp_module* m, const spvp_tree* nesting, spvp_block loop,
                                 spvp_inst insert) {
  spvp_inst composite = spvp_insert_composite(m, insert);
  spvp_block home = spvp_parent(m, composite);
  if (spvp_opcode(m, home) != SpvOpLabel || spvp_tree_contains(nesting, loop, home) ||
      spvp_opcode(m, composite) == SpvOpPhi || spvp_opcode(m, composite) == SpvOpUndef) {
    return;
  }
  spvp_set_operand(m, insert, SPVP_INSERT_COMPOSITE, copy_at(m, composite, spvp_before(m, insert)));
}

static void repeat_chain_outside(reshaper* r, spvp_block construct, spvp_inst chain) {
  spvp_module* m = r->m;
  if (spvp_is_physical_pointer(m, spvp_type_of(m, chain)) || !spvp_is_used(m, chain)) return;
  spvp_foreach_use (m, chain, use) {
    spvp_inst user = spvp_user(m, use);
    spvp_block block = spvp_parent(m, user);
    if (spvp_opcode(m, user) == SpvOpPhi || spvp_opcode(m, block) != SpvOpLabel ||
        spvp_tree_contains(r->nesting, construct, block)) {
      continue;
    }
    spvp_set_use(m, use, spvp_duplicate(m, chain, spvp_before(m, user)));
  }
  if (!spvp_is_used(m, chain)) spvp_remove(m, chain);
}

// Backwards, because a repeated chain takes its base out of the construct too.
static void reshape_code(reshaper* r, spvp_block block, const spvp_construct* around) {
  spvp_module* m = r->m;
  bool is_loop_header = spvp_continue_target(m, block) != 0;
  spvp_block construct = is_loop_header ? block : around->header;
  spvp_block loop = is_loop_header ? block : around->loop;
  for (spvp_inst inst = spvp_last(m, block), earlier; construct && inst; inst = earlier) {
    earlier = spvp_prev(m, inst);
    if (spvp_is_access_chain(m, inst)) {
      repeat_chain_outside(r, construct, inst);
    } else if (loop && spvp_opcode(m, inst) == SpvOpCompositeInsert) {
      copy_outer_composite(m, r->nesting, loop, inst);
    }
  }
}

static void reshape_function(spvp_module* m, spvp_function function) {
  keep_payload_loads(m, function);
  if (!spvp_next(m, spvp_entry_block(m, function)) || !spvp_is_structured(m)) return;
  const spvp_constructs* constructs = spvp_get_constructs(m, function);
  reshaper r = {m, &constructs->nesting, .seen = spvp_new_map(m), .start_of = spvp_new_map(m),
                .hidden_by = spvp_new_map(m)};
  spvp_span blocks = constructs->nesting.preorder;
  for (uint32_t i = blocks.count; i--;) {
    reshape_code(&r, blocks.items[i], spvp_construct_of(constructs, blocks.items[i]));
  }
  keep_outer_loads(m, constructs);
  constructs = reroute_switch_breaks(m, function);
  r.nesting = &constructs->nesting;
  // Outer loops go first, as `nesting` does not know the blocks that an inner one gains.
  spvp_foreach (r.nesting->preorder, block) {
    r.header = block;
    if (spvp_continue_target(m, r.header)) reshape_loop(&r);
  }
}

spvp_status make_loops_portable(spvp_module* m) {
  spvp_foreach_function (m, function) reshape_function(m, function);
  keep_derivatives(m);
  return SPVP_OK;
}
