// Many independent tasks in long-lived worker processes. A task that kills its worker, or hangs,
// costs that task alone, and what the tasks say arrives in their order, however many workers there
// are. An interrupt ends the workers before it ends the program.
#ifndef CORE_CLI_BATCH_BATCH_H
#define CORE_CLI_BATCH_BATCH_H

#include "core/cli/system/progress.h"
#include "core/host/pipeline/run.h"

enum { BATCH_DEFAULT_TIMEOUT = 30, BATCH_MAX_PARTS = 32, BATCH_MAX_WORKERS = 1024 };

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

// How a worker ended in a part of a task.
typedef struct batch_loss {
  batch_status status;
  const char* message;
} batch_loss;

// The pass or check in control, or NULL. A worker shares its parent's addresses.
typedef const pipeline_action* volatile running_action;

typedef struct batch_task {
  uint32_t index;
  struct heap* heap;  // released after the task
  diag_sink* sink;
  pipeline_observer watcher;  // give it to each run, so that a crash can be blamed
  struct batch_link* link;
  const char* scratch;  // a folder that the batch's tasks share, if it asked for one
} batch_task;

typedef struct batch {
  uint32_t count;
  uint32_t workers;  // 0 runs the tasks in this process, where nothing survives a crash
  diag_sink* sink;
  running_action* running;  // kept up to date when there are no workers; may be NULL
  void* user;
  const char* (*name)(void* user, uint32_t index);  // the file that its diagnostics are about
  bool (*work)(void* user, batch_task* task);       // in a worker, under a heap_guard
  // These are called in this process. They may be NULL.
  void (*receive)(void* user, batch_channel channel, const char* bytes, size_t size);
  void (*finish)(void* user, uint32_t index, batch_status status);
  // The rest takes workers, and may be zero.
  uint32_t timeout;             // for a task or a part of one, in the seconds of a time_meter
  bool starts_big_files_early;  // by the size of the file that `name` gives, for a short tail
  progress_bar* bar;            // shows how many tasks are done
  // Where to make a scratch folder, which goes even on an interrupt; "" for the temporary folder.
  const char* scratch_parent;
} batch;

// Returns how many tasks did not succeed. Needs a heap_guard.
uint32_t batch_run(const batch* b, heap* h);

void batch_send(batch_task* task, batch_channel channel, const char* bytes, size_t size);

// Begins a part of the task, below BATCH_MAX_PARTS, and the time limit anew. If the worker is lost
// in a part, the task is run again from its start, so it should say nothing until its end. For that
// part this then returns what happened, and the task must skip it. Otherwise it returns NULL.
const batch_loss* batch_enter_part(batch_task* task, uint32_t part);
// Ends the part, and lifts the time limit until the next: for work that has a limit of its own.
void batch_leave_part(batch_task* task);

// The processors that this process may use.
uint32_t batch_processor_count(void);

// "The pass 'a' of plugin 'b' crashed: ...", for a signal or, if that is 0, a call to exit.
// It is safe in a signal handler.
void batch_describe_crash(char* buffer, size_t size, const pipeline_action* action, int signal);
// Likewise, "... timed out after 30 s ..."
void batch_describe_hang(char* buffer, size_t size, const pipeline_action* action,
                         uint32_t seconds);

#endif
