// The cache of analyses. <spvpass/analysis.h> describes the snapshots and has their accessors.
#ifndef CORE_HOST_ANALYSIS_ANALYSIS_H
#define CORE_HOST_ANALYSIS_ANALYSIS_H

#include "core/host/ir/module.h"

// Each is rebuilt if its epoch is stale, and is safe on invalid code: a branch, merge or continue
// target that is no block of the function is no edge. They need a heap_guard.
const spvp_cfg* analysis_cfg(ir_module* ir, spvp_function function);
const spvp_tree* analysis_dominators(ir_module* ir, spvp_function function);
const spvp_constructs* analysis_constructs(ir_module* ir, spvp_function function);
const spvp_loops* analysis_loops(ir_module* ir, spvp_function function);
const spvp_tree* analysis_post_dominators(ir_module* ir, spvp_function function);
const spvp_call_graph* analysis_call_graph(ir_module* ir);
// Given a function, this accepts a snapshot that only edits to other functions have outdated.
const spvp_liveness* analysis_liveness(ir_module* ir, spvp_function function);

// By row, the nearest of a block and its dominators that can only be entered by one of several ways
// out of its own immediate dominator, back edges aside; or 0. That branch's condition holds there.
const spvp_block* analysis_guards(ir_module* ir, spvp_function function);

// Whether every cycle of reachable blocks has one entry, and so is a loop. This is not cached.
bool analysis_is_reducible(ir_module* ir, spvp_function function);

static inline bool analysis_is_of_module(spvp_analysis which) {
  return which == SPVP_ANALYSIS_CALL_GRAPH || which == SPVP_ANALYSIS_LIVENESS;
}

// A snapshot for a plugin: no guard is needed, and a failure gives NULL.
const void* analysis_for_plugin(ir_module* ir, spvp_analysis which, spvp_function function);

// Finishes what a transaction's edits left open and only analyses can see: the order of blocks, new
// variables missing from interfaces, and debug records that no longer hold. Needs no guard.
void analysis_tidy(ir_module* ir);

// Also lists the older variables that new code makes an entry point use, which an optimisation
// never does. Needs no guard.
void analysis_complete_interfaces(ir_module* ir);

// Frees the stale snapshots, which are kept for as long as a pass may be reading them.
void analysis_free_retired(ir_module* ir);

#endif
