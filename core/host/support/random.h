// Random numbers by SplitMix64 (Steele, Lea and Flood, 2014). A seed gives the same ones on any
// machine and in any release, which a digest does not promise.
#ifndef CORE_HOST_SUPPORT_RANDOM_H
#define CORE_HOST_SUPPORT_RANDOM_H

#include <stdint.h>

#define RANDOM_INCREMENT UINT64_C(0x9E3779B97F4A7C15)

static inline uint64_t random_of_state(uint64_t x) {
  x = (x ^ x >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
  x = (x ^ x >> 27) * UINT64_C(0x94D049BB133111EB);
  return x ^ x >> 31;
}

// The state starts as the seed. The result is below `bound`, or 0 if that is 0.
static inline uint32_t random_below(uint64_t* state, uint32_t bound) {
  return (uint32_t)((random_of_state(*state += RANDOM_INCREMENT) >> 32) * bound >> 32);
}

// The number at any position of the sequence that a seed selects.
static inline uint64_t random_at(uint64_t seed, uint64_t position) {
  uint64_t start = (seed ^ seed >> 29) * UINT64_C(0xD6E8FEB86659FD93);
  return random_of_state(start + (position + 1) * RANDOM_INCREMENT);
}

#endif
