// The child runs in a process group led by a keeper, which waits on a pipe that only this process
// holds open and kills the group when it closes. That needs no signal handler, and survives
// SIGKILL.
#include "core/lab/system/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { READ_END, WRITE_END };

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
  static const int signals[] = {SIGPIPE, SIGXFSZ, SIGSEGV, SIGBUS,
                                SIGILL,  SIGFPE,  SIGABRT, SIGTRAP};
  if (setpgid(0, keeper)) _exit(1);
  close(lifeline);
  for (size_t i = 0; i < COUNT_OF(signals); i++) signal(signals[i], SIG_DFL);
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

// The end of the output is not the end of the child: it may close the pipe, or pass it on.
static void watch(process_result* result, pid_t child, int pipe, uint32_t seconds) {
  struct pollfd output = {.fd = pipe, .events = POLLIN};
  double deadline = process_clock() + seconds;
  int status = 0;
  while (waitpid(child, &status, WNOHANG) != child) {
    if (seconds && process_clock() > deadline) {
      result->end = PROCESS_TIMED_OUT;
      kill(child, SIGKILL);
      waitpid(child, NULL, 0);
      return;
    }
    hear(result, &output, output.fd < 0 ? 1 : 50);
  }
  hear(result, &output, 0);
  result->end = WIFEXITED(status) ? PROCESS_EXITED : PROCESS_SIGNALLED;
  result->code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
}

void process_call(process_result* result, process_body* body, const void* data, uint32_t seconds) {
  *result = (process_result){.end = PROCESS_NOT_STARTED};
  int lifeline[2] = {-1, -1}, output[2] = {-1, -1};
  process_note* note =
      mmap(NULL, sizeof *note, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  pid_t keeper = note == MAP_FAILED || pipe2(lifeline, O_CLOEXEC) ? -1 : start_keeper(lifeline);
  pid_t child = keeper < 0 || pipe2(output, O_CLOEXEC) ? -1 : fork();
  if (!child) {
    become_child(keeper, lifeline[WRITE_END], output[WRITE_END]);
    _exit(body(data, note));
  }
  if (child < 0) result->code = errno;
  close(output[WRITE_END]);
  if (child > 0) {
    watch(result, child, output[READ_END], seconds);
    result->note = *note;
  }
  if (keeper > 0) {
    kill(-keeper, SIGKILL);
    waitpid(keeper, NULL, 0);
  }
  close(output[READ_END]);
  close(lifeline[READ_END]);
  close(lifeline[WRITE_END]);
  if (note != MAP_FAILED) munmap(note, sizeof *note);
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
    default:
      return arena_format(a, "could not be started (%s)", strerror(result->code));
  }
}
