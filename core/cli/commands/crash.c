// A signal handler takes no argument of ours, so this file's state is global.
#include "core/cli/commands/crash.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/cli/commands/cli.h"
#include "core/cli/system/watchdog.h"

static running_action running;
static const char* watched_input = "spvpass";
static const char* loading_plugin;
static pid_t guarded_process;  // the process that may not exit, or 0
static int failure_status = CLI_FAILED;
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

__attribute__((noreturn)) static void end_process(int status) {
  for (;;) syscall(SYS_exit_group, status);
}

static void say(const char* start, const char* middle, const char* end) {
  const char* parts[] = {watched_input, ": error: ", start, middle, end, "\n"};
  struct iovec pieces[COUNT_OF(parts)];
  for (size_t i = 0; i < COUNT_OF(parts); i++)
    pieces[i] = (struct iovec){(void*)parts[i], strlen(parts[i])};
  (void)!writev(STDERR_FILENO, pieces, COUNT_OF(pieces));
}

static void report_crash(int signal) {
  watchdog_stop();
  char message[512];
  batch_describe_crash(message, sizeof message, running, signal);
  say(message, "", "");
  run_sequel();
  end_process(failure_status);
}

// Workers and other copies of this process may exit, as their parents judge that.
static void report_exit(void) {
  if (getpid() != guarded_process) return;
  if (running) report_crash(0);
  if (loading_plugin) {
    say("The plugin '", loading_plugin, "' called exit while it was being loaded.");
  } else {
    say("A plugin called exit.", "", "");
  }
  end_process(failure_status);
}

// The C library's _exit and _Exit run no handlers. The program exports these in their place, and
// the dynamic linker gives them to plugins.
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
__attribute__((visibility("default"))) void _exit(int status) {
  report_exit();
  end_process(status);
}

__attribute__((visibility("default"))) void _Exit(int status) { _exit(status); }
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

void crash_forbid_exit(void) {
  guarded_process = getpid();
  atexit(report_exit);
  at_quick_exit(report_exit);
}

void crash_allow_exit(void) { guarded_process = 0; }

void crash_set_status(int status) { failure_status = status; }

const char** crash_loading_plugin(void) { return &loading_plugin; }

running_action* crash_watch(const char* input) {
  static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
  watched_input = strcmp(input, "-") ? input : "<stdin>";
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

static void tick(void) {
  const pipeline_action* action = running;
  if (!action || ++seconds_spent < seconds_allowed) return;
  char message[512];
  batch_describe_hang(message, sizeof message, action, seconds_allowed);
  say(message, "", "");
  watchdog_stop();
  end_process(failure_status);
}

void crash_limit_time(uint32_t seconds) {
  watchdog_stop();
  seconds_allowed = seconds;
  if (seconds) watchdog_start(tick);
}
