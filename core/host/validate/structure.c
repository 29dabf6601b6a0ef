// Structured control flow (SPIR-V 2.11) and maximal reconvergence, in time linear in the graph.
//
// A header that dominates its merge block and continue target is their immediate dominator in the
// structural graph. So one walk down that dominator tree gives each block its innermost construct,
// and each edge is then judged by the constructs at its two ends.
#include "core/host/analysis/analysis.h"
#include "core/host/validate/rules.h"

typedef struct construct {
  spvp_block header;  // of a continue construct, the loop's; 0 for the whole function
  enum { FUNCTION, SELECTION, SWITCH, LOOP, CONTINUE } kind;
  spvp_block merge, continue_target;
  const struct construct* loop;       // the innermost loop or continue construct, maybe this one
  const struct construct* breakable;  // the same, or a switch inside that
  bool is_continuing;                 // it is, or is inside, a continue construct
  uint32_t depth;
} construct;

typedef struct block_facts {
  const construct* outer;  // the innermost construct around it, apart from the one that it heads
  const construct* inner;  // that one included
  spvp_block arm;          // the child of the header of `outer` that dominates it
  spvp_block merge_of;
  spvp_block back_edge;  // of a loop header: the block that branches back
  // Of a case's first block.
  spvp_block switch_header, falls_to, fallen_from;
  // Of a block that is not structurally reachable.
  enum { UNSEEN, ON_PATH, DONE } search_state;
  spvp_block searched_from;
  uint32_t next_edge;
  bool is_named_by_header;
  bool is_declared_target;  // a merge instruction or a conditional branch has named it
} block_facts;

typedef struct structure {
  validator* v;
  const spvp_module* m;
  const spvp_cfg* cfg;
  const spvp_tree* dominators;
  block_facts* facts;
} structure;

static const char RULE[] = "structured-control-flow";

static block_facts* facts_of(const structure* s, spvp_block block) {
  return &s->facts[spvp_row(&s->cfg->rows, block)];
}

// The place in a walk in which only back edges go backwards.
static uint32_t position(const structure* s, spvp_block block) {
  return s->dominators->start[spvp_row(&s->dominators->rows, block)];
}

static bool claim_merge_blocks(const structure* s, spvp_function function) {
  spvp_foreach_block (s->m, function, block) {
    spvp_block merge = spvp_merge_block(s->m, block);
    if (!merge) continue;
    block_facts* facts = facts_of(s, merge);
    CHECK(s->v, spvp_merge_inst(s->m, block), !facts->merge_of, RULE,
          "%s is already the merge block of %s", name_of(s->v, merge),
          name_of(s->v, facts->merge_of));
    facts->merge_of = block;
    facts->is_named_by_header = true;
    facts_of(s, spvp_continue_target(s->m, block))->is_named_by_header = true;
  }
  return true;
}

static const construct* open_construct(const structure* s, const construct* parent,
                                       spvp_block header, bool is_continue) {
  construct* c = ARENA_RAW(&s->v->scratch, construct, 1);
  *c = *parent;
  c->header = header;
  c->merge = spvp_merge_block(s->m, header);
  c->continue_target = spvp_continue_target(s->m, header);
  if (c->continue_target) {
    c->kind = is_continue ? CONTINUE : LOOP;
    c->loop = c;
  } else {
    c->kind = spvp_opcode(s->m, spvp_last(s->m, header)) == SpvOpSwitch ? SWITCH : SELECTION;
  }
  if (c->kind != SELECTION) c->breakable = c;
  c->is_continuing |= is_continue;
  c->depth++;
  return c;
}

static bool check_header(const structure* s, const construct* c) {
  validator* v = s->v;
  spvp_inst merge = spvp_merge_inst(s->m, c->header);
  CHECK(v, merge, spvp_tree_parent(s->dominators, c->merge) == c->header, RULE,
        "the header %s does not strictly dominate its merge block %s", name_of(v, c->header),
        name_of(v, c->merge));
  if (c->kind == LOOP) {
    return REQUIRE(v, merge, spvp_tree_contains(s->dominators, c->header, c->continue_target), RULE,
                   "the loop header %s does not dominate its continue target %s",
                   name_of(v, c->header), name_of(v, c->continue_target));
  }
  if (c->kind != SWITCH) return true;
  spvp_span targets = spvp_successors(s->cfg, c->header);
  spvp_foreach (targets, target) {
    CHECK(v, spvp_last(s->m, c->header), spvp_tree_parent(s->dominators, target) == c->header, RULE,
          "the switch does not dominate its case %s", name_of(v, target));
    facts_of(s, target)->switch_header = c->header;
  }
  return true;
}

