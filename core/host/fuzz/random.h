// SplitMix64 (Steele, Lea and Flood, 2014): the same numbers from a seed on any machine.
#ifndef CORE_HOST_FUZZ_RANDOM_H
#define CORE_HOST_FUZZ_RANDOM_H

#include <stdint.h>

// The state starts as the seed. The result is below `bound`, or 0 if that is 0.
static inline uint32_t random_below(uint64_t* state, uint32_t bound) {
  uint64_t x = *state += 0x9E3779B97F4A7C15U;
  x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9U;
  x = (x ^ x >> 27) * 0x94D049BB133111EBU;
  return (uint32_t)(((x ^ x >> 31) >> 32) * bound >> 32);
}

#endif
