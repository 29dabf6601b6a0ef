// What the rules that simplify a function's control flow share.
//
// The rules run in sweeps over the blocks. They learn about edges from use lists, which are always
// current, so a function with nothing to simplify costs no analysis.
#ifndef PLUGINS_CONTROL_FLOW_FLOW_H
#define PLUGINS_CONTROL_FLOW_FLOW_H

#include <spvpass/spvpass.h>

typedef struct flow {
  spvp_module* m;
  spvp_function function;
  bool is_structured;
  uint32_t max_speculated;
  spvp_map* scratch;
  spvp_list words;
  const spvp_constructs* constructs;  // see place_of
  bool changed;                       // in this round
  bool lost_edges;                    // so blocks may be unreachable, and phis stale
} flow;

// How a block is reached, and what headers say of it.
typedef struct entrances {
  uint32_t edges;                   // a switch has one for each case
  spvp_inst branch;                 // of one of them
  spvp_inst merge_of, continue_of;  // merge instructions
} entrances;

static inline entrances entrances_of(const spvp_module* m, spvp_block block) {
  entrances found = {0};
  spvp_foreach_use (m, block, use) {
    spvp_inst user = spvp_user(m, use);
    if (spvp_is(m, user, SPVP_TERMINATOR)) {
      found.edges++;
      found.branch = user;
    } else if (spvp_opcode(m, user) != SpvOpPhi) {
      *(spvp_use_index(m, use) ? &found.continue_of : &found.merge_of) = user;
    }
  }
  return found;
}

static inline bool has_role(entrances e) { return e.merge_of || e.continue_of; }

// The terminator that leads to a block that has one edge and no role; else 0.
static inline spvp_inst sole_entrance(const spvp_module* m, spvp_block block) {
  spvp_inst branch = 0;
  spvp_foreach_use (m, block, use) {
    spvp_inst user = spvp_user(m, use);
    if (spvp_opcode(m, user) == SpvOpPhi) continue;
    if (branch || !spvp_is(m, user, SPVP_TERMINATOR)) return 0;
    branch = user;
  }
  return branch;
}

// Where a block goes unconditionally, or 0.
static inline spvp_block sole_successor(const spvp_module* m, spvp_block block) {
  spvp_inst end = spvp_last(m, block);
  return spvp_opcode(m, end) == SpvOpBranch ? spvp_operand(m, end, 0) : 0;
}

// A block's constructs when a sweep first asked. Rules only remove constructs or move the ends of
// those that they have been past, so a header that is named here and still is one is the innermost.
static inline const spvp_construct* place_of(flow* f, spvp_block block) {
  static const spvp_construct nowhere;
  if (!f->constructs) f->constructs = spvp_get_constructs(f->m, f->function);
  return f->constructs ? spvp_construct_of(f->constructs, block) : &nowhere;
}

// branches.c
void fold_branch(flow* f, spvp_block block);
// Whether each edge to a header's merge block is its own, or is the plain end of one of its arms.
bool arms_end_plainly(flow* f, spvp_block header);

// blocks.c
void remove_trivial_phis(flow* f, spvp_block block);
void absorb_successors(flow* f, spvp_block block);

#endif
