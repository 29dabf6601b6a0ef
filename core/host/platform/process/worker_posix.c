// A worker is started as `spvpass --internal-worker DESCRIPTOR`, where the descriptor is its end of
// a pair of sockets. That keeps the number that it has here, so that it hides no stream that the
// user has passed, such as the /dev/fd/63 of a shell's process substitution.
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/host/platform/process/helper_internal.h"
#include "core/host/platform/process/memory_kills.h"
#include "core/host/platform/process/posix_internal.h"
#include "core/host/platform/process/worker.h"

#if USES_LINUX_EXTRAS
#include <sys/prctl.h>
#endif

#define WORKER_FLAG "--internal-worker"
#define ISOLATED_WORKER_FLAG "--internal-isolated-worker"

enum { OURS, THEIRS };

uint32_t os_processor_count(void) {
#if USES_LINUX_EXTRAS
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) ? 1 : (uint32_t)CPU_COUNT(&allowed);
#else
  long count = sysconf(_SC_NPROCESSORS_ONLN);
  return count < 1 ? 1 : (uint32_t)count;
#endif
}

// The channel

bool os_channel_send(os_channel channel, const os_bytes* pieces, size_t count) {
  struct iovec rest[OS_MAX_PIECES];
  for (size_t i = 0; i < count; i++)
    rest[i] = (struct iovec){(void*)pieces[i].start, pieces[i].size};
  for (size_t first = 0; first < count;) {
    struct msghdr message = {.msg_iov = rest + first, .msg_iovlen = count - first};
    ssize_t sent = sendmsg((int)channel.handle, &message, MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    size_t done = sent < 0 ? 0 : (size_t)sent;
    while (first < count && done >= rest[first].iov_len) done -= rest[first++].iov_len;
    if (first < count)
      rest[first] = (struct iovec){(char*)rest[first].iov_base + done, rest[first].iov_len - done};
  }
  return true;
}

size_t os_channel_receive(os_channel channel, void* buffer, size_t size) {
  for (;;) {
    ssize_t got = read((int)channel.handle, buffer, size);
    if (got >= 0 || errno != EINTR) return got < 0 ? 0 : (size_t)got;
  }
}

// Interrupts

static const int interrupt_signals[] = {SIGINT, SIGTERM, SIGHUP};
enum { INTERRUPT_COUNT = sizeof interrupt_signals / sizeof *interrupt_signals };

static sigset_t deferred_signals(const os_interrupts* interrupts) {
  sigset_t signals;
  sigemptyset(&signals);
  for (int i = 0; i < INTERRUPT_COUNT; i++) {
    if (interrupts->deferred >> i & 1) sigaddset(&signals, interrupt_signals[i]);
  }
  return signals;
}

// A signal that is ignored or blocked, as under `nohup`, is no interrupt.
void os_interrupts_defer(os_interrupts* interrupts) {
  if (interrupts->deferred) return;
  sigset_t blocked;
  sigprocmask(SIG_BLOCK, NULL, &blocked);
  for (int i = 0; i < INTERRUPT_COUNT; i++) {
    struct sigaction action;
    if (!sigaction(interrupt_signals[i], NULL, &action) && action.sa_handler == SIG_DFL &&
        !sigismember(&blocked, interrupt_signals[i]))
      interrupts->deferred |= 1U << i;
  }
  sigset_t signals = deferred_signals(interrupts);
  sigprocmask(SIG_BLOCK, &signals, NULL);
}

static bool is_interrupted(const os_interrupts* interrupts) {
  sigset_t pending;
  sigpending(&pending);
  for (int i = 0; i < INTERRUPT_COUNT; i++) {
    if (interrupts->deferred >> i & 1 && sigismember(&pending, interrupt_signals[i])) return true;
  }
  return false;
}

void os_interrupts_resume(os_interrupts* interrupts) {
  if (!interrupts->deferred) return;
  sigset_t signals = deferred_signals(interrupts);
  interrupts->deferred = 0;
  sigprocmask(SIG_UNBLOCK, &signals, NULL);
}

// The parent's side

// A worker blocks what this process blocked before it deferred interrupts. An isolated one blocks
// and ignores nothing.
static void choose_signals(posix_spawnattr_t* attributes, bool is_isolated,
                           const os_interrupts* interrupts) {
  sigset_t mask, all;
  sigemptyset(&mask);
  sigfillset(&all);
  if (!is_isolated) sigprocmask(SIG_BLOCK, NULL, &mask);
  for (int i = 0; i < INTERRUPT_COUNT; i++) {
    if (interrupts->deferred >> i & 1) sigdelset(&mask, interrupt_signals[i]);
  }
  posix_spawnattr_setsigmask(attributes, &mask);
  posix_spawnattr_setsigdefault(attributes, &all);
  posix_spawnattr_setflags(attributes,
                           POSIX_SPAWN_SETSIGMASK | (is_isolated ? POSIX_SPAWN_SETSIGDEF : 0));
}

static int capture_streams(posix_spawn_file_actions_t* actions, int output) {
  int error = posix_spawn_file_actions_adddup2(actions, output, STDOUT_FILENO);
  if (!error) error = posix_spawn_file_actions_adddup2(actions, output, STDERR_FILENO);
  return error ? error
               : posix_spawn_file_actions_addopen(actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
}

// `output` is -1 unless the worker is isolated.
static int spawn(pid_t* process, int channel, int output, const os_interrupts* interrupts) {
  char path[OS_PATH_MAX], number[16];
  snprintf(number, sizeof number, "%d", channel);
  char* words[] = {"spvpass", output < 0 ? WORKER_FLAG : ISOLATED_WORKER_FLAG, number, NULL};
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_t actions;
  posix_spawnattr_init(&attributes);
  posix_spawn_file_actions_init(&actions);
  choose_signals(&attributes, output >= 0, interrupts);
  int error = output < 0 ? 0 : capture_streams(&actions, output);
  if (!error && fcntl(channel, F_SETFD, 0)) error = errno;
  if (!error)
    error = posix_spawn(process, own_executable(path), &actions, &attributes, words, environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  return error;
}

static void close_if_open(intptr_t descriptor) {
  if (descriptor >= 0) close((int)descriptor);
}

int os_worker_start(os_worker* worker, bool is_isolated, const os_interrupts* interrupts) {
  int channel[] = {-1, -1}, output[] = {-1, -1};
  long memory_kills = is_isolated ? os_memory_kill_count() : 0;
  pid_t process = 0;
  bool is_connected =
      !socketpair(AF_UNIX, SOCK_STREAM, 0, channel) && keep_private(channel) &&
      (!is_isolated || (open_pipe(output) && !fcntl(output[OURS], F_SETFL, O_NONBLOCK)));
  int error = is_connected ? spawn(&process, channel[THEIRS], output[THEIRS], interrupts) : errno;
  close_if_open(channel[THEIRS]);
  close_if_open(output[THEIRS]);
  if (error) {
    close_if_open(channel[OURS]);
    close_if_open(output[OURS]);
    return error;
  }
  *worker = (os_worker){.process = process,
                        .channel = {channel[OURS]},
                        .is_isolated = is_isolated,
                        .output = output[OURS],
                        .memory_kills = memory_kills};
  return 0;
}

// Only open descriptors are listed, as poll refuses more entries than a process may have files.
bool os_workers_wait(os_worker* workers, uint32_t count, const os_interrupts* interrupts,
                     int milliseconds) {
  struct pollfd events[2 * OS_MAX_WORKERS];
  nfds_t used = 0;
  for (const os_worker* w = workers; w < workers + count; w++) {
    if (w->process) events[used++] = (struct pollfd){(int)w->channel.handle, POLLIN, 0};
    if (w->process && w->output >= 0) events[used++] = (struct pollfd){(int)w->output, POLLIN, 0};
  }
  (void)poll(events, used, milliseconds);
  const struct pollfd* event = events;
  for (os_worker* w = workers; w < workers + count; w++) {
    w->has_message = w->process && event->revents;
    if (w->process) event += w->output >= 0 ? 2 : 1;
  }
  return !is_interrupted(interrupts);
}

// One read takes all that a pipe holds, so a worker that never stops printing cannot keep us here.
void os_worker_read_output(os_worker* worker, char* buffer, size_t size) {
  if (!worker->process || worker->output < 0) return;
  char printed[(1 << 16) + 1];
  ssize_t got = read((int)worker->output, printed, sizeof printed - 1);
  if (got > 0) {
    printed[got] = '\0';
    strncat(buffer, printed, size - strlen(buffer) - 1);
  } else if (!got) {
    close((int)worker->output);
    worker->output = -1;
  }
}

void os_worker_dismiss(const os_worker* worker) { shutdown((int)worker->channel.handle, SHUT_WR); }

void os_worker_terminate(const os_worker* worker) { kill(worker->process, SIGTERM); }

os_worker_end os_worker_finish(os_worker* worker, int milliseconds) {
  (void)poll(&(struct pollfd){(int)worker->channel.handle, POLLHUP, 0}, 1, milliseconds);
  if (worker->is_isolated) kill(-worker->process, SIGKILL);
  kill(worker->process, SIGKILL);
  close((int)worker->channel.handle);
  close_if_open(worker->output);
  int status = 0;
  while (waitpid(worker->process, &status, 0) < 0 && errno == EINTR) {
  }
  os_worker_end end = {.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0,
                       .status = WIFEXITED(status) ? WEXITSTATUS(status) : 0};
  end.lacked_memory = worker->is_isolated && end.signal == SIGKILL &&
                      os_memory_kill_count() != worker->memory_kills;
  *worker = (os_worker){0};
  return end;
}

// The worker's side

static void isolate(void) {
  if (setsid() < 0) os_worker_exit(1);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0});
}

// An isolated worker leads a process group, which holds all that it has started.
static void kill_own_group(int signal) {
  (void)signal;
  kill(0, SIGKILL);
}

#if USES_LINUX_EXTRAS

static void end_with_parent(bool is_isolated) {
  if (is_isolated) signal(SIGRTMAX, kill_own_group);
  prctl(PR_SET_PDEATHSIG, is_isolated ? SIGRTMAX : SIGTERM);
}

#else

typedef struct parent_watch {
  pid_t parent;
  bool is_isolated;
} parent_watch;

static void* watch_parent(void* data) {
  enum { POLL_MILLISECONDS = 100 };
  const parent_watch* watch = data;
  while (getppid() == watch->parent) (void)poll(NULL, 0, POLL_MILLISECONDS);
  if (watch->is_isolated) kill_own_group(0);
  kill(getpid(), SIGTERM);
  return NULL;
}

// The thread blocks every signal, so that one which the main thread holds back does wait.
static void end_with_parent(bool is_isolated) {
  static parent_watch watch;
  watch = (parent_watch){getppid(), is_isolated};
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pthread_t thread;
  if (pthread_create(&thread, NULL, watch_parent, &watch)) os_worker_exit(1);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
}

#endif

bool os_worker_connect(int count, char** words, os_channel* channel) {
  if (count != 3) return false;
  bool is_isolated = !strcmp(words[1], ISOLATED_WORKER_FLAG);
  if (!is_isolated && strcmp(words[1], WORKER_FLAG) != 0) return false;
  int descriptor = (int)strtol(words[2], NULL, 10), type = 0;
  if (descriptor <= STDERR_FILENO ||
      getsockopt(descriptor, SOL_SOCKET, SO_TYPE, &type, &(socklen_t){sizeof type}))
    return false;
  fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  if (is_isolated) isolate();
  end_with_parent(is_isolated);
  // A parent that ended before that call has closed its end of the channel.
  struct pollfd end = {descriptor, POLLHUP, 0};
  if (poll(&end, 1, 0) > 0 && end.revents & POLLHUP) os_worker_exit(1);
  channel->handle = descriptor;
  return true;
}

void os_worker_yield(void) { (void)poll(NULL, 0, 1); }

void os_worker_exit(int status) { _exit(status); }
