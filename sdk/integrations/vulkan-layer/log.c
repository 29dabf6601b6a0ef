// Writes the layer's log.
#include "log.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

FILE* log_open(void) {
  const char* path = getenv("SPVPASS_LOG");
  if (!path || !*path) return stderr;
  FILE* log = fopen(path, "a");
  if (log) return log;
  log_write(stderr, "cannot open the log '%s': %s.", path, strerror(errno));
  return stderr;
}

void log_close(FILE* log) {
  if (log != stderr) fclose(log);
}

// Entries quote names from shaders, which must not be able to steer a terminal. In UTF-8 the second
// set of control characters is 0xc2 followed by 0x80 to 0x9f.
static void replace_control_characters(unsigned char* text) {
  for (unsigned char* c = text; *c; c++) {
    if (c[0] == 0xc2 && (c[1] & 0xe0) == 0x80) c[0] = c[1] = '?';
    if ((*c < ' ' && *c != '\n') || *c == 0x7f) *c = '?';
  }
}

void log_write(FILE* log, const char* format, ...) {
  char text[8192];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  replace_control_characters((unsigned char*)text);
  fprintf(log, "spvpass layer: %s\n", text);
  fflush(log);
}
