// What passes between a batch's parent and its workers. None of it holds a pointer.
#ifndef CORE_CLI_BATCH_PROTOCOL_H
#define CORE_CLI_BATCH_PROTOCOL_H

#include "core/cli/batch/batch.h"

// In shared memory

// A task with nothing to say costs no system call, as it only leaves its status here. Any other
// ends with a FRAME_END, so that its status cannot overtake what it said.
typedef struct round_progress {
  _Atomic uint32_t next_turn, finished;
  _Atomic bool is_paused;  // no task may start, as too much output waits behind a slow one
  _Atomic uint8_t statuses[];
} round_progress;

// What one worker is doing.
typedef struct worker_activity {
  _Alignas(64) volatile uint32_t task;  // plus one; 0 between tasks
  volatile uint32_t part;               // plus one; 0 outside any
  // A new number for each stretch of work under the time limit, and 0 between them. The parent sets
  // TIMER_EXPIRED before it ends the worker, which then cannot move on and be blamed for other
  // work.
  _Atomic uint32_t timer;
  // The time limit is for the pipeline's own work, so the verifier's share of the stretch is taken
  // off. The worker adds to the share before it clears the flag.
  _Atomic bool is_verifying;
  _Atomic uint32_t verifier_milliseconds;
  action_copy running;
  comparison_tally comparisons;  // the parent takes these after a round, or when the worker is gone
} worker_activity;

#define TIMER_EXPIRED UINT32_MAX

// One block holds each worker's activity, and then the round's progress.
static inline size_t control_size(uint32_t workers, uint32_t tasks) {
  return workers * sizeof(worker_activity) + sizeof(round_progress) + tasks;
}

static inline round_progress* control_progress(const os_shared_memory* control, uint32_t workers) {
  return (round_progress*)((worker_activity*)control->bytes + workers);
}

// From the parent

// The first message on a channel.
typedef struct worker_greeting {
  int64_t setup_id, control_id;  // of shared memory
  uint64_t setup_size;
  uint32_t worker, worker_count, max_tasks, unused;
} worker_greeting;

// The setup is the same for all workers: these, and then what the job's `transfer` packs.
static inline void transfer_setup(archive* ar, const char** job_name, const char** scratch) {
  archive_string(ar, job_name);
  archive_string(ar, scratch);
}

// The order in which tasks start: their own, but from `first` on that of `tail`.
typedef struct task_order {
  uint32_t count, first;
  word_vec tail;
} task_order;

static inline void transfer_order(archive* ar, task_order* order) {
  ARCHIVE_VALUE(ar, order->count);
  ARCHIVE_VALUE(ar, order->first);
  ARCHIVE_VEC(ar, &order->tail);
  archive_bytes(ar, order->tail.items, order->tail.count * sizeof *order->tail.items);
}

typedef struct lost_part {
  uint32_t part;
  batch_loss loss;
} lost_part;

// Each later message starts a round. This is followed by the lost parts, and then by `size` bytes:
// the order, and what the job's `transfer_round` packs.
typedef struct round_header {
  uint64_t size;
  uint32_t retried_task;  // plus one, or 0; it has lost workers in some parts, and runs first
  uint32_t lost_count;
} round_header;

// From a worker

typedef enum frame_kind {
  FRAME_DIAGNOSTIC,  // the payload is a file and a message, each with a terminator
  FRAME_DATA,        // from batch_send
  FRAME_END,         // of a task that has sent either of those
  FRAME_IDLE,        // the round has no task left, and the worker waits for another
  FRAME_UNABLE,      // the worker cannot unpack its job, and exits; the payload says why
} frame_kind;

// A payload of `size` bytes follows.
typedef struct frame {
  size_t size;
  uint32_t index;
  frame_kind kind;
  uint32_t detail;  // a diag_severity, a batch_channel or a batch_status
  uint32_t line, column;
  uint32_t unused;
} frame;

#endif
