// The constraints that come from control flow: which branches decide whether a block runs, by which
// edge it is entered, and on which trip a loop is left. These are the sync dependences of Coutinho
// et al., "Divergence analysis and optimizations".
//
// Each block has one block above it. That is its immediate dominator, except for a merge block that
// every path through its construct reaches, which has its header. A chain of such blocks steps over
// whole constructs, so the branches inside them do not count:
//
//   if (uniform) {
//     if (divergent) a(); else b();     The phi of x depends only on `uniform`.
//     x = 1;
//   } else x = 2;
#include "core/host/analysis/analysis.h"
#include "core/host/analysis/graph.h"
#include "core/host/analysis/uniformity/state.h"

typedef struct control {
  uniformity* u;
  // By row.
  bool* terminates;
  spvp_block* rejoins;  // the header whose invocations all come to this merge block
  node_id* last_user;   // of the block's BLOCK_REACH
} control;

static uint32_t row_of(const control* c, spvp_block block) {
  return spvp_row(&c->u->cfg->rows, block);
}

static bool is_forward_edge(const uniformity* u, spvp_block from, spvp_block to) {
  return spvp_is_reachable(u->cfg, from) && spvp_rank(u->cfg, from) < spvp_rank(u->cfg, to);
}

bool control_may_terminate(uniformity* u, spvp_inst inst) {
  SpvOp opcode = spvp_opcode(u->m, inst);
  if (opcode != SpvOpFunctionCall) {
    // A device may end a demoted invocation once no neighbour needs it.
    return opcode == SpvOpDemoteToHelperInvocation || opcode == SpvOpReportIntersectionKHR ||
           opcode == SpvOpIgnoreIntersectionNV || opcode == SpvOpTerminateRayNV;
  }
  spvp_function callee = spvp_callee(u->m, inst);
  if (spvp_opcode(u->m, callee) != SpvOpFunction) return true;
  const function_record* record = record_of_function(u, callee);
  return !record->epoch || record->may_terminate;
}

static void find_ends(control* c) {
  uniformity* u = c->u;
  const spvp_module* m = u->m;
  bool may_terminate = false;
  uint32_t returns = 0;
  spvp_foreach (u->cfg->order, block) {
    spvp_foreach_in (m, block, inst)
      c->terminates[row_of(c, block)] |= control_may_terminate(u, inst);
    spvp_inst end = spvp_last(m, block);
    bool is_return = spvp_has_trait(m, end, SPVP_TRAIT_RETURN);
    returns += is_return;
    may_terminate |=
        c->terminates[row_of(c, block)] || (!spvp_successors(u->cfg, block).count && !is_return &&
                                            spvp_opcode(m, end) != SpvOpUnreachable);
  }
  u->is_outdated |= u->function->is_relied_on && may_terminate && !u->function->may_terminate;
  u->function->may_terminate = may_terminate;
  u->function->has_several_returns = returns > 1;
}

// Orders the targets of branches from the outside in. A header's own merge block comes after every
// other block that a branch can leave its construct for, such as the continue target around it.
static uint32_t nesting_key(const spvp_construct* place) {
  return 2 * place->depth + (place->merge_of && !place->continue_of);
}

static uint32_t outermost_target(const control* c, spvp_block block) {
  const uniformity* u = c->u;
  if (!spvp_is_reachable(u->cfg, block)) return UINT32_MAX;
  spvp_span targets = spvp_successors(u->cfg, block);
  bool ends = !targets.count && spvp_opcode(u->m, spvp_last(u->m, block)) != SpvOpUnreachable;
  uint32_t key = ends || c->terminates[row_of(c, block)] ? 0 : UINT32_MAX;
  spvp_foreach (targets, target) {
    uint32_t other = nesting_key(spvp_construct_of(u->constructs, target));
    if (is_forward_edge(u, block, target) && other < key) key = other;
  }
  return key;
}

static void find_rejoins(control* c) {
  const uniformity* u = c->u;
  spvp_span blocks = u->constructs->nesting.preorder;
  uint32_t* outermost = ARENA_RAW(&u->ir->scratch, uint32_t, u->cfg->rows.count);
  spvp_foreach (blocks, block) outermost[row_of(c, block)] = outermost_target(c, block);
  for (uint32_t i = blocks.count; i--;) {
    spvp_block block = blocks.items[i];
    const spvp_construct* place = spvp_construct_of(u->constructs, block);
    uint32_t key = outermost[row_of(c, block)];
    spvp_block merge = spvp_merge_block(u->m, block);
    if (key > 2 * place->depth && spvp_tree_contains(c->u->dominators, block, merge)) {
      c->rejoins[row_of(c, merge)] = block;
    }
    uint32_t* around = &outermost[row_of(c, place->header)];
    if (place->header && key < *around) *around = key;
  }
}

static spvp_block block_above(const control* c, spvp_block block) {
  spvp_block header = c->rejoins[row_of(c, block)];
  return header ? header : spvp_tree_parent(c->u->dominators, block);
}

static void depend_on_branch(uniformity* u, node_id user, spvp_block block) {
  if (spvp_successors(u->cfg, block).count < 2) return;
  solver_depend(&u->solver, user, node_of_value(u, spvp_last(u->m, block)));
}

