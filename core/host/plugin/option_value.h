// The values of the options that passes and checks declare.
#ifndef CORE_HOST_PLUGIN_OPTION_VALUE_H
#define CORE_HOST_PLUGIN_OPTION_VALUE_H

#include <spvpass/plugin.h>

#include "core/host/support/arena.h"

// False if `spelling` does not fit the option. A string's value points into it.
bool option_parse(const spvp_option* option, const char* spelling, spvp_value* value);

// What fits, such as "an integer from 1 to 8". Needs a heap_guard.
const char* option_describe(arena* a, const spvp_option* option);

bool option_values_equal(const spvp_value* a, const spvp_value* b, uint32_t count);

#endif
