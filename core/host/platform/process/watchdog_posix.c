// A process cannot see itself sleep, so a helper process measures it and sends SIGALRM for each
// second. Nearly every run ends within a second, so an alarm starts the helper only after that
// time. A signal handler takes no argument of ours, so the state is global.
#include "core/host/platform/process/watchdog.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/times.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/host/platform/process/helper_internal.h"

static void (*volatile on_tick)(void);
static char earlier_milliseconds[24];  // the CPU time that was used before the start
static volatile pid_t child;

static void start_child(void) {
  pid_t pid = helper_start(HELPER_WATCHDOG, earlier_milliseconds, -1);
  if (pid > 0) child = pid;
  if (pid < 0) alarm(1);
}

static void handle_alarm(int signal) {
  (void)signal;
  void (*tick)(void) = on_tick;
  int error = errno;
  if (tick) (child ? tick : start_child)();
  errno = error;
}

void watchdog_start(void (*tick)(void)) {
  struct tms used;
  times(&used);
  long long ticks = used.tms_utime + used.tms_stime + used.tms_cutime + used.tms_cstime;
  snprintf(earlier_milliseconds, sizeof earlier_milliseconds, "%lld",
           ticks * 1000 / sysconf(_SC_CLK_TCK));
  on_tick = tick;
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = handle_alarm, .sa_flags = SA_RESTART}, NULL);
  alarm(1);
}

void watchdog_stop(void) {
  if (!on_tick) return;
  on_tick = NULL;
  alarm(0);
  if (!child) return;
  kill(child, SIGKILL);
  waitpid(child, NULL, 0);
  child = 0;
}
