// Copies a loop for each way of a branch that goes alike on every trip, and chooses between the
// copies before it. The condition must be uniform, or invocations that ran the loop together would
// part, which changes what derivatives, barriers and subgroup operations do.
//
//   for (...) {                    if (uniform) {
//     a();                           for (...) { a(); if (true) b(); }
//     if (uniform) b();            } else {
//   }                                for (...) { a(); if (false) b(); }
//                                  }
#include "plugins/loops/expansion.h"
#include "plugins/loops/passes.h"

typedef struct unswitcher {
  loop l;
  uint64_t threshold;
  bool is_convergent;
  spvp_list targets;  // the chosen branch's distinct targets
} unswitcher;

static bool may_involve_others(const loop* l) {
  spvp_foreach (l->blocks, block) {
    spvp_foreach_code (l->m, block, inst) {
      if (spvp_is(l->m, inst, SPVP_CONVERGENT) || spvp_opcode(l->m, inst) == SpvOpFunctionCall) {
        return true;
      }
    }
  }
  return false;
}

static uint64_t growth(const unswitcher* u) { return (uint64_t)(u->targets.count - 1) * u->l.size; }

static bool is_worth_hoisting(unswitcher* u, spvp_block block) {
  loop* l = &u->l;
  const spvp_module* m = l->m;
  spvp_inst condition = spvp_branch_selector(m, spvp_last(m, block));
  if (!condition || !spvp_is_selection_header(m, block)) return false;
  if (spvp_is_global(m, condition) || loop_holds(l, spvp_parent(m, condition))) return false;
  // The loop may never have reached the branch, and it is undefined behaviour to branch on poison.
  if (spvp_may_be_poison(m, condition)) return false;
  u->targets.count = 0;
  spvp_clear(l->copies);
  spvp_foreach_successor (m, block, to) {
    if (spvp_mark(l->m, l->copies, to)) spvp_push(l->m, &u->targets, to);
  }
  // Agreement within a subgroup is enough where nothing waits for other invocations.
  SpvScope scope = u->is_convergent ? SpvScopeWorkgroup : SpvScopeSubgroup;
  return u->targets.count > 1 && growth(u) <= u->threshold && growth(u) <= l->budget &&
         spvp_is_uniform_at(l->m, condition, l->header, scope);
}

// Copies the loop as it runs when `branch` goes to `target`, and returns the block that enters it.
static spvp_block copy_for(expansion* e, spvp_inst branch, spvp_block target) {
  spvp_module* m = e->m;
  loop* l = e->l;
  spvp_inst condition = spvp_branch_selector(m, branch);
  bool is_switch = spvp_opcode(m, branch) == SpvOpSwitch;
  spvp_block first = e->tail = add_block(e);
  spvp_clear(l->copies);
  if (!is_switch)
    spvp_put(m, l->copies, condition, spvp_bool(m, spvp_true_target(m, branch) == target));
  expansion_copy_loop(e);
  if (is_switch) {
    spvp_rewrite(m, copy_of(e, branch), SpvOpSwitch, 0, spvp_zero(m, spvp_type_of(m, condition)),
                 copy_of(e, target));
  }
  expansion_leave_loop(e);
  return first;
}

static void hoist(unswitcher* u, spvp_inst branch) {
  spvp_module* m = u->l.m;
  expansion e = expansion_begin(&u->l);
  spvp_small_map entries = {0};
  spvp_foreach (u->targets, target) {
    spvp_block entry = copy_for(&e, branch, target);
    *spvp_small_slot(m, &entries, target) = entry;
  }
  spvp_emit_selection_merge(m, end_of(&e, e.entry), e.exit);
  spvp_inst choice = spvp_emit_span(m, end_of(&e, e.entry), spvp_opcode(m, branch), 0,
                                    spvp_operands(m, branch, 0));
  spvp_foreach_reference (m, choice, i) {
    if (i) spvp_set_operand(m, choice, i, spvp_small_get(m, &entries, spvp_operand(m, choice, i)));
  }
  expansion_finish(&e);
}

static bool is_candidate(const loop* l, spvp_block header) {
  return spvp_continue_target(l->m, header) != header;
}

static bool rewrite(loop* l, spvp_block header) {
  unswitcher* u = (unswitcher*)l;
  if (spvp_subtree(&l->constructs->nesting, header).count > u->threshold) return false;
  if (!loop_describe(l, header)) return false;
  u->is_convergent = may_involve_others(l);
  // This finds the blocks that earlier unswitching has left unable to run.
  spvp_seek_any_trip(l->m, l->simulator);
  trips_next(l);
  spvp_foreach (l->blocks, block) {
    if (!spvp_trip_runs(l->simulator, block) || !is_worth_hoisting(u, block)) continue;
    if (!loop_find_escaping(l)) return false;
    l->budget -= growth(u);
    hoist(u, spvp_last(l->m, block));
    return true;
  }
  return false;
}

spvp_status unswitch_loops(spvp_module* m, spvp_function function) {
  unswitcher u = {.l = {.m = m}, .threshold = (uint64_t)spvp_get_option(m, "threshold")->integer};
  loops_rewrite(&u.l, function, (loop_pass){is_candidate, rewrite});
  return SPVP_OK;
}
