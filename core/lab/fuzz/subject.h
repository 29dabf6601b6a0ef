// Runs what a campaign tests on one module, and says why it fails.
#ifndef CORE_LAB_FUZZ_SUBJECT_H
#define CORE_LAB_FUZZ_SUBJECT_H

#include "core/lab/system/process.h"
#include "core/pipeline/fuzzing.h"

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

// The exit status of a pipeline that cannot use its input, which is no fault of the pipeline's.
enum { SUBJECT_BAD_INPUT = 3 };

#endif
