// Draws the bar within 80 columns, as a line that wraps cannot be redrawn.
#include "core/cli/system/progress.h"

#include <stdio.h>
#include <string.h>

#include "core/host/platform/clock.h"

#define ERASE_LINE "\r\033[K"
enum { BAR_WIDTH = 20, LABEL_WIDTH = 50 };

void progress_draw(progress_bar* bar, double share, const char* format, ...) {
  double now = os_clock();
  if (!bar->show || (bar->is_drawn && now - bar->drawn_at < 0.1)) return;
  char label[LABEL_WIDTH + 1], filled[BAR_WIDTH + 1] = "", line[128];
  va_list list;
  va_start(list, format);
  vsnprintf(label, sizeof label, format, list);
  va_end(list);
  if (share > 1) share = 1;
  memset(filled, '#', (size_t)(share * BAR_WIDTH));
  snprintf(line, sizeof line, ERASE_LINE "[%-*s] %3d%% %s", BAR_WIDTH, filled, (int)(share * 100),
           label);
  bar->show(line, strlen(line));
  bar->drawn_at = now;
  bar->is_drawn = true;
}

void progress_erase(progress_bar* bar) {
  if (bar->is_drawn) bar->show(ERASE_LINE, strlen(ERASE_LINE));
  bar->is_drawn = false;
}

static void report_in_its_place(void* user, const diagnostic* d) {
  progress_bar* bar = user;
  progress_erase(bar);
  diag_report(bar->behind, d->severity, d->place, "%s", d->message);
}

diag_sink progress_sink(progress_bar* bar, diag_sink* behind) {
  bar->behind = behind;
  return (diag_sink){.report = report_in_its_place, .user = bar};
}
