// The parent of a batch: it starts workers, replaces those that die, and puts what they say in
// order.
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/lab/batch_link.h"
#include "core/support/text.h"

// Tasks that say nothing do not wake the parent, so it looks at the board this often.
enum { POLL_MILLISECONDS = 200 };

typedef struct worker {
  pid_t pid;      // 0 if it is not running
  text received;  // the start of a frame
} worker;

typedef struct parent {
  const batch* b;
  heap* heap;
  worker_slot* slots;
  batch_board* board;
  worker* workers;
  struct pollfd* pipes;
  uint32_t live;
  text** held;  // by task: the frames that wait for their turn, or NULL
  uint32_t delivered, failures;
} parent;

uint32_t batch_processor_count(void) {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) ? 1 : (uint32_t)CPU_COUNT(&allowed);
}

void batch_describe_crash(char* buffer, size_t size, const pipeline_action* action, int signal) {
  const char* cause = signal ? sigdescr_np(signal) : "it called exit";
  const char* parts[] = {
      action ? "The " : "spvpass",
      action ? action->role : "",
      action ? " '" : "",
      action ? action->name : "",
      action ? "' of plugin '" : "",
      action ? action->plugin : "",
      action ? "' crashed: " : " crashed outside any pass: ",
      cause ? cause : "an unknown signal",
      ".",
  };
  size_t length = 0;
  for (size_t i = 0; i < COUNT_OF(parts); i++) {
    for (const char* at = parts[i]; *at && length + 1 < size; at++) buffer[length++] = *at;
  }
  buffer[length] = '\0';
}

static void finish(parent* p, uint32_t index, batch_status status) {
  p->failures += status != BATCH_DONE;
  if (p->b->finish) p->b->finish(p->b->user, index, status);
}

static void hold(parent* p, frame f, const char* payload) {
  if (f.index >= p->b->count) return;
  if (f.kind == FRAME_END) {
    p->board->statuses[f.index] = (uint8_t)f.detail;
    return;
  }
  text** held = &p->held[f.index];
  if (!*held) *held = heap_zeroed(p->heap, 1, sizeof **held);
  (*held)->heap = p->heap;
  text_append(*held, (const char*)&f, sizeof f);
  text_append(*held, payload, f.size);
}

// The payload of the frame at `*at`, which it moves past; NULL unless the frame is whole.
static const char* next_frame(const text* frames, size_t* at, frame* f) {
  if (frames->length - *at < sizeof *f) return NULL;
  memcpy(f, frames->bytes + *at, sizeof *f);
  if (frames->length - *at - sizeof *f < f->size) return NULL;
  *at += sizeof *f + f->size;
  return frames->bytes + *at - f->size;
}

static void deliver_held(parent* p, uint32_t index) {
  text* frames = p->held[index];
  if (!frames) return;
  frame f;
  size_t at = 0;
  for (const char* payload; (payload = next_frame(frames, &at, &f));) {
    if (f.kind == FRAME_DIAGNOSTIC) {
      diag_place place = {*payload ? payload : p->b->name(p->b->user, index), f.line, f.column};
      diag_report(p->b->sink, (diag_severity)f.detail, place, "%s", payload + strlen(payload) + 1);
    } else if (p->b->receive) {
      p->b->receive(p->b->user, (batch_channel)f.detail, payload, f.size);
    }
  }
  text_free(frames);
  heap_free(p->heap, frames);
  p->held[index] = NULL;
}

static void deliver_finished(parent* p) {
  for (; p->delivered < p->b->count; p->delivered++) {
    deliver_held(p, p->delivered);
    batch_status status = p->board->statuses[p->delivered];
    if (status == BATCH_PENDING) return;
    finish(p, p->delivered, status);
  }
}

static void start_worker(parent* p, uint32_t w) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC)) return;
  p->slots[w] = (worker_slot){0};
  pid_t self = getpid();
  pid_t pid = fork();
  if (!pid) {
    close(ends[0]);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != self) _exit(1);
    batch_serve(p->b, p->board, &p->slots[w], ends[1]);
  }
  close(ends[1]);
  if (pid < 0) {
    close(ends[0]);
    return;
  }
  p->workers[w].pid = pid;
  p->pipes[w].fd = ends[0];
  p->live++;
}

