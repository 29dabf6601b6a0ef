// Wall time is cheap to read and processor time is not. So processor time is read only after a gap
// that is long enough for another program to have run in it.
#include "core/cli/system/stopwatch.h"

#include <math.h>
#include <stdbool.h>

#include "core/host/platform/clock.h"

static const double suspect_gap = 100e-6;

double stopwatch_read(stopwatch* watch) {
  double now = os_clock();
  if (now - watch->last <= suspect_gap) return (watch->last = now) - watch->lost;
  os_thread_usage usage = os_read_thread_usage();
  now = os_clock();
  double processor = usage.processor_seconds;
  double idle = (now - watch->synced_wall) - (processor - watch->synced_processor);
  bool was_displaced = watch->last > 0 && usage.waits == watch->synced_waits;
  double lost = was_displaced ? fmin(fmax(idle, 0), now - watch->last) : 0;
  *watch = (stopwatch){now, watch->lost + lost, now, processor, usage.waits};
  return now - watch->lost;
}
