// Solves constraints of the form "this is no more uniform than that" as they are added. Every node
// starts out uniform and can only lose scopes, so all the work is linear in the constraints. Adding
// needs a heap_guard.
#ifndef CORE_HOST_ANALYSIS_UNIFORMITY_SOLVER_H
#define CORE_HOST_ANALYSIS_UNIFORMITY_SOLVER_H

#include "core/host/support/vec.h"

// A set of scopes in which something is uniform, twice over. The low half is what holds. The high
// half is what would hold if the arguments of its function were uniform, so that one call with a
// divergent argument does not spoil the results of the others.
typedef uint8_t scope_set;

enum {
  IN_NO_SCOPE = 0,
  IN_QUAD = 0x11,
  IN_SUBGROUP = 0x33,
  IN_WORKGROUP = 0x77,
  IN_DRAW = 0xFF,
  IN_FACT = 0x0F,
  GIVEN_UNIFORM_ARGUMENTS = 0xF0,
};

// Node 0 is always uniform.
typedef uint32_t node_id;

typedef struct solver_node {
  scope_set scopes;
  scope_set kept;   // those that it has whatever it depends on
  bool is_summary;  // it takes both its halves from the high half of what it depends on
  uint32_t first_user;
} solver_node;

typedef struct solver_edge {
  node_id user;
  uint32_t next;
} solver_edge;

typedef struct solver {
  struct heap* heap;
  VEC(solver_node) nodes;
  VEC(solver_edge) edges;
  word_vec stack;
} solver;

// Forgets all nodes, and keeps the memory.
void solver_reset(solver* s, heap* h);
// The first of some new nodes.
node_id solver_add(solver* s, uint32_t count);
void solver_limit(solver* s, node_id node, scope_set scopes);
void solver_depend(solver* s, node_id user, node_id source);

#endif
