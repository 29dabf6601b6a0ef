// The one hash function of the host and the program, for tables and for telling things apart. It is
// no defence against an adversary. tools/generate_grammar.py computes digest_bytes too.
#ifndef CORE_HOST_SUPPORT_DIGEST_H
#define CORE_HOST_SUPPORT_DIGEST_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

static inline uint64_t digest_mix(uint64_t digest, uint64_t value) {
  digest = (digest ^ value) * UINT64_C(0x9E3779B97F4A7C15) + 1;
  digest = (digest ^ digest >> 32) * UINT64_C(0xD6E8FEB86659FD93);
  return digest ^ digest >> 29;
}

// It takes eight bytes at a time, as a little-endian number, and ends with the size.
static inline uint64_t digest_bytes(uint64_t digest, const void* bytes, size_t size) {
  const uint8_t* at = (const uint8_t*)bytes;
  for (size_t left = size; left >= 8; left -= 8, at += 8) {
    uint64_t low = at[0] | at[1] << 8 | at[2] << 16 | (uint64_t)at[3] << 24;
    uint64_t high = at[4] | at[5] << 8 | at[6] << 16 | (uint64_t)at[7] << 24;
    digest = digest_mix(digest, low | high << 32);
  }
  uint64_t rest = (uint64_t)size << 56;
  for (size_t i = 0; i < size % 8; i++) rest |= (uint64_t)at[i] << 8 * i;
  return digest_mix(digest, rest);
}

static inline uint64_t digest_string(uint64_t digest, const char* string) {
  return digest_bytes(digest, string, strlen(string));
}

#endif
