// Turns returns into breaks. A return in a loop arrives at the loop's merge block with a flag, and
// breaks again from there. Where a merge block only returns, arriving is enough. What is left
// breaks out of a construct that is wrapped round the whole body.
//
// An arrival is a terminator that waits for its target: a return, or the test of a flag.
#include "plugins/inline/returns.h"

// A phi has room for this many edges, and some to spare.
enum { MOST_RETURNS = 16000 };

typedef struct merging {
  return_merger* r;
  spvp_module* m;
  spvp_function function;
  spvp_type result;  // 0 for void
  bool closes;
  const spvp_constructs* constructs;
  spvp_list flags;  // the phis, inner loops first
  bool leaves_switch;
} merging;

return_merger new_return_merger(spvp_module* m) {
  return (return_merger){.m = m,
                         .is_structured = spvp_is_structured(m),
                         .merges_opaque_values = spvp_get_option(m, "legalizing")->integer,
                         .first_arrival = spvp_new_map(m),
                         .next_arrival = spvp_new_map(m),
                         .carried = spvp_new_map(m)};
}

static bool ends_function(const spvp_module* m, spvp_inst end, bool closes) {
  return is_return(m, end) || (closes && spvp_opcode(m, end) == SpvOpUnreachable);
}

static bool is_flag_test(const spvp_module* m, spvp_inst arrival) {
  return spvp_opcode(m, arrival) == SpvOpBranchConditional;
}

static spvp_inst returned_value(const merging* g, spvp_inst end) {
  if (is_flag_test(g->m, end)) return spvp_get(g->r->carried, end);
  return is_return(g->m, end) ? spvp_operand(g->m, end, 0) : spvp_undef(g->m, g->result);
}

static void set_return(const merging* g, spvp_inst end, spvp_inst value) {
  spvp_rewrite_span(g->m, end, value ? SpvOpReturnValue : SpvOpReturn, 0,
                    spvp_span_of(&value, value != 0));
}

// Arrivals at the function's exit wait under the function.
static void await(const merging* g, spvp_inst arrival, spvp_block target) {
  spvp_put(g->m, g->r->next_arrival, arrival, spvp_get(g->r->first_arrival, target));
  spvp_put(g->m, g->r->first_arrival, target, arrival);
}

static spvp_inst first_arrival(const merging* g, spvp_block target) {
  return spvp_get(g->r->first_arrival, target);
}

static spvp_inst next_arrival(const merging* g, spvp_inst arrival) {
  return spvp_get(g->r->next_arrival, arrival);
}

// Starts a phi's operands with one value for all the edges that a block has so far.
static void start_phi(const merging* g, spvp_block block, spvp_inst value) {
  spvp_module* m = g->m;
  g->r->words.count = 0;
  uint32_t listed = ++g->r->listing;
  spvp_foreach_use (m, block, use) {
    spvp_inst user = spvp_user(m, use);
    spvp_block from = spvp_parent(m, user);
    if (!spvp_is(m, user, SPVP_TERMINATOR) || spvp_get(g->r->carried, from) == listed) continue;
    spvp_put(m, g->r->carried, from, listed);
    spvp_push_all(m, &g->r->words, SPVP_WORDS(value, from));
  }
}

// Ends them with `value` from each arrival, or for 0 with what each returns.
static spvp_inst finish_phi(const merging* g, spvp_block block, spvp_type type, spvp_inst arrivals,
                            spvp_inst value) {
  spvp_module* m = g->m;
  for (spvp_inst a = arrivals; a; a = next_arrival(g, a)) {
    spvp_inst given = value ? value : returned_value(g, a);
    spvp_push_all(m, &g->r->words, SPVP_WORDS(given, spvp_parent(m, a)));
  }
  return spvp_emit_span(m, spvp_at_start(m, block), SpvOpPhi, type, spvp_list_span(&g->r->words));
}

static void connect(const merging* g, spvp_inst arrivals, spvp_block target) {
  for (spvp_inst a = arrivals; a; a = next_arrival(g, a)) {
    if (is_flag_test(g->m, a)) {
      spvp_set_operand(g->m, a, 1, target);
    } else {
      spvp_rewrite(g->m, a, SpvOpBranch, 0, target);
    }
  }
}

static bool only_returns(const spvp_module* m, spvp_block block) {
  return block && ends_function(m, spvp_at_body(m, block).before, true);
}

