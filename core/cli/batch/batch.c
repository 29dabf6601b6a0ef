// The parent of a batch: it starts workers, ends those that hang, and replaces those that die.
#include "core/cli/batch/batch.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "core/cli/batch/reorder.h"
#include "core/cli/batch/schedule.h"
#include "core/cli/batch/task.h"
#include "core/cli/system/temporary.h"
#include "core/host/platform/clock.h"
#include "core/host/platform/process/time_meter.h"

// Tasks that say nothing do not wake the parent, so it looks at their progress this often.
enum { POLL_MILLISECONDS = 100 };
// A worker that is told to end finishes the file that it is writing. This is how long it may take.
enum { GRACE_MILLISECONDS = 2000 };
// No new task starts while this many bytes of output wait for an earlier task to finish.
enum { HELD_LIMIT = 16 << 20 };

// What the parent knows of a worker, and hands on to its replacement.
typedef struct worker_record {
  bool is_busy;               // with the present round
  bool has_served;            // it has finished a round, so it was able to start
  text received;              // the start of a frame
  uint32_t timer;             // as last seen
  time_meter meter;           // of that timer
  double definition_seconds;  // its share in which the verifier was seen to be inside a plugin
  bool has_timed_out;
  double timed_out_at;
  action_copy culprit;    // what had control at that time
  uint32_t retried_task;  // as in a round_header
  VEC(lost_part) lost;    // of that task
} worker_record;

struct batch_pool {
  batch b;
  struct heap* heap;
  struct arena arena;
  os_interrupts interrupts;
  const char* scratch;
  os_shared_memory setup, control;
  // By worker.
  os_worker* processes;
  worker_record* records;
  worker_activity* activities;

  archive round;  // what each worker is sent
  reorder_buffer buffer;
  uint32_t busy_count;
  char start_problem[BLAME_MESSAGE_SIZE];  // why the latest worker that got to no task did not
  bool is_broken, is_interrupted;
};

const char* batch_status_name(batch_status status) {
  static const char* const names[] = {[BATCH_DONE] = "ok",
                                      [BATCH_FAILED] = "failed",
                                      [BATCH_CRASHED] = "crashed",
                                      [BATCH_TIMED_OUT] = "timed-out",
                                      [BATCH_OUT_OF_MEMORY] = "failed"};
  return names[status];
}

// Starting workers

static void collect_comparisons(batch_pool* pool, uint32_t w) {
  comparison_tally* counted = &pool->activities[w].comparisons;
  if (pool->b.comparisons) comparison_tally_add(pool->b.comparisons, counted);
  *counted = (comparison_tally){0};
}

static bool start_worker(batch_pool* pool, uint32_t w) {
  collect_comparisons(pool, w);
  memset(&pool->activities[w], 0, sizeof *pool->activities);
  pool->records[w].has_served = false;
  int error = os_worker_start(&pool->processes[w], pool->b.output != NULL, &pool->interrupts);
  if (error) {
    snprintf(pool->start_problem, sizeof pool->start_problem, "%s. Try a lower -j.",
             strerror(error));
    return false;
  }
  worker_greeting greeting = {.setup_id = pool->setup.id,
                              .control_id = pool->control.id,
                              .setup_size = pool->setup.size,
                              .worker = w,
                              .worker_count = pool->b.workers,
                              .max_tasks = pool->b.count};
  os_channel_send(pool->processes[w].channel, &(os_bytes){&greeting, sizeof greeting}, 1);
  return true;
}

// If sending fails the worker has died, which shows when its channel is read.
static void send_round(batch_pool* pool, uint32_t w) {
  if (!pool->processes[w].process && !start_worker(pool, w)) return;
  worker_record* record = &pool->records[w];
  record->is_busy = true;
  record->has_timed_out = false;
  record->timer = 0;
  pool->busy_count++;
  const text* round = &pool->round.packed;
  round_header header = {round->length, record->retried_task, record->lost.count};
  os_bytes pieces[] = {{&header, sizeof header},
                       {record->lost.items, record->lost.count * sizeof(lost_part)},
                       {round->bytes, round->length}};
  os_channel_send(pool->processes[w].channel, pieces, COUNT_OF(pieces));
}

// Losing workers

static void set_idle(batch_pool* pool, uint32_t w) {
  pool->busy_count -= pool->records[w].is_busy;
  pool->records[w].is_busy = false;
}

static void read_output(batch_pool* pool, uint32_t w) {
  if (pool->b.output)
    os_worker_read_output(&pool->processes[w], pool->b.output, pool->b.output_size);
}

