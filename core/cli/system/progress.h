// A progress bar that redraws one line of a terminal.
#ifndef CORE_CLI_SYSTEM_PROGRESS_H
#define CORE_CLI_SYSTEM_PROGRESS_H

#include <stdbool.h>
#include <stddef.h>

#include "core/host/support/diag.h"

// Set `show` and zero the rest.
typedef struct progress_bar {
  void (*show)(const char* bytes, size_t size);  // NULL where there is no terminal
  double drawn_at;
  bool is_drawn;
  diag_sink* behind;
} progress_bar;

// `share` is from 0 to 1. Calls that come too soon after the last do nothing.
__attribute__((format(printf, 3, 4))) void progress_draw(progress_bar* bar, double share,
                                                         const char* format, ...);
// Clears the bar from its line, so that other output can be printed.
void progress_erase(progress_bar* bar);
// A sink that erases the bar, and passes on to `behind`.
diag_sink progress_sink(progress_bar* bar, diag_sink* behind);

#endif
