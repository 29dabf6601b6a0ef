// Reads rule files for a plugin.
#ifndef CORE_HOST_PLUGIN_RULE_FILES_H
#define CORE_HOST_PLUGIN_RULE_FILES_H

#include <spvpass/rule_matcher.h>

const spvp_matcher* plugin_read_rules(spvp_module* m, const spvp_value* files, bool check);

#endif
