// 64-bit digests that tell things apart. They are no defence against an adversary.
#ifndef CORE_HOST_SUPPORT_DIGEST_H
#define CORE_HOST_SUPPORT_DIGEST_H

#include <stdint.h>

static inline uint64_t digest_mix(uint64_t digest, uint64_t value) {
  digest = (digest ^ value) * UINT64_C(0x9E3779B97F4A7C15) + 1;
  digest = (digest ^ digest >> 32) * UINT64_C(0xD6E8FEB86659FD93);
  return digest ^ digest >> 29;
}

static inline uint64_t digest_string(uint64_t digest, const char* string) {
  do {
    digest = digest_mix(digest, (uint8_t)*string);
  } while (*string++);
  return digest;
}

#endif
