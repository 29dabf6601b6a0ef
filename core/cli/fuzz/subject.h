// Runs what a campaign tests on one module, and says why it fails.
#ifndef CORE_CLI_FUZZ_SUBJECT_H
#define CORE_CLI_FUZZ_SUBJECT_H

#include "core/cli/batch/batch.h"
#include "core/cli/system/process.h"

typedef struct subject {
  packed_pipeline pipeline;  // or zero, for the command
  path_vec command;
  uint32_t seconds;               // for each run
  comparison_tally* comparisons;  // gets what `verify: semantic` decided; may be NULL
  // Runs the pipeline. It is started when it is first needed, and lasts until subject_close.
  struct subject_worker* worker;
} subject;

void subject_transfer(archive* ar, subject* s);
void subject_close(subject* s);

typedef enum subject_verdict {
  SUBJECT_PASSED,
  SUBJECT_FAILED,
  // These two are no fault of the subject's.
  SUBJECT_REFUSED_INPUT,
  SUBJECT_LACKED_MEMORY,
} subject_verdict;

typedef struct subject_result {
  subject_verdict verdict;
  process_result process;
} subject_result;

// Runs it, in another process, on the module in a file. Returns NULL if it succeeds, and else the
// cause: one line, which is the same for failures that differ only in ids, numbers and `path`.
// A pipeline runs as that variant, and writes its result to `output` unless that is NULL.
// Needs a heap_guard.
const char* subject_run(subject* s, arena* a, const char* path, uint32_t variant,
                        const char* output, subject_result* result);

#endif
