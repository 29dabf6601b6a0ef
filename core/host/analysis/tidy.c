// The bookkeeping after a pass that needs analyses. See analysis_tidy.
#include "core/host/analysis/analysis.h"
#include "core/host/ir/debug_opcodes.h"
#include "core/host/ir/edit.h"
#include "core/host/ir/journal.h"
#include "core/host/ir/transaction.h"

// A block that follows its immediate dominator follows them all. That certainly holds if each has
// an earlier, reachable predecessor, which is quicker to see.
static bool blocks_are_ordered(ir_module* ir, spvp_function function) {
  const spvp_cfg* cfg = analysis_cfg(ir, function);
  bool* seen = ARENA_NEW(&ir->scratch, bool, cfg->rows.count);
  spvp_foreach_block (&ir->view, function, block) {
    if (!spvp_is_reachable(cfg, block)) continue;
    bool follows = spvp_rank(cfg, block) == 1;
    spvp_span sources = spvp_predecessors(cfg, block);
    for (uint32_t i = 0; i < sources.count && !follows; i++) {
      follows = seen[ir_row(ir, sources.items[i])];
    }
    if (!follows && !seen[ir_row(ir, spvp_tree_parent(analysis_dominators(ir, function), block))]) {
      return false;
    }
    seen[ir_row(ir, block)] = true;
  }
  return true;
}

static void order_blocks(ir_module* ir, spvp_function function) {
  if (blocks_are_ordered(ir, function)) return;
  spvp_block previous = 0;
  spvp_span order = analysis_constructs(ir, function)->nesting.preorder;
  spvp_foreach (order, block) {
    if (previous) ir_move(ir, block, spvp_after(&ir->view, previous));
    previous = block;
  }
}

static bool is_visible(ir_module* ir, spvp_inst value, spvp_inst carrier, spvp_function function) {
  const spvp_module* m = &ir->view;
  // Records and scopes are no values: they move and go without regard to what names them.
  if (spvp_is(m, value, IR_DEBUG_RECORD) || spvp_parent(m, value) == SPVP_LOCATIONS) return false;
  if (spvp_is_global(m, value)) return true;
  if (spvp_function_of(m, value) != function) return false;
  spvp_block block = spvp_parent(m, carrier);
  if (spvp_parent(m, value) != block) {
    return spvp_is_available(analysis_dominators(ir, function), value, block);
  }
  return ir_precedes(ir, value, carrier);
}

static bool record_holds(ir_module* ir, spvp_inst record, spvp_function function) {
  const spvp_module* m = &ir->view;
  spvp_inst subject = spvp_operand(m, record, RECORD_VALUE);
  SpvOp opcode = spvp_opcode(m, subject);
  debug_opcode kind = ir_debug_opcode(ir, record);
  if (kind == DEBUG_FUNCTION_DEFINITION) return subject == function;
  // Only an instruction that takes a sampled image may name one that OpSampledImage made.
  if (opcode == SpvOpSampledImage) return false;
  if (kind == DEBUG_DECLARE && opcode != SpvOpVariable && opcode != SpvOpFunctionParameter &&
      opcode != SpvOpUntypedVariableKHR && !spvp_is(m, subject, SPVP_DEBUG_INFO)) {
    return false;
  }
  spvp_foreach_reference (m, record, i) {
    if (!is_visible(ir, spvp_operand(m, record, i), spvp_parent(m, record), function)) return false;
  }
  return true;
}

// A function's definition belongs in its entry block, and no non-semantic record may precede a phi
// or a variable.
static spvp_inst carrier_for(ir_module* ir, spvp_inst record, spvp_function function) {
  const spvp_module* m = &ir->view;
  spvp_inst carrier = spvp_parent(m, record);
  spvp_block entry = spvp_entry_block(m, function);
  if (ir_debug_opcode(ir, record) == DEBUG_FUNCTION_DEFINITION &&
      spvp_parent(m, carrier) != entry) {
    return spvp_last(m, entry);
  }
  bool is_early = spvp_opcode(m, carrier) == SpvOpPhi || spvp_opcode(m, carrier) == SpvOpVariable;
  return is_early ? spvp_at_body(m, spvp_parent(m, carrier)).before : carrier;
}

