// Gives a task its heap and its sink, and passes on what it says.
#include "core/cli/batch/task.h"

#include <stdatomic.h>
#include <string.h>

#include "core/cli/system/verifier_time.h"

void task_send_frame(task_runner* runner, frame f, os_bytes first, os_bytes second) {
  f.index = runner->task.index;
  f.size = first.size + second.size;
  runner->has_sent_frame = true;
  os_bytes pieces[] = {{&f, sizeof f}, first, second};
  if (!os_channel_send(runner->channel, pieces, COUNT_OF(pieces))) os_worker_exit(1);
}

static os_bytes with_terminator(const char* string) {
  return (os_bytes){string, strlen(string) + 1};
}

static void send_diagnostic(void* user, const diagnostic* d) {
  task_runner* runner = user;
  if (runner->local) {
    diag_report(runner->local->sink, d->severity, d->place, "%s", d->message);
    return;
  }
  frame f = {.kind = FRAME_DIAGNOSTIC,
             .detail = d->severity,
             .line = d->place.line,
             .column = d->place.column};
  task_send_frame(runner, f, with_terminator(d->place.file ? d->place.file : ""),
                  with_terminator(d->message));
}

void batch_send(batch_task* task, batch_channel channel, const char* bytes, size_t size) {
  task_runner* runner = task->runner;
  if (!runner->local) {
    task_send_frame(runner, (frame){.kind = FRAME_DATA, .detail = channel}, (os_bytes){bytes, size},
                    (os_bytes){0});
  } else if (runner->local->receive) {
    runner->local->receive(runner->state, channel, bytes, size);
  }
}

void task_reset_timer(task_runner* runner, bool is_timed, uint32_t part) {
  if (runner->local) return;
  runner->last_timer = runner->last_timer % (TIMER_EXPIRED - 1) + 1;
  if (atomic_exchange(&runner->activity->timer, is_timed ? runner->last_timer : 0) == TIMER_EXPIRED)
    os_worker_exit(1);
  runner->activity->part = part;
  runner->activity->is_verifying = false;
  runner->activity->verifier_milliseconds = 0;
  runner->verifier_seconds = 0;
}

const batch_loss* batch_enter_part(batch_task* task, uint32_t part) {
  task_runner* runner = task->runner;
  task_reset_timer(runner, true, part + 1);
  for (uint32_t i = 0; runner->retried_task == task->index + 1 && i < runner->lost.count; i++) {
    if (runner->lost.items[i].part == part) return &runner->lost.items[i].loss;
  }
  return NULL;
}

void batch_leave_part(batch_task* task) { task_reset_timer(task->runner, false, 0); }

static void note_plugin(void* user, const pipeline_action* action) {
  const task_runner* runner = user;
  if (!runner->local) {
    action_copy_set(&runner->activity->running, action);
  } else if (runner->local->running) {
    *runner->local->running = action;
  }
}

static void begin_verifying(void* user) {
  comparison_tally* tally = ((task_runner*)user)->task.comparisons;
  if (tally) comparison_tally_begin_module(tally);
}

static void begin_comparison(void* user) {
  task_runner* runner = user;
  if (!runner->local) runner->activity->is_verifying = true;
  runner->comparison_start = verifier_time_begin();
}

static void end_comparison(void* user, comparison_outcome outcome) {
  task_runner* runner = user;
  if (runner->task.comparisons) comparison_tally_count(runner->task.comparisons, outcome);
  runner->verifier_seconds += verifier_time_end(runner->comparison_start);
  if (runner->local) return;
  runner->activity->verifier_milliseconds = (uint32_t)(1000 * runner->verifier_seconds);
  runner->activity->is_verifying = false;
}

static void call_work(void* data) {
  task_runner* runner = data;
  runner->succeeded = runner->job->work(runner->state, &runner->task);
}

batch_status task_run(task_runner* runner, uint32_t index) {
  heap h = {0};
  diag_sink sink = {.report = send_diagnostic,
                    .user = runner,
                    .file = runner->job->task_name(runner->state, index)};
  runner->task = (batch_task){
      .index = index,
      .heap = &h,
      .sink = &sink,
      .watcher = {.user = runner,
                  .enter_plugin = note_plugin,
                  .begin_verifying = begin_verifying,
                  .begin_comparison = begin_comparison,
                  .end_comparison = end_comparison},
      .comparisons = runner->local ? runner->local->comparisons : &runner->activity->comparisons,
      .scratch = runner->scratch,
      .runner = runner};
  runner->has_sent_frame = runner->succeeded = false;
  if (!heap_guard(&h, call_work, runner)) diag_error(&sink, "Out of memory.");
  batch_status failure = h.has_refused ? BATCH_OUT_OF_MEMORY : BATCH_FAILED;
  heap_release(&h);
  runner->task = (batch_task){.index = index};
  return runner->succeeded ? BATCH_DONE : failure;
}
