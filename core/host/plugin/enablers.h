// Answers a plugin's questions about capabilities and extensions from the grammar.
#ifndef CORE_HOST_PLUGIN_ENABLERS_H
#define CORE_HOST_PLUGIN_ENABLERS_H

#include <spvpass/containers.h>

void plugin_list_enablers(spvp_module* m, spvp_inst inst, spvp_list* capabilities,
                          spvp_list* extensions);

bool plugin_grammar_shows_capability(spvp_module* m, SpvCapability capability);
bool plugin_grammar_shows_extension(spvp_module* m, const char* name);

SpvCapability plugin_capability_named(spvp_module* m, const char* name, size_t length);

#endif
