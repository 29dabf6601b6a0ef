// Makes variants of one module and writes them with their records, as a batch.
#ifndef CORE_CLI_FUZZ_VARIANTS_H
#define CORE_CLI_FUZZ_VARIANTS_H

#include "core/cli/batch/batch.h"
#include "core/host/pipeline/fuzzing.h"
#include "core/host/support/file.h"

typedef struct variant_run {
  const struct pipeline* pipeline;
  const char* input;
  file_contents module;
  // With a count, `output` and `record` are folders, and files are named after input and seed.
  uint32_t count;
  const char *output, *record;    // the second may be NULL
  uint32_t workers;               // as in a batch
  comparison_tally* comparisons;  // gets what `verify: semantic` decided
  running_action* running;        // as in a batch
  bool checked;
  fuzz_tally* tallies;  // set to the totals, by the index of a kind's binding
} variant_run;

// False if anything failed; the other variants are still written. Needs a heap_guard.
bool make_variants(variant_run* run, heap* h, diag_sink* sink);

// "NAME-SEED", for the files of a variant of the module at `path`. Needs a heap_guard.
const char* variant_name(arena* a, const struct pipeline* p, const char* path, uint32_t variant);

// The files in the folders of a count that make_variants would replace. Needs a heap_guard.
path_vec variant_files_to_replace(const variant_run* run, arena* a);

// Reports that the record cannot replay the variant, if so.
bool variant_is_replayable(const fuzz_run* fuzzing, diag_sink* sink);

#endif
