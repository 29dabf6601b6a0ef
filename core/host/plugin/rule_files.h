// Reads rule files for a plugin.
#ifndef CORE_HOST_PLUGIN_RULE_FILES_H
#define CORE_HOST_PLUGIN_RULE_FILES_H

#include "core/host/rules/matcher.h"

const spvp_rule_set* plugin_read_rules(spvp_module* m, const spvp_rule_request* request);
void plugin_find_rules(spvp_module* m, const spvp_rule_set* set, spvp_inst inst, spvp_list* rules);

#endif
