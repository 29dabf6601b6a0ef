// Running a pipeline for what its fuzz steps do.
#ifndef CORE_HOST_PIPELINE_FUZZING_H
#define CORE_HOST_PIPELINE_FUZZING_H

#include "core/host/fuzz/fuzzer.h"
#include "core/host/pipeline/run.h"

// A zeroed one is valid. What it gets is on the job's heap.
typedef struct fuzz_run {
  uint32_t variant;  // added to each step's seed
  // Replayed in place of the pipeline's steps, leaving out the entries that do not apply.
  const fuzz_record* candidate;

  fuzz_record record;      // what was applied
  bool has_other_changes;  // a pass changed the module too, so the record does not tell it all
  fuzz_tally* tallies;     // by the index of a kind's binding; NULL if no fuzz step ran
} fuzz_run;

// Like pipeline_run.
bool pipeline_fuzz(const pipeline* p, const pipeline_job* job, fuzz_run* fuzzing,
                   pipeline_result* result);

#endif
