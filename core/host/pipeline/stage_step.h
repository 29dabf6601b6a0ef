// Takes all the stages of a run through one step.
#ifndef CORE_HOST_PIPELINE_STAGE_STEP_H
#define CORE_HOST_PIPELINE_STAGE_STEP_H

#include "core/host/pipeline/run_state.h"

// The runs of the stages, in the order in which data flows through them.
typedef struct stage_chain {
  runner** runs;
  uint32_t count;
} stage_chain;

static inline bool pass_has_flag(const binding* b, uint32_t flags) {
  return b && !b->plan && !b->record && b->target->kind == EXPORT_PASS &&
         b->target->pass.flags & flags;
}

static inline bool links_stages(const binding* b) {
  return pass_has_flag(b, SPVP_PASS_LINKS_STAGES);
}

static inline bool reads_stages(const binding* b) {
  return pass_has_flag(b, SPVP_PASS_READS_STAGES | SPVP_PASS_LINKS_STAGES);
}

// Like runner_step. The outcome is STEP_CHANGED if any stage has changed. Needs a heap_guard.
step_outcome step_all_stages(const stage_chain* chain, const step* s);

#endif
