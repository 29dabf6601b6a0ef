// The reader of rule files, and the decision tree of what it accepts.
#include "core/host/rules/rules.h"
#include "core/host/rules/matcher.h"
#include "tests/libfuzzer/target.h"

void fuzz_start(void) {}

static void check_rule(const trial* t, const spvp_rule* rule, const spvp_rule_node* nodes) {
  require(t, rule->pattern < rule->node_count && rule->result < rule->node_count,
          "a rule's roots are among its nodes");
  for (uint32_t i = 0; i < rule->node_count; i++) {
    require(t, nodes[i].type < rule->type_count && rule->types[nodes[i].type],
            "each node has a type");
    for (uint32_t k = 0; k < nodes[i].operand_count; k++) {
      require(t, nodes[i].operands[k] < i, "a node comes after its operands");
    }
  }
}

void fuzz_one(trial* t) {
  arena a = {.heap = &t->heap};
  rule_files files;
  rule_text file = {"input.rules", t->bytes, t->size};
  if (!explained(t, rules_read(&a, &file, 1, NULL, &t->sink, &files))) return;
  const spvp_rule_set* set = &rules_build_matcher(&a, &files.set)->set;
  for (uint32_t i = 0; i < set->rule_count; i++) {
    check_rule(t, &set->rules[i], set->nodes + set->rules[i].first_node);
  }
}
