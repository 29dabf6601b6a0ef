// Measures what a time limit counts, for a process together with its descendants.
//
// That is their CPU time, which neither other programs nor a pause can add to. So that something
// that blocks for ever still ends, time in which all of them are asleep counts too, at a lower
// rate. A process that is stopped, or queues for a processor or a disk, is not asleep.
#ifndef CORE_HOST_PLATFORM_PROCESS_TIME_METER_H
#define CORE_HOST_PLATFORM_PROCESS_TIME_METER_H

#include <stdbool.h>

// This many seconds asleep count as one second of CPU time.
enum { TIME_METER_SLEEP_FACTOR = 5 };

typedef struct time_meter {
  int process;
  int group;                // a process group or Windows job, whose orphans count too, or 0
  double earlier_cpu;       // what was used before the start; negative until it is known
  double cpu, asleep;       // seconds since the start
  double started, sampled;  // readings of os_clock
  bool was_asleep;          // at the last sample
} time_meter;

// For a process that has just been made.
time_meter time_meter_for_child(int process, int group);
// For a process that is already at work. It makes no system call, as it starts at the first sample.
time_meter time_meter_for_task(int process, double now);

// Takes a sample if one is due, and returns the total. Call it about ten times a second.
double time_meter_read(time_meter* meter, double now);

static inline double time_meter_total(const time_meter* meter) {
  return meter->cpu + meter->asleep / TIME_METER_SLEEP_FACTOR;
}

#endif
