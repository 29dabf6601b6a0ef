// Tells the caller of a run about each pass, through the `observe` of its options.
#ifndef CORE_HOST_API_PROGRESS_H
#define CORE_HOST_API_PROGRESS_H

#include "core/host/pipeline/run.h"

typedef struct progress_listener {
  const spvp_run_options* options;
  uint32_t stage;  // as in spvp_progress
} progress_listener;

pipeline_observer progress_observer(progress_listener* listener);

#endif
