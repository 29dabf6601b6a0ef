// Tells the caller of a run about each pass, through the `observe` of its options.
#ifndef CORE_HOST_API_PROGRESS_H
#define CORE_HOST_API_PROGRESS_H

#include "core/host/pipeline/run.h"

pipeline_observer progress_observer(spvp_run_options* options);

#endif