// Returns the signal that ended it, or 0.
static int reap(parent* p, uint32_t w) {
  close(p->pipes[w].fd);
  p->pipes[w].fd = -1;
  int status = 0;
  while (waitpid(p->workers[w].pid, &status, 0) < 0 && errno == EINTR) {
  }
  p->workers[w].pid = 0;
  p->workers[w].received.length = 0;
  p->live--;
  return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

static void bury(parent* p, uint32_t w) {
  int signal = reap(p, w);
  uint32_t index = p->slots[w].task - 1;
  if (index >= p->b->count) return;
  if (p->board->statuses[index] == BATCH_PENDING) {
    char payload[512] = "";
    batch_describe_crash(payload + 1, sizeof payload - 1, p->slots[w].running, signal);
    hold(p,
         (frame){.size = strlen(payload + 1) + 2,
                 .index = index,
                 .kind = FRAME_DIAGNOSTIC,
                 .detail = DIAG_ERROR},
         payload);
    p->board->statuses[index] = BATCH_CRASHED;
  }
  if (p->board->next_task < p->b->count) start_worker(p, w);
}

static void hear(parent* p, uint32_t w) {
  char buffer[1 << 15];
  ssize_t got = read(p->pipes[w].fd, buffer, sizeof buffer);
  if (got <= 0) {
    if (!got || errno != EINTR) bury(p, w);
    return;
  }
  text* received = &p->workers[w].received;
  text_append(received, buffer, (size_t)got);
  frame f;
  size_t at = 0;
  for (const char* payload; (payload = next_frame(received, &at, &f));) hold(p, f, payload);
  received->length -= at;
  if (at) memmove(received->bytes, received->bytes + at, received->length);
}

static void supervise(void* data) {
  parent* p = data;
  for (uint32_t w = 0; w < p->b->workers; w++) start_worker(p, w);
  while (p->live) {
    int ready = poll(p->pipes, p->b->workers, POLL_MILLISECONDS);
    for (uint32_t w = 0; ready > 0 && w < p->b->workers; w++) {
      if (p->pipes[w].revents) hear(p, w);
    }
    deliver_finished(p);
  }
  for (deliver_finished(p); p->delivered < p->b->count; deliver_finished(p)) {
    diag_report(p->b->sink, DIAG_ERROR, (diag_place){.file = p->b->name(p->b->user, p->delivered)},
                "No worker process could be started for it, or one was killed. Try a lower -j.");
    p->board->statuses[p->delivered] = BATCH_FAILED;
  }
}

static void run_in_workers(parent* p) {
  const batch* b = p->b;
  p->workers = heap_zeroed(p->heap, b->workers, sizeof *p->workers);
  p->pipes = heap_zeroed(p->heap, b->workers, sizeof *p->pipes);
  p->held = heap_zeroed(p->heap, b->count, sizeof *p->held);
  for (uint32_t w = 0; w < b->workers; w++) {
    p->workers[w].received.heap = p->heap;
    p->pipes[w] = (struct pollfd){.fd = -1, .events = POLLIN};
  }
  size_t size = b->workers * sizeof(worker_slot) + sizeof(batch_board) + b->count;
  void* shared = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) heap_exhausted(p->heap);
  p->slots = shared;
  p->board = (batch_board*)(p->slots + b->workers);
  bool finished = heap_guard(p->heap, supervise, p);
  for (uint32_t w = 0; w < b->workers; w++) {
    if (!p->workers[w].pid) continue;
    kill(p->workers[w].pid, SIGTERM);
    reap(p, w);
  }
  munmap(shared, size);
  if (!finished) heap_exhausted(p->heap);
}

uint32_t batch_run(const batch* b, heap* h) {
  batch trimmed = *b;
  if (trimmed.workers > b->count) trimmed.workers = b->count;
  parent p = {.b = &trimmed, .heap = h};
  if (trimmed.workers) run_in_workers(&p);
  for (uint32_t i = p.delivered; i < b->count; i++) finish(&p, i, batch_run_here(b, i));
  return p.failures;
}
