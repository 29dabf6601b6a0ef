// Answers spvp_list_enablers from the grammar.
#ifndef CORE_HOST_PLUGIN_ENABLERS_H
#define CORE_HOST_PLUGIN_ENABLERS_H

#include <spvpass/containers.h>

void plugin_list_enablers(spvp_module* m, spvp_inst inst, spvp_list* capabilities,
                          spvp_list* extensions);

#endif
