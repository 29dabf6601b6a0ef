// What the rules that simplify a function's control flow share.
//
// The rules run in sweeps over the blocks. They learn about edges from use lists, which are always
// current, so most changes cost no new analysis.
#ifndef PLUGINS_CONTROL_FLOW_FLOW_H
#define PLUGINS_CONTROL_FLOW_FLOW_H

#include <spvpass/spvpass.h>

// The groups of rules that a pass can choose.
enum { JOIN = 1 << 0, FOLD = 1 << 1, FLATTEN = 1 << 2, RESHAPE = 1 << 3 };

typedef struct flow {
  spvp_module* m;
  spvp_function function;
  uint32_t rules;
  bool is_structured;
  spvp_map *scratch, *marks;
  uint32_t max_speculated, max_in_loops;
  const spvp_liveness*
      live;                 // from before the first sweep; NULL unless the target states registers
  const spvp_loops* loops;  // once the sweep that flattens has needed them
  spvp_map* branching;      // see find_branching_loops
  spvp_list words;
  const spvp_constructs* constructs;  // see constructs_of
  bool lost_edges;                    // Some blocks may have become unreachable.
  bool stale_phis;                    // Some phis name blocks that have been removed.
} flow;

// The edges into a block, and its roles: being the merge block or the continue target of a header.
typedef struct entrances {
  uint32_t edges;                   // a switch has one for each case
  spvp_inst branch;                 // of one of them
  spvp_inst merge_of, continue_of;  // merge instructions
} entrances;

// Counting stops, with the roles unknown, once there are more edges than `most`.
static inline entrances entrances_of(const spvp_module* m, spvp_block block, uint32_t most) {
  entrances found = {0};
  spvp_foreach_use (m, block, use) {
    spvp_inst user = spvp_user(m, use);
    if (spvp_is(m, user, SPVP_TERMINATOR)) {
      found.branch = user;
      if (++found.edges > most) break;
    } else if (spvp_opcode(m, user) != SpvOpPhi) {
      *(spvp_use_index(m, use) == SPVP_CONTINUE_LABEL ? &found.continue_of : &found.merge_of) =
          user;
    }
  }
  return found;
}

// Whether a phi shows that the block has several edges, which is quicker than counting them.
static inline bool is_known_join(const flow* f, spvp_block block) {
  return spvp_has_phis(f->m, block) && spvp_incoming_count(f->m, spvp_first(f->m, block)) > 1 &&
         !f->lost_edges && !f->stale_phis;
}

static inline bool has_role(entrances e) { return e.merge_of || e.continue_of; }

// The constructs as they were when the sweep first asked. The sweep meets outer headers first and
// changes a construct only at its header or from outside, so a block placed directly under the
// current header is still there.
static inline const spvp_constructs* constructs_of(flow* f) {
  if (!f->constructs) f->constructs = spvp_get_constructs(f->m, f->function);
  return f->constructs;
}

static inline const spvp_construct* around(flow* f, spvp_block block) {
  return spvp_construct_of(constructs_of(f), block);
}

// sweeps.c
spvp_status apply_rules(spvp_module* m, spvp_function function, uint32_t rules);

// The rules. Those that take a block do nothing where they do not apply.

// blocks.c
void remove_trivial_phis(flow* f, spvp_block block);
void join_successors(flow* f, spvp_block block);
void bypass_empty_blocks(flow* f);

// branches.c
void fold_branch(flow* f, spvp_block block);
void follow_lost_edges(flow* f, spvp_block block);
void canonicalize_branch(flow* f, spvp_block block);
// True if it decided any.
bool decide_repeated_conditions(flow* f);

// constructs.c
void simplify_construct(flow* f, spvp_block header);
// Whether each edge to a header's merge block is its own, or is the plain end of one of its arms.
bool arms_end_plainly(flow* f, spvp_block header);

// One side of a branch: a chain of blocks with no other way in.
typedef struct arm {
  spvp_block first;
  spvp_block end;  // the join's predecessor, which for an empty arm is the branch's own block
  spvp_block join;
} arm;

// speculation.c. A cost counts the operations of a GPU that works on one component at a time.
void prepare_speculation(flow* f);
uint32_t cost_of(const spvp_module* m, spvp_inst inst);
// The most that the two arms of a block's branch may cost anywhere.
uint32_t allowance_of(const flow* f, spvp_block block);
// Whether they may cost that much in the place where the block stands.
bool is_cheap_enough(flow* f, spvp_block block, uint32_t cost);
bool fits_registers(const flow* f, spvp_block block, arm first, arm second);

// flatten.c
void flatten_branch(flow* f, spvp_block block);

#endif
