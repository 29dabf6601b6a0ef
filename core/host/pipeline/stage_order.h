// Finds the order in which data flows through the stages of a graphics pipeline.
#ifndef CORE_HOST_PIPELINE_STAGE_ORDER_H
#define CORE_HOST_PIPELINE_STAGE_ORDER_H

#include "core/host/pipeline/run_state.h"

// Sorts the runs by their modules' stages. False after reporting that they do not form a chain, in
// which each stage feeds the next.
bool order_stages(runner** runs, uint32_t count);

#endif
