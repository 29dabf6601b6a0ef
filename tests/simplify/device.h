// Runs a fragment shader of one block as an awkward GPU would.
//
// The reference interpreter withholds judgement wherever devices may differ, and those are the very
// results that a user sees change. This device uses such freedom: each built-in function rounds
// unlike the formula that defines it, and a minimum treats a NaN unlike a clamp does.
#ifndef TESTS_SIMPLIFY_DEVICE_H
#define TESTS_SIMPLIFY_DEVICE_H

#include "tests/corpus/words.h"

// The bits of the output at location 0, with one pattern for all NaNs. The seed and its location
// decide each input, which may be a zero of either sign, an infinity or a NaN. Throws
// std::runtime_error at an instruction that the device lacks.
corpus::Words RunOnAwkwardDevice(const corpus::Words& module, uint32_t seed);

#endif
