// Writes random straight-line programs that are dense in what the simplification rules match.
//
// The inputs are specialisation constants behind copies that no rule looks through, so freezing
// them turns a program into its results. Floats are doubles that stay small multiples of a power of
// two, which makes every order of evaluation give the same bits.
#ifndef TESTS_SIMPLIFY_EXPRESSIONS_H
#define TESTS_SIMPLIFY_EXPRESSIONS_H

#include <cstdint>
#include <string>

std::string RandomProgram(uint32_t seed);

#endif
