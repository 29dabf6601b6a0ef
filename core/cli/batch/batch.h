// Runs many independent tasks in worker processes. A worker is a new process of this program, and
// knows only what its parent sends it.
//
//      parent                                          each worker
//        | --- shared memory: the job's state ------------> |  once; `transfer` packs and unpacks
//        it | --- channel: a round of N tasks ---------------> |  `transfer_round` does, for each
//        round |                                                  | |       shared memory: the next
//        task's number <--> |  takes a task, and calls `work` | <---- shared memory: the task and
//        pass under way |  so that a crash can be blamed | <---- shared memory: each task's status
//        -------- | | <-- channel: diagnostics and batch_send -------- |  only for a task that has
//        any | <-- channel: "idle" ---------------------------- |  when no task is left
//        v
//      the sink, `receive` and `finish`, in the order of the tasks
//
// A task that crashes, exits or hangs costs that task alone, as the parent starts another worker.
// An interrupt ends the workers before it ends the program.
#ifndef CORE_CLI_BATCH_BATCH_H
#define CORE_CLI_BATCH_BATCH_H

#include "core/cli/batch/blame.h"
#include "core/cli/observe/comparisons.h"
#include "core/cli/system/progress.h"
#include "core/host/pipeline/pack.h"
#include "core/host/platform/process/shared_memory.h"
#include "core/host/platform/process/worker.h"
#include "core/host/support/archive.h"

enum { BATCH_DEFAULT_TIMEOUT = 30, BATCH_MAX_PARTS = 96, BATCH_MAX_WORKERS = OS_MAX_WORKERS };

// What a task can send besides diagnostics.
typedef enum batch_channel { BATCH_LISTING, BATCH_STATS } batch_channel;

typedef enum batch_status {
  BATCH_PENDING,
  BATCH_DONE,
  BATCH_FAILED,
  BATCH_CRASHED,
  BATCH_TIMED_OUT,
  BATCH_OUT_OF_MEMORY
} batch_status;

// As reports spell it.
const char* batch_status_name(batch_status status);

// How a worker was lost in the middle of a task.
typedef struct batch_loss {
  batch_status status;  // BATCH_CRASHED or BATCH_TIMED_OUT
  os_worker_end end;
  action_copy culprit;
  char message[BLAME_MESSAGE_SIZE];
} batch_loss;

typedef struct batch_task {
  uint32_t index;
  struct heap* heap;  // released after the task
  diag_sink* sink;
  pipeline_observer watcher;      // give it to each run, for blame and for the time limit
  comparison_tally* comparisons;  // in which the watcher counts; may be NULL
  const char* scratch;            // a folder that the batch's tasks share, if it asked for one
  struct task_runner* runner;
} batch_task;

// One kind of task. The parent and each worker have a state of the same type. A worker's starts as
// zeros, and holds only what the `transfer` functions bring. An error that is reported to a reading
// archive ends the worker at once. All of these run under a heap_guard.
typedef struct batch_job {
  const char* name;  // by which a worker finds the job among those that batch_serve was given
  size_t state_size;
  void (*transfer)(archive* ar, void* state);
  // May be NULL. What a worker reads here lasts until the next round.
  void (*transfer_round)(archive* ar, void* state);
  const char* (*task_name)(void* state, uint32_t index);  // the file that diagnostics are about
  bool (*work)(void* state, batch_task* task);
  // May be NULL. A worker calls it when it is dismissed, to end processes that its tasks have kept.
  void (*release)(void* state);
} batch_job;

typedef struct batch {
  const batch_job* job;
  void* state;
  uint32_t count;    // of tasks; for a pool, the most that a round may have
  uint32_t workers;  // 0 has batch_run call `work` in this process, where nothing survives a crash
  diag_sink* sink;
  running_action* running;        // kept up to date when there are no workers; may be NULL
  comparison_tally* comparisons;  // gets what the tasks' watchers count; may be NULL
  // These are called in this process. They may be NULL.
  void (*receive)(void* state, batch_channel channel, const char* bytes, size_t size);
  void (*finish)(void* state, uint32_t index, batch_status status);

  // The rest takes workers, and may be zero.
  uint32_t timeout;             // for a task or a part of one, in the seconds of a time_meter
  bool starts_big_files_early;  // by the size of the file that `task_name` gives
  progress_bar* bar;            // shows how many tasks are done
  // Where to make a scratch folder, which goes even on an interrupt; "" for the temporary folder.
  const char* scratch_parent;
  // Set this to have isolated workers, as os_worker_start describes them. It gets the start of what
  // they print in a round, as a string.
  char* output;
  size_t output_size;
  // Gets a copy of each loss that fails a task, which is then not reported to the sink.
  batch_loss* loss;
} batch;

// In the parent. These need a heap_guard, except for batch_close.

// Runs one round, and returns how many tasks did not succeed.
uint32_t batch_run(const batch* b, heap* h);

// A pool keeps its workers from one round to the next. Close it even if memory runs out.
typedef struct batch_pool batch_pool;
batch_pool* batch_open(const batch* b, heap* h);
// Returns how many of the tasks did not succeed.
uint32_t batch_run_round(batch_pool* pool, uint32_t count);
// True once tasks have failed because no worker could be started, which has been reported. The
// tasks of later rounds then fail too.
bool batch_is_broken(const batch_pool* pool);
// Takes NULL.
void batch_close(batch_pool* pool);

// For a job's `transfer`: gives the workers the same memory, to read and write.
void batch_transfer_memory(archive* ar, os_shared_memory* memory);

// In a task.

void batch_send(batch_task* task, batch_channel channel, const char* bytes, size_t size);

// Begins a part of the task, below BATCH_MAX_PARTS, and the time limit anew. If the worker is lost
// in a part, the task is run again from its start, so it should say nothing until its end. For that
// part this then returns what happened, and the task must skip it. Otherwise it returns NULL.
const batch_loss* batch_enter_part(batch_task* task, uint32_t part);
// Ends the part, and lifts the time limit until the next: for work that has a limit of its own.
void batch_leave_part(batch_task* task);

// For the start of `main`. In a worker it runs tasks until the parent has no more, and then ends
// the process. In any other process it returns at once.
void batch_serve(int count, char** words, const batch_job* const* jobs, size_t job_count);

#endif
