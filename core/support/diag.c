// Formats messages on the stack, and cuts a long one short only when memory has run out.
#include "core/support/diag.h"

#include <stdio.h>
#include <stdlib.h>

void diag_vreport(diag_sink* sink, diag_severity severity, diag_place place, const char* format,
                  va_list list) {
  if (severity == DIAG_ERROR) sink->errors++;
  if (!sink->report) return;
  char small[1024];
  va_list first;
  va_copy(first, list);
  size_t size = (size_t)vsnprintf(small, sizeof small, format, first) + 1;
  va_end(first);
  char* large = size > sizeof small ? malloc(size) : NULL;
  if (large) vsnprintf(large, size, format, list);
  if (!place.file) place.file = sink->file;
  sink->report(sink->user, &(diagnostic){severity, place, large ? large : small});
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
