// Adding, removing and redirecting edges, with the phis that depend on them.
//
// Changing a phi takes time for each of its edges. A pass that removes many edges into one block
// should change the branches alone, and then call spvp_mend_phis once.
#ifndef SPVPASS_EDGES_H
#define SPVPASS_EDGES_H

#include <spvpass/analysis.h>
#include <spvpass/control_flow.h>
#include <spvpass/semantics.h>

// Which modules may have a phi of some value. Each level allows more than the one before.
typedef enum spvp_phi_support {
  SPVP_PHI_NEVER,
  SPVP_PHI_UNTIL_LEGALIZED,  // an image, a pointer or such: only if a later pass resolves it
  SPVP_PHI_WITH_CAPABILITY,  // a logical pointer that this module's variable pointers cover
  SPVP_PHI_ALWAYS,           // as spvp_may_pass_phi says
} spvp_phi_support;

// For a value, or for a type to ask about any value of it.
SPVP_INLINE spvp_phi_support spvp_phi_support_of(const spvp_module* m, spvp_inst value) {
  return (spvp_phi_support)m->host->phi_support(m, value);
}

// Adds a phi that stands for the value `like`: it has that type, and is NonUniform if that is.
// `edges` holds pairs of a value and a predecessor.
SPVP_INLINE spvp_inst spvp_add_phi(spvp_module* m, spvp_cursor at, spvp_inst like,
                                   spvp_span edges) {
  return m->host->add_phi(m, at, like, edges);
}

// Gives a phi other edges, as pairs of a value and a predecessor.
SPVP_INLINE void spvp_set_edges(spvp_module* m, spvp_inst phi, spvp_span edges) {
  spvp_rewrite_span(m, phi, SpvOpPhi, spvp_type_of(m, phi), edges);
}

// Appends one such pair to a list.
SPVP_INLINE void spvp_push_edge(spvp_module* m, spvp_list* edges, spvp_inst value,
                                spvp_block from) {
  spvp_push_all(m, edges, SPVP_WORDS(value, from));
}

// Tells the phis of `to` that the blocks in `sources` now branch there too. Each phi takes what
// `values` holds for it, or else an undefined value. `values` may be NULL.
SPVP_INLINE void spvp_add_edges(spvp_module* m, spvp_span sources, spvp_block to,
                                const spvp_map* values) {
  m->host->add_edges(m, sources, to, values);
}

// Tells the phis of `to` that `from` no longer branches there. A phi that loses its last edge is
// replaced by an undefined value.
SPVP_INLINE void spvp_remove_edge(spvp_module* m, spvp_block from, spvp_block to) {
  m->host->remove_edge(m, from, to);
}

// Makes `from` branch to `to` wherever it branched to `old`, and updates the phis of both. If the
// edge is new, a phi of `to` takes what it would have got by way of `old`. If `old` is not among
// its predecessors, it takes an undefined value.
SPVP_INLINE void spvp_redirect_edge(spvp_module* m, spvp_block from, spvp_block old,
                                    spvp_block to) {
  m->host->redirect_edge(m, from, old, to);
}

// Puts an empty block on the edge between two blocks, just after `from`, and returns it. It changes
// no merge instruction, so in a shader these edges need further edits to stay structured:
// - an edge out of a conditional branch that has no merge instruction, such as a loop's test;
// - the back edge of a loop that is its own continue target;
// - the edge from a switch to a case that another case falls into.
// To run code only when such a branch is taken, build an `if` before the branch instead.
SPVP_INLINE spvp_block spvp_split_edge(spvp_module* m, spvp_block from, spvp_block to) {
  return m->host->split_edge(m, from, to);
}

// Puts a new block before `block`, and returns it. It takes over every edge into `block` except
// back edges, and any role as an outer construct's merge block or continue target. It has a phi for
// each phi of `block`, and a branch, all with the source line of `origin`. The snapshot may be
// older than other edits, as long as it knows the back edges.
SPVP_INLINE spvp_block spvp_add_preheader(spvp_module* m, const spvp_constructs* constructs,
                                          spvp_block block, spvp_inst origin) {
  return m->host->add_preheader(m, constructs, block, origin);
}

// Dominance

// Whether a value is needed in a block outside the subtree of `root`, such as after a loop.
SPVP_INLINE bool spvp_is_used_outside(const spvp_tree* tree, spvp_block root, spvp_inst value) {
  const spvp_module* m = tree->rows.module;
  spvp_foreach_use (m, value, use) {
    if (!spvp_tree_contains(tree, root, spvp_use_block(m, use))) return true;
  }
  return false;
}

// Whether every value of a function would still dominate its uses with more edges. For each block
// that would gain a successor, `new_edges` holds that successor.
SPVP_INLINE bool spvp_keeps_dominance(spvp_module* m, spvp_function function,
                                      const spvp_map* new_edges) {
  return m->host->keeps_dominance(m, function, new_edges);
}

// New edges that skip some definitions.
typedef struct spvp_shortcut {
  spvp_block join;    // where they lead. It dominates all the uses that they affect.
  spvp_span sources;  // where they come from
  // A value that no phi may carry is computed again at the start of this block, if that is not 0.
  // It dominates those uses too, and nothing that takes a new edge goes on to it.
  spvp_block resume;
  spvp_phi_support least;  // of the values that may get a phi if they cannot be computed again
} spvp_shortcut;

// Restores SSA form after new edges. Each value that no longer dominates its uses gets a phi in the
// join, which is undefined on those edges. `dominators` must know the new edges, and one snapshot
// serves any number of calls. False if some value cannot reach its uses; the function is then half
// repaired, so roll back to a savepoint. `scratch` is a map to work in, which a pass that calls
// this often should reuse. It may be NULL.
SPVP_INLINE bool spvp_repair_ssa(spvp_module* m, const spvp_tree* dominators,
                                 const spvp_shortcut* shortcut, spvp_map* scratch) {
  return m->host->repair_ssa(m, dominators, shortcut, scratch);
}

// Selects in place of phis

// Whether an OpSelect may choose between plain values of this type in this version of SPIR-V.
SPVP_INLINE bool spvp_may_select(const spvp_module* m, spvp_type type) {
  return m->host->may_select(m, type);
}

// The condition with which an OpSelect of `type` chooses by one boolean. Before SPIR-V 1.4 a vector
// is selected by a vector, which this emits at the cursor.
SPVP_INLINE spvp_inst spvp_condition_for(spvp_module* m, spvp_cursor at, spvp_type type,
                                         spvp_inst condition) {
  return m->host->condition_for(m, at, type, condition);
}

#endif
