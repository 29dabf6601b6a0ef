// What passes between a batch's parent and its workers.
#ifndef CORE_LAB_BATCH_LINK_H
#define CORE_LAB_BATCH_LINK_H

#include "core/lab/batch.h"

typedef enum frame_kind { FRAME_DIAGNOSTIC, FRAME_DATA, FRAME_END } frame_kind;

// `size` bytes follow. A diagnostic's are its file and its message, each with a terminator.
typedef struct frame {
  size_t size;
  uint32_t index;
  frame_kind kind;
  uint32_t detail;  // a diag_severity, a batch_channel or a batch_status
  uint32_t line, column;
  uint32_t unused;
} frame;

// In memory that the processes share. A task with nothing to say costs no system call: it leaves
// its status here. Any other ends with a FRAME_END, so that nothing can overtake what it said.
typedef struct batch_board {
  _Atomic uint32_t next_task;
  _Atomic uint8_t statuses[];
} batch_board;

// Shared too, and read once its worker is dead.
typedef struct worker_slot {
  _Alignas(64) running_action running;
  volatile uint32_t task;  // plus one; 0 between tasks
} worker_slot;

// Runs one task in this process.
batch_status batch_run_here(const batch* b, uint32_t index);
// Takes tasks until none is left, then ends the process.
__attribute__((noreturn)) void batch_serve(const batch* b, batch_board* board, worker_slot* slot,
                                           int pipe);

#endif
