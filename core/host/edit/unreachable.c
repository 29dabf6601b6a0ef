// Removes the blocks that cannot run, and the phi operands of edges that are gone.
#include "core/host/edit/edit.h"

// `targets` has the phi's block under each terminator that leads to it.
static void mend_phi(spvp_module* m, spvp_inst phi, const spvp_map* targets, spvp_list* kept) {
  kept->count = 0;
  bool is_stale = false;
  spvp_foreach_incoming (m, phi, edge) {
    bool has_edge = spvp_get(targets, spvp_last(m, edge.from)) == spvp_parent(m, phi);
    bool has_value = !spvp_is_removed(m, edge.value);
    is_stale |= !has_edge || !has_value;
    if (has_edge) spvp_push_edge(m, kept, has_value ? edge.value : phi, edge.from);
  }
  if (is_stale) edit_keep_edges(m, phi, kept);
}

void edit_mend_phis(spvp_module* m, spvp_function function, spvp_map* scratch) {
  spvp_list kept = {0};
  spvp_clear(scratch);
  spvp_foreach_block (m, function, block) {
    if (!spvp_has_phis(m, block)) continue;
    spvp_foreach_user (m, block, user) spvp_put(m, scratch, user, block);
    spvp_foreach_phi (m, block, phi) mend_phi(m, phi, scratch, &kept);
  }
}

typedef struct reachability {
  spvp_map* live;
  spvp_list work;
  spvp_list headers;  // the live ones
} reachability;

static void reach_from(spvp_module* m, reachability* r, spvp_block block) {
  for (spvp_mark(m, r->live, block); block; block = spvp_pop(m, &r->work)) {
    spvp_foreach_successor (m, block, to) {
      if (spvp_mark(m, r->live, to)) spvp_push(m, &r->work, to);
    }
    if (spvp_merge_inst(m, block)) spvp_push(m, &r->headers, block);
  }
}

static void visit(spvp_module* m, spvp_small_map* seen, spvp_list* work, spvp_block block) {
  if (block && !(*spvp_small_slot(m, seen, block))++) spvp_push(m, work, block);
}

// Whether a continue construct may hold a header whose merge block is not reached. Few do, and
// walking them is far quicker than finding all the constructs of a long function.
static bool may_continue_endlessly(spvp_module* m, reachability* r) {
  spvp_small_map seen = {0};
  spvp_foreach (r->headers, header) {
    spvp_block first = spvp_continue_target(m, header), exit = spvp_merge_block(m, header);
    for (spvp_block block = first; block; block = spvp_pop(m, &r->work)) {
      spvp_block merge = spvp_merge_block(m, block);
      if (merge && !spvp_get(r->live, merge)) {
        r->work.count = 0;
        return true;
      }
      if (merge != exit) visit(m, &seen, &r->work, merge);
      spvp_foreach_successor (m, block, to) {
        if (to != header && to != exit) visit(m, &seen, &r->work, to);
      }
    }
  }
  return false;
}

static bool has_unreached_merge(const spvp_module* m, const reachability* r) {
  spvp_foreach (r->headers, header) {
    if (!spvp_get(r->live, spvp_merge_block(m, header))) return true;
  }
  return false;
}

// A continue construct has to lead to its back edge, so what follows an endless loop in one counts
// as live. True if there is such code.
static bool reach_continue_constructs(spvp_module* m, reachability* r, spvp_function function) {
  if (!has_unreached_merge(m, r) || !may_continue_endlessly(m, r)) return false;
  bool found = false;
  spvp_foreach (r->headers, header) {
    spvp_block merge = spvp_merge_block(m, header);
    if (spvp_get(r->live, merge)) continue;
    if (!spvp_construct_of(spvp_get_constructs(m, function), merge)->continuing) continue;
    reach_from(m, r, merge);
    found = true;
  }
  return found;
}

// Reduces a block to a branch back to `loop`, or without one to OpUnreachable. True if it was more.
static bool make_stub(spvp_module* m, spvp_block block, spvp_block loop) {
  SpvOp opcode = loop ? SpvOpBranch : SpvOpUnreachable;
  spvp_inst first = spvp_first(m, block);
  if (spvp_opcode(m, first) == opcode && spvp_operand(m, first, 0) == loop) return false;
  spvp_foreach_in (m, block, inst) spvp_remove(m, inst);
  spvp_emit_span(m, spvp_at_end(m, block), opcode, 0, spvp_span_of(&loop, loop != 0));
  spvp_list edges = {0};
  spvp_foreach_phi (m, loop, phi) {
    if (spvp_phi_value(m, phi, block)) continue;
    edges.count = 0;
    spvp_push_all(m, &edges, spvp_operands(m, phi, 0));
    spvp_push_edge(m, &edges, phi, block);
    spvp_set_edges(m, phi, spvp_list_span(&edges));
  }
  return true;
}

static void undefine_removed_values(spvp_module* m, spvp_function function) {
  spvp_foreach_inst (m, function, inst) {
    spvp_foreach_reference (m, inst, i) {
      spvp_inst value = spvp_operand(m, inst, i);
      if (!spvp_is_removed(m, value)) continue;
      spvp_set_operand(m, inst, i, spvp_undef(m, spvp_type_of(m, value)));
    }
  }
}

bool edit_remove_unreachable(spvp_module* m, spvp_function function, spvp_map* live) {
  reachability r = {.live = live};
  spvp_clear(live);
  reach_from(m, &r, spvp_entry_block(m, function));
  bool keeps_dead_code = reach_continue_constructs(m, &r, function);
  bool found = false;
  spvp_foreach (r.headers, header) {
    spvp_block merge = spvp_merge_block(m, header);
    spvp_block target = spvp_continue_target(m, header);
    if (target && spvp_mark(m, live, target)) found |= make_stub(m, target, header);
    if (spvp_mark(m, live, merge)) found |= make_stub(m, merge, 0);
  }
  spvp_foreach_block (m, function, block) {
    if (spvp_get(live, block)) continue;
    spvp_remove(m, block);
    found = true;
  }
  if (found) edit_mend_phis(m, function, live);
  if (found && keeps_dead_code) undefine_removed_values(m, function);
  return found && !m->failed;
}
