// Answers a plugin's request for an analysis. It checks the request, and builds under a guard.
#include "core/host/analysis/builders.h"

typedef struct request {
  ir_module* ir;
  spvp_analysis which;
  spvp_function function;
  const void* snapshot;
} request;

static const void* get(ir_module* ir, spvp_analysis which, spvp_function function) {
  switch (which) {
    case SPVP_ANALYSIS_CFG:
      return analysis_cfg(ir, function);
    case SPVP_ANALYSIS_DOMINATORS:
      return analysis_dominators(ir, function);
    case SPVP_ANALYSIS_CONSTRUCTS:
      return analysis_constructs(ir, function);
    case SPVP_ANALYSIS_LOOPS:
      return analysis_loops(ir, function);
    case SPVP_ANALYSIS_POST_DOMINATORS:
      return analysis_post_dominators(ir, function);
    case SPVP_ANALYSIS_LIVENESS:
      return analysis_liveness(ir, function);
    default:
      return analysis_call_graph(ir);
  }
}

static void serve(void* data) {
  request* r = data;
  r->snapshot = get(r->ir, r->which, r->function);
}

// Most requests are for a snapshot that is cached, which needs no guard.
static const void* cached(ir_module* ir, spvp_analysis which, spvp_function function) {
  if (!analysis_is_of_module(which))
    return snapshot_if_current(ir_function_of(ir, function), which);
  const ir_cache* cache = which == SPVP_ANALYSIS_LIVENESS ? &ir->liveness : &ir->call_graph;
  return cache->epoch == ir->clock ? cache->snapshot : NULL;
}

const void* analysis_for_plugin(ir_module* ir, spvp_analysis which, spvp_function function) {
  if ((!analysis_is_of_module(which) || (which == SPVP_ANALYSIS_LIVENESS && function)) &&
      (which > SPVP_ANALYSIS_LIVENESS || function >= ir->view.handle_bound ||
       spvp_opcode(&ir->view, function) != SpvOpFunction)) {
    ir_fail(ir, "it asked for the analysis of something that is no function");
  }
  if (ir->view.failed) return NULL;
  const void* snapshot = ir->checked ? NULL : cached(ir, which, function);
  if (snapshot) return snapshot;
  request r = {ir, which, function, NULL};
  ir_guard(ir, serve, &r);
  return r.snapshot;
}