// Waits for a worker that has closed its channel or has been told to end, and says what happened.
static batch_loss collect_worker(batch_pool* pool, uint32_t w) {
  worker_record* record = &pool->records[w];
  read_output(pool, w);
  batch_loss loss = {.status = record->has_timed_out ? BATCH_TIMED_OUT : BATCH_CRASHED,
                     .end = os_worker_finish(&pool->processes[w], GRACE_MILLISECONDS)};
  record->received.length = 0;
  set_idle(pool, w);
  loss.culprit = record->has_timed_out ? record->culprit : pool->activities[w].running;
  pipeline_action action;
  const pipeline_action* culprit = action_copy_get(&loss.culprit, &action);
  if (record->has_timed_out) {
    batch_describe_hang(loss.message, sizeof loss.message, culprit, pool->b.timeout);
  } else {
    batch_describe_crash(loss.message, sizeof loss.message, culprit, loss.end.signal);
  }
  return loss;
}

// False if the task must fail as a whole: it was in no part, or in one that it was told to skip.
static bool plan_retry(batch_pool* pool, uint32_t w, const batch_loss* loss) {
  worker_record* record = &pool->records[w];
  uint32_t task = pool->activities[w].task, part = pool->activities[w].part - 1;
  if (record->retried_task != task) record->lost.count = 0;
  for (uint32_t i = 0; i < record->lost.count; i++) {
    if (record->lost.items[i].part == part) return false;
  }
  if (part >= BATCH_MAX_PARTS) return false;
  record->retried_task = task;
  vec_push(pool->heap, &record->lost, (lost_part){part, *loss});
  return true;
}

// A worker that could not start is not replaced in this round, as the next would fare no better.
static void replace_worker(batch_pool* pool, uint32_t w) {
  batch_loss loss = collect_worker(pool, w);
  reorder_buffer* buffer = &pool->buffer;
  uint32_t index = pool->activities[w].task - 1;
  if (index >= buffer->count) {
    if (pool->records[w].has_served) {
      send_round(pool, w);
    } else if (!*pool->start_problem) {
      memcpy(pool->start_problem, loss.message, sizeof loss.message);
    }
    return;
  }
  bool is_pending = buffer->progress->statuses[index] == BATCH_PENDING;
  if (is_pending && plan_retry(pool, w, &loss)) {
    send_round(pool, w);
    return;
  }
  if (is_pending && pool->b.loss) *pool->b.loss = loss;
  if (is_pending) reorder_fail(buffer, index, loss.status, pool->b.loss ? NULL : loss.message);
  pool->records[w].retried_task = pool->records[w].lost.count = 0;
  if (buffer->progress->next_turn < buffer->count) send_round(pool, w);
}

// Watching a round

static void receive_frames(batch_pool* pool, uint32_t w) {
  char bytes[1 << 15];
  size_t size = os_channel_receive(pool->processes[w].channel, bytes, sizeof bytes);
  if (!size) {
    replace_worker(pool, w);
    return;
  }
  text* received = &pool->records[w].received;
  text_append(received, bytes, size);
  frame f;
  size_t at = 0;
  for (const char* payload; (payload = frame_next(received, &at, &f));) {
    if (f.kind == FRAME_IDLE) {
      pool->records[w].has_served = true;
      set_idle(pool, w);
    } else if (f.kind == FRAME_UNABLE) {
      snprintf(pool->start_problem, sizeof pool->start_problem, "%.*s", (int)f.size, payload);
    } else {
      reorder_add(&pool->buffer, f, payload);
    }
  }
  received->length -= at;
  if (at) memmove(received->bytes, received->bytes + at, received->length);
}

// The verifier's own time does not count, but that of a plugin which computes a private instruction
// for it does. Such calls are too short and too many to time, so they are sampled.
static double counted_seconds(worker_record* record, const worker_activity* activity, double now) {
  double before = time_meter_total(&record->meter);
  double seconds = time_meter_read(&record->meter, now);
  if (!activity->is_verifying) return seconds - activity->verifier_milliseconds / 1000.0;
  if (!*activity->running.role) return 0;
  return record->definition_seconds += seconds - before;
}

static void check_time_limit(batch_pool* pool, uint32_t w, double now) {
  worker_record* record = &pool->records[w];
  worker_activity* activity = &pool->activities[w];
  if (record->has_timed_out) {
    if (now - record->timed_out_at > GRACE_MILLISECONDS / 1000.0) replace_worker(pool, w);
    return;
  }
  uint32_t timer = activity->timer;
  if (timer != record->timer) {
    record->meter = time_meter_for_task(pool->processes[w].process, now);
    record->definition_seconds = 0;
  }
  record->timer = timer;
  if (!timer || counted_seconds(record, activity, now) < pool->b.timeout) return;
  if (!atomic_compare_exchange_strong(&activity->timer, &timer, TIMER_EXPIRED)) return;
  record->has_timed_out = true;
  record->timed_out_at = now;
  record->culprit = activity->running;
  os_worker_terminate(&pool->processes[w]);
}

