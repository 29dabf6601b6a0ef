// merge-function-returns: wraps a body in a loop of one trip, and turns its returns into breaks. A
// return inside other loops stops at each of their merge blocks, where phis say that it is leaving.
// Such a merge block is called a stop here.
//
//   for (...) {                    do {
//     if (a) return 1;               for (...) {
//   }                                  if (a) { is_returning = true; value = 1; break; }
//   return 2;                        }
//                                    if (is_returning) break;
//                                    value = 2;
//                                  } while (false);
//                                  return value;
#include "plugins/fuzz-flow/common.h"

typedef struct plan {
  spvp_module* m;
  const return_merging* given;
  spvp_block entry;
  spvp_type result;   // 0 for void
  spvp_list returns;  // the reachable blocks that return
  spvp_list stops;    // the merge blocks that they pass through
  spvp_map* next;     // for each of both, the next stop; none where the new loop is left
  spvp_map* spares;   // for a type, its first value that is available after the entry block
  spvp_map* listed;   // for a block, its place in the instance's list, from 1
} plan;

static void note_spares(plan* p, spvp_inst parent) {
  spvp_foreach_in (p->m, parent, value) {
    spvp_type type = spvp_type_of(p->m, value);
    // A built-in constant may be out of bounds for this function's stage.
    if (type && !spvp_get(p->spares, type) && !spvp_is(p->m, value, SPVP_EXPORTED)) {
      spvp_put(p->m, p->spares, type, value);
    }
  }
}

// Notes the merge blocks of the loops around a block that returns.
static void follow_return(plan* p, const spvp_constructs* all, spvp_block block, spvp_map* stops) {
  spvp_while (p->m, !spvp_get(p->next, block) && spvp_construct_of(all, block)->loop) {
    spvp_block stop = spvp_merge_block(p->m, spvp_construct_of(all, block)->loop);
    spvp_put(p->m, p->next, block, stop);
    spvp_mark(p->m, stops, stop);
    block = stop;
  }
}

static plan make_plan(spvp_module* m, const return_merging* given) {
  spvp_function function = given->function;
  plan p = {.m = m, .given = given, .entry = spvp_entry_block(m, function)};
  p.next = spvp_new_map(m);
  p.spares = spvp_new_map(m);
  p.listed = spvp_new_map(m);
  if (spvp_opcode(m, spvp_type_of(m, function)) != SpvOpTypeVoid) {
    p.result = spvp_type_of(m, function);
  }
  const spvp_constructs* all = spvp_get_constructs(m, function);
  spvp_map* stops = spvp_new_map(m);
  spvp_foreach_return (m, function, end) {
    if (!is_reachable_block(m, spvp_parent(m, end))) continue;
    spvp_push(m, &p.returns, spvp_parent(m, end));
    follow_return(&p, all, spvp_parent(m, end), stops);
  }
  spvp_foreach_block (m, function, block) {
    if (spvp_get(stops, block)) spvp_push(m, &p.stops, block);
  }
  note_spares(&p, SPVP_GLOBALS);
  note_spares(&p, function);
  note_spares(&p, p.entry);
  const return_stop* listed = given->stops.items;
  for (uint32_t i = 0; i < given->stops.count; i++) spvp_put(m, p.listed, listed[i].block, i + 1);
  return p;
}

// All zeros for a block that the instance leaves out.
static return_stop listed_stop(const plan* p, spvp_block block) {
  uint32_t place = spvp_get(p->listed, block);
  return place ? ((const return_stop*)p->given->stops.items)[place - 1] : (return_stop){0};
}

// The value that the instance gives, or else a spare one; 0 if that does not suit.
static spvp_inst placeholder(const plan* p, spvp_inst given, spvp_type type) {
  if (!given) return spvp_get(p->spares, type);
  spvp_inst home = spvp_parent(p->m, given);
  bool is_available = home == SPVP_GLOBALS || home == p->given->function || home == p->entry;
  return is_available && spvp_type_of(p->m, given) == type ? given : 0;
}

static spvp_inst phi_placeholder(const plan* p, spvp_inst phi) {
  spvp_span values = listed_stop(p, spvp_parent(p->m, phi)).phi_values;
  spvp_inst given = 0;
  for (uint32_t at = 0; at + 1 < values.count; at += 2) {
    if (values.items[at] == phi) given = values.items[at + 1];
  }
  return placeholder(p, given, spvp_type_of(p->m, phi));
}