// Whether two DebugValues come from one place in the source, and describe the same part of the same
// variable.
static bool repeats_statement(const ir_module* ir, spvp_inst record, spvp_inst other) {
  const spvp_module* m = &ir->view;
  uint32_t count = spvp_operand_count(m, record);
  if (count != spvp_operand_count(m, other)) return false;
  for (uint32_t i = 0; i < count; i++) {
    if (i != RECORD_VALUE && spvp_operand(m, record, i) != spvp_operand(m, other, i)) return false;
  }
  ir_location a = ir_location_of(ir, record), b = ir_location_of(ir, other);
  return a.line == b.line && a.debug_line == b.debug_line && a.scope == b.scope;
}

// Unrolling can leave a value for each trip with no code between them. Only the last can be seen.
static bool is_superseded(const ir_module* ir, spvp_inst record) {
  enum { MOST_COMPARED = 32 };
  if (ir_debug_opcode(ir, record) != DEBUG_VALUE) return false;
  spvp_inst later = record;
  for (int i = 0; i < MOST_COMPARED && (later = spvp_next(&ir->view, later)); i++) {
    if (repeats_statement(ir, record, later)) return true;
  }
  return false;
}

static void review_records(ir_module* ir, spvp_function function) {
  const spvp_module* m = &ir->view;
  spvp_foreach_inst (m, function, inst) {
    spvp_foreach_in (m, inst, record) {
      spvp_inst carrier = carrier_for(ir, record, function);
      if (carrier && carrier != inst) {
        journal_detach(ir, record);
        journal_attach(ir, record, carrier, 0);
      }
      if (!m->failed && !record_holds(ir, record, function)) ir_remove(ir, record);
    }
    spvp_foreach_in (m, inst, record) {
      if (is_superseded(ir, record)) ir_remove(ir, record);
    }
  }
}

// They would keep their line numbers and scopes alive.
static void drop_unused_locations(ir_module* ir) {
  const spvp_module* m = &ir->view;
  bool* used = ARENA_NEW(&ir->scratch, bool, m->handle_bound);
  for (spvp_inst inst = IR_FIRST_HANDLE; inst < m->handle_bound; inst++) {
    ir_location at = ir->locations[inst];
    if (!spvp_is_removed(m, inst)) used[at.line] = used[at.debug_line] = used[at.scope] = true;
  }
  spvp_foreach_in (m, SPVP_LOCATIONS, location) {
    if (!used[location] && !spvp_is_used(m, location)) ir_remove(ir, location);
  }
}

static bool belongs_in_interface(const spvp_module* m, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(m, inst);
  if (opcode != SpvOpVariable && opcode != SpvOpUntypedVariableKHR) return false;
  if (spvp_parent(m, inst) != SPVP_GLOBALS) return false;
  uint32_t storage = spvp_operand(m, inst, 0);
  return m->version >= SPIRV_VERSION(1, 4) || storage == SpvStorageClassInput ||
         storage == SpvStorageClassOutput;
}

// A variable that an entry point has to list.
typedef struct addition {
  spvp_inst variable;
  struct addition* earlier;  // for the same entry point
} addition;

// The search goes up from each variable, as thousands of entry points may share the same functions.
typedef struct completer {
  ir_module* ir;
  spvp_inst variable;
  spvp_inst* visits;     // for each function and entry point, the variable that last led to it
  addition** additions;  // by entry point, the latest
  spvp_function* pending;
  uint32_t pending_count;
} completer;

