// What a time_meter asks of the system.
#ifndef CORE_HOST_PLATFORM_PROCESS_USAGE_SAMPLE_INTERNAL_H
#define CORE_HOST_PLATFORM_PROCESS_USAGE_SAMPLE_INTERNAL_H

#include <stdbool.h>

typedef struct usage_sample {
  double cpu;      // the seconds that all of the processes have used
  bool is_asleep;  // none of their threads is running, waiting for a processor or stopped
} usage_sample;

// Samples a process, its descendants and the members of `group`, which may be 0. The caller itself
// does not count.
usage_sample usage_sample_take(int process, int group);

#endif
