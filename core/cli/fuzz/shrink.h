// Finds a short part of a fuzz record whose variant is still interesting.
#ifndef CORE_CLI_FUZZ_SHRINK_H
#define CORE_CLI_FUZZ_SHRINK_H

#include "core/cli/reduce/delta.h"
#include "core/host/pipeline/fuzzing.h"
#include "core/host/support/file.h"

typedef struct shrinking {
  const struct pipeline* pipeline;  // gives the settings of each replay, and holds the kinds
  file_contents original;
  diag_sink* sink;
  void* user;
  // Judges a variant, which `record` replays with no entry left out. Each record that it finds
  // interesting is shorter than the last. The heap is released after the call.
  delta_verdict (*judge)(void* user, heap* h, const fuzz_record* record,
                         const pipeline_result* variant);
} shrinking;

// Judges the whole record first, and goes on only if that is DELTA_INTERESTING. The result is
// DELTA_STOP if the judge said so, or after reporting that memory ran out.
// Needs a heap_guard.
delta_verdict shrink_record(const shrinking* s, const fuzz_record* record, heap* h);

#endif
