// One run of both modules on the same inputs, and what it shows.
#ifndef CORE_HOST_INTERPRET_TRIAL_H
#define CORE_HOST_INTERPRET_TRIAL_H

#include "core/host/interpret/machine.h"
#include "core/host/support/text.h"

// From the best to the worst.
typedef enum outcome {
  OUTCOME_IDENTICAL,
  OUTCOME_CLOSE,       // They agree within the error bounds.
  OUTCOME_SKIPPED,     // It was steered, reached nothing new, and was not worth comparing.
  OUTCOME_UNFINISHED,  // The original could not be run to its end, or a nudge missed one module.
  OUTCOME_EXCUSED,     // They differ, but the original has undefined behaviour.
  OUTCOME_UNSTABLE,    // They differ, but rounding or a choice of the device may be the reason.
  OUTCOME_UNMODELLED,  // They differ, but something that is not modelled may be the reason.
  OUTCOME_MAY_HANG,    // Only the changed module ran out of steps.
  OUTCOME_DIFFERENT,
} outcome;

typedef struct trial {
  struct heap* heap;
  program *original, *changed;
  stimulus* inputs;
  struct probes* probes;  // May be NULL.
  uint64_t budget;        // The steps that the original may take.

  machine first;   // The original's first run, in which the probes were.
  uint64_t steps;  // Of all runs.
  text finding;    // Empty if they agree.
} trial;

// These need a heap_guard. The first runs the original, and the second does the rest.
void trial_run_original(trial* t);
outcome trial_compare(trial* t);

#endif
