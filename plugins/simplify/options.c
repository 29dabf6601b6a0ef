// Reads the options of simplify-instructions and vectorize, once for a pipeline.
#include "plugins/simplify/simplifier.h"

static simplify_options* read_rules(spvp_module* m, spvp_rule_request request) {
  simplify_options* options = spvp_alloc(m, simplify_options, 1);
  if (!options) return NULL;
  request.built_in = &shipped_rules;
  request.other_names = names_of_c_rules;
  request.disabled = spvp_get_option(m, "disable");
  *options = (simplify_options){.private_rules = spvp_read_rules(m, &request),
                                .disabled = request.disabled->count ? request.disabled : NULL,
                                .withheld_flags = request.withheld_flags,
                                .applies_rule_files = request.files};
  return options;
}

const void* read_options(spvp_module* m) {
  spvp_rule_request request = {.files = spvp_get_option(m, "rules"),
                               .check = spvp_get_option(m, "check-rules")->integer};
  if (!spvp_has_setting(m, SPVP_FLOAT_FAST)) {
    bool regroups = spvp_get_option(m, "regroup-floats")->integer;
    request.withheld_flags = TRANSFORMS | (regroups ? 0 : REASSOCIATES);
  }
  return read_rules(m, request);
}

// The rule files are left to simplify-instructions, whose options say which of them may apply.
const void* read_vectorize_options(spvp_module* m) { return read_rules(m, (spvp_rule_request){0}); }
