// The parent of a batch: it starts workers, ends those that hang, and replaces those that die.
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/cli/batch/link.h"
#include "core/cli/system/process.h"
#include "core/cli/system/temporary.h"
#include "core/host/platform/process/time_meter.h"

// Tasks that say nothing do not wake the parent, so it looks at the board this often.
enum { POLL_MILLISECONDS = 100 };
// A worker that is told to end finishes the file that it is writing. This is how long it may take.
enum { GRACE_MILLISECONDS = 2000 };
enum { HELD_LIMIT = 16 << 20 };

typedef struct worker {
  pid_t pid;         // 0 if it is not running
  text received;     // the start of a frame
  uint32_t lap;      // as last seen
  time_meter meter;  // of that lap
  bool is_condemned;
  double condemned_at;
  const pipeline_action* culprit;  // in control when it was condemned
  struct retry retry;
} worker;

typedef struct parent {
  const batch* b;
  struct arena arena;
  mailroom room;
  worker_slot* slots;
  worker* workers;
  struct pollfd* pipes;  // one for each worker, then one that is ready after an interrupt
  uint32_t live;
  task_order order;
  const char* scratch;
  sigset_t outer_mask;
} parent;

uint32_t batch_processor_count(void) {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) ? 1 : (uint32_t)CPU_COUNT(&allowed);
}

static void start_worker(parent* p, uint32_t w) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC)) return;
  worker* one = &p->workers[w];
  p->slots[w] = (worker_slot){0};
  one->lap = 0;
  one->is_condemned = false;
  pid_t self = getpid();
  pid_t pid = fork();
  if (!pid) {
    close(ends[0]);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != self) _exit(1);
    sigprocmask(SIG_SETMASK, &p->outer_mask, NULL);
    batch_serve(&(assignment){p->b, p->room.board, &p->slots[w], ends[1], p->order, &one->retry,
                              p->scratch});
  }
  close(ends[1]);
  if (pid < 0) {
    close(ends[0]);
    return;
  }
  one->pid = pid;
  p->pipes[w].fd = ends[0];
  p->live++;
}

// Waits for a worker that has closed its pipe or been told to end. Returns the signal that ended
// it, or 0.
static int reap(parent* p, uint32_t w) {
  pid_t pid = p->workers[w].pid;
  poll(&(struct pollfd){.fd = p->pipes[w].fd}, 1, GRACE_MILLISECONDS);
  kill(pid, SIGKILL);
  close(p->pipes[w].fd);
  p->pipes[w].fd = -1;
  int status = 0;
  while (waitpid(pid, &status, 0) < 0 && errno == EINTR) {
  }
  p->workers[w].pid = 0;
  p->workers[w].received.length = 0;
  p->live--;
  return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

// False if the task must fail as a whole.
static bool plan_retry(parent* p, retry* r, const worker_slot* slot, batch_loss loss) {
  uint32_t part = slot->part - 1;
  if (r->task != slot->task) *r = (retry){.task = slot->task};
  if (part >= BATCH_MAX_PARTS || r->losses[part].message) {
    r->task = 0;
    return false;
  }
  r->losses[part] =
      (batch_loss){loss.status, arena_string(&p->arena, loss.message, strlen(loss.message))};
  return true;
}

static void bury(parent* p, uint32_t w) {
  int signal = reap(p, w);
  worker* one = &p->workers[w];
  const worker_slot* slot = &p->slots[w];
  uint32_t index = slot->task - 1;
  if (index >= p->b->count) return;
  char message[512];
  batch_loss loss = {one->is_condemned ? BATCH_TIMED_OUT : BATCH_CRASHED, message};
  if (one->is_condemned) {
    batch_describe_hang(message, sizeof message, one->culprit, p->b->timeout);
  } else {
    batch_describe_crash(message, sizeof message, slot->running, signal);
  }
  if (p->room.board->statuses[index] != BATCH_PENDING) {
    one->retry.task = 0;
  } else if (!plan_retry(p, &one->retry, slot, loss)) {
    mailroom_fail(&p->room, index, loss.status, message);
  }
  if (one->retry.task || p->room.board->next_turn < p->b->count) start_worker(p, w);
}

static void hear(parent* p, uint32_t w) {
  char buffer[1 << 15];
  ssize_t got = read(p->pipes[w].fd, buffer, sizeof buffer);
  if (got <= 0) {
    if (!got || errno != EINTR) bury(p, w);
    return;
  }
  text_append(&p->workers[w].received, buffer, (size_t)got);
  mailroom_take(&p->room, &p->workers[w].received);
}

static void watch_clock(parent* p, uint32_t w, double now) {
  worker* one = &p->workers[w];
  if (one->is_condemned) {
    if (now - one->condemned_at > GRACE_MILLISECONDS / 1000.0) bury(p, w);
    return;
  }
  uint32_t lap = p->slots[w].lap;
  if (lap != one->lap) one->meter = time_meter_for_task(one->pid, now);
  one->lap = lap;
  if (!lap || time_meter_read(&one->meter, now) < p->b->timeout) return;
  if (!atomic_compare_exchange_strong(&p->slots[w].lap, &lap, LAP_CONDEMNED)) return;
  one->is_condemned = true;
  one->condemned_at = now;
  one->culprit = p->slots[w].running;
  kill(one->pid, SIGTERM);
}

// Call it just after the pipes have been read, when no worker is asleep because its pipe is full.
static void watch_clocks(parent* p) {
  double now = process_clock();
  for (uint32_t w = 0; w < p->b->workers; w++) {
    if (p->workers[w].pid) watch_clock(p, w, now);
  }
}

static void look_at_workers(parent* p) {
  bool is_next_running = false;
  for (uint32_t w = 0; w < p->b->workers; w++) {
    if (!p->workers[w].pid) continue;
    is_next_running |= p->slots[w].task == p->room.delivered + 1;
  }
  p->room.board->is_paused = is_next_running && p->room.held_size > HELD_LIMIT;
  uint32_t done = p->room.board->finished;
  if (p->b->bar)
    progress_draw(p->b->bar, (double)done / p->b->count, "%u of %u", done, p->b->count);
}

static void fail_the_rest(parent* p, const char* message) {
  for (mailroom_deliver(&p->room); p->room.delivered < p->b->count; mailroom_deliver(&p->room))
    mailroom_fail(&p->room, p->room.delivered, BATCH_FAILED, message);
}

static void supervise(void* data) {
  parent* p = data;
  const batch* b = p->b;
  if (b->scratch_parent) {
    p->scratch = temporary_folder(&p->arena, *b->scratch_parent ? b->scratch_parent : NULL,
                                  "spvpass", b->sink);
    p->room.failures = p->scratch ? 0 : b->count;
    if (!p->scratch) return;
  }
  for (uint32_t w = 0; w < b->workers; w++) start_worker(p, w);
  while (p->live) {
    look_at_workers(p);
    int ready = poll(p->pipes, b->workers + 1, POLL_MILLISECONDS);
    if (ready > 0 && p->pipes[b->workers].revents) return;
    for (uint32_t w = 0; ready > 0 && w < b->workers; w++) {
      if (p->pipes[w].revents) hear(p, w);
    }
    if (b->timeout) watch_clocks(p);
    mailroom_deliver(&p->room);
  }
  fail_the_rest(p, "No worker process could be started for it, or one was killed. Try a lower -j.");
}

// Holds back the interrupts that would end this process, until the outer mask is restored. Returns
// a descriptor that is ready once one has come, or -1.
static int defer_interrupts(sigset_t* outer_mask) {
  static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};
  sigset_t deadly;
  sigemptyset(&deadly);
  sigprocmask(SIG_BLOCK, NULL, outer_mask);
  for (size_t i = 0; i < COUNT_OF(interrupts); i++) {
    struct sigaction action;
    if (!sigaction(interrupts[i], NULL, &action) && action.sa_handler == SIG_DFL &&
        !sigismember(outer_mask, interrupts[i]))
      sigaddset(&deadly, interrupts[i]);
  }
  int descriptor = signalfd(-1, &deadly, SFD_CLOEXEC);
  if (descriptor >= 0) sigprocmask(SIG_BLOCK, &deadly, NULL);
  return descriptor;
}