// Call it just after the channels have been read, when no worker sleeps because its channel is
// full.
static void check_time_limits(batch_pool* pool) {
  double now = os_clock();
  for (uint32_t w = 0; w < pool->b.workers; w++) {
    if (pool->records[w].is_busy) check_time_limit(pool, w, now);
  }
}

static void update_progress(batch_pool* pool) {
  const reorder_buffer* buffer = &pool->buffer;
  bool is_next_running = false;
  for (uint32_t w = 0; w < pool->b.workers; w++) {
    is_next_running |=
        pool->records[w].is_busy && pool->activities[w].task == buffer->delivered + 1;
  }
  buffer->progress->is_paused = is_next_running && buffer->held_size > HELD_LIMIT;
  uint32_t done = buffer->progress->finished;
  if (pool->b.bar)
    progress_draw(pool->b.bar, (double)done / buffer->count, "%u of %u", done, buffer->count);
}

static void fail_remaining_tasks(batch_pool* pool) {
  reorder_buffer* buffer = &pool->buffer;
  for (reorder_deliver(buffer); buffer->delivered < buffer->count; reorder_deliver(buffer)) {
    if (!pool->is_broken) {
      if (pool->b.bar) progress_erase(pool->b.bar);
      diag_error(pool->b.sink, "No worker process could be started for the remaining work.\n  %s",
                 pool->start_problem);
    }
    pool->is_broken = true;
    reorder_fail(buffer, buffer->delivered, BATCH_FAILED, NULL);
  }
}

// Workers are started only once a round has tasks for them.
static void start_round(batch_pool* pool) {
  const batch* b = &pool->b;
  task_order order = batch_schedule(b, pool->buffer.count, pool->heap);
  pool->round.packed.length = 0;
  transfer_order(&pool->round, &order);
  heap_free(pool->heap, order.tail.items);
  if (b->job->transfer_round) b->job->transfer_round(&pool->round, b->state);
  *pool->start_problem = '\0';
  for (uint32_t w = 0; w < b->workers && w < order.count; w++) {
    pool->records[w].retried_task = pool->records[w].lost.count = 0;
    send_round(pool, w);
  }
}

// A round lasts until every worker is idle, so that none can take a task of the next by mistake.
static void supervise_round(batch_pool* pool) {
  const batch* b = &pool->b;
  if (!pool->is_broken) start_round(pool);
  while (pool->busy_count) {
    update_progress(pool);
    pool->is_interrupted =
        !os_workers_wait(pool->processes, b->workers, &pool->interrupts, POLL_MILLISECONDS);
    if (pool->is_interrupted) return;
    for (uint32_t w = 0; w < b->workers; w++) {
      read_output(pool, w);
      if (pool->processes[w].has_message) receive_frames(pool, w);
    }
    if (b->timeout) check_time_limits(pool);
    reorder_deliver(&pool->buffer);
  }
  // A worker may have printed more between the last read of its output and its last frame.
  for (uint32_t w = 0; w < b->workers; w++) read_output(pool, w);
  fail_remaining_tasks(pool);
}

// The pool

static void end_workers(batch_pool* pool) {
  for (uint32_t w = 0; w < pool->b.workers; w++) {
    if (!pool->processes[w].process) continue;
    os_worker_dismiss(&pool->processes[w]);
    if (pool->records[w].is_busy) os_worker_terminate(&pool->processes[w]);
  }
  for (uint32_t w = 0; w < pool->b.workers; w++) {
    if (pool->processes[w].process) os_worker_finish(&pool->processes[w], GRACE_MILLISECONDS);
    set_idle(pool, w);
  }
  if (pool->scratch) os_remove_folder(pool->scratch);
  pool->scratch = NULL;
  if (pool->b.bar) progress_erase(pool->b.bar);
  os_interrupts_resume(&pool->interrupts);
}

static bool share(batch_pool* pool, os_shared_memory* memory, size_t size) {
  int error = os_shared_memory_create(memory, size);
  if (error) diag_error(pool->b.sink, "Cannot share memory with workers: %s.", strerror(error));
  return !error;
}

