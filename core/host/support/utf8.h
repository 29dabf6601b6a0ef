// Tells text from other bytes, which a file name may hold.
#ifndef CORE_HOST_SUPPORT_UTF8_H
#define CORE_HOST_SUPPORT_UTF8_H

#include <stddef.h>

// The length of the well-formed UTF-8 sequence at `s`, or 0 (Unicode, table 3-7).
static inline size_t utf8_length(const unsigned char* s) {
  if (s[0] < 0x80) return 1;
  if (s[0] < 0xC2 || s[0] > 0xF4) return 0;
  unsigned low = s[0] == 0xE0 ? 0xA0 : s[0] == 0xF0 ? 0x90 : 0x80;
  unsigned high = s[0] == 0xED ? 0x9F : s[0] == 0xF4 ? 0x8F : 0xBF;
  if (s[1] < low || s[1] > high) return 0;
  size_t length = s[0] < 0xE0 ? 2 : s[0] < 0xF0 ? 3 : 4;
  for (size_t i = 2; i < length; i++) {
    if ((s[i] & 0xC0) != 0x80) return 0;
  }
  return length;
}

#endif
