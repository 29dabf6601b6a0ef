// A process cannot see itself sleep, so a child reads the meter and sends SIGALRM for each second.
// Nearly every run ends within a second, so the child is only started by an alarm after that time.
// A signal handler takes no argument of ours, so the state is global.
#include "core/host/platform/process/watchdog.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdint.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/host/platform/clock.h"
#include "core/host/platform/process/time_meter.h"

enum { POLL_MILLISECONDS = 50 };

static void (*volatile on_tick)(void);
static time_meter meter;
static volatile pid_t child;

__attribute__((noreturn)) static void watch_parent(void) {
  for (uint32_t sent = 0; getppid() == meter.process; poll(NULL, 0, POLL_MILLISECONDS)) {
    if (time_meter_read(&meter, os_clock()) < sent + 1) continue;
    kill(meter.process, SIGALRM);
    sent++;
  }
  _exit(0);
}

// Unlike fork, _Fork takes no lock that the interrupted code may hold.
static void start_child(void) {
  pid_t pid = _Fork();
  if (!pid) watch_parent();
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
  meter = time_meter_for_self();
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
