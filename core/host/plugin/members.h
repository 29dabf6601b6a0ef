// What the search for plugins needs of a set's members. The rules in loader.h apply.
#ifndef CORE_HOST_PLUGIN_MEMBERS_H
#define CORE_HOST_PLUGIN_MEMBERS_H

#include "core/host/plugin/loader.h"

bool plugins_contain(const plugin_vec* plugins, const plugin* p);

// Makes `p` a member, unless it is one. Returns it, or NULL.
const plugin* members_add(plugin_set* set, const plugin* p, diag_place place);
// The bare name of the plugin that the installation's index gives for an export, or NULL.
const char* members_indexed_plugin(plugin_set* set, const char* name);
// Returns `e`, which a bare name has found, unless another member's export fits it equally well.
const plugin_export* members_refuse_if_ambiguous(plugin_set* set, const plugin_export* e,
                                                 diag_place place);

#endif