// The block's own return serves the arrivals too.
static void share_return(const merging* g, spvp_block block, spvp_inst arrivals) {
  spvp_module* m = g->m;
  spvp_inst end = spvp_last(m, block);
  spvp_inst value = g->result ? returned_value(g, end) : 0;
  if (spvp_parent(m, value) == block) {
    g->r->words.count = 0;
    spvp_push_all(m, &g->r->words, spvp_operands(m, value, 0));
  } else if (value) {
    start_phi(g, block, value);
  }
  spvp_foreach_phi (m, block, phi) spvp_remove(m, phi);
  set_return(g, end, value ? finish_phi(g, block, g->result, arrivals, 0) : 0);
  connect(g, arrivals, block);
}

// Whether an edge to `block` is not its back edge.
static bool enters(const merging* g, spvp_block from, spvp_block block) {
  return !spvp_tree_contains(&g->constructs->dominators, block, from);
}

// Moves the entering edges of a phi to a new one in `landing`, which is undefined for arrivals.
static void split_phi(const merging* g, spvp_inst phi, spvp_block landing, spvp_inst arrivals) {
  spvp_module* m = g->m;
  spvp_list kept = {0};
  g->r->words.count = 0;
  for (uint32_t at = 0; at < spvp_operand_count(m, phi); at += 2) {
    spvp_block from = spvp_operand(m, phi, at + 1);
    spvp_list* list = enters(g, from, spvp_parent(m, phi)) ? &g->r->words : &kept;
    spvp_push_all(m, list, SPVP_WORDS(spvp_operand(m, phi, at), from));
  }
  spvp_type type = spvp_type_of(m, phi);
  spvp_inst entering = finish_phi(g, landing, type, arrivals, spvp_undef(m, type));
  spvp_push_all(m, &kept, SPVP_WORDS(entering, landing));
  spvp_rewrite_span(m, phi, SpvOpPhi, type, spvp_list_span(&kept));
}

// Gives a loop a new merge block that tells the arrivals from the rest, and returns its test.
static spvp_inst test_for_return(merging* g, spvp_block merge, spvp_inst arrivals) {
  spvp_module* m = g->m;
  spvp_block landing = spvp_emit(m, spvp_before(m, merge), SpvOpLabel, 0);
  spvp_foreach_use (m, merge, use) {
    spvp_inst user = spvp_user(m, use);
    if (spvp_opcode(m, user) == SpvOpPhi || !enters(g, spvp_parent(m, user), merge)) continue;
    spvp_set_operand(m, user, spvp_use_index(m, use), landing);
  }
  spvp_cursor at = spvp_located(spvp_at_end(m, landing), arrivals);
  spvp_inst test = spvp_emit(m, at, SpvOpBranchConditional, 0, 0, 0, merge);
  spvp_foreach_phi (m, merge, phi) split_phi(g, phi, landing, arrivals);
  if (g->result) {
    start_phi(g, landing, spvp_undef(m, g->result));
    spvp_put(m, g->r->carried, test, finish_phi(g, landing, g->result, arrivals, 0));
  }
  start_phi(g, landing, spvp_bool(m, false));
  spvp_inst flag = finish_phi(g, landing, spvp_bool_type(m), arrivals, spvp_bool(m, true));
  spvp_set_operand(m, test, 0, flag);
  spvp_push(m, &g->flags, flag);
  connect(g, arrivals, landing);
  return test;
}

// Sends an arrival in (or just before) `block` on its way.
static void route(merging* g, spvp_inst arrival, spvp_block block) {
  spvp_module* m = g->m;
  const spvp_construct* place = spvp_construct_of(g->constructs, block);
  // A test has no merge instruction of its own, so it has to be a break.
  spvp_block target = spvp_merge_block(m, is_flag_test(m, arrival) ? 0 : place->header);
  if (!only_returns(m, target)) target = spvp_merge_block(m, place->breakable);
  if (!only_returns(m, target)) target = spvp_merge_block(m, place->loop);
  g->leaves_switch |= !target && place->breakable;
  await(g, arrival, target ? target : g->function);
}

static spvp_block add_exit(const merging* g) {
  spvp_module* m = g->m;
  spvp_inst arrivals = first_arrival(g, g->function);
  spvp_block exit = spvp_emit(m, spvp_at_end(m, g->function), SpvOpLabel, 0);
  spvp_emit(m, spvp_located(spvp_at_end(m, exit), arrivals), SpvOpUnreachable, 0);
  share_return(g, exit, arrivals);
  return exit;
}

