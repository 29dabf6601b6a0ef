// A signal handler takes no argument of ours, so this file has the program's only global state.
#include "core/cli/crash.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/cli/cli.h"

static running_action running;
static const char* watched_input;
static void (*crash_sequel)(const void* data);
static const void* sequel_data;
static volatile uint32_t seconds_allowed, seconds_spent;
// For when the crash is a stack overflow. A sequel may run passes on it.
static char handler_stack[1 << 23];

// The crash may have damaged anything, and a second one must not change the exit status.
static void run_sequel(void) {
  void (*sequel)(const void* data) = crash_sequel;
  crash_sequel = NULL;
  running = NULL;
  pid_t child = sequel ? fork() : -1;
  if (!child) sequel(sequel_data);
  if (child > 0) waitpid(child, NULL, 0);
}

static void say(const char* message) {
  const char* parts[] = {watched_input, ": error: ", message, "\n"};
  struct iovec pieces[COUNT_OF(parts)];
  for (size_t i = 0; i < COUNT_OF(parts); i++)
    pieces[i] = (struct iovec){(void*)parts[i], strlen(parts[i])};
  (void)!writev(STDERR_FILENO, pieces, COUNT_OF(pieces));
}

static void report_crash(int signal) {
  char message[512];
  batch_describe_crash(message, sizeof message, running, signal);
  say(message);
  run_sequel();
  _exit(CLI_FAILED);
}

static void report_exit(void) {
  if (running) report_crash(0);
}

running_action* crash_watch(const char* input) {
  static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
  watched_input = strcmp(input, "-") ? input : "<stdin>";
  atexit(report_exit);
  sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
  struct sigaction action = {.sa_handler = report_crash,
                             .sa_flags = SA_ONSTACK | SA_NODEFER | SA_RESETHAND};
  for (size_t i = 0; i < COUNT_OF(signals); i++) sigaction(signals[i], &action, NULL);
  return &running;
}

static void note_plugin(void* user, const pipeline_action* action) {
  *(running_action*)user = action;
}

pipeline_observer crash_observer(const char* input) {
  return (pipeline_observer){.user = (void*)crash_watch(input), .enter_plugin = note_plugin};
}

void crash_follow_with(void (*sequel)(const void* data), const void* data) {
  crash_sequel = sequel;
  sequel_data = data;
}

// Ticks are counted, so that time spent stopped in a shell or a debugger is not.
static void tick(int signal) {
  (void)signal;
  const pipeline_action* action = running;
  if (!action || ++seconds_spent < seconds_allowed) return;
  char message[512];
  batch_describe_hang(message, sizeof message, action, seconds_allowed);
  say(message);
  _exit(CLI_FAILED);
}

void crash_limit_time(uint32_t seconds) {
  if (seconds == seconds_allowed) return;
  seconds_allowed = seconds;
  if (seconds)
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = tick, .sa_flags = SA_RESTART}, NULL);
  struct timeval period = {.tv_sec = seconds != 0};
  setitimer(ITIMER_REAL, &(struct itimerval){period, period}, NULL);
}
