// Running one case file: its pipeline in checked mode, then its expectations.
#ifndef CORE_CLI_CASES_RUN_H
#define CORE_CLI_CASES_RUN_H

#include "core/cli/cases/case_file.h"
#include "core/host/pipeline/run.h"

// Everything is on the heap, and zero if the case did not get that far.
typedef struct case_result {
  case_file file;
  word_vec input;
  pipeline_result output;
  const char* listing;  // the output, as the patterns saw it
} case_result;

// `source` is the text of the file at `path`. False after reporting why the case fails; the
// pipeline's own messages are passed on only then. `watcher` may be NULL. Needs no heap_guard.
bool case_run(case_result* result, heap* h, const char* path, const char* source,
              const pipeline_config* config, const pipeline_observer* watcher, diag_sink* sink);

#endif
