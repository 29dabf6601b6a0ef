// No package has libyaml for musl, so the test uses one that was compiled for glibc. These are the
// two functions that it calls under glibc's private names.
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

char* copy_string(const char* string) __asm__("__strdup");
int format_checked(char* out, int flag, size_t size, const char* format,
                   ...) __asm__("__sprintf_chk");

char* copy_string(const char* string) { return strdup(string); }

int format_checked(char* out, int flag, size_t size, const char* format, ...) {
  (void)flag;
  va_list values;
  va_start(values, format);
  int length = vsprintf(out, format, values);
  va_end(values);
  return (size_t)length < size ? length : -1;
}
