// The side of a batch that runs tasks.
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "core/lab/batch_link.h"

typedef struct batch_link {
  const batch* b;
  running_action* running;
  int pipe;  // -1 in the parent
  bool has_spoken, succeeded;
  batch_task task;
} batch_link;

static void put(const batch_link* link, const void* bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t written = write(link->pipe, (const char*)bytes + done, size - done);
    if (written < 0 && errno != EINTR) _exit(1);
    if (written > 0) done += (size_t)written;
  }
}

static void put_frame(batch_link* link, frame f) {
  f.index = link->task.index;
  link->has_spoken = true;
  put(link, &f, sizeof f);
}

static void send_diagnostic(void* user, const diagnostic* d) {
  batch_link* link = user;
  if (link->pipe < 0) {
    diag_report(link->b->sink, d->severity, d->place, "%s", d->message);
    return;
  }
  const char* file = d->place.file ? d->place.file : "";
  put_frame(link, (frame){.size = strlen(file) + strlen(d->message) + 2,
                          .kind = FRAME_DIAGNOSTIC,
                          .detail = d->severity,
                          .line = d->place.line,
                          .column = d->place.column});
  put(link, file, strlen(file) + 1);
  put(link, d->message, strlen(d->message) + 1);
}

void batch_send(batch_task* task, batch_channel channel, const char* bytes, size_t size) {
  batch_link* link = task->link;
  if (link->pipe >= 0) {
    put_frame(link, (frame){.size = size, .kind = FRAME_DATA, .detail = channel});
    put(link, bytes, size);
  } else if (link->b->receive) {
    link->b->receive(link->b->user, channel, bytes, size);
  }
}

static void note_plugin(void* user, const pipeline_action* action) {
  const batch_link* link = user;
  if (link->running) *link->running = action;
}

static void work(void* data) {
  batch_link* link = data;
  link->succeeded = link->b->work(link->b->user, &link->task);
}

static batch_status run_task(batch_link* link, uint32_t index) {
  heap h = {0};
  diag_sink sink = {
      .report = send_diagnostic, .user = link, .file = link->b->name(link->b->user, index)};
  link->task = (batch_task){index, &h, &sink, {.user = link, .enter_plugin = note_plugin}, link};
  link->has_spoken = link->succeeded = false;
  if (!heap_guard(&h, work, link)) diag_error(&sink, "Out of memory.");
  heap_release(&h);
  link->task = (batch_task){.index = index};
  return link->succeeded ? BATCH_DONE : BATCH_FAILED;
}

batch_status batch_run_here(const batch* b, uint32_t index) {
  return run_task(&(batch_link){.b = b, .running = b->running, .pipe = -1}, index);
}

void batch_serve(const batch* b, batch_board* board, worker_slot* slot, int pipe) {
  batch_link link = {.b = b, .running = &slot->running, .pipe = pipe};
  for (uint32_t index; (index = board->next_task++) < b->count;) {
    slot->task = index + 1;
    batch_status status = run_task(&link, index);
    if (link.has_spoken) {
      put_frame(&link, (frame){.kind = FRAME_END, .detail = status});
    } else {
      board->statuses[index] = status;
    }
    slot->task = 0;
  }
  _exit(0);
}
