// Follows a function's edges once, forwards, and leaves out those that a constant rules out. It
// decides only what it can see without iterating. Passes find the rest in the smaller module. A
// second walk joins the blocks of the selections that were decided, and keeps what the others name.
#include "core/host/variant/live_blocks.h"

#include "core/host/analysis/conditions.h"
#include "core/host/ir/flow_queries.h"

typedef struct planner {
  const variant_source* source;
  const spvp_module* m;
  const spvp_constructs* constructs;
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

static const spvp_construct* place_of(const planner* p, spvp_block block) {
  return &p->constructs->of[ir_row(p->source->code, block)];
}

static void raise_fate(const planner* p, spvp_block block, block_fate fate) {
  block_plan* plan = plan_of(p, block);
  if (plan->fate < fate) plan->fate = fate;
}

static void follow_edges(const planner* p, spvp_block block) {
  const spvp_module* m = p->m;
  block_plan* plan = plan_of(p, block);
  // Every path through a continue construct has to reach the back edge, and a stub would not.
  plan->taken = place_of(p, block)->continuing ? 0 : taken_successor(p, block);
  if (plan->taken) {
    raise_fate(p, plan->taken, BLOCK_LIVE);
  } else {
    spvp_foreach_successor (m, block, to) raise_fate(p, to, BLOCK_LIVE);
  }
}

// Whatever a copied block names has to exist.
static void keep_targets(const planner* p, spvp_block block) {
  const spvp_module* m = p->m;
  if (plan_of(p, block)->taken) {
    spvp_foreach_successor (m, block, to) raise_fate(p, to, BLOCK_STUB);
  }
  spvp_inst merge = spvp_merge_inst(m, block);
  if (!merge) return;
  raise_fate(p, spvp_merge_label(m, merge), BLOCK_STUB);
  if (spvp_opcode(m, merge) != SpvOpLoopMerge) return;
  raise_fate(p, spvp_continue_label(m, merge), BLOCK_STUB);
  plan_of(p, spvp_continue_label(m, merge))->continued = block;
}

// Stands for several blocks. It is the handle of a section, which no block has.
enum { SEVERAL = SPVP_CAPABILITIES };

// The block that can run and branches to `block`, or 0. The header of a decided selection counts
// only for the target that it takes.
static spvp_block live_predecessor(const planner* p, spvp_block block, spvp_block header) {
  spvp_block found = 0;
  spvp_foreach_branch_to (p->m, block, branch) {
    spvp_block from = spvp_parent(p->m, branch);
    const block_plan* plan = plan_of(p, from);
    if (!can_run(plan) || (from == header && plan->taken != block)) continue;
    if (found && found != from) return SEVERAL;
    found = from;
  }
  return found;
}

// Joining drops the end of the first block, and the label and phis of the second. That must lose
// no debug record and no NonUniform, and a loop's blocks keep their labels.
static bool may_join(const planner* p, spvp_block first, spvp_block second) {
  const spvp_module* m = p->m;
  if (spvp_continue_target(m, second) || place_of(p, second)->continue_of ||
      spvp_first(m, spvp_merge_inst(m, first)) || spvp_first(m, spvp_last(m, first)))
    return false;
  spvp_foreach_phi (m, second, phi) {
    if (spvp_first(m, phi) || spvp_is(m, phi, SPVP_NON_UNIFORM | SPVP_ASSERTS)) return false;
  }
  return true;
}

static void join(const planner* p, spvp_block first, spvp_block second) {
  plan_of(p, first)->runs_on = true;
  plan_of(p, second)->fate = BLOCK_JOINED;
  plan_of(p, second)->joined_to = first;
}

// A branch from a nested construct, or a conditional one, is a break, and that needs the header.
static bool is_plain_end_of_arm(const planner* p, spvp_block end, spvp_block header) {
  return end != SEVERAL && ir_plain_successor(p->m, end) && place_of(p, end)->header == header;
}

// Turns a decided selection into straight code. False if it has to stay.
static bool dissolve(const planner* p, spvp_block header) {
  spvp_block arm = plan_of(p, header)->taken, merge = spvp_merge_block(p->m, header);
  if (live_predecessor(p, arm, header) != header || !may_join(p, header, arm)) return false;
  if (arm != merge) {
    spvp_block end = live_predecessor(p, merge, header);
    if (place_of(p, arm)->merge_of || (end && !is_plain_end_of_arm(p, end, header))) return false;
    if (end && may_join(p, end, merge)) join(p, end, merge);
  }
  join(p, header, arm);
  return true;
}

block_plan* plan_blocks(heap* h, const variant_source* source, const function_order* function,
                        word_vec* kept) {
  const spvp_rows* rows = &function->constructs->nesting.rows;
  planner p = {source, &source->code->view, function->constructs,
               heap_zeroed(h, rows->count, sizeof *p.plans)};
  p.plans[function->rows.items[0]].fate = BLOCK_LIVE;
  spvp_foreach (function->rows, row) {
    if (can_run(&p.plans[row])) follow_edges(&p, rows->blocks[row]);
  }
  spvp_foreach (function->rows, row) {
    const block_plan* plan = &p.plans[row];
    if (plan->fate == BLOCK_DROPPED) continue;
    vec_push(h, kept, row);
    spvp_block block = rows->blocks[row];
    if (!can_run(plan) || plan->runs_on) continue;
    if (!plan->taken || !spvp_is_selection_header(p.m, block) || !dissolve(&p, block))
      keep_targets(&p, block);
  }
  return p.plans;
}
