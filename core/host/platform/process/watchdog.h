// Tells this process each time that it has used another second, as a time_meter counts.
#ifndef CORE_HOST_PLATFORM_PROCESS_WATCHDOG_H
#define CORE_HOST_PLATFORM_PROCESS_WATCHDOG_H

// Calls `tick` from a signal handler, or on Windows from another thread. A process has at most one
// watchdog at a time.
void watchdog_start(void (*tick)(void));
// It may be called from a signal handler, and when no watchdog is running.
void watchdog_stop(void);

#endif
