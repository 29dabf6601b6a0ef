// Adds up samples of what a tree of processes is doing.
#include "core/host/platform/process/time_meter.h"

#include <math.h>

#include "core/host/platform/clock.h"
#include "core/host/platform/process/usage_sample_internal.h"

time_meter time_meter_for_child(int process, int group) {
  double now = os_clock();
  return (time_meter){process, group, .started = now, .sampled = now};
}

time_meter time_meter_for_task(int process, double now) {
  return (time_meter){process, .earlier_cpu = -1, .started = now, .sampled = now};
}

double time_meter_read(time_meter* meter, double now) {
  // A sample looks at each process on the machine, so long runs are sampled less often.
  double interval = fmin(fmax((meter->sampled - meter->started) / 16, 0.1), 1);
  double elapsed = now - meter->sampled;
  if (elapsed < interval) return time_meter_total(meter);
  usage_sample s = usage_sample_take(meter->process, meter->group);
  if (meter->earlier_cpu < 0) meter->earlier_cpu = s.cpu;
  bool has_worked = s.cpu - meter->earlier_cpu > meter->cpu + elapsed / TIME_METER_SLEEP_FACTOR;
  meter->cpu = fmax(meter->cpu, s.cpu - meter->earlier_cpu);
  // One sample may catch two processes as they hand work over, so it takes two in a row. After a
  // long gap, in which the reader was paused, nothing is known about most of the time.
  if (s.is_asleep && meter->was_asleep && !has_worked) meter->asleep += fmin(elapsed, 2 * interval);
  meter->was_asleep = s.is_asleep;
  meter->sampled = now;
  return time_meter_total(meter);
}
