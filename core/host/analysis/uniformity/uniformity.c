// Keeps the constraints in step with the code, and answers questions from their solution.
//
// An edit adds the constraints of the new code, and those of the old code stay. So within a pass an
// answer can only turn from yes to no, which is safe. The next pass starts afresh.
#include "core/host/analysis/uniformity/uniformity.h"

#include "core/host/analysis/analysis.h"
#include "core/host/analysis/uniformity/state.h"

static void turn_to(uniformity* u, spvp_function function) {
  u->function = record_of_function(u, function);
  u->cfg = analysis_cfg(u->ir, function);
  u->dominators = analysis_dominators(u->ir, function);
  u->loops = analysis_loops(u->ir, function);
  u->constructs = u->is_structured ? analysis_constructs(u->ir, function) : NULL;
}

static void describe_function(uniformity* u, spvp_function function) {
  const spvp_module* m = u->m;
  if (!spvp_entry_block(m, function)) return;
  turn_to(u, function);
  u->function->epoch = 0;
  control_describe(u, function);
  values_describe_parameters(u, function);
  // A phi may use a value that comes later, so all loops are found before any use is described.
  spvp_foreach (u->cfg->order, block) {
    spvp_foreach_in (m, block, inst) {
      u->values.items[inst].varies_in = values_find_loop(u, inst);
      u->values.items[inst].is_described = false;
    }
  }
  spvp_foreach (u->cfg->order, block) {
    spvp_foreach_in (m, block, inst) values_describe(u, inst);
  }
  u->function->epoch = u->ir->clock + 1;
}

// False if the users of the instruction, or the control flow, have to be described again too.
static bool describe_edited(uniformity* u, spvp_inst inst) {
  const spvp_module* m = u->m;
  spvp_block block = spvp_parent(m, inst);
  if (spvp_opcode(m, inst) == SpvOpFunctionParameter) return false;
  if (spvp_opcode(m, block) != SpvOpLabel || !spvp_is_reachable(u->cfg, block)) return true;
  bool is_reached_by_all = u->solver.nodes.items[node_of_block(u, block, BLOCK_REACH)].scopes;
  if (control_may_terminate(u, inst) && (is_reached_by_all || !u->function->may_terminate)) {
    return false;
  }
  value_record* record = &u->values.items[inst];
  spvp_block loop = values_find_loop(u, inst);
  spvp_block old = record->varies_in;
  while (old && old != loop) old = loop_outside(u, old);
  if (old != loop) {
    // It varies in a loop where it did not. A user that has been described did not allow for that.
    if (record->node) return false;
    record->varies_in = loop;
  }
  values_describe(u, inst);
  return true;
}

static void follow_edits(uniformity* u) {
  ir_module* ir = u->ir;
  for (spvp_inst inst, previous = 0; (inst = edit_log_next(&u->log, ir)); previous = inst) {
    spvp_function function = inst == previous ? 0 : spvp_function_of(u->m, inst);
    if (!function || !spvp_entry_block(u->m, function)) continue;
    uint64_t epoch = record_of_function(u, function)->epoch;
    if (epoch > ir->clock) continue;
    turn_to(u, function);
    if (epoch <= ir_function_of(ir, function)->cfg_epoch || !describe_edited(u, inst)) {
      describe_function(u, function);
    }
  }
}

// Makes the records of the handles and functions that are new.
static void add_records(uniformity* u) {
  heap* h = u->ir->heap;
  uint32_t added = u->m->handle_bound - u->values.count;
  vec_reserve(h, &u->values, added);
  memset(u->values.items + u->values.count, 0, added * sizeof *u->values.items);
  u->values.count += added;
  while (u->functions.count < u->ir->functions.count) {
    node_id first = solver_add(&u->solver, 2);
    u->solver.nodes.items[first].is_summary = true;
    vec_push(h, &u->functions, (function_record){.summary = first, .calls = first + 1});
  }
}

static void describe_module(uniformity* u) {
  solver_reset(&u->solver, u->ir->heap);
  u->values.count = u->functions.count = 0;
  add_records(u);
  sources_read_module(u);
  spvp_foreach_of (analysis_call_graph(u->ir)->order, function) describe_function(u, function);
  u->is_outdated = false;
}

