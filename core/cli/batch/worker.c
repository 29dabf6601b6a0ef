// The life of a worker process: it unpacks its job, and then takes tasks round after round.
#include <string.h>

#include "core/cli/batch/task.h"

typedef struct worker {
  const batch_job* const* jobs;
  size_t job_count;
  struct heap heap;
  struct arena arena;        // for the job's state
  struct arena round_arena;  // for what a round brings
  diag_sink sink;            // for what goes wrong outside tasks
  os_shared_memory setup;
  round_progress* progress;
  task_order order;
  task_runner runner;
} worker;

// The parent has already reported any warning about what is unpacked here. An error is final.
static void give_up_on_error(void* user, const diagnostic* d) {
  if (d->severity != DIAG_ERROR) return;
  task_send_frame(user, (frame){.kind = FRAME_UNABLE},
                  (os_bytes){d->message, strlen(d->message) + 1}, (os_bytes){0});
  os_worker_exit(1);
}

// A channel that ends means that the parent has no more work.
static void receive(const worker* w, void* buffer, size_t size) {
  for (size_t done = 0, got; done < size; done += got) {
    got = os_channel_receive(w->runner.channel, (char*)buffer + done, size - done);
    if (got) continue;
    if (w->runner.job && w->runner.job->release) w->runner.job->release(w->runner.state);
    os_worker_exit(0);
  }
}

static void open_shared_memory(worker* w) {
  worker_greeting greeting;
  receive(w, &greeting, sizeof greeting);
  w->setup = (os_shared_memory){.size = greeting.setup_size, .id = greeting.setup_id};
  os_shared_memory control = {.size = control_size(greeting.worker_count, greeting.max_tasks),
                              .id = greeting.control_id};
  int error = os_shared_memory_open(&w->setup, false);
  if (!error) error = os_shared_memory_open(&control, true);
  if (error) diag_error(&w->sink, "Cannot share memory: %s.", strerror(error));
  w->runner.activity = (worker_activity*)control.bytes + greeting.worker;
  w->progress = control_progress(&control, greeting.worker_count);
}

static void unpack_job(worker* w) {
  task_runner* runner = &w->runner;
  archive ar = archive_reader(w->setup.bytes, w->setup.size, &w->arena, &w->sink);
  const char* name = NULL;
  transfer_setup(&ar, &name, &runner->scratch);
  for (size_t i = 0; i < w->job_count; i++) {
    if (!strcmp(w->jobs[i]->name, name)) runner->job = w->jobs[i];
  }
  if (!runner->job) {
    diag_error(&w->sink, "The program has no job named '%s'.", name);
    return;
  }
  runner->state = heap_zeroed(&w->heap, 1, runner->job->state_size);
  runner->job->transfer(&ar, runner->state);
}

// The whole message is read before any plugin is loaded, so one that hangs cannot block the sender.
// Unpacking is not timed, as the parent has done the same work outside any time limit.
static void begin_round(worker* w) {
  task_runner* runner = &w->runner;
  round_header header;
  receive(w, &header, sizeof header);
  arena_reset(&w->round_arena);
  runner->retried_task = header.retried_task;
  runner->lost.items = ARENA_RAW(&w->round_arena, lost_part, header.lost_count);
  runner->lost.count = header.lost_count;
  receive(w, runner->lost.items, header.lost_count * sizeof(lost_part));
  char* bytes = ARENA_RAW(&w->round_arena, char, header.size);
  receive(w, bytes, header.size);

  if (!runner->job) unpack_job(w);
  archive ar = archive_reader(bytes, header.size, &w->round_arena, &w->sink);
  transfer_order(&ar, &w->order);
  if (runner->job && runner->job->transfer_round) runner->job->transfer_round(&ar, runner->state);
}

static void serve_task(worker* w, uint32_t index) {
  task_runner* runner = &w->runner;
  runner->activity->task = index + 1;
  task_reset_timer(runner, true, 0);
  batch_status status = task_run(runner, index);
  task_reset_timer(runner, false, 0);
  if (runner->has_sent_frame) {
    task_send_frame(runner, (frame){.kind = FRAME_END, .detail = status}, (os_bytes){0},
                    (os_bytes){0});
  } else {
    w->progress->statuses[index] = status;
  }
  w->progress->finished++;
  runner->activity->task = 0;
}

static void serve_round(worker* w) {
  const task_order* order = &w->order;
  if (w->runner.retried_task) serve_task(w, w->runner.retried_task - 1);
  for (;;) {
    while (w->progress->is_paused) os_worker_yield();
    uint32_t turn = w->progress->next_turn++;
    if (turn >= order->count) break;
    serve_task(w, turn < order->first ? turn : order->tail.items[turn - order->first]);
  }
  task_send_frame(&w->runner, (frame){.kind = FRAME_IDLE}, (os_bytes){0}, (os_bytes){0});
}

static void serve(void* data) {
  worker* w = data;
  open_shared_memory(w);
  for (;;) {
    begin_round(w);
    serve_round(w);
  }
}

void batch_serve(int count, char** words, const batch_job* const* jobs, size_t job_count) {
  os_channel channel;
  if (!os_worker_connect(count, words, &channel)) return;
  worker w = {.jobs = jobs,
              .job_count = job_count,
              .arena.heap = &w.heap,
              .round_arena.heap = &w.heap,
              .sink = {.report = give_up_on_error, .user = &w.runner},
              .runner.channel = channel};
  heap_guard(&w.heap, serve, &w);
  diag_error(&w.sink, "Out of memory.");
  os_worker_exit(1);
}
