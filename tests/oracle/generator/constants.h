// Literals, biased to the edges of their types.
#ifndef TESTS_ORACLE_GENERATOR_CONSTANTS_H_
#define TESTS_ORACLE_GENERATOR_CONSTANTS_H_

#include <string>

#include "tests/oracle/generator/state.h"

namespace oracle {

// Every stored dyadic float is a multiple of 1/`steps` of at most `limit` in size. That leaves room
// for a sum of a few triple products, in any order, without rounding.
struct FloatGrid {
  int steps;
  int limit;
};
inline FloatGrid GridOf(const Scalar& scalar) {
  return scalar.bits == 16 ? FloatGrid{2, 2} : FloatGrid{4, 16};
}

uint64_t RandomInteger(Random& random, int bits);
double RandomFloat(State& state, const Scalar& scalar);
uint32_t FloatBits(double value);

// The low bits of `value`, as an integer literal.
std::string IntegerLiteral(const Scalar& scalar, uint64_t value);
std::string FloatLiteral(const Scalar& scalar, double value);

// `value` in every component of a basic type of numbers.
std::string Splat(const Type* type, int64_t value);

std::string Constant(State& state, const Type* type);

}  // namespace oracle

#endif  // TESTS_ORACLE_GENERATOR_CONSTANTS_H_
