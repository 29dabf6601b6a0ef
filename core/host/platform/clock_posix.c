// Reads the POSIX clocks.
#include <time.h>

#include "core/host/platform/clock.h"

double os_clock(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
