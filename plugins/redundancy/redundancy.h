// Redundancy elimination: one walk over a function reuses values that are already computed, and
// memory contents that are already known.
//
//   %a = OpIAdd %int %x %y                %a = OpIAdd %int %x %y
//        OpStore %p %a                         OpStore %p %a
//   %b = OpIAdd %int %y %x       ==>
//   %c = OpLoad %int %p
//   %d = OpIMul %int %b %c                %d = OpIMul %int %a %a
//
// walk.c orders the blocks, values.c finds equal computations, and memory.c follows loads and
// stores.
//
// The order is topological but for back edges, and keeps each loop in one piece. A value is reused
// where its block dominates the current one. Every write that the walk has passed counts as having
// happened, even in another arm of a branch, and a loop's writes count from its header on. That is
// cautious, but nothing has to be undone when the walk leaves a branch.
#ifndef PLUGINS_REDUNDANCY_REDUNDANCY_H
#define PLUGINS_REDUNDANCY_REDUNDANCY_H

#include <spvpass/spvpass.h>

typedef struct walk {
  spvp_module* m;
  const spvp_tree* dominators;  // NULL unless across blocks in a function with several
  spvp_block block;
} walk;

// Whether what was computed in `home` is available in the current block.
static inline bool walk_sees(const walk* w, spvp_block home) {
  return home == w->block || (w->dominators && spvp_tree_contains(w->dominators, home, w->block));
}

// Replaces the instruction by an equal one that is available, or else enters it in the table.
void number_value(const walk* w, spvp_small_map* table, spvp_inst inst);

// Each region of memory has two linked lists through the log: its writes, and all its accesses.
typedef enum chain { WRITES, ACCESSES, CHAIN_COUNT } chain;

// An entry of the log is named by its index plus one, so that 0 means none.
typedef struct log_entry {
  spvp_inst inst;
  spvp_inst pointer;  // 0 for an access that may touch all of its region
  spvp_inst value;    // what the pointer then points to, if that is known
  spvp_block block;
  uint32_t earlier[CHAIN_COUNT];
} log_entry;

typedef struct memory_state {
  bool locals_only;
  SPVP_VECTOR(log_entry) log;
  spvp_map* latest;             // from a pointer to its last load or store in the log
  spvp_map* regions;            // from a local variable to its region
  spvp_map* last[CHAIN_COUNT];  // from a region to the newest entry of each chain
  spvp_list scratch;
  uint32_t forgotten;  // this many entries at the start of the log are no longer to be trusted
} memory_state;

// Logs what an instruction of a loop may write, when the walk enters the loop.
void memory_note_loop_write(const walk* w, memory_state* s, spvp_inst inst);
// Logs the initialisers of the variables in the walk's block, which is a function's first.
void memory_note_initializers(const walk* w, memory_state* s);
// Forwards a load, removes a store that has no effect, or just logs the instruction.
void memory_visit(const walk* w, memory_state* s, spvp_inst inst);

// What the walk takes in. Local variables are always included.
enum { VALUES = 1 << 0, OTHER_MEMORY = 1 << 1, ACROSS_BLOCKS = 1 << 2 };

spvp_status eliminate(spvp_module* m, spvp_function function, uint32_t parts);

spvp_status unify_constants(spvp_module* m);

#endif
