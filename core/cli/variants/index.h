// The JSON file beside a shader's variants, which says which of them are equal.
#ifndef CORE_CLI_VARIANTS_INDEX_H
#define CORE_CLI_VARIANTS_INDEX_H

#include "core/cli/files/run_files.h"
#include "core/cli/variants/variant_file.h"

// No variant's file has this suffix.
#define VARIANT_INDEX_NAME "index.json"

// Removes the index of an earlier run, which would be wrong about the new files. False after
// reporting why not.
bool variant_index_remove(const char* path, diag_sink* sink);

// Compares the files that the run has written, one for each variant. Two variants are equal if
// their modules and their extra outputs are. False after reporting why not. Needs a heap_guard.
bool variant_index_write(const char* path, const file_run* run, shader_variant_vec variants,
                         heap* h, diag_sink* sink);

#endif
