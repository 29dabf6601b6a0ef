// Seeded shaders that are rich in what ranges and uniformity can get wrong: small numbers, tests of
// them, loops that invocations leave on different trips, calls and group operations.
#ifndef TESTS_ANALYSIS_PROGRAMS_H
#define TESTS_ANALYSIS_PROGRAMS_H

#include <cstdint>
#include <string>

// A compute shader that ends, and has no undefined behaviour.
std::string GenerateDivergentShader(uint64_t seed);

#endif