static spvp_inst find_boolean(spvp_module* m, SpvOp opcode) {
  spvp_foreach_in (m, SPVP_GLOBALS, inst) {
    if (spvp_opcode(m, inst) == opcode && !spvp_has_fact(m, inst, SPVP_FACT_IRRELEVANT))
      return inst;
  }
  return 0;
}

bool propose_merge_returns(spvp_module* m, void* instance) {
  return_merging* t = instance;
  t->function = random_function(m);
  if (!spvp_entry_block(m, t->function)) return false;
  spvp_bool(m, true);
  spvp_bool(m, false);
  plan p = make_plan(m, t);
  if (p.result) t->return_value = spvp_fresh_id(m);
  if (p.stops.count && is_plain_type(m, p.result)) t->any_returnable_value = spvp_zero(m, p.result);
  return_stop* stops = spvp_alloc(m, return_stop, p.stops.count + 1);
  if (!stops) return false;
  spvp_foreach (p.stops, block) {
    spvp_list values = {0};
    spvp_foreach_phi (m, block, phi) {
      if (!is_plain_type(m, spvp_type_of(m, phi))) continue;
      spvp_push_all(m, &values, SPVP_WORDS(phi, spvp_zero(m, spvp_type_of(m, phi))));
    }
    stops[t->stops.count++] =
        (return_stop){block, 0, p.result ? spvp_fresh_id(m) : 0, spvp_list_span(&values)};
  }
  t->stops.items = stops;
  return true;
}

static const char* check_stop(const plan* p, spvp_block block) {
  spvp_module* m = p->m;
  if (spvp_opcode(m, spvp_at_body(m, block).before) != SpvOpBranch) {
    return "the merge block of a loop that returns holds more than phis and a branch";
  }
  return_stop listed = listed_stop(p, block);
  if (listed.block && p->result && !listed.maybe_return_value) {
    return "a merge block needs a fresh id for maybe-return-value";
  }
  spvp_foreach_phi (m, block, phi) {
    if (!phi_placeholder(p, phi)) {
      return "a phi has no placeholder of its type that is available after the entry block";
    }
  }
  return NULL;
}

static const char* check_result(const plan* p) {
  if (!p->given->return_value) return "the function needs a fresh id for return-value";
  if (!p->returns.count) return "the function never returns a value";
  if (!spvp_may_pass_phi(p->m, p->result)) return "no phi may have the function's result type";
  if (p->stops.count && !placeholder(p, p->given->any_returnable_value, p->result)) {
    return "no placeholder of the result type is available after the entry block";
  }
  return NULL;
}

const char* check_merge_returns(spvp_module* m, const void* instance) {
  const return_merging* t = instance;
  if (spvp_opcode(m, t->function) != SpvOpFunction) return "the id is not a function's";
  if (!spvp_is_structured(m)) return "the module's control flow is not structured";
  if (!spvp_plain_successor(m, spvp_entry_block(m, t->function))) {
    return "the entry block does not branch unconditionally";
  }
  if (!find_boolean(m, SpvOpConstantTrue) || !find_boolean(m, SpvOpConstantFalse)) {
    return "the module lacks the boolean constant true or false";
  }
  plan p = make_plan(m, t);
  const char* fault = p.result ? check_result(&p) : NULL;
  for (uint32_t i = 0; i < p.stops.count && !fault; i++) fault = check_stop(&p, p.stops.items[i]);
  if (fault) return fault;
  return spvp_keeps_dominance(m, t->function, p.next) ? NULL : "a new edge would break dominance";
}

// What a block on the way out hands to its next stop.
typedef struct leaving {
  spvp_map *flags, *values;
  spvp_list blocks;
} leaving;

// Gives a phi its operands: first from the blocks that are leaving, then `otherwise` from the rest.
static void fill_phi(const plan* p, const leaving* out, spvp_inst phi, const spvp_map* values,
                     spvp_span old_sources, spvp_inst otherwise) {
  spvp_module* m = p->m;
  spvp_block stop = otherwise ? spvp_parent(m, phi) : 0;
  spvp_list words = {0};
  spvp_foreach (out->blocks, from) {
    if (spvp_get(p->next, from) == stop) spvp_push_edge(m, &words, spvp_get(values, from), from);
  }
  spvp_foreach (old_sources, from) {
    if (spvp_get(p->next, from) != stop) spvp_push_edge(m, &words, otherwise, from);
  }
  spvp_set_edges(m, phi, spvp_list_span(&words));
}

