// A clock for timing on a busy machine. It stands still while other programs have the processor,
// but not while this thread chooses to wait, as a plugin that sleeps or reads a file does.
#ifndef CORE_CLI_SYSTEM_STOPWATCH_H
#define CORE_CLI_SYSTEM_STOPWATCH_H

// Zero it before the first reading.
typedef struct stopwatch {
  double last, lost;
  double synced_wall, synced_processor;
  long synced_waits;
} stopwatch;

// In seconds. Only the differences between readings mean anything.
double stopwatch_read(stopwatch* watch);

#endif
