// Each of these is one call to the C library.
#include <fnmatch.h>
#include <iconv.h>
#include <locale.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

#include "core/host/platform/strings.h"

bool os_equal_ignoring_case(const char* a, const char* b) { return !strcasecmp(a, b); }

const char* os_find_ignoring_case(const char* string, const char* wanted) {
  return strcasestr(string, wanted);
}

const char* os_find_in_bytes(const void* bytes, size_t size, const char* wanted) {
  return memmem(bytes, size, wanted, strlen(wanted));
}

bool os_matches_wildcards(const char* pattern, const char* string) {
  return !fnmatch(pattern, string, FNM_NOESCAPE);
}

// The C locale is built into the C library, so asking for it allocates nothing and cannot fail.
static locale_t enter_c_locale(void) { return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0)); }

static void leave_c_locale(locale_t previous) { freelocale(uselocale(previous)); }

double os_parse_double(const char* digits, char** end) {
  locale_t previous = enter_c_locale();
  double value = strtod(digits, end);
  leave_c_locale(previous);
  return value;
}

float os_parse_float(const char* digits, char** end) {
  locale_t previous = enter_c_locale();
  float value = strtof(digits, end);
  leave_c_locale(previous);
  return value;
}

void os_format_double(char* buffer, size_t size, int precision, double value) {
  locale_t previous = enter_c_locale();
  (void)snprintf(buffer, size, "%.*g", precision, value);
  leave_c_locale(previous);
}

bool os_convert_utf16(const char* in, size_t in_size, char* out, size_t* size) {
  size_t room = *size;
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  bool opened = (intptr_t)converter != -1;
  bool done = opened && iconv(converter, (char**)&in, &in_size, &out, &room) != (size_t)-1;
  if (opened) iconv_close(converter);
  *size -= room;
  return done;
}