static bool place_block(const structure* s, spvp_block block) {
  static const construct whole_function = {.kind = FUNCTION};
  block_facts* facts = facts_of(s, block);
  spvp_block dominator = spvp_tree_parent(s->dominators, block);
  const block_facts* above = facts_of(s, dominator);
  facts->outer = dominator ? above->inner : &whole_function;
  facts->arm = above->arm;
  if (dominator && above->inner != above->outer) {
    if (block == above->inner->merge) {
      facts->outer = above->outer;
    } else if (block == above->inner->continue_target) {
      facts->outer = open_construct(s, above->outer, dominator, true);
    } else {
      facts->arm = block;
    }
  }
  uint32_t limit = s->v->options->max_control_flow_nesting_depth;
  CHECK(s->v, block, facts->outer->depth <= limit, "limit",
        "control flow is nested more than %u deep", limit);
  facts->inner = facts->outer;
  if (!spvp_merge_inst(s->m, block)) return true;
  facts->inner = open_construct(s, facts->outer, block, false);
  return check_header(s, facts->inner);
}

static bool check_back_edge(const structure* s, spvp_block from, spvp_block header) {
  validator* v = s->v;
  spvp_inst branch = spvp_last(s->m, from);
  spvp_block target = spvp_continue_target(s->m, header);
  CHECK(v, branch, target, RULE, "this branches back to %s, which is no loop header",
        name_of(v, header));
  block_facts* facts = facts_of(s, header);
  CHECK(v, branch, !facts->back_edge, RULE, "the loop %s already has a back edge, from %s",
        name_of(v, header), name_of(v, facts->back_edge));
  facts->back_edge = from;
  const construct* around = facts_of(s, from)->inner;
  bool is_continuing = around->kind == CONTINUE && around->header == header;
  CHECK(v, branch, target == header ? from == header : is_continuing, RULE,
        "the back edge of the loop %s must end its continue construct, which starts at %s",
        name_of(v, header), name_of(v, target));
  spvp_span successors = spvp_successors(s->cfg, from);
  spvp_foreach (successors, to) {
    CHECK(v, branch, to == header || to == around->merge, RULE,
          "a back-edge block may only branch to its loop's header and merge block, not to %s",
          name_of(v, to));
  }
  return true;
}

static bool record_fall_through(const structure* s, spvp_block from, spvp_block to) {
  validator* v = s->v;
  spvp_inst branch = spvp_last(s->m, from);
  spvp_block arm = facts_of(s, from)->arm;
  block_facts* source = facts_of(s, arm);
  block_facts* target = facts_of(s, to);
  CHECK(v, branch, target->switch_header, RULE,
        "this leaves the case %s for %s, which is no case, merge block or continue target",
        name_of(v, arm), name_of(v, to));
  CHECK(v, branch, !source->falls_to || source->falls_to == to, RULE,
        "the case %s falls through to both %s and %s", name_of(v, arm),
        name_of(v, source->falls_to), name_of(v, to));
  CHECK(v, branch, !target->fallen_from || target->fallen_from == arm, RULE,
        "the cases %s and %s both fall through to %s", name_of(v, target->fallen_from),
        name_of(v, arm), name_of(v, to));
  source->falls_to = to;
  target->fallen_from = arm;
  return true;
}

static bool is_structured_exit(const construct* c, spvp_block to) {
  if (c->kind == SELECTION && to == c->merge) return true;
  if (c->breakable && c->breakable->kind == SWITCH && to == c->breakable->merge) return true;
  return c->loop && c->loop->kind == LOOP &&
         (to == c->loop->merge || to == c->loop->continue_target);
}

static bool check_forward_edge(const structure* s, spvp_block from, spvp_block to) {
  static const char* const kinds[] = {"function", "selection", "switch", "loop",
                                      "continue construct of the loop"};
  const block_facts* source = facts_of(s, from);
  const block_facts* target = facts_of(s, to);
  const construct* c = source->inner;
  if (target->outer == c) {
    bool changes_case = c->kind == SWITCH && from != c->header && source->arm != target->arm;
    return !changes_case || record_fall_through(s, from, to);
  }
  if (is_structured_exit(c, to)) return true;
  bool enters = target->outer->depth > c->depth;
  if (enters) c = target->outer;
  return invalid(s->v, spvp_last(s->m, from), RULE, "the branch to %s %s the %s %s %s",
                 name_of(s->v, to), enters ? "enters" : "leaves", kinds[c->kind],
                 name_of(s->v, c->header),
                 enters ? "other than at its start" : "by no structured exit");
}

