// Turns returns into breaks out of a construct that runs once and is wrapped round the whole body.
// A break leaves only one loop, so a return inside a loop breaks with a flag, and a test of that
// flag after the loop breaks again:
//
//   for (...) {                     switch (0) { default:
//     if (a) return 1;                for (...) {
//   }                                   if (a) { returned = true; result = 1; break; }
//   if (b) return 2;                  }
//   return 3;                         if (returned) break;
//                                     if (b) { result = 2; break; }
//                                     result = 3;
//                                   }
//                                   return result;
//
// `returned` and `result` are phis. Where a merge block does nothing but return, a branch to it is
// enough. An "exit" below is a terminator that waits for its target: a return, or a test of a flag.
#include "plugins/inline/returns.h"

// A phi has room for this many edges, and some to spare.
enum { MOST_RETURNS = 16000 };

typedef struct merging {
  return_merger* r;
  spvp_module* m;
  spvp_function function;
  spvp_type result;  // 0 for void
  bool for_continue;
  const spvp_constructs* constructs;
  SPVP_VECTOR(spvp_shortcut) shortcuts;  // the new edges out of loops, inner loops first
  bool leaves_switch;
} merging;

return_merger new_return_merger(spvp_module* m) {
  bool is_legalizing = spvp_get_option(m, "legalizing")->integer;
  return (return_merger){
      .m = m,
      .is_structured = spvp_is_structured(m),
      .least = is_legalizing ? SPVP_PHI_UNTIL_LEGALIZED : SPVP_PHI_WITH_CAPABILITY,
      .first_exit = spvp_new_map(m),
      .next_exit = spvp_new_map(m),
      .results = spvp_new_map(m),
      .scratch = spvp_new_map(m)};
}

static bool ends_function(const spvp_module* m, spvp_inst end, bool for_continue) {
  return spvp_is_return(m, end) || (for_continue && spvp_opcode(m, end) == SpvOpUnreachable);
}

static bool is_flag_test(const spvp_module* m, spvp_inst exit) {
  return spvp_opcode(m, exit) == SpvOpBranchConditional;
}

// What an exit returns, which is 0 in a void function.
static spvp_inst returned_value(const merging* g, spvp_inst end) {
  if (!g->result) return 0;
  if (is_flag_test(g->m, end)) return spvp_get(g->r->results, end);
  return spvp_is_return(g->m, end) ? spvp_returned_value(g->m, end) : spvp_undef(g->m, g->result);
}

// The exits that leave the whole body wait under the function's handle.
static void add_exit(const merging* g, spvp_inst exit, spvp_block target) {
  spvp_put(g->m, g->r->next_exit, exit, spvp_get(g->r->first_exit, target));
  spvp_put(g->m, g->r->first_exit, target, exit);
}

// The blocks whose exits wait for a target.
static spvp_span exits_to(const merging* g, spvp_block target) {
  spvp_list blocks = {0};
  for (spvp_inst exit = spvp_get(g->r->first_exit, target); exit;
       exit = spvp_get(g->r->next_exit, exit)) {
    spvp_push(g->m, &blocks, spvp_parent(g->m, exit));
  }
  return spvp_list_span(&blocks);
}

// Adds a phi that takes `staying` on the edges that the block has so far, or what that takes if it
// is a phi of the block. From each exit it takes `leaving`, or for 0 what the exit returns.
static spvp_inst add_phi(const merging* g, spvp_block block, spvp_inst staying, spvp_span exits,
                         spvp_inst leaving) {
  spvp_module* m = g->m;
  spvp_list edges = {0};
  if (spvp_parent(m, staying) == block) {
    spvp_push_all(m, &edges, spvp_operands(m, staying, 0));
  } else {
    spvp_foreach_of (spvp_list_predecessors(m, block, g->r->scratch), from) {
      spvp_push_edge(m, &edges, staying, from);
    }
  }
  spvp_foreach (exits, from) {
    spvp_push_edge(m, &edges, leaving ? leaving : returned_value(g, spvp_last(m, from)), from);
  }
  return spvp_add_phi(m, spvp_at_start(m, block), staying, spvp_list_span(&edges));
}

static void connect(const merging* g, spvp_span exits, spvp_block target) {
  spvp_foreach (exits, from) {
    if (is_flag_test(g->m, spvp_last(g->m, from))) {
      spvp_set_operand(g->m, spvp_last(g->m, from), SPVP_TRUE_TARGET, target);
    } else {
      spvp_set_branch(g->m, from, target);
    }
  }
}

static bool only_returns(const spvp_module* m, spvp_block block) {
  return block && ends_function(m, spvp_at_body(m, block).before, true);
}

// Makes the return of a block that only returns serve the exits too.
static void share_return(const merging* g, spvp_block block, spvp_span exits) {
  spvp_module* m = g->m;
  spvp_inst end = spvp_last(m, block);
  spvp_inst result = g->result ? add_phi(g, block, returned_value(g, end), exits, 0) : 0;
  spvp_foreach_phi (m, block, phi) {
    if (phi != result) spvp_remove(m, phi);
  }
  spvp_set_return(m, end, result);
  connect(g, exits, block);
}

// Gives a loop a new merge block, which tells the exits from the loop's own breaks by a flag.
// Returns the test of that flag.
static spvp_inst test_for_return(merging* g, spvp_block merge, spvp_span exits) {
  spvp_module* m = g->m;
  spvp_block join = spvp_add_preheader(m, g->constructs, merge, spvp_last(m, exits.items[0]));
  spvp_inst test = spvp_last(m, join);
  spvp_add_edges(m, exits, join, NULL);
  if (g->result) {
    spvp_put(m, g->r->results, test, add_phi(g, join, spvp_undef(m, g->result), exits, 0));
  }
  spvp_inst no = spvp_bool(m, false);
  spvp_inst flag = add_phi(g, join, no, exits, spvp_bool(m, true));
  spvp_rewrite(m, test, SpvOpBranchConditional, 0, flag, 0, merge);
  spvp_append(m, &g->shortcuts, (spvp_shortcut){join, exits, merge, g->r->least});
  connect(g, exits, join);
  return test;
}

