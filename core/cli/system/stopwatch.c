// Wall time is cheap to read and processor time is not, so that is asked for only after a gap that
// is long enough to hide another program's turn.
#include "core/cli/system/stopwatch.h"

#include <math.h>
#include <sys/resource.h>
#include <time.h>

#include "core/cli/system/process.h"

static const double suspect_gap = 100e-6;

double stopwatch_read(stopwatch* watch) {
  double now = process_clock();
  if (now - watch->last <= suspect_gap) return (watch->last = now) - watch->lost;
  struct rusage usage;
  struct timespec used;
  getrusage(RUSAGE_THREAD, &usage);
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  now = process_clock();
  double processor = (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
  double idle = (now - watch->synced_wall) - (processor - watch->synced_processor);
  bool was_displaced = watch->last > 0 && usage.ru_nvcsw == watch->synced_waits;
  double lost = was_displaced ? fmin(fmax(idle, 0), now - watch->last) : 0;
  *watch = (stopwatch){now, watch->lost + lost, now, processor, usage.ru_nvcsw};
  return now - watch->lost;
}
