// The steps from which a loop's replacement is put together. Each continues at `tail`.
#ifndef PLUGINS_LOOPS_EXPANSION_H
#define PLUGINS_LOOPS_EXPANSION_H

#include "plugins/loops/loop.h"

// The operand that a new phi of a loop header takes along the back edge, after the entering edge.
enum { BACK_EDGE_VALUE = 2 };

typedef struct expansion {
  loop* l;
  spvp_module* m;
  spvp_block entry, exit;
  spvp_block tail;     // the open block that leads to the next trip
  spvp_map* incoming;  // the value of each of the header's phis in the next trip
  spvp_list outputs;   // the merge block's phis, then the escaping values
  uint32_t merge_phis;
  spvp_list exits;  // for each edge to `exit`: its block, then the value of each output
} expansion;

static inline spvp_block add_block(expansion* e) {
  return spvp_add_block(e->m, spvp_before(e->m, e->exit));
}

static inline spvp_cursor end_of(const expansion* e, spvp_block block) {
  return spvp_located(spvp_at_end(e->m, block), spvp_last(e->m, e->l->header));
}

// The latest copy of one of the loop's instructions or blocks. Anything else stands for itself.
static inline spvp_inst copy_of(const expansion* e, spvp_inst original) {
  return spvp_mapped(e->l->copies, original);
}

// The loop must be described, and its escaping values found.
expansion expansion_begin(loop* l);
// Removes the loop. What cannot be reached is left for the caller.
void expansion_finish(expansion* e);

// Opens a loop that merges at `exit`, and whose continue target nothing leads to. Gives its header.
spvp_block expansion_wrap(expansion* e);
// Simulates the next trip and copies it. False if it is the last.
bool expansion_copy_trip(expansion* e);
// Copies the loop as a loop, through the substitutions in `copies`. Its merge block becomes `tail`.
void expansion_copy_loop(expansion* e);
// Makes the end of that copy the end of the whole.
void expansion_leave_loop(expansion* e);
// Sets `incoming` to what the latest copy passes along its back edge.
void expansion_carry_values(expansion* e);
// Adds a phi for the value `like` at the start of a block.
spvp_inst expansion_add_phi(expansion* e, spvp_block block, spvp_inst like, spvp_span edges);

#endif
