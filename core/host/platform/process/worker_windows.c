// A worker is started as `spvpass --internal-worker CHANNEL LIFELINE`, which are handles. The
// lifeline is a pipe that only the parent can write to, and never does. A thread of the worker
// waits for it to close, whether the parent has closed it or has ended, and then ends the worker.
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/host/platform/process/pipe_internal.h"
#include "core/host/platform/process/spawn_internal.h"
#include "core/host/platform/process/worker.h"

#define WORKER_FLAG "--internal-worker"

// An os_channel points to a pipe_end. In the parent, that is the start of one of these.
typedef struct worker_handles {
  pipe_end channel, output;
  HANDLE lifeline;
  spawned process;
} worker_handles;

static pipe_end* pipe_of(os_channel channel) { return (pipe_end*)channel.handle; }

static worker_handles* handles_of(const os_worker* worker) {
  return (worker_handles*)pipe_of(worker->channel);
}

// The mask covers one group of at most 64 processors, and is only of use if it leaves some out.
uint32_t os_processor_count(void) {
  DWORD_PTR allowed = 0, all = 0;
  GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
  uint32_t count = allowed != all ? (uint32_t)__builtin_popcountll(allowed)
                                  : GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
  return count ? count : 1;
}

// The channel

bool os_channel_send(os_channel channel, const os_bytes* pieces, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (!pipe_write(pipe_of(channel), pieces[i].start, pieces[i].size)) return false;
  }
  return true;
}

size_t os_channel_receive(os_channel channel, void* buffer, size_t size) {
  return pipe_read(pipe_of(channel), buffer, size);
}

// The parent's side

void os_interrupts_defer(os_interrupts* interrupts) {
  if (!interrupts->deferred) hold_interrupts();
  interrupts->deferred = true;
}

void os_interrupts_resume(os_interrupts* interrupts) {
  if (interrupts->deferred) release_interrupts();
  interrupts->deferred = false;
}

static int start_process(worker_handles* h, bool is_isolated) {
  HANDLE channel = NULL, output = NULL, lifeline = NULL;
  int error = pipe_open(&h->channel, true, &channel);
  if (!error && is_isolated) error = pipe_open(&h->output, false, &output);
  if (!error) error = errno_unless(CreatePipe(&lifeline, &h->lifeline, NULL, 0));
  handle_word words[] = {handle_to_word(channel), handle_to_word(lifeline)};
  spawn_request request = {
      .words = (const char*[]){"spvpass", WORKER_FLAG, words[0].digits, words[1].digits, NULL},
      .is_this_program = true,
      .is_isolated = is_isolated,
      .output = output,
      .errors = output,
      .has_job = is_isolated,
      .passed = {channel, lifeline}};
  if (!error) error = spawn(&h->process, &request);
  close_if_open(channel);
  close_if_open(output);
  close_if_open(lifeline);
  return error;
}

static void release_handles(worker_handles* h) {
  pipe_close(&h->channel);
  pipe_close(&h->output);
  close_if_open(h->lifeline);
  free(h);
}

int os_worker_start(os_worker* worker, bool is_isolated, const os_interrupts* interrupts) {
  (void)interrupts;
  worker_handles* h = calloc(1, sizeof *h);
  if (!h) return ENOMEM;
  int error = start_process(h, is_isolated);
  if (error) {
    release_handles(h);
    return error;
  }
  *worker = (os_worker){
      .process = (int)h->process.id, .channel = {(intptr_t)h}, .is_isolated = is_isolated};
  return 0;
}

// Sets `has_message`, and tells whether any worker has sent or printed something.
static bool poll_workers(os_worker* workers, uint32_t count) {
  bool has_news = false;
  for (os_worker* w = workers; w < workers + count; w++) {
    worker_handles* h = w->process ? handles_of(w) : NULL;
    w->has_message = h && pipe_is_ready(&h->channel);
    bool has_printed = h && h->output.handle && pipe_is_ready(&h->output);
    has_news |= w->has_message || has_printed;
  }
  return has_news;
}

bool os_workers_wait(os_worker* workers, uint32_t count, const os_interrupts* interrupts,
                     int milliseconds) {
  pipes_wait(poll_workers(workers, count) ? 0 : (DWORD)milliseconds);
  poll_workers(workers, count);
  return !interrupts->deferred || !is_interrupt_pending();
}

void os_worker_read_output(os_worker* worker, char* buffer, size_t size) {
  if (worker->process && worker->is_isolated)
    pipe_collect(&handles_of(worker)->output, buffer, size);
}

void os_worker_dismiss(const os_worker* worker) { pipe_close(pipe_of(worker->channel)); }

void os_worker_terminate(const os_worker* worker) {
  worker_handles* h = handles_of(worker);
  close_if_open(h->lifeline);
  h->lifeline = NULL;
}

os_worker_end os_worker_finish(os_worker* worker, int milliseconds) {
  worker_handles* h = handles_of(worker);
  WaitForSingleObject(h->process.process, (DWORD)milliseconds);
  DWORD status = spawned_finish(&h->process);
  release_handles(h);
  *worker = (os_worker){0};
  return is_crash_status(status) ? (os_worker_end){.signal = (int)status}
                                 : (os_worker_end){.status = (int)status};
}

// The worker's side

static DWORD WINAPI watch_lifeline(void* lifeline) {
  ReadFile(lifeline, &(char){0}, 1, &(DWORD){0}, NULL);
  interrupt_process(STATUS_CONTROL_C_EXIT);
}

bool os_worker_connect(int count, char** words, os_channel* channel) {
  static pipe_end pipe;
  if (count != 4 || strcmp(words[1], WORKER_FLAG) != 0) return false;
  pipe.handle = handle_from_word(words[2]);
  HANDLE lifeline = handle_from_word(words[3]);
  if (!pipe.handle || !lifeline) return false;
  if (!CreateThread(NULL, 0, watch_lifeline, lifeline, 0, NULL)) os_worker_exit(1);
  channel->handle = (intptr_t)&pipe;
  return true;
}

void os_worker_yield(void) { Sleep(1); }

void os_worker_exit(int status) { end_process((DWORD)status); }
