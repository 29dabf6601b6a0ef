// Diagnostics. The host never prints: it hands each message to the caller's sink.
#ifndef CORE_HOST_SUPPORT_DIAG_H
#define CORE_HOST_SUPPORT_DIAG_H

#include <stdarg.h>
#include <stdint.h>

typedef enum diag_severity { DIAG_ERROR, DIAG_WARNING, DIAG_NOTE } diag_severity;

// Lines and columns count from 1, and 0 is unknown. Without a file, the sink's applies.
typedef struct diag_place {
  const char* file;
  uint32_t line, column;
} diag_place;

typedef struct diagnostic {
  diag_severity severity;
  diag_place place;
  const char* message;  // a sentence, then any indented lines of detail; no last newline
} diagnostic;

typedef struct diag_sink {
  void (*report)(void* user, const diagnostic* d);  // NULL only counts
  void* user;
  const char* file;  // the input at hand, or NULL
  uint32_t errors;
} diag_sink;

// These need no heap, so they can report that memory ran out.
__attribute__((format(printf, 4, 0))) void diag_vreport(diag_sink* sink, diag_severity severity,
                                                        diag_place place, const char* format,
                                                        va_list list);
__attribute__((format(printf, 4, 5))) void diag_report(diag_sink* sink, diag_severity severity,
                                                       diag_place place, const char* format, ...);
__attribute__((format(printf, 2, 3))) void diag_error(diag_sink* sink, const char* format, ...);

#endif
