// Reads the clocks of Windows.
#include "core/host/platform/clock.h"
#include "core/host/platform/windows_internal.h"

double os_clock(void) {
  LARGE_INTEGER now, frequency;
  QueryPerformanceCounter(&now);
  QueryPerformanceFrequency(&frequency);
  return (double)now.QuadPart / (double)frequency.QuadPart;
}

// Windows does not count waits, and its CPU times move in steps of 16 ms. So every reading claims
// a new wait, and nobody corrects a short stretch of wall time by them.
os_thread_usage os_read_thread_usage(void) {
  FILETIME created, ended, kernel, user;
  GetThreadTimes(GetCurrentThread(), &created, &ended, &kernel, &user);
  LARGE_INTEGER now;
  QueryPerformanceCounter(&now);
  return (os_thread_usage){(double)(ticks_of(kernel) + ticks_of(user)) * SECONDS_PER_TICK,
                           (long)now.LowPart};
}
