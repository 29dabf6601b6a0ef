// Makes the variants of one shader in workers, and then their index.
#ifndef CORE_CLI_VARIANTS_MAKE_VARIANTS_H
#define CORE_CLI_VARIANTS_MAKE_VARIANTS_H

#include "core/cli/files/run_files.h"
#include "core/cli/variants/variant_file.h"

// The run has the module in `sole`, a pair of files for each variant, and at least one worker. It
// prints no module, and writes no page. False if anything failed; the other variants are still
// written, but the index is not. Needs a heap_guard.
bool make_shader_variants(const file_run* run, shader_variant_vec variants, const char* index_path,
                          heap* h, diag_sink* sink);

#endif