static void extend_phis(const plan* p, const leaving* out, spvp_block stop) {
  spvp_module* m = p->m;
  // They will also run, with other values, on the way out.
  spvp_forget_facts(m, stop);
  spvp_foreach_phi (m, stop, phi) {
    spvp_list words = {0};
    spvp_foreach (out->blocks, from) {
      if (spvp_get(p->next, from) != stop || spvp_plain_successor(m, from) == stop) continue;
      spvp_push_edge(m, &words, phi_placeholder(p, phi), from);
    }
    append_operands(m, phi, spvp_list_span(&words));
    spvp_forget_facts(m, phi);
  }
}

static spvp_inst emit_bound(spvp_module* m, spvp_cursor at, SpvOp opcode, spvp_type type,
                            uint32_t id) {
  spvp_inst inst = spvp_emit(m, at, opcode, type);
  spvp_bind_id(m, inst, id);
  return inst;
}

// Returns the new loop's merge block, which is empty.
static spvp_block add_outer_loop(const plan* p) {
  spvp_module* m = p->m;
  const return_merging* t = p->given;
  spvp_cursor end = spvp_at_end(m, t->function);
  spvp_block body = spvp_plain_successor(m, p->entry);
  spvp_block header = emit_bound(m, spvp_after(m, p->entry), SpvOpLabel, 0, t->outer_header);
  spvp_block exit = emit_bound(m, end, SpvOpLabel, 0, t->outer_return);
  spvp_block latch = emit_bound(m, end, SpvOpLabel, 0, t->unreachable_continue);
  spvp_rename_predecessor(m, p->entry, header);
  spvp_set_branch(m, p->entry, header);
  spvp_emit(m, spvp_at_end(m, header), SpvOpLoopMerge, 0, exit, latch, SpvLoopControlMaskNone);
  spvp_set_branch(m, header, body);
  spvp_set_branch(m, latch, header);
  return exit;
}

static void lead_out(const plan* p, const leaving* out, spvp_block exit) {
  spvp_module* m = p->m;
  spvp_foreach (out->blocks, block) {
    spvp_block next = spvp_get(p->next, block) ? spvp_get(p->next, block) : exit;
    spvp_block onwards = spvp_plain_successor(m, block);
    if (!onwards || onwards == next) {
      spvp_set_branch(m, block, next);
    } else {
      spvp_rewrite(m, spvp_last(m, block), SpvOpBranchConditional, 0, spvp_get(out->flags, block),
                   next, onwards);
    }
  }
}

void apply_merge_returns(spvp_module* m, const void* instance) {
  const return_merging* t = instance;
  plan p = make_plan(m, t);
  const spvp_cfg* before = spvp_get_cfg(m, t->function);
  spvp_inst yes = find_boolean(m, SpvOpConstantTrue);
  leaving out = {.flags = spvp_new_map(m), .values = spvp_new_map(m)};
  spvp_foreach (p.returns, block) {
    spvp_put(m, out.flags, block, yes);
    spvp_put(m, out.values, block, spvp_returned_value(m, spvp_last(m, block)));
  }
  spvp_foreach (p.stops, stop) spvp_mark(m, out.flags, stop);
  spvp_foreach_block (m, t->function, block) {
    if (spvp_get(out.flags, block)) spvp_push(m, &out.blocks, block);
  }
  spvp_foreach (p.stops, stop) {
    extend_phis(&p, &out, stop);
    return_stop ids = listed_stop(&p, stop);
    spvp_cursor top = spvp_at_start(m, stop);
    spvp_put(m, out.flags, stop,
             emit_bound(m, top, SpvOpPhi, spvp_type_of(m, yes), ids.is_returning));
    if (!p.result) continue;
    spvp_put(m, out.values, stop, emit_bound(m, top, SpvOpPhi, p.result, ids.maybe_return_value));
  }
  spvp_inst no = find_boolean(m, SpvOpConstantFalse);
  spvp_foreach (p.stops, stop) {
    spvp_span sources = spvp_predecessors(before, stop);
    fill_phi(&p, &out, spvp_get(out.flags, stop), out.flags, sources, no);
    if (!p.result) continue;
    fill_phi(&p, &out, spvp_get(out.values, stop), out.values, sources,
             placeholder(&p, t->any_returnable_value, p.result));
  }
  spvp_block exit = add_outer_loop(&p);
  lead_out(&p, &out, exit);
  spvp_inst end = spvp_emit(m, spvp_at_end(m, exit), SpvOpReturn, 0);
  if (!p.result) return;
  spvp_inst value = emit_bound(m, spvp_before(m, end), SpvOpPhi, p.result, t->return_value);
  fill_phi(&p, &out, value, out.values, spvp_span_of(NULL, 0), 0);
  spvp_set_return(m, end, value);
}
