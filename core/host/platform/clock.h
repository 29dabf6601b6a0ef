// The system's clocks. All readings are in seconds, and only their differences mean anything.
#ifndef CORE_HOST_PLATFORM_CLOCK_H
#define CORE_HOST_PLATFORM_CLOCK_H

// Reads a clock that never goes back.
double os_clock(void);

typedef struct os_thread_usage {
  double processor_seconds;
  long waits;  // how often the thread has given up the processor of its own accord
} os_thread_usage;

// Returns what the calling thread has used so far. This costs much more than os_clock.
os_thread_usage os_read_thread_usage(void);

#endif
