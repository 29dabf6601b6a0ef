// Makes new modules from the parts of a variant_source.
#ifndef CORE_HOST_VARIANT_EXTRACT_H
#define CORE_HOST_VARIANT_EXTRACT_H

#include "core/host/variant/source.h"

// Gives the source a module of its own for the declarations, in which no function has a body. Needs
// a heap_guard.
void variant_separate_declarations(heap* h, variant_source* source);

// A module with the declarations and the live code, under their old ids. A decided branch that
// cannot simply go is kept, and its other targets are empty blocks, for a pass to fold. The source
// is only read, so threads may share it. The result's `view.failed` is set if the code uses a value
// that has been removed or left out. Needs a heap_guard.
ir_module* variant_extract(heap* h, const variant_source* source);

#endif
