// The setting `larger-output: discard`, under which a module that has grown gives way to the input.
#ifndef CORE_HOST_PIPELINE_LARGER_OUTPUT_H
#define CORE_HOST_PIPELINE_LARGER_OUTPUT_H

#include "core/host/pipeline/run_state.h"

// Whether the pipeline asks for that, and the input does all that the run has promised.
bool discards_larger_output(const runner* r);

#endif