static void visit_users(completer* c, spvp_inst used) {
  const spvp_module* m = &c->ir->view;
  spvp_foreach_user (m, used, user) {
    bool is_entry = spvp_opcode(m, user) == SpvOpEntryPoint;
    spvp_inst home = is_entry ? user : spvp_function_of(m, user);
    if (!home || c->visits[home] == c->variable) continue;
    c->visits[home] = c->variable;
    if (is_entry) {
      addition* added = ARENA_RAW(&c->ir->scratch, addition, 1);
      *added = (addition){c->variable, c->additions[home]};
      c->additions[home] = added;
    } else {
      c->pending[c->pending_count++] = home;
    }
  }
}

static void find_additions(completer* c, spvp_inst variable) {
  const spvp_module* m = &c->ir->view;
  c->variable = variable;
  // The entry points that list it already need no visit.
  spvp_foreach_attachment (m, variable, use) c->visits[spvp_user(m, use)] = variable;
  visit_users(c, variable);
  while (c->pending_count) visit_users(c, c->pending[--c->pending_count]);
}

static void extend_interface(ir_module* ir, spvp_inst entry, const addition* latest) {
  const spvp_module* m = &ir->view;
  uint32_t listed = spvp_operand_count(m, entry), count = listed;
  for (const addition* a = latest; a; a = a->earlier) count++;
  uint32_t* words = ARENA_RAW(&ir->scratch, uint32_t, count);
  for (uint32_t i = 0; i < listed; i++) words[i] = spvp_operand(m, entry, i);
  uint32_t at = count;
  for (const addition* a = latest; a; a = a->earlier) words[--at] = a->variable;
  ir_rewrite(ir, entry, SpvOpEntryPoint, 0, spvp_span_of(words, count));
}

static void list_variables(ir_module* ir, spvp_inst first) {
  const spvp_module* m = &ir->view;
  while (first < m->handle_bound && !belongs_in_interface(m, first)) first++;
  if (first == m->handle_bound) return;
  completer c = {.ir = ir,
                 .visits = ARENA_NEW(&ir->scratch, spvp_inst, m->handle_bound),
                 .additions = ARENA_NEW(&ir->scratch, addition*, m->handle_bound),
                 .pending = ARENA_RAW(&ir->scratch, spvp_function, ir->functions.count)};
  for (spvp_inst inst = first; inst < m->handle_bound; inst++) {
    if (belongs_in_interface(m, inst)) find_additions(&c, inst);
  }
  spvp_foreach_in (m, SPVP_ENTRY_POINTS, entry) {
    if (c.additions[entry]) extend_interface(ir, entry, c.additions[entry]);
  }
}

// Whether new code names a variable or a function, so that an entry point may reach more.
static bool reaches_further(const ir_module* ir) {
  const spvp_module* m = &ir->view;
  for (spvp_inst inst = ir_first_new_handle(ir); inst < m->handle_bound; inst++) {
    if (spvp_opcode(m, inst) == SpvOpFunctionCall) return true;
    spvp_foreach_reference (m, inst, i) {
      if (belongs_in_interface(m, spvp_operand(m, inst, i))) return true;
    }
  }
  return false;
}

static void complete_interfaces(void* data) {
  if (reaches_further(data)) list_variables(data, IR_FIRST_HANDLE);
}

void analysis_complete_interfaces(ir_module* ir) { ir_guard(ir, complete_interfaces, ir); }

static void tidy(void* data) {
  ir_module* ir = data;
  const spvp_module* m = &ir->view;
  uint64_t since = ir_begin_epoch(ir);
  spvp_foreach_function (m, function) {
    if (ir_function_of(ir, function)->cfg_epoch > since) order_blocks(ir, function);
    if (ir->has_debug_records && ir_function_of(ir, function)->body_epoch > since) {
      review_records(ir, function);
    }
  }
  if (ir->locations) drop_unused_locations(ir);
  // From SPIR-V 1.4 on, an entry point lists variables of every storage class.
  list_variables(ir, ir_version_was_raised(ir) ? IR_FIRST_HANDLE : ir_first_new_handle(ir));
}

void analysis_tidy(ir_module* ir) { ir_guard(ir, tidy, ir); }
