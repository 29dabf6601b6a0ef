// The results that callers keep and free.
#ifndef CORE_HOST_API_OUTPUT_H
#define CORE_HOST_API_OUTPUT_H

#include <spvpass/tools.h>

// Copies bytes to a block for an spvp_output or an spvp_listing. NULL if memory is lacking.
void* output_copy(spvp_allocator allocator, const void* bytes, size_t size);

#endif
