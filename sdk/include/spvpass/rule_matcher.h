// A set of rules with a decision tree, which finds the few that may match an instruction in a time
// that does not depend on how many there are. It is a discrimination tree (McCune, "Experiments
// with Discrimination-Tree Indexing and Path Indexing for Term Retrieval", 1992).
//
// A state has the rules whose tests have all passed, and a list of probes. A probe reads an operand
// of a value that was reached earlier, and each key that the operand has may lead to another state.
// The search starts with probe 0 and the operation of the instruction.
#ifndef SPVPASS_RULE_MATCHER_H
#define SPVPASS_RULE_MATCHER_H

#include <spvpass/rules.h>
#include <string.h>

// A path through the tree tests at most this many values. The rest is left to the full match.
enum { SPVP_MATCHER_MAX_DEPTH = 10 };

// A key is an operation, one of these, or the key of an integer or a float.
enum { SPVP_KEY_CONSTANT = 0x30000, SPVP_KEY_SAME_AS_FIRST_OPERAND };

// The next three are linked by their indices, and index 0 is none.
typedef struct spvp_matcher_state {
  uint32_t probe, key;  // that lead here
  uint32_t next_in_bucket, first_probe, first_candidate;
} spvp_matcher_state;

typedef struct spvp_matcher_probe {
  uint32_t parent;  // the depth at which that value was reached
  uint32_t operand, next;
} spvp_matcher_probe;

typedef struct spvp_matcher_candidate {
  uint32_t rule, next;  // in the order of the rules
} spvp_matcher_candidate;

typedef struct spvp_matcher {
  spvp_rule_set set;
  const uint32_t* buckets;  // a hash table of states, whose size is a power of 2
  const spvp_matcher_state* states;
  const spvp_matcher_probe* probes;
  const spvp_matcher_candidate* candidates;
  uint32_t bucket_count, state_count, probe_count, candidate_count;
} spvp_matcher;

// Reads an option of type SPVP_LIST_OF(SPVP_OPTION_TEXT_PATH) as one set of rules, which lasts as
// long as memory from spvp_alloc. With `check`, each rule is also tried on many values. A mistake
// or a wrong rule is reported as an error, and gives NULL.
SPVP_INLINE const spvp_matcher* spvp_read_rules(spvp_module* m, const spvp_value* files,
                                                bool check) {
  return m->host->read_rules(m, files, check);
}

// A file may spell the same bits as -1 or as 255, so try them both zero-extended and sign-extended.
SPVP_INLINE uint32_t spvp_integer_key(uint64_t bits) {
  return (uint32_t)(bits ^ (bits >> 32) * 31) | 1U << 31;
}

// The two zeros share a key, and so does one number at every width.
SPVP_INLINE uint32_t spvp_float_key(double real) {
  float single = real > -1e38 && real < 1e38 && (float)real != 0 ? (float)real : 0;
  uint32_t bits = 0;
  memcpy(&bits, &single, sizeof bits);
  return bits >> 1 | 1U << 31;
}

SPVP_INLINE uint32_t spvp_bucket_(const spvp_matcher* matcher, uint32_t probe, uint32_t key) {
  uint64_t hash = ((uint64_t)probe << 32 | key) * UINT64_C(0x9E3779B97F4A7C15);
  return (uint32_t)(hash >> 40) & (matcher->bucket_count - 1);
}

// The state that a key leads to, or 0.
SPVP_INLINE uint32_t spvp_next_state(const spvp_matcher* matcher, uint32_t probe, uint32_t key) {
  const spvp_matcher_state* states = matcher->states;
  uint32_t at = matcher->buckets[spvp_bucket_(matcher, probe, key)];
  while (at && (states[at].key != key || states[at].probe != probe)) at = states[at].next_in_bucket;
  return at;
}

// A bit for each node of a pattern that also matches with its first two operands swapped.
SPVP_INLINE uint64_t spvp_swappable_nodes(const spvp_rule* rule, const spvp_rule_node* nodes) {
  uint64_t set = 0;
  for (uint32_t i = 0; i <= rule->pattern; i++) {
    set |= (uint64_t)(nodes[i].swapped && !(nodes[i].flags & SPVP_NODE_IN_DEFINITION)) << i;
  }
  return set;
}

// Each subset of the bits of a set, starting with the empty one.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name being declared.
#define spvp_foreach_subset(set, subset) \
  for (uint64_t subset = 0, more_ = 1; more_; more_ = subset = (subset - (set)) & (set))
// NOLINTEND(bugprone-macro-parentheses)

#endif
