// A thread measures the rest of this process. A process has one watchdog, so the state is global.
#include "core/host/platform/clock.h"
#include "core/host/platform/process/time_meter.h"
#include "core/host/platform/process/watchdog.h"
#include "core/host/platform/windows_internal.h"

enum { POLL_MILLISECONDS = 50 };

static void (*on_tick)(void);
static HANDLE thread, stop;

static DWORD WINAPI watch(void* unused) {
  (void)unused;
  time_meter meter = time_meter_for_task((int)GetCurrentProcessId(), os_clock());
  for (uint32_t ticks = 0; WaitForSingleObject(stop, POLL_MILLISECONDS) == WAIT_TIMEOUT;) {
    if (time_meter_read(&meter, os_clock()) < ticks + 1) continue;
    ticks++;
    on_tick();
  }
  return 0;
}

void watchdog_start(void (*tick)(void)) {
  on_tick = tick;
  if (!stop) stop = CreateEventW(NULL, TRUE, FALSE, NULL);
  ResetEvent(stop);
  thread = CreateThread(NULL, 0, watch, NULL, 0, NULL);
}

// After a crash, the thread may need a lock that the caller holds, so the wait has a limit.
void watchdog_stop(void) {
  enum { LONGEST_WAIT_MILLISECONDS = 2000 };
  if (!thread) return;
  SetEvent(stop);
  if (GetThreadId(thread) == GetCurrentThreadId()) return;
  WaitForSingleObject(thread, LONGEST_WAIT_MILLISECONDS);
  CloseHandle(thread);
  thread = NULL;
}
