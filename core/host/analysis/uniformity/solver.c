// Passes each loss of a scope on along the edges.
#include "core/host/analysis/uniformity/solver.h"

void solver_reset(solver* s, heap* h) {
  s->heap = h;
  s->nodes.count = s->edges.count = s->stack.count = 0;
  solver_add(s, 1);
  s->nodes.items[0].kept = IN_DRAW;
  // Edge 0 ends a list.
  vec_push(h, &s->edges, (solver_edge){0, 0});
}

node_id solver_add(solver* s, uint32_t count) {
  node_id first = s->nodes.count;
  vec_reserve(s->heap, &s->nodes, count);
  while (count--) s->nodes.items[s->nodes.count++] = (solver_node){.scopes = IN_DRAW};
  return first;
}

static void lower(solver* s, node_id id, scope_set scopes) {
  solver_node* node = &s->nodes.items[id];
  if (node->is_summary) scopes = (scope_set)((scopes & GIVEN_UNIFORM_ARGUMENTS) | scopes >> 4);
  scopes = node->scopes & (scopes | node->kept);
  if (scopes == node->scopes) return;
  node->scopes = scopes;
  if (node->first_user) vec_push(s->heap, &s->stack, id);
}

void solver_limit(solver* s, node_id node, scope_set scopes) {
  lower(s, node, scopes);
  while (s->stack.count) {
    const solver_node* source = &s->nodes.items[vec_pop(&s->stack)];
    for (uint32_t at = source->first_user; at; at = s->edges.items[at].next) {
      lower(s, s->edges.items[at].user, source->scopes);
    }
  }
}

void solver_depend(solver* s, node_id user, node_id source) {
  if (!source) return;
  // A node that has nothing left to lose needs no edge.
  if (s->nodes.items[source].scopes && s->nodes.items[user].scopes) {
    vec_push(s->heap, &s->edges, (solver_edge){user, s->nodes.items[source].first_user});
    s->nodes.items[source].first_user = s->edges.count - 1;
  }
  solver_limit(s, user, s->nodes.items[source].scopes);
}
