// The decision tree that finds the rules which may match an instruction. It is a discrimination
// tree (McCune, "Experiments with Discrimination-Tree Indexing and Path Indexing for Term
// Retrieval", 1992).
//
// A state has the rules whose tests have all passed, and a list of probes. A probe reads an operand
// of a value that was reached earlier, and each key that the operand has may lead to another state.
// The search starts with probe 0 and the operation of the instruction.
#ifndef CORE_HOST_RULES_MATCHER_H
#define CORE_HOST_RULES_MATCHER_H

#include <spvpass/rule_matcher.h>

#include "core/host/support/arena.h"

// A path through the tree tests at most this many values. The rest is left to the full match.
enum { MATCHER_MAX_DEPTH = 10 };

// A key is an operation, one of these, or the key of an integer or a float.
enum { MATCHER_KEY_CONSTANT = 0x30000, MATCHER_KEY_SAME_AS_FIRST_OPERAND };

// The next three are linked by their indices, and index 0 is none.
typedef struct matcher_state {
  uint32_t probe, key;  // that lead here
  uint32_t next_in_bucket, first_probe, first_candidate;
} matcher_state;

typedef struct matcher_probe {
  uint32_t parent;  // the depth at which that value was reached
  uint32_t operand, next;
} matcher_probe;

typedef struct matcher_candidate {
  uint32_t rule, next;  // in the order of the rules
} matcher_candidate;

typedef struct spvp_matcher {
  spvp_rule_set set;        // whose `matcher` is this
  const uint32_t* buckets;  // a hash table of states, whose size is a power of 2
  const matcher_state* states;
  const matcher_probe* probes;
  const matcher_candidate* candidates;
  uint32_t bucket_count, state_count;
} spvp_matcher;

// The result lasts as long as the arena's heap. Needs a heap_guard.
const spvp_matcher* rules_build_matcher(arena* a, const spvp_rule_set* set);

// The state that a key leads to, or 0.
uint32_t matcher_next_state(const spvp_matcher* matcher, uint32_t probe, uint32_t key);

// What spvp_find_rules does, in a pass that has run on the module before or has not.
void matcher_find_rules(spvp_module* m, const spvp_rule_set* set, spvp_inst inst, bool has_run,
                        spvp_list* rules);

#endif
