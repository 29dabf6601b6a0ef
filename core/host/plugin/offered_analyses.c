// Runs and caches the analyses that plugins offer. Each result has memory of its own, which stands
// in for the asking pass's while the analysis runs.
#include "core/host/plugin/offered_analyses.h"

#include <string.h>

#include "core/host/ir/transaction.h"
#include "core/host/plugin/state.h"

typedef struct offered_result {
  const plugin_export* analysis;
  const void* value;  // NULL while it is being computed, and after a failure
  uint64_t epoch;
  bool is_running, has_read_module;
  arena memory;
  pooled_map* maps;
  struct offered_result* next;  // of the same function, or among the retired ones
} offered_result;

typedef struct offered_cache {
  VEC(offered_result*) by_row;  // of a function; row 0 has the results for the whole module
  offered_result* retired;
} offered_cache;

// The name may start with the plugin's and a colon.
static const plugin_export* analysis_of(const plugin* p, const char* name) {
  size_t length = strlen(p->name);
  if (!strncmp(name, p->name, length) && name[length] == ':') name += length + 1;
  return plugin_export_named(p, EXPORT_ANALYSIS, name);
}

// NULL after failing the pass.
static const plugin_export* find_analysis(ir_module* ir, const char* name) {
  const invocation* call = ir->plugin_state->call;
  const plugin_export* found = NULL;
  for (uint32_t i = 0; i < call->provider_count; i++) {
    const plugin_export* e = analysis_of(call->providers[i], name);
    if (e && found) {
      ir_fail(ir, "it asked for the analysis '%s', which could be '%s:%s' or '%s:%s'", name,
              found->plugin->name, name, e->plugin->name, name);
      return NULL;
    }
    if (e) found = e;
  }
  if (!found) {
    ir_fail(ir,
            "it asked for the analysis '%s', which no loaded plugin offers. List the plugin that "
            "does under `plugins`",
            name);
  }
  return found;
}

static bool is_current(const ir_module* ir, const offered_result* r, spvp_function function) {
  if (!r->value) return false;
  if (r->has_read_module) return r->epoch == ir->clock;
  const ir_function* record = ir_function_of(ir, function);
  return r->epoch >= record->body_epoch && r->epoch >= record->cfg_epoch &&
         r->epoch >= ir->globals_epoch;
}

typedef struct request {
  ir_module* ir;
  const plugin_export* analysis;
  spvp_function function;
  offered_result* result;
} request;

// Finds a result that is current or running, or else makes a blank one.
static void find_result(void* data) {
  request* q = data;
  ir_module* ir = q->ir;
  plugin_state* state = ir->plugin_state;
  if (!state->offered) state->offered = heap_zeroed(ir->heap, 1, sizeof *state->offered);
  offered_cache* cache = state->offered;
  uint32_t row = q->function ? ir_row(ir, q->function) : 0;
  while (cache->by_row.count <= row) vec_push(ir->heap, &cache->by_row, NULL);
  offered_result** link = &cache->by_row.items[row];
  while (*link && (*link)->analysis != q->analysis) link = &(*link)->next;
  offered_result* old = q->result = *link;
  if (old && (old->is_running || is_current(ir, old, q->function))) return;
  q->result = *link = heap_zeroed(ir->heap, 1, sizeof **link);
  q->result->analysis = q->analysis;
  if (!old) return;
  // The pass may still be reading the stale one.
  q->result->next = old->next;
  old->next = cache->retired;
  cache->retired = old;
}

// Makes the analysis the running export, so that messages name it and it gets memory of its own.
static void enter(ir_module* ir, const plugin_export* analysis, invocation* call) {
  plugin_state* state = ir->plugin_state;
  *call = *state->call;
  call->plugin = analysis->plugin->name;
  call->prepared = NULL;
  call->counters = NULL;
  *state = (plugin_state){.call = call,
                          .role = export_kind_name(EXPORT_ANALYSIS),
                          .name = analysis->name,
                          .handle_checks = state->handle_checks,
                          .scratch.heap = ir->heap,
                          .next_map = &state->maps,
                          .offered = state->offered};
}

static void compute(ir_module* ir, offered_result* r, spvp_function function) {
  plugin_state* state = ir->plugin_state;
  plugin_state asker = *state;
  invocation call;
  enter(ir, r->analysis, &call);
  state->analysed = function;
  r->is_running = true;
  bool was_writable = ir_set_writable(ir, false);
  const spvp_offered_analysis* offer = &r->analysis->analysis;
  const void* value =
      function ? offer->compute_function(&ir->view, function) : offer->compute(&ir->view);
  if (!value) ir_fail(ir, "it gave no result");
  if (ir->view.failed && !state->errors) plugin_say(ir, SPVP_ERROR, 0, ir->failure);
  ir_set_writable(ir, was_writable);
  r->is_running = false;
  r->value = ir->view.failed ? NULL : value;
  r->epoch = ir->clock;
  r->has_read_module = !function || state->has_read_module;
  r->memory = state->scratch;
  r->maps = state->maps;
  asker.errors += state->errors;
  *state = asker;
}

const void* offered_get(spvp_module* m, const char* name, spvp_function function) {
  ir_module* ir = ir_of(m);
  plugin_count_call(ir);
  const plugin_export* analysis = m->failed ? NULL : find_analysis(ir, name ? name : "");
  if (!analysis) return NULL;
  if (analysis->analysis.compute) {
    function = 0;
  } else if (function >= m->handle_bound || spvp_opcode(m, function) != SpvOpFunction ||
             !spvp_entry_block(m, function)) {
    ir_fail(ir, "it asked for the analysis '%s' of something that is no function with a body",
            name);
    return NULL;
  }
  request q = {ir, analysis, function, NULL};
  if (!ir_guard(ir, find_result, &q)) return NULL;
  if (q.result->is_running) {
    ir_fail(ir, "it asked for the analysis '%s', which is waiting for this one", name);
  } else if (!q.result->value) {
    compute(ir, q.result, function);
  }
  plugin_state* state = ir->plugin_state;
  state->has_read_module |= q.result->has_read_module || function != state->analysed;
  return q.result->value;
}

void offered_free_retired(ir_module* ir) {
  offered_cache* cache = ir->plugin_state->offered;
  while (cache && cache->retired) {
    offered_result* r = cache->retired;
    cache->retired = r->next;
    arena_release(&r->memory);
    for (pooled_map *map = r->maps, *next; map; map = next) {
      next = map->next;
      heap_free(ir->heap, map->map.entries);
      heap_free(ir->heap, map);
    }
    heap_free(ir->heap, r);
  }
}
