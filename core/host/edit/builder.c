// The builder of <spvpass/builder.h>. Opening a construct splits the block at the cursor into a
// header and a merge block, and the construct's own blocks go between the two.
//
//   head:  a                head:   a; OpSelectionMerge merge; OpBranchConditional c arm merge
//          <cursor>         arm:    <cursor>
//          b                merge:  b
#include "core/host/edit/edit.h"

typedef struct spvp_built_construct {
  struct spvp_built_construct* outer;
  SpvOp kind;  // OpBranchConditional, OpSwitch or OpLoopMerge
  spvp_block header, merge;
  spvp_block preheader;  // of a loop
  spvp_inst origin;
  // The operands of a selection's branch, which is emitted when all its targets are known.
  spvp_list branch;
  bool has_default;  // or an else
  // The block that leads to the merge block from each arm or break; 0 for an arm that does not.
  spvp_list exits;
} construct;

static const char* name_of(SpvOp kind) {
  if (kind == SpvOpLoopMerge) return "loop";
  return kind == SpvOpSwitch ? "switch" : "if";
}

// The innermost open construct. If it is of another kind, the pass fails and this gives NULL.
static construct* innermost(spvp_builder* b, SpvOp kind) {
  if (!b->open) {
    ir_fail(ir_of(b->m), "the builder has no open %s", name_of(kind));
  } else if (b->open->kind != kind) {
    ir_fail(ir_of(b->m), "the builder's innermost open construct is no %s", name_of(kind));
  }
  return b->m->failed ? NULL : b->open;
}

static construct* innermost_loop(spvp_builder* b) {
  construct* c = b->open;
  while (c && c->kind != SpvOpLoopMerge) c = c->outer;
  if (!c) ir_fail(ir_of(b->m), "the builder has no open loop");
  return b->m->failed ? NULL : c;
}

static bool expect_value(spvp_module* m, spvp_inst value, const char* call) {
  if (!spvp_type_of(m, value)) ir_fail(ir_of(m), "%s was given something that is no value", call);
  return !m->failed;
}

static void move_to_end(spvp_builder* b, spvp_block block) {
  b->at = (spvp_cursor){block, 0, b->at.origin};
}

// Makes a new last block of the loop its continue target, so that the header is no longer one.
static void separate_continue_target(spvp_module* m, spvp_block header) {
  const spvp_constructs* all = spvp_get_constructs(m, spvp_parent(m, header));
  spvp_foreach_branch_to (m, header, branch) {
    if (!spvp_tree_contains(&all->dominators, header, spvp_parent(m, branch))) continue;
    spvp_block latch = edit_split_edge(m, spvp_parent(m, branch), header);
    spvp_set_operand(m, spvp_merge_inst(m, header), 1, latch);
    return;
  }
}

// The nearest instruction before which the cursor's block can be split; 0 at an open end.
static spvp_inst split_point(const spvp_module* m, spvp_cursor at) {
  spvp_inst first = at.before ? at.before : spvp_terminator(m, at.parent);
  if (!first || ir_may_insert_before(m, first)) return first;
  return spvp_is(m, first, SPVP_TERMINATOR) ? spvp_prev(m, first) : ir_first_of_body(m, at.parent);
}

// Leaves the cursor at the open end of a block, and returns a new block with what followed it.
static spvp_block split_at_cursor(spvp_builder* b) {
  spvp_module* m = b->m;
  spvp_block block = b->at.parent;
  spvp_inst first = split_point(m, b->at);
  if (!first) return spvp_add_block(m, spvp_after(m, block));
  if (spvp_continue_target(m, block)) {
    bool is_at_exit = first == spvp_merge_inst(m, block);
    if (!ir_may_split(m, block)) separate_continue_target(m, block);
    edit_empty_loop_header(m, block);
    if (is_at_exit) first = spvp_at_exit(m, spvp_sole_successor(m, block)).before;
  }
  move_to_end(b, spvp_parent(m, first));
  return edit_split_block(m, first);
}

static spvp_block open_block(spvp_builder* b, const construct* c) {
  move_to_end(b, spvp_add_block(b->m, spvp_before(b->m, c->merge)));
  return b->at.parent;
}

spvp_block edit_push_construct(spvp_builder* b, SpvOp kind, spvp_inst selector) {
  spvp_module* m = b->m;
  if (!edit_expect(m, b->at.parent, SpvOpLabel, "the builder")) return 0;
  const char* call = kind == SpvOpSwitch ? "spvp_push_switch" : "spvp_push_if";
  if (kind != SpvOpLoopMerge && !expect_value(m, selector, call)) return 0;
  construct* c = spvp_alloc(m, construct, 1);
  if (!c) return 0;
  ir_of(m)->open_constructs++;
  *c = (construct){b->open, kind, .merge = split_at_cursor(b), .origin = b->at.origin};
  b->open = c;
  spvp_cursor end = b->at;
  c->header = c->preheader = end.parent;
  if (kind == SpvOpLoopMerge) {
    c->header = edit_run_once(m, end, SPVP_WRAP_LOOP, open_block(b, c), c->merge);
  } else if (kind == SpvOpSwitch) {
    spvp_push_all(m, &c->branch, SPVP_WORDS(selector, c->merge));
  } else {
    spvp_push_all(m, &c->branch, SPVP_WORDS(selector, open_block(b, c), c->merge));
  }
  return c->header;
}

