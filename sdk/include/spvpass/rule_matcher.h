// Reading rule files, and finding the few rules that may match an instruction in a time that does
// not depend on how many there are.
#ifndef SPVPASS_RULE_MATCHER_H
#define SPVPASS_RULE_MATCHER_H

#include <spvpass/constants.h>
#include <spvpass/containers.h>
#include <spvpass/declarations.h>
#include <spvpass/rules.h>
#include <string.h>

typedef struct spvp_rule_request {
  const spvp_value* files;  // an option of type SPVP_LIST_OF(SPVP_OPTION_TEXT_PATH), or NULL
  bool check;               // each rule is also tried on many values
  // The rest says which rules will be applied together, so that a loop among them can be found.
  const spvp_rule_set* built_in;   // the pass's own, which it tries after the files'; or NULL
  const char* const* other_names;  // of those that it has as code, up to a NULL; or NULL
  const spvp_value* disabled;      // a list of the names of rules that it leaves out, or NULL
  uint32_t withheld_flags;         // it applies no rule to floats that needs one of these
} spvp_rule_request;

// Reads the files as one set of rules, which lasts as long as memory from spvp_alloc. It gives NULL
// if there are no files, and after reporting an error: a mistake, a loop, a wrong rule, or a name
// in `disabled` that no rule has.
SPVP_INLINE const spvp_rule_set* spvp_read_rules(spvp_module* m, const spvp_rule_request* request) {
  return m->host->read_rules(m, request);
}

// Adds the rules of such a set that may match the instruction to a list of indices, in their order.
// Types, conditions and the deeper parts of a large pattern are left for the caller to test. A
// recursive lowering is found only in the first run of a pass on a module.
SPVP_INLINE void spvp_find_rules(spvp_module* m, const spvp_rule_set* set, spvp_inst inst,
                                 spvp_list* rules) {
  m->host->find_rules(m, set, inst, rules);
}

// An instruction's operation, as the rules of the set number it. The set may be NULL.
SPVP_INLINE uint32_t spvp_rule_operation(const spvp_module* m, const spvp_rule_set* set,
                                         spvp_inst inst) {
  uint32_t glsl = spvp_glsl_opcode(m, inst);
  uint32_t opcode = spvp_opcode(m, inst);
  for (uint32_t i = 0; set && i < set->private_count; i++) {
    const spvp_private_operation* p = &set->privates[i];
    bool is_it = p->set ? opcode == SpvOpExtInst && spvp_operand(m, inst, 1) == p->number &&
                              !strcmp(spvp_declared_name(m, spvp_operand(m, inst, 0)), p->set)
                        : opcode == p->number;
    if (is_it) return SPVP_PRIVATE(i);
  }
  return glsl ? SPVP_GLSL(glsl) : opcode;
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

// The rest is shared by the host's matcher and by those that the build compiles to C.

SPVP_INLINE void spvp_add_candidate_(spvp_module* m, spvp_list* rules, uint32_t rule) {
  uint32_t at = rules->count;
  while (at && rules->items[at - 1] > rule) at--;
  if (!at || rules->items[at - 1] != rule) spvp_insert(m, rules, at, rule);
}

SPVP_INLINE uint32_t spvp_integer_key_(uint64_t bits) {
  return (uint32_t)(bits ^ (bits >> 32) * 31) | 1U << 31;
}

// The two zeros share a key, and so does one number at every width.
SPVP_INLINE uint32_t spvp_float_key_(double real) {
  float single = real > -1e38 && real < 1e38 && (float)real != 0 ? (float)real : 0;
  uint32_t bits = 0;
  memcpy(&bits, &single, sizeof bits);
  return bits >> 1 | 1U << 31;
}

// The keys of the literals that a constant may match: none, one, or one in each half. A file may
// spell the same bits as -1 or as 255, so an integer is both zero-extended and sign-extended.
SPVP_INLINE uint64_t spvp_literal_keys_(const spvp_module* m, spvp_inst constant) {
  spvp_type type = spvp_scalar_type(m, spvp_type_of(m, constant));
  uint32_t width = spvp_width(m, type);
  uint64_t bits = spvp_operand(m, constant, 0);
  bool is_word = spvp_opcode(m, constant) == SpvOpConstant && width == 32;
  if (!is_word && !spvp_splat_bits(m, constant, &bits)) return 0;
  if (spvp_opcode(m, type) != SpvOpTypeFloat) {
    uint64_t extended = (uint64_t)spvp_sign_extend(bits, width);
    return spvp_integer_key_(bits) |
           (extended == bits ? 0 : (uint64_t)spvp_integer_key_(extended) << 32);
  }
  uint32_t word = (uint32_t)bits;
  float single = 0;
  memcpy(&single, &word, sizeof single);
  double real = single;
  return width == 32 || spvp_lane_real(m, constant, 0, &real) ? spvp_float_key_(real) : 0;
}

#endif
