// One walk over a function reuses computed values and known memory contents.
//
// Blocks come in an order that is topological but for back edges, with each loop in one piece. A
// value is reused where its block dominates. Every write that the walk has passed counts as having
// happened, and a loop's writes count from its header on, so nothing need be undone on leaving a
// branch.
#ifndef PLUGINS_REDUNDANCY_REDUNDANCY_H
#define PLUGINS_REDUNDANCY_REDUNDANCY_H

#include <spvpass/spvpass.h>

typedef struct walk {
  spvp_module* m;
  const spvp_tree* dominators;  // NULL unless across blocks in a function with several
  spvp_block block;
} walk;

static inline bool walk_sees(const walk* w, spvp_block home) {
  return home == w->block || (w->dominators && spvp_tree_contains(w->dominators, home, w->block));
}

typedef struct value_slot {
  spvp_inst inst;
  uint32_t hash;
} value_slot;

typedef struct value_table {
  value_slot* slots;
  uint32_t count, capacity;
} value_table;

// Replaces the instruction by an equal one that it can see, or else remembers it.
void number_value(const walk* w, value_table* table, spvp_inst inst);

typedef struct memory_state {
  bool locals_only;
  spvp_list log;       // of accesses; see memory.c
  spvp_map* latest;    // from a pointer to its last load or store in the log
  spvp_map* isolated;  // from a local variable to whether anything else can point into it
  spvp_map *last_write, *last_access;  // from a region to the head of that chain in the log
  spvp_list pointers;
  uint32_t epoch_start;  // entries before this one say nothing
} memory_state;

void memory_start(spvp_module* m, memory_state* state);
// Notes what an instruction may write, ahead of the walk.
void memory_foresee(const walk* w, memory_state* state, spvp_inst inst);
// Notes the initialisers of the variables in the walk's block, which is a function's first.
void memory_initialise(const walk* w, memory_state* s);
void memory_forget(memory_state* state);
// Forwards a load, removes a store that has no effect, or just takes note.
void memory_visit(const walk* w, memory_state* state, spvp_inst inst);

// What the walk takes in. Local variables are always included.
enum { VALUES = 1 << 0, OTHER_MEMORY = 1 << 1, ACROSS_BLOCKS = 1 << 2 };

spvp_status eliminate(spvp_module* m, spvp_function function, uint32_t parts);

spvp_status unify_constants(spvp_module* m);

#endif
