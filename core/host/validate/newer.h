// Reads what can be read of a module that is newer than the grammar.
#ifndef CORE_HOST_VALIDATE_NEWER_H
#define CORE_HOST_VALIDATE_NEWER_H

#include "core/host/codec/input.h"
#include "core/host/validate/validate.h"

// Like input_load with `keep_unknown`. It also checks what holds whatever the unknown instructions
// mean, so that a module which is damaged or cut short is still refused.
bool load_newer_module(input* in, heap* h, const void* bytes, size_t size,
                       const validate_options* options, diag_sink* sink);

#endif