// Says whether the block had been named before.
static bool declare_target(const structure* s, spvp_block block) {
  bool* is_declared = &facts_of(s, block)->is_declared_target;
  bool was_declared = *is_declared;
  *is_declared = true;
  return was_declared;
}

static bool check_selection_declared(const structure* s, spvp_block block, spvp_span successors) {
  const spvp_module* m = s->m;
  spvp_inst merge = spvp_merge_inst(m, block);
  spvp_inst branch = spvp_last(m, block);
  if (merge) declare_target(s, spvp_operand(m, merge, 0));
  if (spvp_opcode(m, merge) == SpvOpLoopMerge) declare_target(s, spvp_operand(m, merge, 1));
  if (spvp_opcode(m, branch) == SpvOpBranch) return true;
  uint32_t undeclared = 0;
  spvp_foreach (successors, to) undeclared += !declare_target(s, to);
  return REQUIRE(s->v, branch,
                 spvp_opcode(m, merge) == SpvOpSelectionMerge ||
                     (undeclared < 2 && spvp_opcode(m, branch) != SpvOpSwitch),
                 RULE, "this selection needs an OpSelectionMerge before it");
}

static bool check_edges(const structure* s, spvp_block block) {
  spvp_span successors = spvp_successors(s->cfg, block);
  CHECK(s->v, spvp_last(s->m, block), successors.count || !facts_of(s, block)->inner->is_continuing,
        RULE, "every path through a continue construct must reach its back edge");
  if (!check_selection_declared(s, block, successors)) return false;
  spvp_foreach (successors, to) {
    if (position(s, to) <= position(s, block)) return check_back_edge(s, block, to);
  }
  spvp_foreach (successors, to) {
    if (!check_forward_edge(s, block, to)) return false;
  }
  return true;
}

static bool check_case_order(const structure* s, spvp_inst branch) {
  const spvp_module* m = s->m;
  uint32_t count = spvp_operand_count(m, branch);
  uint32_t first = next_reference(m, branch, 2);
  uint32_t stride = first - 1;
  spvp_block fallback = spvp_operand(m, branch, 1);
  // A default that is no case stands wherever a case falls through it.
  for (uint32_t at = first; at < count; at += stride) {
    if (spvp_operand(m, branch, at) == fallback) fallback = 0;
  }
  for (uint32_t at = first; at < count; at += stride) {
    spvp_block target = spvp_operand(m, branch, at);
    spvp_block next = spvp_operand(m, branch, at + stride);
    if (next == target || target == spvp_merge_block(m, spvp_parent(m, branch))) continue;
    spvp_block to = facts_of(s, target)->falls_to;
    if (to && to == fallback) to = facts_of(s, to)->falls_to;
    CHECK(s->v, branch, !to || to == next, RULE,
          "the case %s falls through to %s, so it must be listed directly before it",
          name_of(s->v, target), name_of(s->v, to));
  }
  return true;
}

// The structural edges of a block, by index; 0 past the end.
static spvp_block edge_at(const structure* s, spvp_block block, uint32_t index, bool* is_branch) {
  uint32_t declared = !!spvp_merge_block(s->m, block) + !!spvp_continue_target(s->m, block);
  *is_branch = index >= declared;
  if (!*is_branch) return spvp_operand(s->m, spvp_merge_inst(s->m, block), index);
  spvp_span successors = spvp_successors(s->cfg, block);
  return index - declared < successors.count ? successors.items[index - declared] : 0;
}

// A depth-first search of unreachable code, where too only a loop header takes a back edge.
static bool check_dead_region(const structure* s, spvp_block block) {
  validator* v = s->v;
  if (facts_of(s, block)->outer || facts_of(s, block)->search_state != UNSEEN) return true;
  while (block) {
    block_facts* facts = facts_of(s, block);
    bool is_branch = false;
    spvp_block to = edge_at(s, block, facts->next_edge++, &is_branch);
    facts->search_state = to ? ON_PATH : DONE;
    block_facts* target = facts_of(s, to);
    if (!to) {
      block = facts->searched_from;
    } else if (target->outer) {
      CHECK(v, spvp_merge_inst(s->m, block), to != spvp_continue_target(s->m, block), RULE,
            "the loop is unreachable, so it does not dominate its continue target %s",
            name_of(v, to));
    } else if (target->search_state == UNSEEN) {
      target->searched_from = block;
      block = to;
    } else {
      CHECK(v, spvp_last(s->m, block),
            !is_branch || target->search_state == DONE || spvp_continue_target(s->m, to), RULE,
            "this branches back to %s, which is no loop header", name_of(v, to));
    }
  }
  return true;
}