// A switch is the smaller wrapper, but only a loop can be left from within another switch.
static void wrap_body(const merging* g, spvp_block exit) {
  spvp_module* m = g->m;
  spvp_block entry = spvp_entry_block(m, g->function);
  spvp_block body = spvp_split_block(m, spvp_at_body(m, entry).before);
  spvp_cursor at = spvp_located(spvp_at_end(m, entry), spvp_first(m, body));
  if (!g->leaves_switch) {
    spvp_emit(m, at, SpvOpSelectionMerge, 0, exit, SpvSelectionControlMaskNone);
    spvp_emit(m, at, SpvOpSwitch, 0, spvp_uint(m, 0), body);
    return;
  }
  spvp_block header = spvp_emit(m, spvp_before(m, body), SpvOpLabel, 0);
  spvp_block latch = spvp_emit(m, spvp_before(m, exit), SpvOpLabel, 0);
  spvp_emit(m, at, SpvOpBranch, 0, header);
  at.parent = header;
  spvp_emit(m, at, SpvOpLoopMerge, 0, exit, latch, SpvLoopControlMaskNone);
  spvp_emit(m, at, SpvOpBranch, 0, body);
  at.parent = latch;
  spvp_emit(m, at, SpvOpBranch, 0, header);
}

static bool merge_structured(merging* g) {
  spvp_module* m = g->m;
  g->constructs = spvp_get_constructs(m, g->function);
  if (!g->constructs) return false;
  // A merge block comes after all of its construct.
  spvp_foreach (g->constructs->nesting.preorder, block) {
    spvp_inst arrivals = first_arrival(g, block);
    if (arrivals && only_returns(m, block)) {
      share_return(g, block, arrivals);
    } else if (arrivals) {
      route(g, test_for_return(g, block, arrivals), block);
    }
    if (ends_function(m, spvp_last(m, block), g->closes)) route(g, spvp_last(m, block), block);
  }
  spvp_inst last = first_arrival(g, g->function);
  if (next_arrival(g, last) || is_flag_test(m, last) ||
      spvp_construct_of(g->constructs, spvp_parent(m, last))->header) {
    wrap_body(g, add_exit(g));
  } else if (last) {
    set_return(g, last, g->result ? returned_value(g, last) : 0);
  }
  const spvp_tree* dominators = g->flags.count ? spvp_get_dominators(m, g->function) : NULL;
  spvp_foreach (g->flags, flag) {
    if (!dominators || !repair_skipped_values(g->r, dominators, flag)) return false;
  }
  return true;
}

static void merge_unstructured(const merging* g) {
  spvp_foreach_block (g->m, g->function, block) {
    if (is_return(g->m, spvp_last(g->m, block))) await(g, spvp_last(g->m, block), g->function);
  }
  if (next_arrival(g, first_arrival(g, g->function))) add_exit(g);
}

typedef struct survey {
  uint32_t count;
  spvp_block last;
  bool has_headers;
} survey;

static survey survey_ends(const spvp_module* m, spvp_function function, bool closes) {
  survey found = {0};
  spvp_foreach_block (m, function, block) {
    found.has_headers |= spvp_merge_inst(m, block) != 0;
    if (!ends_function(m, spvp_last(m, block), closes)) continue;
    found.count++;
    found.last = block;
  }
  return found;
}

static bool is_merged(const return_merger* r, spvp_function function, survey ends) {
  if (ends.count != 1) return !ends.count;
  if (!is_return(r->m, spvp_last(r->m, ends.last))) return false;
  if (!r->is_structured || ends.last == spvp_entry_block(r->m, function)) return true;
  const spvp_constructs* all = spvp_get_constructs(r->m, function);
  return all && spvp_subtree(&all->nesting, ends.last).count &&
         !spvp_construct_of(all, ends.last)->header;
}

bool merge_returns(return_merger* r, spvp_function function, bool closes) {
  spvp_module* m = r->m;
  survey ends = survey_ends(m, function, closes);
  if (is_merged(r, function, ends)) return true;
  spvp_type type = spvp_type_of(m, function);
  merging g = {r, m, function, spvp_opcode(m, type) == SpvOpTypeVoid ? 0 : type, .closes = closes};
  if (ends.count > MOST_RETURNS || (g.result && !may_carry(r, type))) return false;
  uint32_t savepoint = spvp_savepoint(m);
  spvp_remove_unreachable(m, function, r->carried);
  spvp_clear(r->carried);
  spvp_clear(r->first_arrival);
  spvp_clear(r->next_arrival);
  if (!closes && !(r->is_structured && ends.has_headers)) {
    merge_unstructured(&g);
  } else if (!merge_structured(&g)) {
    spvp_roll_back(m, savepoint);
    return false;
  }
  return true;
}
