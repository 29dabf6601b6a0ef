// Runs a pipeline on the stages of one graphics pipeline together. Each stage has a runner of its
// own, and they wait for each other only at the passes that look at neighbouring stages.
#ifndef CORE_HOST_PIPELINE_STAGES_H
#define CORE_HOST_PIPELINE_STAGES_H

#include "core/host/pipeline/run.h"

enum { MOST_STAGES = 5 };

// False after reporting that the pipeline was not loaded with OVERRIDE_STAGES, or that no graphics
// pipeline has this many stages to link.
bool may_run_stages(const pipeline* p, uint32_t count, diag_sink* sink);

// Ask may_run_stages first. The jobs may come in any order, must share one heap, and may not keep
// newer modules. `results` gets one for each. What concerns no single stage is reported to `sink`.
// False after reporting why, and then no result may be used. Needs no heap_guard.
bool pipeline_run_stages(const pipeline* p, const pipeline_job* jobs, uint32_t count,
                         diag_sink* sink, pipeline_result* results);

#endif
