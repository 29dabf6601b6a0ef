// The state of one run, which run.c sets up and steps.c advances.
#ifndef CORE_PIPELINE_RUNNER_H
#define CORE_PIPELINE_RUNNER_H

#include "core/codec/input.h"
#include "core/pipeline/plan.h"
#include "core/pipeline/preserve.h"

typedef struct runner {
  const pipeline* p;
  const pipeline_job* job;
  pipeline_result* result;
  bool succeeded;
  input in;
  ir_module* ir;
  preserved* record;  // NULL if nothing is preserved

  // By binding: what invoke_pass remembers of a pass, or whether a check has held.
  uint64_t* memory;
  property_set properties;
  uint32_t change_count;
  const binding* last_changer;
  bool has_several_changers;

  bool has_unknown_extension;
  bool has_warned_of_extensions;
} runner;

// These need a heap_guard, and are false after reporting why.
bool run_steps(runner* r);
bool run_checks(runner* r);

#endif
