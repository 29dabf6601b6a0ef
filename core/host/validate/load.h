// Loads a module that is about to be validated.
#ifndef CORE_HOST_VALIDATE_LOAD_H
#define CORE_HOST_VALIDATE_LOAD_H

#include "core/host/codec/input.h"
#include "core/host/validate/validate.h"

// Like input_load. Assembly gets the version of its "; Version:" comment, as a listing must. Edits
// leave that comment stale, so text that is valid only with the target's version gets that one.
bool load_for_target(input* in, heap* h, const void* bytes, size_t size,
                     const validate_options* options, bool preserve_numeric_ids, diag_sink* sink);

#endif
