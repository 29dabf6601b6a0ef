// The call graph, read off the functions' use lists.
#include "core/host/analysis/builders.h"

typedef struct call_finder {
  ir_module* ir;
  edge* edges;
  uint32_t count;
  uint32_t* last_callee;  // by row
  uint32_t* traits;
} call_finder;

static void add_callers(call_finder* f, spvp_function callee) {
  const spvp_module* m = &f->ir->view;
  uint32_t row = ir_row(f->ir, callee);
  if (spvp_is(m, callee, SPVP_EXPORTED)) f->traits[row] |= SPVP_CALLED_FROM_ENTRY;
  spvp_foreach_use (m, callee, use) {
    spvp_inst user = spvp_user(m, use);
    spvp_function caller = spvp_function_of(m, user);
    if (!caller) {
      f->traits[row] |= SPVP_CALLED_FROM_ENTRY;
      continue;
    }
    if (spvp_construct_of(analysis_constructs(f->ir, caller), spvp_parent(m, user))->continuing) {
      f->traits[row] |= SPVP_CALLED_FROM_CONTINUE;
    }
    uint32_t from = ir_row(f->ir, caller);
    if (f->last_callee[from] != row) f->edges[f->count++] = (edge){from, row};
    f->last_callee[from] = row;
  }
}

// Gives the traits of each function to all that it calls. A row is pushed once for each it gains.
static void spread_traits(arena* scratch, const graph* g, uint32_t* traits) {
  uint32_t* stack = ARENA_RAW(scratch, uint32_t, 3 * (size_t)g->rows);
  uint32_t depth = 0;
  for (uint32_t row = 1; row < g->rows; row++) stack[depth++] = row;
  while (depth) {
    uint32_t row = stack[--depth];
    spvp_span callees = graph_neighbours(g->out, row);
    spvp_foreach (callees, callee) {
      if (traits[row] & ~traits[callee]) stack[depth++] = callee;
      traits[callee] |= traits[row];
    }
  }
}

// Kosaraju and Sharir: in reverse postorder, whatever is still unclaimed and reaches a function
// shares a cycle with it.
static void mark_cycles(arena* scratch, const graph* g, const search* s, uint32_t* traits) {
  uint32_t* component = ARENA_NEW(scratch, uint32_t, g->rows);
  uint32_t* stack = ARENA_RAW(scratch, uint32_t, g->rows);
  for (uint32_t i = 1; i < s->count; i++) {
    uint32_t root = s->order[i];
    uint32_t depth = 0;
    if (!component[root]) component[stack[depth++] = root] = root;
    while (depth) {
      spvp_span callers = graph_neighbours(g->in, stack[--depth]);
      spvp_foreach (callers, caller) {
        if (caller && !component[caller]) component[stack[depth++] = caller] = root;
        if (component[caller] == root) traits[caller] |= SPVP_RECURSIVE;
      }
    }
  }
}

static void* build_call_graph(ir_module* ir) {
  const spvp_module* m = &ir->view;
  arena* scratch = &ir->scratch;
  uint32_t rows = ir->functions.count;
  size_t most_edges = rows;
  spvp_foreach_function (m, function) {
    spvp_foreach_use (m, function, use) most_edges++;
  }
  uint32_t* memory = NULL;
  spvp_call_graph* calls =
      snapshot_new(ir, sizeof *calls, 4 * (size_t)rows + 1 + most_edges, &memory);
  spvp_function* functions = take_words(&memory, rows);
  call_finder f = {ir, ARENA_RAW(scratch, edge, most_edges), 0, ARENA_NEW(scratch, uint32_t, rows),
                   take_words(&memory, rows)};
  spvp_foreach_function (m, function) {
    functions[ir_row(ir, function)] = function;
    add_callers(&f, function);
  }
  // Row 0 leads to every function, so that one search finds them all.
  uint32_t call_count = f.count;
  for (uint32_t row = rows; --row;) {
    if (functions[row]) f.edges[f.count++] = (edge){0, row};
  }
  graph g = graph_build_in(scratch, rows, f.edges, f.count);
  search s = graph_search(scratch, &g, 0);
  spread_traits(scratch, &g, f.traits);
  mark_cycles(scratch, &g, &s, f.traits);

  spvp_function* order = take_words(&memory, rows);
  for (uint32_t i = 1; i < s.count; i++) order[i - 1] = functions[s.order[s.count - i]];
  uint32_t* start = take_words(&memory, (size_t)rows + 1);
  uint32_t skipped = f.count - call_count;
  for (uint32_t row = 1; row <= rows; row++) start[row] = g.out.start[row] - skipped;
  for (uint32_t i = 0; i < call_count; i++) memory[i] = functions[g.out.targets[skipped + i]];
  *calls = (spvp_call_graph){{m, functions, rows}, {order, s.count - 1}, f.traits, start, memory};
  return calls;
}

const spvp_call_graph* analysis_call_graph(ir_module* ir) {
  if (ir->call_graph.snapshot && ir->call_graph.epoch == ir->clock) return ir->call_graph.snapshot;
  arena mark = ir->scratch;
  const spvp_call_graph* calls = snapshot_store(ir, &ir->call_graph, build_call_graph(ir));
  arena_rewind(&ir->scratch, mark);
  return calls;
}
