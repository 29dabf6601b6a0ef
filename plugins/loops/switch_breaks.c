// The part of portable-loops that keeps a switch from breaking out of the loop around it. SPIR-V
// allows that, and inlining and unrolling make it, but naga leaves only the switch and silently
// runs the code after it. So the case leaves the switch with a flag, and breaks again from there:
//
//   loop {                               loop {
//     switch (x) {                         switch (x) {
//       case 1: break the loop;              case 1: flag = true; break;
//       default: a();                        default: a(); flag = false;
//     }                                    }
//     b();                                 if (flag) break;
//   }                                      b();
//                                        }
#include "plugins/loops/loop.h"
#include "plugins/loops/passes.h"

typedef struct router {
  spvp_module* m;
  const spvp_tree* nesting;
  spvp_block header;    // of the switch
  spvp_block join;      // its new merge block
  spvp_list sources;    // the blocks that will branch to the join
  spvp_map* target_of;  // by source, where it branched before
  spvp_map* value_of;   // by source, what the phi at hand takes from it
  spvp_list escaping;
} router;

static bool is_inside(const router* r, spvp_block block) {
  return spvp_tree_contains(r->nesting, r->header, block);
}

static void list_sources(router* r, spvp_block target) {
  spvp_module* m = r->m;
  spvp_foreach_of (spvp_list_predecessors(m, target, r->value_of), from) {
    if (!is_inside(r, from)) continue;
    // The flag has to tell apart two edges that leave one block.
    spvp_block source = spvp_get(r->target_of, from) ? spvp_split_edge(m, from, target) : from;
    spvp_put(m, r->target_of, source, target);
    spvp_push(m, &r->sources, source);
  }
}

// The new edges pass by values that dominated the code after the switch. False if one of those, or
// a phi that has to move, cannot be carried.
static bool find_escaping(router* r, spvp_block merge, spvp_block exit) {
  spvp_module* m = r->m;
  spvp_span cases = spvp_slice(spvp_subtree(r->nesting, r->header), 1, UINT32_MAX);
  bool may_carry = list_escaping(m, r->nesting, r->header, cases, &r->escaping);
  spvp_foreach_phi (m, merge, phi) may_carry &= spvp_may_pass_phi(m, phi);
  spvp_foreach_phi (m, exit, phi) may_carry &= spvp_may_pass_phi(m, phi);
  return may_carry;
}

// A phi at the join would not do, as a `continue` may reach a use without passing there.
static void keep_in_variable(router* r, spvp_inst value) {
  spvp_module* m = r->m;
  spvp_block home = spvp_parent(m, value);
  spvp_inst variable = spvp_emit_variable(m, spvp_parent(m, home), spvp_type_of(m, value), 0);
  spvp_foreach_use (m, value, use) {
    spvp_block block = spvp_use_block(m, use);
    if (is_inside(r, block)) continue;
    spvp_inst user = spvp_user(m, use);
    spvp_cursor at = spvp_opcode(m, user) == SpvOpPhi || spvp_is(m, user, SPVP_TERMINATOR)
                         ? spvp_at_exit(m, block)
                         : spvp_before(m, user);
    spvp_inst load = spvp_emit_load(m, at, variable);
    spvp_inherit(m, load, value, SPVP_NON_UNIFORM);
    spvp_set_use(m, use, load);
  }
  spvp_emit_store(m, spvp_at_exit(m, home), variable, value);
}

// A phi at the join that takes what `value_of` holds, and is undefined from the other sources.
static spvp_inst add_phi(router* r, spvp_inst like) {
  spvp_module* m = r->m;
  spvp_inst undefined = spvp_undef(m, spvp_type_of(m, like));
  spvp_list edges = {0};
  spvp_foreach (r->sources, from) {
    spvp_inst value = spvp_get(r->value_of, from);
    spvp_push_edge(m, &edges, value ? value : undefined, from);
  }
  return spvp_add_phi(m, spvp_at_end(m, r->join), like, spvp_list_span(&edges));
}

static void pass_phi_through_join(router* r, spvp_inst phi) {
  spvp_module* m = r->m;
  spvp_list kept = {0};
  spvp_clear(r->value_of);
  spvp_foreach_incoming (m, phi, edge) {
    if (spvp_get(r->target_of, edge.from)) {
      spvp_put(m, r->value_of, edge.from, edge.value);
    } else {
      spvp_push_edge(m, &kept, edge.value, edge.from);
    }
  }
  spvp_push_edge(m, &kept, add_phi(r, phi), r->join);
  spvp_set_edges(m, phi, spvp_list_span(&kept));
}

static bool reroute(router* r, spvp_block exit) {
  spvp_module* m = r->m;
  spvp_block merge = spvp_merge_block(m, r->header);
  if (!find_escaping(r, merge, exit)) return false;
  spvp_foreach (r->escaping, value) keep_in_variable(r, value);
  r->sources.count = 0;
  spvp_clear(r->target_of);
  list_sources(r, merge);
  list_sources(r, exit);
  r->join = spvp_add_block(m, spvp_before(m, merge));
  spvp_foreach_phi (m, merge, phi) pass_phi_through_join(r, phi);
  spvp_foreach_phi (m, exit, phi) pass_phi_through_join(r, phi);
  spvp_foreach (r->sources, from) {
    spvp_put(m, r->value_of, from, spvp_bool(m, spvp_get(r->target_of, from) == exit));
    spvp_set_target(m, from, spvp_get(r->target_of, from), r->join);
  }
  spvp_inst flag = add_phi(r, spvp_bool(m, false));
  spvp_cursor end = spvp_located(spvp_at_end(m, r->join), spvp_last(m, r->header));
  spvp_emit(m, end, SpvOpBranchConditional, 0, flag, exit, merge);
  spvp_set_operand(m, spvp_merge_inst(m, r->header), SPVP_MERGE_LABEL, r->join);
  return true;
}

// The switch that a block's branch leaves on its way to the merge block of a loop, or 0.
static spvp_block switch_left_by(const spvp_module* m, const spvp_constructs* all,
                                 spvp_block block) {
  const spvp_construct* around = spvp_construct_of(all, block);
  if (!around->loop || around->breakable == around->loop) return 0;
  return spvp_branches_to(m, block, spvp_merge_block(m, around->loop)) ? around->breakable : 0;
}

// One round reroutes the innermost switches, whose joins may then break out of the next.
static bool reroute_innermost(spvp_module* m, const spvp_constructs* all) {
  enum { BREAKS = 1, HAS_CHANGED = 2 };
  router r = {m, &all->nesting, .target_of = spvp_new_map(m), .value_of = spvp_new_map(m)};
  spvp_map* states = spvp_new_map(m);
  bool changed = false;
  for (uint32_t i = all->nesting.preorder.count; i--;) {
    spvp_block block = all->nesting.preorder.items[i];
    const spvp_construct* around = spvp_construct_of(all, block);
    spvp_block left = switch_left_by(m, all, block);
    if (left && !spvp_get(states, left)) spvp_put(m, states, left, BREAKS);
    r.header = block;
    if (spvp_get(states, block) == HAS_CHANGED ||
        (spvp_get(states, block) == BREAKS && reroute(&r, spvp_merge_block(m, around->loop)))) {
      if (around->breakable) spvp_put(m, states, around->breakable, HAS_CHANGED);
      changed = true;
    }
  }
  return changed;
}

const spvp_constructs* reroute_switch_breaks(spvp_module* m, spvp_function function) {
  const spvp_constructs* all = spvp_get_constructs(m, function);
  spvp_while (m, reroute_innermost(m, all)) all = spvp_get_constructs(m, function);
  return all;
}