// Ends the cursor's block with a branch, and returns it; 0 if it has ended already.
static spvp_block end_block(spvp_builder* b, spvp_block target) {
  if (spvp_terminator(b->m, b->at.parent)) return 0;
  spvp_build(b, SpvOpBranch, 0, target);
  return b->at.parent;
}

// Before its first case, a switch has no arm to close.
static void close_arm(spvp_builder* b, construct* c) {
  if (b->at.parent != c->header) spvp_push(b->m, &c->exits, end_block(b, c->merge));
}

// A narrow literal is extended to a word as its type says.
static void push_literal(spvp_module* m, construct* c, uint64_t literal) {
  spvp_type type = spvp_type_of(m, c->branch.items[0]);
  uint32_t width = spvp_width(m, type);
  literal = spvp_is_signed(m, type) ? (uint64_t)spvp_sign_extend(literal, width)
                                    : spvp_truncate(literal, width);
  spvp_push(m, &c->branch, (uint32_t)literal);
  if (width > 32) spvp_push(m, &c->branch, (uint32_t)(literal >> 32));
}

void edit_push_arm(spvp_builder* b, SpvOp kind, const uint64_t* literal) {
  construct* c = innermost(b, kind);
  if (!c) return;
  close_arm(b, c);
  spvp_block arm = open_block(b, c);
  if (literal) {
    push_literal(b->m, c, *literal);
    spvp_push(b->m, &c->branch, arm);
  } else if (c->has_default) {
    ir_fail(ir_of(b->m), "the builder's %s was given a second else or default", name_of(kind));
  } else {
    c->branch.items[kind == SpvOpSwitch ? 1 : 2] = arm;
    c->has_default = true;
  }
}

static void close_selection(spvp_builder* b, construct* c) {
  spvp_module* m = b->m;
  close_arm(b, c);
  if (!c->has_default) spvp_push(m, &c->exits, c->header);
  spvp_cursor end = {c->header, 0, c->origin};
  spvp_emit_selection_merge(m, end, c->merge);
  spvp_emit_span(m, end, c->kind, 0, spvp_list_span(&c->branch));
}

void edit_pop_construct(spvp_builder* b, SpvOp kind) {
  construct* c = innermost(b, kind);
  if (!c) return;
  if (kind == SpvOpLoopMerge) {
    end_block(b, spvp_continue_target(b->m, c->header));
  } else {
    close_selection(b, c);
  }
  ir_of(b->m)->open_constructs--;
  b->open = c->outer;
  b->closed = c;
  b->at = (spvp_cursor){c->merge, spvp_first(b->m, c->merge), b->at.origin};
}

spvp_inst edit_merge_phi(spvp_builder* b, spvp_inst like, spvp_span values) {
  spvp_module* m = b->m;
  const construct* c = b->closed;
  if (!c || c->exits.count != values.count) {
    ir_fail(ir_of(m), "a phi needs one value for each way out of the construct that was closed");
    return 0;
  }
  if (!expect_value(m, like, "a phi of the builder")) return 0;
  spvp_list edges = {0};
  for (uint32_t i = 0; i < values.count; i++) {
    if (c->exits.items[i]) spvp_push_edge(m, &edges, values.items[i], c->exits.items[i]);
  }
  if (!edges.count) return spvp_undef(m, spvp_type_of(m, like));
  spvp_cursor top = spvp_located(spvp_at_body(m, c->merge), b->at.origin);
  return edit_add_phi(m, top, like, spvp_list_span(&edges));
}

spvp_inst edit_loop_phi(spvp_builder* b, spvp_inst initial) {
  spvp_module* m = b->m;
  const construct* c = innermost_loop(b);
  if (!c || !expect_value(m, initial, "spvp_loop_phi")) return 0;
  spvp_block latch = spvp_continue_target(m, c->header);
  return edit_add_phi(m, spvp_at_body(m, c->header), initial,
                      SPVP_WORDS(initial, c->preheader, initial, latch));
}

void edit_break_loop(spvp_builder* b, const spvp_inst* condition) {
  spvp_module* m = b->m;
  construct* c = innermost_loop(b);
  if (!c) return;
  if (!condition) {
    spvp_push(m, &c->exits, end_block(b, c->merge));
    return;
  }
  if (!expect_value(m, *condition, "spvp_break_if")) return;
  spvp_block rest = spvp_add_block(m, spvp_after(m, b->at.parent));
  spvp_build(b, SpvOpBranchConditional, 0, *condition, c->merge, rest);
  spvp_push(m, &c->exits, b->at.parent);
  move_to_end(b, rest);
}

// A pass may also give up a construct by rolling back, which leaves no block unfinished.
void edit_refuse_open_constructs(ir_module* ir) {
  if (!ir->open_constructs) return;
  ir->open_constructs = 0;
  const spvp_module* m = &ir->view;
  spvp_foreach_function (m, function) {
    spvp_foreach_block (m, function, block) {
      if (spvp_terminator(m, block)) continue;
      ir_fail(ir, "it left a construct of a builder open; close each with its spvp_pop_ call");
      return;
    }
  }
}
