// What passes between a batch's parent and its workers.
#ifndef CORE_CLI_BATCH_LINK_H
#define CORE_CLI_BATCH_LINK_H

#include "core/cli/batch/batch.h"
#include "core/host/support/text.h"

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
  _Atomic uint32_t next_turn, finished;
  _Atomic bool is_paused;  // no task may start, as too much waits behind a slow one
  _Atomic uint8_t statuses[];
} batch_board;

// Shared too.
typedef struct worker_slot {
  _Alignas(64) running_action running;
  volatile uint32_t task;  // plus one; 0 between tasks
  volatile uint32_t part;  // plus one; 0 outside any
  // A number for each stretch under the time limit, and 0 between them. The parent makes it
  // LAP_CONDEMNED before it ends the worker, which then cannot move on to innocent work.
  _Atomic uint32_t lap;
} worker_slot;

#define LAP_CONDEMNED UINT32_MAX

// The order in which tasks start: their own, but from `first` on that of `tail`.
typedef struct task_order {
  uint32_t first;
  const uint32_t* tail;
} task_order;

// A task that has lost a worker in some of its parts.
typedef struct retry {
  uint32_t task;                       // plus one, or 0
  batch_loss losses[BATCH_MAX_PARTS];  // zero for a part that has lost none
} retry;

// All that a worker is given.
typedef struct assignment {
  const batch* b;
  batch_board* board;
  worker_slot* slot;
  int pipe;
  task_order order;
  const retry* first;
  const char* scratch;
} assignment;

// Needs a heap_guard.
task_order batch_order(const batch* b, heap* h);

// Runs one task in this process.
batch_status batch_run_here(const batch* b, uint32_t index);
// Takes tasks until none is left, then ends the process.
__attribute__((noreturn)) void batch_serve(const assignment* work);

// Keeps what tasks say until it is their turn. These need a heap_guard.
typedef struct mailroom {
  const batch* b;
  struct heap* heap;
  batch_board* board;
  text** held;  // by task: its frames, or NULL
  size_t held_size;
  uint32_t delivered, failures;
} mailroom;

// Takes the whole frames from the start of `received`.
void mailroom_take(mailroom* room, text* received);
// Ends a task that cannot speak for itself, with an error.
void mailroom_fail(mailroom* room, uint32_t index, batch_status status, const char* message);
// Hands on all that no unfinished task precedes.
void mailroom_deliver(mailroom* room);

#endif
