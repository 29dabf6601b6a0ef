// The child runs in a process group whose leader, a helper process, does nothing but wait on a pipe
// that only this process holds open: the lifeline. When the pipe closes, the leader kills the
// group. That needs no signal handler, and works even if this process gets SIGKILL.
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/host/platform/clock.h"
#include "core/host/platform/process/child.h"
#include "core/host/platform/process/helper_internal.h"
#include "core/host/platform/process/memory_kills.h"
#include "core/host/platform/process/posix_internal.h"
#include "core/host/platform/process/signals.h"
#include "core/host/platform/process/time_meter.h"

enum { READ_END, WRITE_END };

static bool redirect_output(const char* path) {
  return dup2(open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600), STDOUT_FILENO) >= 0;
}

// This returns only if it fails. The child joins the group before exec closes its copy of the
// lifeline, so the leader cannot miss it.
static void execute(const process_launch* launch, pid_t leader, int output) {
  if (setpgid(0, leader)) return;
  signals_restore_defaults();
  setrlimit(RLIMIT_CORE, &(struct rlimit){0});
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  const char* shell[] = {"sh", "-c", launch->shell_line, NULL};
  const char* const* words = launch->words ? launch->words : shell;
  if ((!launch->output_path || redirect_output(launch->output_path)) &&
      (!launch->variable || !setenv(launch->variable, launch->value, 1)))
    execvp(launch->words ? words[0] : "/bin/sh", (char* const*)words);
}

// Returns the child's id, or -1 with errno set. A child that cannot execute the command sends its
// errno through a pipe, which a successful exec closes.
static pid_t start_child(const process_launch* launch, pid_t leader, int output) {
  int report[2];
  if (!open_pipe(report)) return -1;
  pid_t child = fork();
  if (!child) {
    execute(launch, leader, output);
    (void)!write(report[WRITE_END], &(int){errno}, sizeof(int));
    _exit(1);
  }
  int error = child < 0 ? errno : 0;
  close(report[WRITE_END]);
  while (read(report[READ_END], &error, sizeof error) < 0 && errno == EINTR) {
  }
  close(report[READ_END]);
  if (error && child > 0) waitpid(child, NULL, 0);
  errno = error;
  return error ? -1 : child;
}

// Reads once, if there is something within the time. Sets the descriptor to -1 at the end.
static bool read_output(process_result* result, struct pollfd* output, int milliseconds) {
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
static void watch(process_result* result, const process_launch* launch, pid_t child, pid_t group,
                  int pipe, uint32_t seconds) {
  struct pollfd output = {.fd = pipe, .events = POLLIN};
  time_meter meter = time_meter_for_child(child, group);
  struct rusage usage;
  int status = 0;
  while (!has_ended(child, &status, &usage)) {
    if (seconds) result->seconds = time_meter_read(&meter, os_clock());
    if (seconds && process_is_over_limit(launch, result->seconds, seconds)) {
      result->end = PROCESS_TIMED_OUT;
      end_child(child);
      return;
    }
    read_output(result, &output, output.fd < 0 ? 1 : 50);
  }
  meter.cpu = fmax(meter.cpu, seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime));
  result->seconds = time_meter_total(&meter);
  read_output(result, &output, 0);
  result->end = WIFEXITED(status) ? PROCESS_EXITED : PROCESS_SIGNALLED;
  if (WIFSTOPPED(status)) {
    result->code = WSTOPSIG(status);
    end_child(child);
  } else {
    result->code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
  }
}

// A shell exits with 128 plus the number of the signal that ended its command.
static bool was_killed(const process_result* result) {
  return (result->end == PROCESS_SIGNALLED && result->code == SIGKILL) ||
         (result->end == PROCESS_EXITED && result->code == 128 + SIGKILL);
}

void process_run(process_result* result, const process_launch* launch, uint32_t seconds) {
  *result = (process_result){.end = PROCESS_NOT_STARTED};
  long memory_kills = os_memory_kill_count();
  int lifeline[2] = {-1, -1}, output[2] = {-1, -1};
  pid_t leader = open_pipe(lifeline) ? helper_start(HELPER_KILL_GROUP, "", lifeline[READ_END]) : -1;
  pid_t child =
      leader < 0 || !open_pipe(output) ? -1 : start_child(launch, leader, output[WRITE_END]);
  if (child < 0) result->code = errno;
  close(output[WRITE_END]);
  if (child > 0) {
    watch(result, launch, child, leader, output[READ_END], seconds);
    if (was_killed(result) && os_memory_kill_count() != memory_kills)
      result->end = PROCESS_OUT_OF_MEMORY;
  }
  if (leader > 0) {
    kill(-leader, SIGKILL);
    waitpid(leader, NULL, 0);
  }
  close(output[READ_END]);
  close(lifeline[READ_END]);
  close(lifeline[WRITE_END]);
}
