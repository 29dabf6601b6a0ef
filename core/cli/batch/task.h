// Runs one task, in a worker or in the process that has the batch.
#ifndef CORE_CLI_BATCH_TASK_H
#define CORE_CLI_BATCH_TASK_H

#include "core/cli/batch/protocol.h"

// Set the first two groups or the first and third, and zero the rest.
typedef struct task_runner {
  const batch_job* job;
  void* state;

  // Without workers.
  const batch* local;

  // In a worker.
  os_channel channel;
  worker_activity* activity;
  const char* scratch;
  uint32_t retried_task;  // as in a round_header
  VEC(lost_part) lost;    // of that task

  uint32_t last_timer;
  double verifier_seconds;  // of CPU time, since that timer began
  double comparison_start;  // the CPU time at which the latest comparison began
  bool has_sent_frame;      // in the latest task
  bool succeeded;
  batch_task task;
} task_runner;

batch_status task_run(task_runner* runner, uint32_t index);

// In a worker, these end the process if the parent has gone or has given up on the worker.

// Sends a frame whose payload is the two pieces.
void task_send_frame(task_runner* runner, frame f, os_bytes first, os_bytes second);
// Starts the time limit anew, or lifts it. `part` is as in a worker_activity.
void task_reset_timer(task_runner* runner, bool is_timed, uint32_t part);

#endif
