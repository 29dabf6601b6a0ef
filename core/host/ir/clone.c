// Copying code. The copies get their handles first, so that each is written once, with its final
// operands, however it refers forwards.
#include "core/host/ir/debug_opcodes.h"
#include "core/host/ir/edit.h"
#include "core/host/ir/placement.h"

typedef struct cloner {
  ir_module* ir;
  spvp_map* copies;
  spvp_inst call, first_copy;
  spvp_list words;
} cloner;

// Only one body can be the definition of a source function.
static bool is_copied(const ir_module* ir, spvp_inst inst) {
  return !(ir->nodes[inst].flags & IR_DEBUG_RECORD) ||
         ir_debug_opcode(ir, inst) != DEBUG_FUNCTION_DEFINITION;
}

static void fill(cloner* c, spvp_inst original, spvp_inst copy) {
  spvp_module* m = &c->ir->view;
  spvp_span words = spvp_operands(m, original, 0);
  const uint8_t* kinds = ir_kinds(c->ir, original);
  while (c->words.capacity < words.count) {
    if (!m->host->grow_list(m, &c->words)) return;
  }
  for (uint32_t i = 0; i < words.count; i++) {
    uint32_t word = words.items[i];
    c->words.items[i] = operand_is_id(kinds[i]) ? spvp_mapped(c->copies, word) : word;
  }
  ir_shape shape = {.opcode = spvp_opcode(m, original),
                    .type = spvp_mapped(c->copies, spvp_type_of(m, original)),
                    .words = spvp_span_of(c->words.items, words.count),
                    .kinds_slot = m->nodes[original].operands,
                    .host_flags = m->nodes[original].flags & IR_DEBUG_RECORD};
  journal_shape(c->ir, copy, &shape);
}

// A linkage name and a specialisation id each belong to one value.
static bool follows_clone(const ir_module* ir, spvp_inst attachment) {
  const spvp_module* m = &ir->view;
  if (spvp_parent(m, attachment) == SPVP_NAMES) return true;
  if (spvp_parent(m, attachment) != SPVP_DECORATIONS) return false;
  // What a group put on an unfit target means nothing there, and is valid only in a group.
  if (ir_is_from_group(ir, attachment) && ir->extras[attachment].order) return false;
  SpvDecoration kind = spvp_decoration_kind(m, attachment);
  return kind != SpvDecorationLinkageAttributes && kind != SpvDecorationSpecId;
}

static void copy_attachments(cloner* c, spvp_inst original) {
  const spvp_module* m = &c->ir->view;
  spvp_foreach_attachment (m, original, use) {
    spvp_inst attachment = spvp_user(m, use);
    spvp_inst copy = follows_clone(c->ir, attachment) ? journal_new(c->ir, 1) : 0;
    if (!copy) continue;
    fill(c, attachment, copy);
    ir_place(c->ir, copy, (spvp_cursor){.parent = spvp_parent(m, attachment)}, 0);
  }
}

static void copy_location(cloner* c, spvp_inst original, spvp_inst copy) {
  ir_location location = c->ir->locations[original];
  if (c->call) {
    location.scope = ir_inlined_scope(c->ir, location.scope, c->call, c->copies, c->first_copy);
  }
  c->ir->locations[copy] = location;
}

static void copy_tree(cloner* c, spvp_inst root, spvp_cursor at) {
  ir_module* ir = c->ir;
  for (spvp_inst inst = root; inst && !ir->view.failed; inst = ir_walk(ir, root, inst)) {
    if (!is_copied(ir, inst)) continue;
    spvp_inst copy = spvp_get(c->copies, inst);
    spvp_cursor inside = {.parent = spvp_get(c->copies, spvp_parent(&ir->view, inst))};
    fill(c, inst, copy);
    ir_place(ir, copy, inst == root ? at : inside, 0);
    if (ir->attachments[inst]) copy_attachments(c, inst);
    if (ir->locations) copy_location(c, inst, copy);
  }
}

// Enters the handles that the copies will have, and returns how many there are.
static uint32_t promise_handles(cloner* c, const spvp_list* roots, spvp_cursor at) {
  ir_module* ir = c->ir;
  uint32_t count = 0;
  spvp_foreach (*roots, root) {
    if (!ir_expect_live(ir, root, "spvp_clone")) return 0;
    if (!ir_expect_cursor(ir, at, spvp_opcode(&ir->view, root), "spvp_clone")) return 0;
    if (spvp_get(c->copies, root) >= c->first_copy) ir_fail(ir, "spvp_clone got a handle twice");
    for (spvp_inst inst = root; inst; inst = ir_walk(ir, root, inst)) {
      if (is_copied(ir, inst)) spvp_put(&ir->view, c->copies, inst, c->first_copy + count++);
    }
  }
  return count;
}

void ir_clone(ir_module* ir, spvp_span insts, spvp_cursor at, spvp_map* copies,
              spvp_inst inlined_call) {
  if (inlined_call >= ir->view.handle_bound) ir_expect_live(ir, inlined_call, "spvp_clone");
  cloner c = {ir, copies, inlined_call, ir->view.handle_bound, {0}};
  // The span may lie in the module, which is about to move.
  spvp_list roots = {0};
  spvp_push_all(&ir->view, &roots, insts);
  uint32_t count = promise_handles(&c, &roots, at);
  if (count && journal_new(ir, count)) {
    spvp_foreach (roots, root) copy_tree(&c, root, at);
  }
  // Promised handles that were never made must not reach the pass.
  if (ir->view.failed) spvp_clear(copies);
}