// Chooses the target of an exit that is in `block`, or just before it.
static void route(merging* g, spvp_inst exit, spvp_block block) {
  spvp_module* m = g->m;
  const spvp_construct* place = spvp_construct_of(g->constructs, block);
  // A test has no merge instruction of its own, so it has to be a break.
  spvp_block target = spvp_merge_block(m, is_flag_test(m, exit) ? 0 : place->header);
  if (!only_returns(m, target)) target = spvp_merge_block(m, place->breakable);
  if (!only_returns(m, target)) target = spvp_merge_block(m, place->loop);
  g->leaves_switch |= !target && place->breakable;
  add_exit(g, exit, target ? target : g->function);
}

static spvp_block add_return_block(const merging* g, spvp_span exits) {
  spvp_module* m = g->m;
  spvp_block block = spvp_add_block(m, spvp_at_end(m, g->function));
  spvp_cursor end = spvp_located(spvp_at_end(m, block), spvp_last(m, exits.items[0]));
  spvp_emit(m, end, SpvOpUnreachable, 0);
  share_return(g, block, exits);
  return block;
}

// A switch is the smaller wrapper, but only a loop can be left from within another switch.
static void wrap_body(const merging* g, spvp_block merge) {
  spvp_module* m = g->m;
  spvp_block entry = spvp_entry_block(m, g->function);
  spvp_block body = spvp_split_block(m, spvp_at_body(m, entry).before);
  spvp_cursor at = spvp_located(spvp_at_end(m, entry), spvp_first(m, body));
  spvp_run_once(m, at, g->leaves_switch ? SPVP_WRAP_LOOP : SPVP_WRAP_SWITCH, body, merge);
}

static void merge_structured(merging* g) {
  spvp_module* m = g->m;
  g->constructs = spvp_get_constructs(m, g->function);
  // A merge block comes after all of its construct, and so after all the exits that lead to it.
  spvp_foreach (g->constructs->nesting.preorder, block) {
    spvp_span exits = exits_to(g, block);
    if (exits.count && only_returns(m, block)) {
      share_return(g, block, exits);
    } else if (exits.count) {
      route(g, test_for_return(g, block, exits), block);
    }
    if (ends_function(m, spvp_last(m, block), g->for_continue))
      route(g, spvp_last(m, block), block);
  }
  spvp_span exits = exits_to(g, g->function);
  if (!exits.count) return;
  spvp_inst last = spvp_last(m, exits.items[0]);
  if (exits.count > 1 || is_flag_test(m, last) ||
      spvp_construct_of(g->constructs, exits.items[0])->header) {
    wrap_body(g, add_return_block(g, exits));
  } else {
    spvp_set_return(m, last, returned_value(g, last));
  }
}

// The new edges skip the rest of their loops, whose values the code after those may use.
static bool repair_ssa(const merging* g) {
  const spvp_tree* dominators = g->shortcuts.count ? spvp_get_dominators(g->m, g->function) : NULL;
  spvp_foreach_item (g->shortcuts, spvp_shortcut, shortcut) {
    if (!spvp_repair_ssa(g->m, dominators, shortcut, g->r->scratch)) return false;
  }
  return true;
}

static void merge_unstructured(const merging* g) {
  spvp_foreach_return (g->m, g->function, end) add_exit(g, end, g->function);
  spvp_span exits = exits_to(g, g->function);
  if (exits.count > 1) add_return_block(g, exits);
}

typedef struct survey {
  uint32_t count;
  spvp_block last;
  bool has_headers;
} survey;

static survey survey_ends(const spvp_module* m, spvp_function function, bool for_continue) {
  survey found = {0};
  spvp_foreach_block (m, function, block) {
    found.has_headers |= spvp_merge_inst(m, block) != 0;
    if (!ends_function(m, spvp_last(m, block), for_continue)) continue;
    found.count++;
    found.last = block;
  }
  return found;
}

static bool is_merged(const return_merger* r, spvp_function function, survey ends) {
  if (ends.count != 1) return !ends.count;
  if (!spvp_is_return(r->m, spvp_last(r->m, ends.last))) return false;
  if (!r->is_structured || ends.last == spvp_entry_block(r->m, function)) return true;
  const spvp_constructs* all = spvp_get_constructs(r->m, function);
  return spvp_subtree(&all->nesting, ends.last).count && !spvp_construct_of(all, ends.last)->header;
}

bool merge_returns(return_merger* r, spvp_function function, bool for_continue) {
  spvp_module* m = r->m;
  survey ends = survey_ends(m, function, for_continue);
  if (is_merged(r, function, ends)) return true;
  spvp_type type = spvp_type_of(m, function);
  merging g = {r, m, function, spvp_opcode(m, type) == SpvOpTypeVoid ? 0 : type,
               .for_continue = for_continue};
  if (ends.count > MOST_RETURNS || (g.result && spvp_phi_support_of(m, type) < r->least))
    return false;
  uint32_t savepoint = spvp_savepoint(m);
  spvp_remove_unreachable(m, function, r->scratch);
  spvp_clear(r->first_exit);
  spvp_clear(r->next_exit);
  if (for_continue || (r->is_structured && ends.has_headers)) {
    merge_structured(&g);
  } else {
    merge_unstructured(&g);
  }
  if (repair_ssa(&g)) return true;
  spvp_roll_back(m, savepoint);
  return false;
}