// Makes a node depend on all that decides whether those who ran `top` take an edge.
static void depend_on_edge(control* c, node_id user, spvp_block top, spvp_block from,
                           spvp_block to) {
  uniformity* u = c->u;
  depend_on_branch(u, user, from);
  for (spvp_block loop = spvp_loop_of(u->loops, from); loop && !is_in_cycle_of(u, loop, to);
       loop = spvp_tree_parent(&u->loops->nesting, loop)) {
    node_id exit = node_of_block(u, loop, BLOCK_EXIT);
    if (exit == user) break;
    solver_depend(&u->solver, user, exit);
  }
  for (spvp_block block = from; spvp_rank(u->cfg, block) > spvp_rank(u->cfg, top);
       block = block_above(c, block)) {
    if (c->last_user[row_of(c, block)] == user) break;
    c->last_user[row_of(c, block)] = user;
    solver_depend(&u->solver, user, node_of_block(u, block, BLOCK_REACH));
  }
}

static void describe_block(control* c, spvp_block block) {
  uniformity* u = c->u;
  solver* s = &u->solver;
  node_id by_edge = node_of_block(u, block, BLOCK_EDGE);
  node_id reach = node_of_block(u, block, BLOCK_REACH);
  node_id entry = node_of_block(u, block, BLOCK_ENTRY);
  node_id flow = node_of_block(u, block, BLOCK_FLOW);
  spvp_block dominator = spvp_tree_parent(c->u->dominators, block);
  spvp_foreach_of (spvp_predecessors(u->cfg, block), from) {
    if (is_forward_edge(u, from, block)) {
      depend_on_edge(c, by_edge, dominator, from, block);
    } else if (spvp_is_reachable(u->cfg, from)) {
      solver_depend(s, flow, node_of_block(u, from, BLOCK_FLOW));
      depend_on_branch(u, flow, from);
    }
  }
  spvp_block header = c->rejoins[row_of(c, block)];
  if (header) {
    solver_depend(s, entry, node_of_block(u, header, BLOCK_ENTRY));
  } else if (dominator) {
    solver_depend(s, reach, by_edge);
    solver_depend(s, entry, node_of_block(u, dominator, BLOCK_FLOW));
  }
  if (c->terminates[row_of(c, block)] || u->function->is_irreducible) {
    solver_limit(s, reach, IN_NO_SCOPE);
  }
  solver_depend(s, entry, reach);
  solver_depend(s, flow, entry);
}

// The edges of one loop are taken together, so that the blocks above them are visited once.
static void describe_exits(control* c) {
  uniformity* u = c->u;
  VEC(edge) exits = {0};
  spvp_foreach (u->cfg->order, from) {
    spvp_foreach_of (spvp_successors(u->cfg, from), to) {
      for (spvp_block loop = spvp_loop_of(u->loops, from); loop && !is_in_cycle_of(u, loop, to);
           loop = spvp_tree_parent(&u->loops->nesting, loop)) {
        vec_push(u->ir->heap, &exits, (edge){row_of(c, loop), row_of(c, from)});
      }
    }
  }
  graph by_loop = graph_build_in(&u->ir->scratch, u->cfg->rows.count, exits.items, exits.count);
  vec_free(u->ir->heap, &exits);
  spvp_foreach (u->loops->headers, header) {
    spvp_foreach_of (graph_neighbours(by_loop.out, row_of(c, header)), row) {
      depend_on_edge(c, node_of_block(u, header, BLOCK_EXIT), header, u->cfg->rows.blocks[row], 0);
    }
  }
}

void control_describe(uniformity* u, spvp_function function) {
  arena* scratch = &u->ir->scratch;
  uint32_t rows = u->cfg->rows.count;
  control c = {.u = u};
  u->function->is_irreducible = !analysis_is_reducible(u->ir, function);
  arena mark = *scratch;
  c.terminates = ARENA_NEW(scratch, bool, rows);
  c.rejoins = ARENA_NEW(scratch, spvp_block, rows);
  c.last_user = ARENA_NEW(scratch, node_id, rows);
  u->function->block_nodes = solver_add(&u->solver, rows * BLOCK_NODE_COUNT);
  find_ends(&c);
  if (u->constructs) find_rejoins(&c);
  spvp_foreach (u->cfg->order, block) describe_block(&c, block);
  if (u->loops->headers.count) describe_exits(&c);
  arena_rewind(scratch, mark);
}

// Whether an edge can only be reached through one target of a branch.
static bool follows_from(const uniformity* u, spvp_block fork, spvp_block target, spvp_block from,
                         spvp_block to) {
  if (target == to) return from == fork;
  return spvp_predecessors(u->cfg, target).count == 1 &&
         spvp_tree_contains(u->dominators, target, from);
}

// Each arm has one way in. Those who leave an arm in another way do not get here, so they do not
// count.
spvp_inst control_deciding_branch(const uniformity* u, spvp_block block) {
  spvp_block fork = spvp_tree_parent(u->dominators, block);
  spvp_span sources = spvp_predecessors(u->cfg, block);
  spvp_span targets = spvp_successors(u->cfg, fork);
  if (sources.count != 2 || targets.count != 2) return 0;
  for (uint32_t first = 0; first < 2; first++) {
    if (follows_from(u, fork, targets.items[0], sources.items[first], block) &&
        follows_from(u, fork, targets.items[1], sources.items[!first], block)) {
      return spvp_last(u->m, fork);
    }
  }
  return 0;
}

node_id control_choice(uniformity* u, spvp_block block) {
  uint32_t entries = 0, back_edges = 0;
  spvp_foreach_of (spvp_predecessors(u->cfg, block), from) {
    if (spvp_is_reachable(u->cfg, from))
      ++*(is_forward_edge(u, from, block) ? &entries : &back_edges);
  }
  // Invocations that run a header together are on the same trip, so one back edge is no choice.
  if (back_edges > 1) return node_of_block(u, block, BLOCK_FLOW);
  return entries > 1 ? node_of_block(u, block, BLOCK_EDGE) : 0;
}
