// Copies the live blocks of each function. With A false and B true, the left becomes the right:
//
//   %head:  ...                                %head:  ...
//           OpSelectionMerge %next                     ...        the code of %next, with %x for %y
//           OpBranchConditional %A %a %next            ...        the code of %b
//   %a:     ...                                        ...        the code of %end
//   %next:  %y = OpPhi %x %head %z %a
//           ...
//           OpSelectionMerge %end
//           OpBranchConditional %B %b %c
//   %b:     ...
//   %c:     ...
//   %end:   ...
//
// A selection that is decided leaves nothing behind, because a shader may have thousands of them.
// Any other branch stays as it is, which keeps the structure valid, and so does a selection that
// something breaks out of. A block that such a branch cannot go to is left empty.
#include "core/host/variant/extract.h"

#include "core/host/ir/storage.h"
#include "core/host/variant/copier.h"
#include "core/host/variant/live_blocks.h"

typedef struct extractor {
  copier c;
  const spvp_module* m;  // the source's code
  const block_plan* plans;
  word_vec edges;  // of the phi that is being copied
} extractor;

static const block_plan* plan_of(const extractor* e, spvp_block block) {
  return &e->plans[ir_row(e->c.code.ir, block)];
}

// The first of a block's instructions that is not copied, or 0.
static spvp_inst end_of_kept(const extractor* e, spvp_block block, const block_plan* plan) {
  if (!plan->runs_on) return 0;
  spvp_inst merge = spvp_merge_inst(e->m, block);
  return merge ? merge : spvp_last(e->m, block);
}

// A joined block and its phis stand for its predecessor and for the values that come from it.
// Returns its first other instruction.
static spvp_inst join(extractor* e, spvp_block block, spvp_block predecessor) {
  spvp_inst* copies = e->c.code.copies;
  copies[block] = copies[predecessor];
  spvp_inst inst = spvp_first(e->m, block);
  for (; spvp_opcode(e->m, inst) == SpvOpPhi; inst = spvp_next(e->m, inst)) {
    spvp_inst value = spvp_phi_value(e->m, inst, predecessor);
    copies[inst] = copies[value] ? copies[value] : copier_declared(&e->c, value);
  }
  return inst;
}

static void number_block(extractor* e, spvp_block block, const block_plan* plan) {
  spvp_inst* copies = e->c.code.copies;
  spvp_inst inst = spvp_first(e->m, block);
  if (plan->fate == BLOCK_JOINED) {
    inst = join(e, block, plan->joined_to);
  } else {
    copies[block] = copier_new_handle(&e->c);
  }
  if (!can_run(plan)) return;
  for (spvp_inst end = end_of_kept(e, block, plan); inst != end; inst = spvp_next(e->m, inst))
    copies[inst] = copier_new_handle(&e->c);
}

// Where a loop's continue target is a stub, the phi takes itself along the new back edge.
static void copy_phi(extractor* e, spvp_inst phi, spvp_block block) {
  heap* h = e->c.ir->heap;
  e->edges.count = 0;
  spvp_foreach_incoming (e->m, phi, edge) {
    const block_plan* from = plan_of(e, edge.from);
    if (!can_run(from) || from->runs_on) continue;
    vec_push(h, &e->edges, edge.value);
    vec_push(h, &e->edges, edge.from);
  }
  spvp_block target = spvp_continue_target(e->m, block);
  if (target && !can_run(plan_of(e, target))) {
    vec_push(h, &e->edges, phi);
    vec_push(h, &e->edges, target);
  }
  copier_fill_phi(&e->c, phi, e->c.code.copies[phi], spvp_span_of(e->edges.items, e->edges.count));
}

static bool describes_dropped_code(const extractor* e, spvp_inst record) {
  spvp_foreach_reference (e->m, record, i) {
    spvp_inst operand = spvp_operand(e->m, record, i);
    if (is_code(e->m, operand) && !e->c.code.copies[operand]) return true;
  }
  return false;
}

static void copy_records(extractor* e, spvp_inst carrier) {
  spvp_foreach_in (e->m, carrier, record) {
    if (describes_dropped_code(e, record)) continue;
    spvp_inst copy = e->c.code.copies[record] = copier_new_handle(&e->c);
    copier_fill_code(&e->c, record, copy);
    ir_link_node(e->c.ir, copy, e->c.code.copies[carrier], 0);
  }
}

static void copy_block(extractor* e, spvp_block block, const block_plan* plan,
                       spvp_function function) {
  const spvp_module* m = e->m;
  copier* c = &e->c;
  spvp_block copy = c->code.copies[block];
  if (plan->fate != BLOCK_JOINED) {
    copier_fill_code(c, block, copy);
    ir_link_node(c->ir, copy, function, 0);
  }
  if (plan->fate == BLOCK_STUB) {
    spvp_inst end = copier_new_handle(c);
    copier_fill_plain(c, end, plan->continued ? SpvOpBranch : SpvOpUnreachable,
                      c->code.copies[plan->continued]);
    ir_link_node(c->ir, end, copy, 0);
    return;
  }
  spvp_inst end = end_of_kept(e, block, plan);
  for (spvp_inst inst = spvp_first(m, block); inst != end; inst = spvp_next(m, inst)) {
    if (spvp_opcode(m, inst) != SpvOpPhi) {
      copier_fill_code(c, inst, c->code.copies[inst]);
    } else if (plan->fate != BLOCK_JOINED) {
      copy_phi(e, inst, block);
    } else {
      continue;
    }
    ir_link_node(c->ir, c->code.copies[inst], copy, 0);
    if (spvp_first(m, inst)) copy_records(e, inst);
  }
}

static void copy_function(extractor* e, spvp_function function, const function_order* order) {
  heap* h = e->c.ir->heap;
  word_vec kept = {0};
  block_plan* plans = plan_blocks(h, e->c.source, order, &kept);
  e->plans = plans;
  const spvp_block* blocks = order->constructs->nesting.rows.blocks;
  spvp_foreach (kept, row) number_block(e, blocks[row], &plans[row]);
  spvp_function copy = copier_declared(&e->c, function);
  spvp_foreach (kept, row) copy_block(e, blocks[row], &plans[row], copy);
  vec_free(h, &kept);
  heap_free(h, plans);
}

ir_module* variant_extract(heap* h, const variant_source* source) {
  extractor e = {.m = &source->code->view};
  copier_open(&e.c, h, source);
  spvp_foreach_function (e.m, function) {
    const function_order* order = &source->functions[ir_row(source->code, function)];
    if (order->constructs) copy_function(&e, function, order);
  }
  ir_module* ir = copier_finish(&e.c, false);
  vec_free(h, &e.edges);
  heap_free(h, e.c.declarations.copies);
  return ir;
}

void variant_separate_declarations(heap* h, variant_source* source) {
  copier c;
  copier_open(&c, h, source);
  source->declarations = copier_finish(&c, true);
  source->declared = c.declarations.copies;
}
