// Fuzzes a corpus, runs a subject on each variant, and keeps and shrinks the failures by cause.
#ifndef CORE_CLI_FUZZ_CAMPAIGN_H
#define CORE_CLI_FUZZ_CAMPAIGN_H

#include "core/cli/files/mirror.h"
#include "core/cli/fuzz/subject.h"
#include "core/cli/system/progress.h"

typedef struct campaign_cause {
  const char* text;
  const char* folder;
  uint32_t failures;
} campaign_cause;

typedef struct campaign {
  const struct pipeline* fuzzing;
  struct subject subject;
  struct corpus corpus;  // variant N is made from input N, modulo the number of inputs
  const char* folder;    // gets a folder for each cause
  uint32_t count;        // of variants
  uint32_t budget;  // seconds after which no variant is started, and as many for shrinking; or 0
  uint32_t keep;    // how many failures of each cause are kept
  uint32_t workers;
  comparison_tally* comparisons;  // gets what `verify: semantic` decided
  progress_bar bar;

  // What it found.
  uint32_t tested, skipped;  // variants; those of an invalid module are skipped
  uint32_t unjudged;  // variants whose run lacked memory, which says nothing about the subject
  VEC(campaign_cause) causes;
} campaign;

// False after reporting why it could not go on. Needs a heap_guard.
bool campaign_run(campaign* c, arena* a, diag_sink* sink);

#endif
