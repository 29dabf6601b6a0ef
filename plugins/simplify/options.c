// Reads the options of simplify-instructions, once for a pipeline.
#include "plugins/simplify/simplifier.h"

static void check_disabled_names(spvp_module* m, const simplify_options* options) {
  SPVP_VECTOR(const char*) names = {0};
  const spvp_rule_set* own = options->private_rules ? &options->private_rules->set : NULL;
  spvp_foreach_index (m, own ? own->rule_count : 0, i) spvp_append(m, &names, own->rules[i].name);
  spvp_foreach_index (m, shipped_rules.rule_count, i)
    spvp_append(m, &names, shipped_rules.rules[i].name);
  for (const char* const* name = names_of_c_rules; *name; name++) spvp_append(m, &names, *name);
  spvp_foreach_index (m, options->disabled->count, i) {
    const spvp_value* item = options->disabled->items[i];
    uint32_t at = 0;
    while (at < names.count && strcmp(names.items[at], item->string) != 0) at++;
    if (at < names.count) continue;
    const char* near = spvp_nearest_name(m, item->string, names.items, names.count);
    spvp_report_at(m, SPVP_ERROR, item->place, "there is no rule '%s' to disable.%s%s%s",
                   item->string, near ? " Did you mean '" : "", near ? near : "", near ? "'?" : "");
  }
}

// Whether the pattern is one operation on variables that all differ.
static bool matches_every_use(const spvp_rule* rule, const spvp_rule_node* nodes) {
  const spvp_rule_node* root = &nodes[rule->pattern];
  for (uint32_t i = 0; i < root->operand_count; i++) {
    if (root->operands[i] != i || nodes[i].kind != SPVP_NODE_VARIABLE || nodes[i].flags)
      return false;
  }
  return true;
}

static void note_lowerings(spvp_module* m, simplify_options* options) {
  const spvp_rule_set* set = &options->private_rules->set;
  spvp_foreach_index (m, set->rule_count, i) {
    const spvp_rule* rule = &set->rules[i];
    if (!rule->is_lowering || is_disabled(options, rule->name)) continue;
    const spvp_rule_node* nodes = set->nodes + rule->first_node;
    options->has_lowerings = true;
    if (matches_every_use(rule, nodes))
      spvp_push(m, &options->lowered, nodes[rule->pattern].operation);
  }
}

const void* read_options(spvp_module* m) {
  simplify_options* options = spvp_alloc(m, simplify_options, 1);
  if (!options) return NULL;
  const spvp_value* disabled = spvp_get_option(m, "disable");
  *options =
      (simplify_options){.disabled = disabled->count ? disabled : NULL, .counts_rules = true};
  if (!spvp_has_setting(m, SPVP_FLOAT_FAST)) {
    bool regroups = spvp_get_option(m, "regroup-floats")->integer;
    options->withheld_flags = TRANSFORMS | (regroups ? 0 : REASSOCIATES);
  }
  const spvp_value* files = spvp_get_option(m, "rules");
  bool checks = spvp_get_option(m, "check-rules")->integer;
  if (files->count) options->private_rules = spvp_read_rules(m, files, checks);
  if (options->private_rules) note_lowerings(m, options);
  if (options->disabled) check_disabled_names(m, options);
  return options;
}
