// Formats messages on the stack, and cuts a long one short only when memory has run out.
// A message may quote a module, so each is made safe to print before any sink sees it.
#include "core/host/support/diag.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/host/support/printable.h"

enum { SMALL_MESSAGE = 1024 };

static void report_printable(const diag_sink* sink, diagnostic d) {
  char small[SMALL_MESSAGE];
  size_t size = PRINTABLE_GROWTH * strlen(d.message) + 1;
  char* large = size > sizeof small ? malloc(size) : NULL;
  d.message = printable_message(large ? large : small, large ? size : sizeof small, d.message);
  sink->report(sink->user, &d);
  free(large);
}

void diag_vreport(diag_sink* sink, diag_severity severity, diag_place place, const char* format,
                  va_list list) {
  if (severity == DIAG_ERROR) sink->errors++;
  if (!sink->report) return;
  char small[SMALL_MESSAGE];
  va_list first;
  va_copy(first, list);
  size_t size = (size_t)vsnprintf(small, sizeof small, format, first) + 1;
  va_end(first);
  char* large = size > sizeof small ? malloc(size) : NULL;
  if (large) vsnprintf(large, size, format, list);
  if (!place.file) place.file = sink->file;
  report_printable(sink, (diagnostic){severity, place, large ? large : small});
  free(large);
}

void diag_report(diag_sink* sink, diag_severity severity, diag_place place, const char* format,
                 ...) {
  va_list list;
  va_start(list, format);
  diag_vreport(sink, severity, place, format, list);
  va_end(list);
}

void diag_error(diag_sink* sink, const char* format, ...) {
  va_list list;
  va_start(list, format);
  diag_vreport(sink, DIAG_ERROR, (diag_place){0}, format, list);
  va_end(list);
}
