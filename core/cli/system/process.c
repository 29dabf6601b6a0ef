// The child runs in a process group led by a keeper, which waits on a pipe that only this process
// holds open and kills the group when it closes. That needs no signal handler, and survives
// SIGKILL.
#include "core/cli/system/process.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "core/cli/system/signals.h"
#include "core/cli/system/time_meter.h"

enum { READ_END, WRITE_END };

// The memory that the child shares with its parent.
typedef struct shared_state {
  process_note note;
  bool has_returned;
} shared_state;

double process_clock(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static pid_t start_keeper(const int lifeline[2]) {
  pid_t pid = fork();
  if (pid) {
    if (pid > 0) setpgid(pid, pid);
    return pid;
  }
  if (setpgid(0, 0)) _exit(1);
  close(lifeline[WRITE_END]);
  while (read(lifeline[READ_END], &(char){0}, 1) < 0 && errno == EINTR) {
  }
  kill(0, SIGKILL);
  _exit(1);
}

// It joins the group before it lets go of the lifeline, so that the keeper cannot miss it.
static void become_child(pid_t keeper, int lifeline, int output) {
  if (setpgid(0, keeper)) _exit(1);
  close(lifeline);
  signals_restore_defaults();
  setrlimit(RLIMIT_CORE, &(struct rlimit){0});
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
}

// Reads once, if there is something within the time. Sets the descriptor to -1 at the end.
static bool hear(process_result* result, struct pollfd* output, int milliseconds) {
  if (poll(output, 1, milliseconds) <= 0) return false;
  char buffer[sizeof result->output];
  ssize_t got = read(output->fd, buffer, sizeof buffer - 1);
  if (!got) output->fd = -1;
  if (got <= 0) return false;
  size_t room = sizeof result->output - strlen(result->output) - 1;
  strncat(result->output, buffer, (size_t)got < room ? (size_t)got : room);
  return true;
}

static double seconds_of(struct timeval time) {
  return (double)time.tv_sec + (double)time.tv_usec * 1e-6;
}

// A child that stops because it wants the terminal has ended too, as nothing would continue it.
static bool has_ended(pid_t child, int* status, struct rusage* usage) {
  if (wait4(child, status, WNOHANG | WUNTRACED, usage) != child) return false;
  return !WIFSTOPPED(*status) || WSTOPSIG(*status) == SIGTTIN || WSTOPSIG(*status) == SIGTTOU;
}

static void end_child(pid_t child) {
  kill(child, SIGKILL);
  waitpid(child, NULL, 0);
}

// The end of the output is not the end of the child: it may close the pipe, or pass it on.
static void watch(process_result* result, pid_t child, pid_t group, int pipe, uint32_t seconds) {
  struct pollfd output = {.fd = pipe, .events = POLLIN};
  time_meter meter = time_meter_for_child(child, group);
  struct rusage usage;
  int status = 0;
  while (!has_ended(child, &status, &usage)) {
    if (seconds && (result->seconds = time_meter_read(&meter, process_clock())) >= seconds) {
      result->end = PROCESS_TIMED_OUT;
      end_child(child);
      return;
    }
    hear(result, &output, output.fd < 0 ? 1 : 50);
  }
  meter.cpu = fmax(meter.cpu, seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime));
  result->seconds = time_meter_total(&meter);
  hear(result, &output, 0);
  result->end = WIFEXITED(status) ? PROCESS_EXITED : PROCESS_SIGNALLED;
  if (WIFSTOPPED(status)) {
    result->code = WSTOPSIG(status);
    end_child(child);
  } else {
    result->code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
  }
}

// How many processes Linux has killed to free memory since it started.
static long count_memory_kills(void) {
  static const char key[] = "\noom_kill ";
  char counters[1 << 14] = "";
  int file = open("/proc/vmstat", O_RDONLY | O_CLOEXEC);
  if (file < 0) return 0;
  size_t size = 0;
  for (ssize_t got; (got = read(file, counters + size, sizeof counters - 1 - size)) > 0;)
    size += (size_t)got;
  close(file);
  const char* line = strstr(counters, key);
  return line ? strtol(line + strlen(key), NULL, 10) : 0;
}

// A shell exits with 128 plus the number of the signal that ended its command.
static bool was_killed(const process_result* result) {
  return (result->end == PROCESS_SIGNALLED && result->code == SIGKILL) ||
         (result->end == PROCESS_EXITED && result->code == 128 + SIGKILL);
}

void process_call(process_result* result, process_body* body, const void* data, uint32_t seconds) {
  *result = (process_result){.end = PROCESS_NOT_STARTED};
  long memory_kills = count_memory_kills();
  int lifeline[2] = {-1, -1}, output[2] = {-1, -1};
  shared_state* shared =
      mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  pid_t keeper = shared == MAP_FAILED || pipe2(lifeline, O_CLOEXEC) ? -1 : start_keeper(lifeline);
  pid_t child = keeper < 0 || pipe2(output, O_CLOEXEC) ? -1 : fork();
  if (!child) {
    become_child(keeper, lifeline[WRITE_END], output[WRITE_END]);
    int status = body(data, &shared->note);
    shared->has_returned = true;
    _exit(status);
  }
  if (child < 0) result->code = errno;
  close(output[WRITE_END]);
  if (child > 0) {
    watch(result, child, keeper, output[READ_END], seconds);
    if (was_killed(result) && count_memory_kills() != memory_kills)
      result->end = PROCESS_OUT_OF_MEMORY;
    result->note = shared->note;
    result->has_returned = shared->has_returned;
  }
  if (keeper > 0) {
    kill(-keeper, SIGKILL);
    waitpid(keeper, NULL, 0);
  }
  close(output[READ_END]);
  close(lifeline[READ_END]);
  close(lifeline[WRITE_END]);
  if (shared != MAP_FAILED) munmap(shared, sizeof *shared);
}

static int execute(const void* data, volatile process_note* note) {
  char* const* words = data;
  execvp(words[0], words);
  note->number = errno;
  return 1;
}

void process_command(process_result* result, heap* h, path_vec words, const char* path,
                     uint32_t seconds) {
  arena a = {.heap = h};
  const char** filled = ARENA_NEW(&a, const char*, words.count + 2);
  filled[words.count] = path;
  for (uint32_t i = 0; i < words.count; i++) {
    const char *done = "", *rest = words.items[i];
    for (const char* hole; (hole = strstr(rest, "{}")); rest = hole + 2) {
      done = arena_format(&a, "%s%.*s%s", done, (int)(hole - rest), rest, path);
      filled[words.count] = NULL;
    }
    filled[i] = arena_format(&a, "%s%s", done, rest);
  }
  process_call(result, execute, filled, seconds);
  if (result->note.number) {
    result->end = PROCESS_NOT_STARTED;
    result->code = result->note.number;
  }
  arena_release(&a);
}

const char* process_describe(arena* a, const process_result* result) {
  switch (result->end) {
    case PROCESS_EXITED:
      return arena_format(a, "exited with %d", result->code);
    case PROCESS_SIGNALLED:
      return arena_format(a, "crashed (%s)", strsignal(result->code));
    case PROCESS_TIMED_OUT:
      return "timed out";
    case PROCESS_OUT_OF_MEMORY:
      return "ran out of memory";
    default:
      return arena_format(a, "could not be started (%s)", strerror(result->code));
  }
}
