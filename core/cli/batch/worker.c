// The side of a batch that runs tasks.
#include <poll.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "core/cli/batch/link.h"
#include "core/host/support/file_source.h"

typedef struct batch_link {
  const batch* b;
  running_action* running;
  const assignment* work;  // NULL in the parent
  uint32_t laps;
  bool has_spoken, succeeded;
  batch_task task;
} batch_link;

// The payload is in two pieces, and all goes in one system call if the pipe has room.
static void put_frame(batch_link* link, frame f, struct iovec first, struct iovec second) {
  f.index = link->task.index;
  f.size = first.iov_len + second.iov_len;
  link->has_spoken = true;
  struct iovec pieces[] = {{&f, sizeof f}, first, second};
  ssize_t written = writev(link->work->pipe, pieces, COUNT_OF(pieces));
  size_t done = written < 0 ? 0 : (size_t)written;
  for (size_t i = 0; i < COUNT_OF(pieces); i++) {
    size_t size = pieces[i].iov_len;
    if (done < size &&
        file_write_all(link->work->pipe, (char*)pieces[i].iov_base + done, size - done))
      _exit(1);
    done -= done < size ? done : size;
  }
}

static struct iovec piece_of(const char* string) {
  return (struct iovec){(void*)string, strlen(string) + 1};
}

static void send_diagnostic(void* user, const diagnostic* d) {
  batch_link* link = user;
  if (!link->work) {
    diag_report(link->b->sink, d->severity, d->place, "%s", d->message);
    return;
  }
  frame f = {.kind = FRAME_DIAGNOSTIC,
             .detail = d->severity,
             .line = d->place.line,
             .column = d->place.column};
  put_frame(link, f, piece_of(d->place.file ? d->place.file : ""), piece_of(d->message));
}

void batch_send(batch_task* task, batch_channel channel, const char* bytes, size_t size) {
  batch_link* link = task->link;
  if (link->work) {
    put_frame(link, (frame){.kind = FRAME_DATA, .detail = channel},
              (struct iovec){(void*)bytes, size}, (struct iovec){0});
  } else if (link->b->receive) {
    link->b->receive(link->b->user, channel, bytes, size);
  }
}

static void begin_lap(batch_link* link, bool is_timed, uint32_t part) {
  if (!link->work) return;
  link->laps = link->laps % (LAP_CONDEMNED - 1) + 1;
  if (atomic_exchange(&link->work->slot->lap, is_timed ? link->laps : 0) == LAP_CONDEMNED) _exit(1);
  link->work->slot->part = part;
}

const batch_loss* batch_enter_part(batch_task* task, uint32_t part) {
  const assignment* work = task->link->work;
  begin_lap(task->link, true, part + 1);
  bool is_retry = work && work->first->task == task->index + 1;
  return is_retry && work->first->losses[part].message ? &work->first->losses[part] : NULL;
}

void batch_leave_part(batch_task* task) { begin_lap(task->link, false, 0); }

static void note_plugin(void* user, const pipeline_action* action) {
  const batch_link* link = user;
  if (link->running) *link->running = action;
}

static void call_work(void* data) {
  batch_link* link = data;
  link->succeeded = link->b->work(link->b->user, &link->task);
}

static batch_status run_task(batch_link* link, uint32_t index) {
  heap h = {0};
  diag_sink sink = {
      .report = send_diagnostic, .user = link, .file = link->b->name(link->b->user, index)};
  link->task = (batch_task){.index = index,
                            .heap = &h,
                            .sink = &sink,
                            .watcher = {.user = link, .enter_plugin = note_plugin},
                            .link = link,
                            .scratch = link->work ? link->work->scratch : NULL};
  link->has_spoken = link->succeeded = false;
  if (!heap_guard(&h, call_work, link)) diag_error(&sink, "Out of memory.");
  batch_status failure = h.has_refused ? BATCH_OUT_OF_MEMORY : BATCH_FAILED;
  heap_release(&h);
  link->task = (batch_task){.index = index};
  return link->succeeded ? BATCH_DONE : failure;
}

batch_status batch_run_here(const batch* b, uint32_t index) {
  return run_task(&(batch_link){.b = b, .running = b->running}, index);
}

static void serve_one(batch_link* link, uint32_t index) {
  const assignment* work = link->work;
  work->slot->task = index + 1;
  begin_lap(link, true, 0);
  batch_status status = run_task(link, index);
  begin_lap(link, false, 0);
  if (link->has_spoken) {
    put_frame(link, (frame){.kind = FRAME_END, .detail = status}, (struct iovec){0},
              (struct iovec){0});
  } else {
    work->board->statuses[index] = status;
  }
  work->board->finished++;
  work->slot->task = 0;
}

void batch_serve(const assignment* work) {
  batch_link link = {.b = work->b, .running = &work->slot->running, .work = work};
  const task_order* order = &work->order;
  if (work->first->task) serve_one(&link, work->first->task - 1);
  for (;;) {
    while (work->board->is_paused) poll(NULL, 0, 1);
    uint32_t turn = work->board->next_turn++;
    if (turn >= work->b->count) _exit(0);
    serve_one(&link, turn < order->first ? turn : order->tail[turn - order->first]);
  }
}
