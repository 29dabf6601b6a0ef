// Reads the POSIX clocks.
#include <sys/resource.h>
#include <time.h>

#include "core/host/platform/clock.h"

// macOS counts waits only for a whole process.
#ifndef RUSAGE_THREAD
#define RUSAGE_THREAD RUSAGE_SELF
#endif

static double read_clock(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double os_clock(void) { return read_clock(CLOCK_MONOTONIC); }

os_thread_usage os_read_thread_usage(void) {
  struct rusage usage;
  getrusage(RUSAGE_THREAD, &usage);
  return (os_thread_usage){read_clock(CLOCK_THREAD_CPUTIME_ID), usage.ru_nvcsw};
}
