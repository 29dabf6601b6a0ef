// Collects what the passes of a run count and hand back, for the caller.
#ifndef CORE_HOST_API_FINDINGS_H
#define CORE_HOST_API_FINDINGS_H

#include "core/host/pipeline/run.h"

// Set `heap` to the run's, and zero the rest.
typedef struct findings {
  struct heap* heap;
  VEC(spvp_pass_result) list;  // in the order in which each first came
  hash_map numbers;            // by kind, pass and name, to an index into `list` plus one
} findings;

pipeline_observer findings_observer(findings* f);

#endif