static void check_dead_code(const structure* s, spvp_function function) {
  spvp_foreach_block (s->m, function, block) {
    const block_facts* facts = facts_of(s, block);
    bool is_source = !spvp_predecessors(s->cfg, block).count && !facts->is_named_by_header;
    if (is_source && !check_dead_region(s, block)) return;
  }
  spvp_foreach_block (s->m, function, block) {
    if (!check_dead_region(s, block)) return;
  }
}

// One fault distorts the constructs around it, so the first ends the check.
static void check_constructs(const structure* s, spvp_function function) {
  spvp_span blocks = s->dominators->preorder;
  spvp_foreach (blocks, block) {
    if (!place_block(s, block)) return;
  }
  spvp_foreach (blocks, block) {
    if (!check_edges(s, block)) return;
  }
  spvp_foreach (blocks, block) {
    const construct* c = facts_of(s, block)->inner;
    if (c->header != block) continue;
    if (c->kind == LOOP && !facts_of(s, block)->back_edge) {
      invalid(s->v, spvp_merge_inst(s->m, block), RULE, "the loop %s has no back edge",
              name_of(s->v, block));
    }
    if (c->kind == SWITCH) check_case_order(s, spvp_last(s->m, block));
  }
  if (blocks.count + 1 < s->cfg->rows.count) check_dead_code(s, function);
}

static bool reconverges_maximally(validator* v, spvp_function function) {
  if (!has_extension(v, EXTENSION_SPV_KHR_maximal_reconvergence)) return false;
  spvp_span entries = entries_reaching(v, function);
  spvp_foreach (entries, index) {
    if (entry_mode(v, &v->entries[index], SpvExecutionModeMaximallyReconvergesKHR)) return true;
  }
  return false;
}

static bool may_be_join(const spvp_module* m, spvp_block block) {
  spvp_foreach_use (m, block, use) {
    SpvOp user = spvp_opcode(m, spvp_user(m, use));
    if (user == SpvOpSelectionMerge || user == SpvOpLoopMerge || user == SpvOpSwitch) return true;
  }
  return spvp_continue_target(m, block);
}

static bool check_reconvergence(const structure* s, spvp_block block) {
  spvp_inst branch = spvp_last(s->m, block);
  CHECK(s->v, branch,
        spvp_opcode(s->m, branch) != SpvOpBranchConditional ||
            spvp_operand(s->m, branch, 1) != spvp_operand(s->m, branch, 2),
        "maximal-reconvergence", "under MaximallyReconvergesKHR the two labels must differ");
  return REQUIRE(s->v, block,
                 spvp_predecessors(s->cfg, block).count < 2 || may_be_join(s->m, block),
                 "maximal-reconvergence",
                 "under MaximallyReconvergesKHR, paths may join only at a loop header, merge "
                 "block, continue target or case");
}

static bool repacks_invocations(SpvOp opcode) {
  return opcode == SpvOpTraceRayKHR || opcode == SpvOpTraceRayMotionNV ||
         opcode == SpvOpExecuteCallableKHR || opcode == SpvOpReportIntersectionKHR ||
         opcode == SpvOpReorderThreadWithHintNV || opcode == SpvOpReorderThreadWithHintEXT ||
         opcode == SpvOpReorderThreadWithHitObjectNV ||
         opcode == SpvOpReorderThreadWithHitObjectEXT;
}

static void check_no_repacking(validator* v, spvp_function function) {
  spvp_foreach_inst (v->m, function, inst) {
    (void)REQUIRE(v, inst, !repacks_invocations(spvp_opcode(v->m, inst)),
                  "VUID-RuntimeSpirv-MaximallyReconvergesKHR-09565",
                  "this may regroup invocations, which MaximallyReconvergesKHR forbids");
  }
}

void check_structure(validator* v, spvp_function function) {
  if (v->vulkan && reconverges_maximally(v, function)) check_no_repacking(v, function);
  if (!has_branches(v->m, function)) return;
  arena mark = v->scratch;
  structure s = {.v = v, .m = v->m, .cfg = analysis_cfg(v->ir, function)};
  s.facts = ARENA_NEW(&v->scratch, block_facts, s.cfg->rows.count);
  if (claim_merge_blocks(&s, function) && has_capability(v, SpvCapabilityShader)) {
    s.dominators = &analysis_constructs(v->ir, function)->dominators;
    check_constructs(&s, function);
  }
  if (reconverges_maximally(v, function)) {
    spvp_foreach_block (v->m, function, block) check_reconvergence(&s, block);
  }
  arena_rewind(&v->scratch, mark);
}