static void clear_up(parent* p) {
  const batch* b = p->b;
  for (uint32_t w = 0; w < b->workers; w++) {
    if (p->workers[w].pid) kill(p->workers[w].pid, SIGTERM);
  }
  for (uint32_t w = 0; w < b->workers; w++) {
    if (p->workers[w].pid) reap(p, w);
    text_free(&p->workers[w].received);
  }
  if (p->scratch) temporary_remove(p->scratch);
  if (b->bar) progress_erase(b->bar);
  close(p->pipes[b->workers].fd);
  sigprocmask(SIG_SETMASK, &p->outer_mask, NULL);
}

static uint32_t run_in_workers(const batch* b, heap* h) {
  parent p = {.b = b, .arena.heap = h, .room = {.b = b, .heap = h}, .order = batch_order(b, h)};
  p.workers = ARENA_NEW(&p.arena, worker, b->workers);
  p.pipes = ARENA_NEW(&p.arena, struct pollfd, b->workers + 1);
  p.room.held = ARENA_NEW(&p.arena, text*, b->count);
  for (uint32_t w = 0; w < b->workers; w++) {
    p.workers[w].received.heap = h;
    p.pipes[w] = (struct pollfd){.fd = -1, .events = POLLIN};
  }
  size_t size = b->workers * sizeof(worker_slot) + sizeof(batch_board) + b->count;
  void* shared = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) heap_exhausted(h);
  p.slots = shared;
  p.room.board = (batch_board*)(p.slots + b->workers);
  p.pipes[b->workers] = (struct pollfd){.fd = defer_interrupts(&p.outer_mask), .events = POLLIN};
  bool finished = heap_guard(h, supervise, &p);
  clear_up(&p);
  munmap(shared, size);
  heap_free(h, (void*)p.order.tail);
  arena_release(&p.arena);
  if (!finished) heap_exhausted(h);
  return p.room.failures;
}

uint32_t batch_run(const batch* b, heap* h) {
  batch trimmed = *b;
  if (trimmed.workers > b->count) trimmed.workers = b->count;
  if (trimmed.workers) return run_in_workers(&trimmed, h);
  uint32_t failures = 0;
  for (uint32_t i = 0; i < b->count; i++) {
    batch_status status = batch_run_here(b, i);
    failures += status != BATCH_DONE;
    if (b->finish) b->finish(b->user, i, status);
  }
  return failures;
}
