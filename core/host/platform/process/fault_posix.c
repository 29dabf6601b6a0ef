// A signal handler takes no argument of ours, so this file's state is global.
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "core/host/platform/process/fault.h"
#include "core/host/platform/process/posix_internal.h"

static void (*exit_handler)(void);
static pid_t guarded_process;
// The handler needs a stack of its own after an overflow. It is large because the handler
// writes reports.
static char handler_stack[1 << 23];

void fault_catch_crashes(void (*handler)(int signal)) {
  static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
  sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
  struct sigaction action = {.sa_handler = handler, .sa_flags = SA_ONSTACK | SA_NODEFER};
  for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
    sigaction(signals[i], &action, NULL);
}

// A process that a plugin has forked may exit.
static void notice_exit(void) {
  if (exit_handler && getpid() == guarded_process) exit_handler();
}

#if USES_LINUX_EXTRAS

#include <sys/syscall.h>

// The C library's _exit and _Exit run no handlers. The program exports these in their place, and
// the dynamic linker gives them to plugins.
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
__attribute__((visibility("default"))) void _exit(int status) {
  notice_exit();
  fault_end_process(status);
}

__attribute__((visibility("default"))) void _Exit(int status) { _exit(status); }
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

_Noreturn void fault_end_process(int status) {
  for (;;) syscall(SYS_exit_group, status);
}

#else

_Noreturn void fault_end_process(int status) { _exit(status); }

#endif

void fault_catch_exits(void (*handler)(void)) {
  exit_handler = handler;
  if (!handler) return;
  guarded_process = getpid();
  atexit(notice_exit);
#ifndef __APPLE__
  at_quick_exit(notice_exit);
#endif
}

void fault_print(const char* const* parts, int count) {
  struct iovec pieces[FAULT_MAX_PARTS];
  for (int i = 0; i < count; i++) pieces[i] = (struct iovec){(void*)parts[i], strlen(parts[i])};
  (void)!writev(STDERR_FILENO, pieces, count);
}
