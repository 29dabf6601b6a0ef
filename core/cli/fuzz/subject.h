// Runs what a campaign tests on one module, and says why it fails.
#ifndef CORE_CLI_FUZZ_SUBJECT_H
#define CORE_CLI_FUZZ_SUBJECT_H

#include "core/cli/system/process.h"
#include "core/host/pipeline/fuzzing.h"

typedef struct subject {
  const struct pipeline* pipeline;  // or NULL, for the command
  path_vec command;
  uint32_t seconds;  // for each run
} subject;

// Runs it, in a process of its own, on the module in a file. Returns NULL if it succeeds, and else
// the cause: one line, which is the same for failures that differ only in ids, numbers and `path`.
// A pipeline runs as that variant, and writes its result to `output` unless that is NULL.
// Needs a heap_guard.
const char* subject_run(const subject* s, arena* a, const char* path, uint32_t variant,
                        const char* output, process_result* result);

// Two ways to fail that are no fault of the subject's: a pipeline could not use its input, or there
// was too little memory.
bool subject_refused_input(const process_result* result);
bool subject_lacked_memory(const process_result* result);

#endif
