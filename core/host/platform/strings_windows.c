// The routines for text that Windows has in another form, or lacks.
#include <limits.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/host/platform/strings.h"
#include "core/host/platform/windows_internal.h"

// Searching

bool os_equal_ignoring_case(const char* a, const char* b) { return !_stricmp(a, b); }

const char* os_find_ignoring_case(const char* string, const char* wanted) {
  size_t length = strlen(wanted);
  while (*string && _strnicmp(string, wanted, length)) string++;
  return *string || !length ? string : NULL;
}

const char* os_find_in_bytes(const void* bytes, size_t size, const char* wanted) {
  size_t length = strlen(wanted);
  for (const char* at = bytes; size >= length; at++, size--) {
    if (!memcmp(at, wanted, length)) return at;
  }
  return NULL;
}

// Returns what follows the pattern's first element if `c` matches that, or else NULL. A bracket
// that is never closed stands for itself.
static const char* match_element(const char* pattern, unsigned char c) {
  if (*pattern == '[') {
    bool is_negated = pattern[1] == '!' || pattern[1] == '^', is_listed = false;
    const unsigned char* at = (const unsigned char*)pattern + 1 + is_negated;
    const unsigned char* end = *at ? (const unsigned char*)strchr((const char*)at + 1, ']') : NULL;
    for (; end && at < end; at++) {
      unsigned char first = *at;
      if (at[1] == '-' && at + 2 < end) at += 2;
      is_listed |= c >= first && c <= *at;
    }
    if (end) return is_listed != is_negated ? (const char*)end + 1 : NULL;
  }
  return *pattern == '?' || (unsigned char)*pattern == c ? pattern + 1 : NULL;
}

// After a mismatch, the latest star takes one more character.
bool os_matches_wildcards(const char* pattern, const char* string) {
  const char *after_star = NULL, *untaken = NULL;
  while (*string) {
    if (*pattern == '*') {
      after_star = ++pattern;
      untaken = string;
    } else if (!(pattern = match_element(pattern, (unsigned char)*string++))) {
      if (!after_star) return false;
      pattern = after_star;
      string = ++untaken;
    }
  }
  return !pattern[strspn(pattern, "*")];
}

// Numbers

// MinGW's own conversions round correctly, unlike those of msvcrt.dll, but take no locale. So the
// point is exchanged for that of the program's locale, and back.
static char decimal_point(void) { return *localeconv()->decimal_point; }

static double parse_number(const char* digits, char** end, bool is_single) {
  char point = decimal_point();
  char* local = point == '.' ? NULL : _strdup(digits);
  for (char* at = local; at && *at; at++) {
    if (*at == '.' || *at == point) *at = *at == '.' ? point : '.';
  }
  const char* text = local ? local : digits;
  char* text_end = NULL;
  double value = is_single ? __mingw_strtof(text, &text_end) : __mingw_strtod(text, &text_end);
  if (end) *end = (char*)digits + (text_end - text);
  free(local);
  return value;
}

double os_parse_double(const char* digits, char** end) { return parse_number(digits, end, false); }

float os_parse_float(const char* digits, char** end) {
  return (float)parse_number(digits, end, true);
}

void os_format_double(char* buffer, size_t size, int precision, double value) {
  (void)snprintf(buffer, size, "%.*g", precision, value);
  char* point = strchr(buffer, decimal_point());
  if (point) *point = '.';
}

// Encodings

wchar_t* to_utf16(const char* text) {
  int length = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
  wchar_t* wide = malloc((size_t)length * sizeof *wide);
  if (wide) MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, length);
  return wide;
}

char* to_utf8(const wchar_t* text) {
  int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
  char* narrow = malloc((size_t)size);
  if (narrow) WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, size, NULL, NULL);
  return narrow;
}

bool os_convert_utf16(const char* in, size_t in_size, char* out, size_t* size) {
  size_t room = *size;
  *size = 0;
  if (in_size == sizeof(wchar_t)) return true;
  wchar_t* units = in_size % sizeof *units || room > INT_MAX ? NULL : malloc(in_size);
  if (!units) return false;
  memcpy(units, in, in_size);
  size_t count = in_size / sizeof *units;
  bool is_big_endian = units[0] != 0xFEFF;
  for (size_t i = 0; is_big_endian && i < count; i++) units[i] = _byteswap_ushort(units[i]);
  *size = (size_t)WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, units + 1, (int)count - 1, out,
                                      (int)room, NULL, NULL);
  free(units);
  return *size;
}
