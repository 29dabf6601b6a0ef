// Follows a function's edges once, forwards, and leaves out those that a constant rules out. It
// decides only what it can see without iterating. Passes find the rest in the smaller module.
#include "core/host/variant/live_blocks.h"

#include "core/host/analysis/conditions.h"

typedef struct planner {
  const variant_source* source;
  const spvp_module* m;
  block_plan* plans;
} planner;

static block_plan* plan_of(const planner* p, spvp_block block) {
  return &p->plans[ir_row(p->source->code, block)];
}

static bool may_follow(const void* data, spvp_block from, spvp_block to) {
  const block_plan* plan = plan_of(data, from);
  return can_run(plan) && (!plan->taken || plan->taken == to);
}

// Floats are left to the passes, which know the rules for them.
static spvp_block taken_successor(const planner* p, spvp_block block) {
  known_values known = {.code = p->m,
                        .declarations = &p->source->declarations->view,
                        .declared = p->source->declared,
                        .may_follow = may_follow,
                        .data = p};
  return known_successor(&known, block);
}

// Joining drops the header's last two instructions, and the phis of the merge block. That must lose
// no debug record and no NonUniform, and a loop's blocks keep their labels.
static bool may_join(const planner* p, spvp_block header, spvp_block merge) {
  const spvp_module* m = p->m;
  if (!spvp_is_selection_header(m, header) || merge != spvp_merge_block(m, header) ||
      spvp_continue_target(m, merge) || plan_of(p, merge)->continued ||
      spvp_first(m, spvp_merge_inst(m, header)) || spvp_first(m, spvp_last(m, header)))
    return false;
  spvp_foreach_phi (m, merge, phi) {
    if (spvp_first(m, phi) || spvp_is(m, phi, SPVP_NON_UNIFORM | SPVP_ASSERTS)) return false;
  }
  return true;
}

static void raise_fate(const planner* p, spvp_block block, block_fate fate) {
  block_plan* plan = plan_of(p, block);
  if (plan->fate < fate) plan->fate = fate;
}

static void follow_edges(const planner* p, spvp_block block, bool is_continuing) {
  const spvp_module* m = p->m;
  block_plan* plan = plan_of(p, block);
  // Every path through a continue construct has to reach the back edge, and a stub would not.
  plan->taken = is_continuing ? 0 : taken_successor(p, block);
  if (plan->taken && may_join(p, block, plan->taken)) {
    plan->skips_its_construct = true;
    raise_fate(p, plan->taken, BLOCK_JOINED);
    return;
  }
  spvp_foreach_successor (m, block, to) {
    raise_fate(p, to, !plan->taken || to == plan->taken ? BLOCK_LIVE : BLOCK_STUB);
  }
  spvp_block merge = spvp_merge_block(m, block), target = spvp_continue_target(m, block);
  if (merge) raise_fate(p, merge, BLOCK_STUB);
  if (!target) return;
  raise_fate(p, target, BLOCK_STUB);
  plan_of(p, target)->continued = block;
}

block_plan* plan_blocks(heap* h, const variant_source* source, const function_order* function) {
  const spvp_rows* rows = &function->constructs->nesting.rows;
  planner p = {source, &source->code->view, heap_zeroed(h, rows->count, sizeof *p.plans)};
  p.plans[function->rows.items[0]].fate = BLOCK_LIVE;
  spvp_foreach (function->rows, row) {
    if (can_run(&p.plans[row]))
      follow_edges(&p, rows->blocks[row], function->constructs->of[row].continuing != 0);
  }
  return p.plans;
}
