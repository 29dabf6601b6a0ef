// Resets the actions of signals, and the signal mask.
#include "core/host/platform/process/signals.h"

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>

enum { LAST_STANDARD_SIGNAL = 31 };

static bool is_from_terminal(int number) {
  return number == SIGHUP || number == SIGINT || number == SIGQUIT || number == SIGTSTP ||
         number == SIGTTIN || number == SIGTTOU;
}

// A handler cannot be inherited. One that is already there is a sanitizer's or a profiler's.
static void stop_ignoring(int number) {
  struct sigaction action;
  if (!sigaction(number, NULL, &action) && action.sa_handler == SIG_IGN) signal(number, SIG_DFL);
}

void signals_prepare_program(void) {
  sigset_t mask;
  sigprocmask(SIG_BLOCK, NULL, &mask);
  for (int number = 1; number <= LAST_STANDARD_SIGNAL; number++) {
    if (is_from_terminal(number)) continue;
    // Ignoring a signal discards it if it has been pending since before the program started.
    if (sigismember(&mask, number)) signal(number, SIG_IGN);
    sigdelset(&mask, number);
    stop_ignoring(number);
  }
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
  sigprocmask(SIG_SETMASK, &mask, NULL);
}

void signals_restore_defaults(void) {
  for (int number = 1; number < NSIG; number++) signal(number, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
}

// strsignal is not safe in a handler, and its words differ between C libraries, which would give
// one crash several names in a campaign.
const char* signals_describe(int number) {
  static const char* const words[LAST_STANDARD_SIGNAL + 1] = {
      [SIGABRT] = "Aborted",
      [SIGALRM] = "Alarm clock",
      [SIGBUS] = "Bus error",
      [SIGFPE] = "Floating point exception",
      [SIGHUP] = "Hangup",
      [SIGILL] = "Illegal instruction",
      [SIGINT] = "Interrupt",
      [SIGKILL] = "Killed",
      [SIGPIPE] = "Broken pipe",
      [SIGPROF] = "Profiling timer expired",
      [SIGQUIT] = "Quit",
      [SIGSEGV] = "Segmentation fault",
      [SIGSYS] = "Bad system call",
      [SIGTERM] = "Terminated",
      [SIGTRAP] = "Trace/breakpoint trap",
      [SIGTTIN] = "Stopped (tty input)",
      [SIGTTOU] = "Stopped (tty output)",
      [SIGUSR1] = "User defined signal 1",
      [SIGUSR2] = "User defined signal 2",
      [SIGVTALRM] = "Virtual timer expired",
      [SIGXCPU] = "CPU time limit exceeded",
      [SIGXFSZ] = "File size limit exceeded",
  };
  bool is_known = number > 0 && number <= LAST_STANDARD_SIGNAL && words[number];
  return is_known ? words[number] : "an unknown signal";
}

bool signals_is_fault(int number) {
  return number == SIGSEGV || number == SIGBUS || number == SIGABRT || number == SIGILL ||
         number == SIGFPE;
}
