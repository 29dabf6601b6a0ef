// The log is a series of doubles: BEGUN for each comparison that starts, and the seconds of each
// that ends.
#include "core/cli/system/verifier_time.h"

#include "core/host/platform/clock.h"
#include "core/host/platform/file.h"
#include "core/host/platform/process/program.h"

#define BEGUN (-1.0)
// A comparison that is under way has not said how long it takes, and never will if its process has
// died. So it is excused this many seconds, which is far more than one needs.
#define UNFINISHED_SECONDS 120.0

// A log that cannot be written costs only the excuse.
static void append(double entry) {
  const char* path = program_variable(VERIFIER_TIME_VARIABLE);
  os_stream log;
  if (!path || os_open(path, OS_OPEN_APPEND, &log)) return;
  os_write_all(log, &entry, sizeof entry);
  os_close(log);
}

double verifier_time_begin(void) {
  append(BEGUN);
  return os_read_thread_usage().processor_seconds;
}

double verifier_time_end(double start) {
  double seconds = os_read_thread_usage().processor_seconds - start;
  append(seconds);
  return seconds;
}

double verifier_time_read(const char* path) {
  os_stream log;
  if (os_open(path, OS_OPEN_READ, &log)) return 0;
  double total = 0;
  int64_t unfinished = 0;
  double entries[512];
  for (size_t got; !os_read(log, entries, sizeof entries, &got) && got;) {
    for (size_t i = 0; i < got / sizeof *entries; i++) {
      unfinished += entries[i] == BEGUN ? 1 : -1;
      if (entries[i] > 0) total += entries[i];
    }
  }
  os_close(log);
  return total + (unfinished > 0 ? UNFINISHED_SECONDS : 0);
}