// This waits for the first round, so that an interrupt cannot leave the scratch folder behind.
// False after reporting why the pool cannot be used.
static bool prepare_workers(batch_pool* pool) {
  const batch* b = &pool->b;
  if (b->scratch_parent) {
    const char* parent = *b->scratch_parent ? b->scratch_parent : NULL;
    pool->scratch = temporary_folder(&pool->arena, parent, "spvpass", b->sink);
    if (!pool->scratch) return false;
  }
  archive setup = archive_writer(pool->heap);
  transfer_setup(&setup, &(const char*){b->job->name}, &pool->scratch);
  b->job->transfer(&setup, b->state);
  bool is_shared = share(pool, &pool->setup, setup.packed.length) &&
                   share(pool, &pool->control, control_size(b->workers, b->count));
  if (is_shared) memcpy(pool->setup.bytes, setup.packed.bytes, setup.packed.length);
  text_free(&setup.packed);
  pool->activities = pool->control.bytes;
  return is_shared;
}

batch_pool* batch_open(const batch* b, heap* h) {
  arena a = {.heap = h};
  batch_pool* pool = ARENA_NEW(&a, batch_pool, 1);
  *pool = (batch_pool){.b = *b, .heap = h, .round = archive_writer(h)};
  if (b->workers > b->count) pool->b.workers = b->count;
  pool->processes = ARENA_NEW(&a, os_worker, pool->b.workers);
  pool->records = ARENA_NEW(&a, worker_record, pool->b.workers);
  for (uint32_t w = 0; w < pool->b.workers; w++) pool->records[w].received.heap = h;
  pool->buffer = (reorder_buffer){.b = &pool->b, .heap = h, .held = ARENA_NEW(&a, text*, b->count)};
  pool->arena = a;
  return pool;
}

// Between rounds the workers are idle, so an interrupt need only wait if there is a folder to
// remove.
uint32_t batch_run_round(batch_pool* pool, uint32_t count) {
  if (!count) return 0;
  os_interrupts_defer(&pool->interrupts);
  if (!pool->control.bytes && !pool->is_broken) pool->is_broken = !prepare_workers(pool);
  if (pool->b.output) *pool->b.output = '\0';
  reorder_buffer* buffer = &pool->buffer;
  buffer->count = buffer->failures = count;
  if (pool->control.bytes) {
    buffer->progress = control_progress(&pool->control, pool->b.workers);
    memset(buffer->progress, 0, sizeof *buffer->progress + count);
    buffer->delivered = buffer->failures = 0;
    supervise_round(pool);
    for (uint32_t w = 0; w < pool->b.workers; w++) collect_comparisons(pool, w);
  }
  if (pool->is_interrupted) end_workers(pool);
  if (pool->b.bar) progress_erase(pool->b.bar);
  if (!pool->scratch) os_interrupts_resume(&pool->interrupts);
  return buffer->failures;
}

bool batch_is_broken(const batch_pool* pool) { return pool->is_broken; }

void batch_close(batch_pool* pool) {
  if (!pool) return;
  end_workers(pool);
  os_shared_memory_close(&pool->setup);
  os_shared_memory_close(&pool->control);
  for (uint32_t w = 0; w < pool->b.workers; w++) {
    text_free(&pool->records[w].received);
    vec_free(pool->heap, &pool->records[w].lost);
  }
  text_free(&pool->round.packed);
  arena holding_pool = pool->arena;
  arena_release(&holding_pool);
}

// Shared memory for a job

void batch_transfer_memory(archive* ar, os_shared_memory* memory) {
  ARCHIVE_VALUE(ar, memory->id);
  ARCHIVE_VALUE(ar, memory->size);
  int error = ar->is_reading ? os_shared_memory_open(memory, true) : 0;
  if (error) archive_fail(ar, "Cannot share memory: %s.", strerror(error));
}

// One round

static uint32_t run_without_workers(const batch* b) {
  uint32_t failures = 0;
  for (uint32_t i = 0; i < b->count; i++) {
    batch_status status = task_run(&(task_runner){.job = b->job, .state = b->state, .local = b}, i);
    failures += status != BATCH_DONE;
    if (b->finish) b->finish(b->state, i, status);
  }
  return failures;
}

static void run_only_round(void* data) {
  batch_pool* pool = data;
  batch_run_round(pool, pool->b.count);
}

uint32_t batch_run(const batch* b, heap* h) {
  if (!b->workers) return run_without_workers(b);
  batch_pool* pool = batch_open(b, h);
  bool finished = heap_guard(h, run_only_round, pool);
  uint32_t failures = pool->buffer.failures;
  batch_close(pool);
  if (!finished) heap_exhausted(h);
  return failures;
}
