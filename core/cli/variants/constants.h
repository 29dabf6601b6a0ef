// A module's specialisation constants, as a variant file names them and gives them values. All of
// these need a heap_guard.
#ifndef CORE_CLI_VARIANTS_CONSTANTS_H
#define CORE_CLI_VARIANTS_CONSTANTS_H

#include "core/host/pipeline/document.h"
#include "core/host/pipeline/pipeline.h"

typedef struct spec_constants spec_constants;

// Reads the module as the pipeline would, but runs no plugin. NULL after reporting why not.
const spec_constants* spec_constants_read(arena* a, const pipeline* p, file_contents module,
                                          diag_sink* sink);

// These two fail as the checks in document.h do.

// The SpecId that a key means. A key is a SpecId or the name of a constant.
uint32_t expect_spec_id(const reader* r, const spec_constants* constants, const node* key);
// The bits of a value for the SpecId, which `key` has named.
uint64_t expect_spec_bits(const reader* r, const spec_constants* constants, uint32_t spec_id,
                          const node* key, const node* value);

#endif