static uniformity* current_uniformity(ir_module* ir) {
  if (!ir->uniformity) ir->uniformity = heap_zeroed(ir->heap, 1, sizeof *ir->uniformity);
  uniformity* u = ir->uniformity;
  u->ir = ir;
  u->m = &ir->view;
  bool can_update = edit_log_is_complete(&u->log, ir);
  // If memory runs out before the end, the next question starts afresh.
  u->log.is_set = false;
  if (can_update) {
    add_records(u);
    follow_edits(u);
  }
  if (!can_update || u->is_outdated) describe_module(u);
  u->log = edit_log_now(ir);
  return u;
}

// Questions

typedef struct question {
  ir_module* ir;
  spvp_inst value;  // 0 to ask about the flow
  spvp_block block;
  scope_set answer;
} question;

static scope_set scopes_of(const uniformity* u, node_id node) {
  return u->solver.nodes.items[node].scopes;
}

// False if the instruction is not in reachable code. A removal may have changed the control flow
// without leaving an instruction of the function among the edits.
static bool prepare(uniformity* u, spvp_inst inst) {
  spvp_function function = spvp_function_of(u->m, inst);
  if (!function || !spvp_entry_block(u->m, function)) return false;
  if (record_of_function(u, function)->epoch <= ir_function_of(u->ir, function)->cfg_epoch) {
    describe_module(u);
  }
  turn_to(u, function);
  spvp_inst home = spvp_opcode(u->m, inst) == SpvOpLabel ? inst : spvp_parent(u->m, inst);
  return home == function || spvp_is_reachable(u->cfg, home);
}

static scope_set scopes_of_value(uniformity* u, spvp_inst value, spvp_block at) {
  if (spvp_is_global(u->m, value)) return scopes_of(u, node_of_value(u, value));
  if (!prepare(u, value)) return IN_NO_SCOPE;
  spvp_inst branch = spvp_opcode(u->m, value) == SpvOpLabel ? control_deciding_branch(u, value) : 0;
  if (branch) value = branch;
  bool is_block = spvp_opcode(u->m, value) == SpvOpLabel;
  if (is_block ? u->function->is_irreducible : !u->values.items[value].is_described) {
    return IN_NO_SCOPE;
  }
  scope_set scopes = scopes_of(u, is_block ? control_choice(u, value) : node_of_value(u, value));
  if (spvp_parent(u->m, value) == at) return scopes;
  for (spvp_block loop = is_block ? loop_around(u, value) : u->values.items[value].varies_in;
       loop && !is_in_cycle_of(u, loop, at); loop = loop_outside(u, loop)) {
    scopes &= scopes_of(u, node_of_block(u, loop, BLOCK_EXIT));
  }
  return scopes;
}

static void answer(void* data) {
  question* q = data;
  uniformity* u = current_uniformity(q->ir);
  if (q->value) {
    q->answer = scopes_of_value(u, q->value, q->block);
  } else if (prepare(u, q->block)) {
    q->answer =
        scopes_of(u, u->function->calls) & scopes_of(u, node_of_block(u, q->block, BLOCK_FLOW));
  }
}

static scope_set scopes_within(SpvScope scope) {
  if (scope == SpvScopeInvocation) return IN_NO_SCOPE;
  if (scope == SPVP_SCOPE_QUAD) return IN_QUAD;
  if (scope == SpvScopeSubgroup) return IN_SUBGROUP;
  return scope == SpvScopeWorkgroup ? IN_WORKGROUP : IN_DRAW;
}

static bool ask(spvp_module* m, spvp_inst value, spvp_inst at, SpvScope scope) {
  ir_module* ir = ir_of(m);
  if (value >= m->handle_bound || at >= m->handle_bound) {
    ir_fail(ir, "it asked about uniformity with a number that is no handle");
  }
  if (m->failed) return false;
  question q = {ir, value, ir_block_at(ir, at), IN_NO_SCOPE};
  return ir_guard(ir, answer, &q) && !(scopes_within(scope) & IN_FACT & ~q.answer);
}

bool uniformity_of_value(spvp_module* m, spvp_inst value, spvp_inst at, SpvScope scope) {
  if (!value || !ask(m, value, at, scope)) return false;
  // The node of such a pointer speaks of what it points to.
  SpvStorageClass storage = spvp_storage_of(m, value);
  return storage != SpvStorageClassFunction && storage != SpvStorageClassInput;
}

bool uniformity_of_flow(spvp_module* m, spvp_inst at, SpvScope scope) {
  return ask(m, 0, at, scope);
}
