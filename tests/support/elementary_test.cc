// The host's own sin, exp and so on, against the system's long double functions.
#include <gtest/gtest.h>

#include <cfloat>
#include <cmath>
#include <cstring>
#include <vector>

extern "C" {
#include "core/host/math/elementary.h"
#include "core/host/support/random.h"
}

namespace {

struct Unary {
  const char* name;
  double (*ours)(double);
  long double (*reference)(long double);
};

struct Binary {
  const char* name;
  double (*ours)(double, double);
  long double (*reference)(long double, long double);
};

#define FUNCTION(name) \
  { #name, math_##name, name##l }

const Unary UNARY[] = {FUNCTION(exp),   FUNCTION(exp2),  FUNCTION(log),  FUNCTION(log2),
                       FUNCTION(sinh),  FUNCTION(cosh),  FUNCTION(tanh), FUNCTION(asinh),
                       FUNCTION(acosh), FUNCTION(atanh), FUNCTION(sin),  FUNCTION(cos),
                       FUNCTION(tan),   FUNCTION(asin),  FUNCTION(acos), FUNCTION(atan)};
const Binary BINARY[] = {FUNCTION(pow), FUNCTION(atan2), FUNCTION(hypot)};

constexpr int SAMPLES = 20000;

uint64_t BitsOf(double value) {
  uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return std::isnan(value) ? UINT64_MAX : bits;
}

// Draws numbers of any size, of ordinary sizes, close to 1, and with few bits.
class Numbers {
 public:
  double Next() {
    double fraction = static_cast<double>(random_at(1, position_++) >> 12) * 0x1p-52;
    double sign = Below(2) ? 1 : -1;
    switch (Below(4)) {
      case 0:
        return sign * std::ldexp(1 + fraction, Below(2098) - 1074);
      case 1:
        return sign * std::ldexp(1 + fraction, Below(16) - 6);
      case 2:
        return sign + std::ldexp(fraction - 0.5, -Below(52));
      default:
        return sign * Below(2000) / 8;
    }
  }

 private:
  int Below(int bound) { return static_cast<int>(random_at(1, position_++) % bound); }
  uint64_t position_ = 0;
};

std::vector<double> Edges() {
  // The last is the double that lies closest to a multiple of pi/2.
  const double magnitudes[] = {0,
                               DBL_TRUE_MIN,
                               DBL_MIN,
                               0x1p-28,
                               0.5,
                               1,
                               2,
                               3,
                               M_PI_4,
                               M_PI_2,
                               M_PI,
                               40,
                               709.78,
                               710.47,
                               745.13,
                               1024,
                               1074,
                               1075,
                               1100,
                               0x1p53,
                               0x1p60,
                               DBL_MAX,
                               INFINITY,
                               NAN,
                               std::ldexp(6381956970095103, 797)};
  std::vector<double> edges;
  for (double x : magnitudes) {
    for (double near : {x, std::nextafter(x, 0), std::nextafter(x, INFINITY)}) {
      edges.push_back(near);
      edges.push_back(-near);
    }
  }
  return edges;
}

// Rounding costs half a unit in the last place, and the reference has a small error of its own.
// A denormal result is rounded twice.
bool IsAccurate(double ours, long double reference) {
  double nearest = static_cast<double>(reference);
  if (!std::isfinite(nearest) || reference == 0) return BitsOf(ours) == BitsOf(nearest);
  if (std::signbit(ours) != std::signbit(nearest)) return false;
  if (fabsl(reference) < DBL_MIN) return fabsl(ours - reference) <= 0.76L * DBL_TRUE_MIN;
  return fabsl(ours - reference) <= ldexpl(0.505L, ilogbl(reference) - 52);
}

TEST(Elementary, FunctionsOfOneArgumentAreAccurate) {
  std::vector<double> arguments = Edges();
  Numbers numbers;
  for (int i = 0; i < SAMPLES; i++) arguments.push_back(numbers.Next());
  for (const Unary& f : UNARY) {
    for (double x : arguments) {
      ASSERT_TRUE(IsAccurate(f.ours(x), f.reference(x))) << f.name << " " << std::hexfloat << x;
    }
  }
}

TEST(Elementary, FunctionsOfTwoArgumentsAreAccurate) {
  std::vector<std::pair<double, double>> arguments;
  for (double x : Edges()) {
    for (double y : Edges()) arguments.emplace_back(x, y);
  }
  Numbers numbers;
  for (int i = 0; i < SAMPLES; i++) {
    double x = numbers.Next();
    arguments.emplace_back(x, numbers.Next());
    // A power is hardest to get right when it is about to overflow.
    arguments.emplace_back(std::fabs(x), 700 / std::log(std::fabs(x)));
  }
  for (const Binary& f : BINARY) {
    for (auto [x, y] : arguments) {
      ASSERT_TRUE(IsAccurate(f.ours(x, y), f.reference(x, y)))
          << f.name << " " << std::hexfloat << x << " " << y;
    }
  }
}

TEST(Elementary, ResultsThatADoubleCanHoldAreExact) {
  for (int n = -1074; n < 1024; n++) {
    ASSERT_EQ(math_exp2(n), std::ldexp(1, n));
    ASSERT_EQ(math_pow(2, n), std::ldexp(1, n));
    ASSERT_EQ(math_log2(std::ldexp(1, n)), n);
  }
  for (double x = 1; x < 2000; x++) {
    ASSERT_EQ(math_pow(-x, 3), -x * x * x);
    ASSERT_EQ(math_pow(x * x, 0.5), x);
    ASSERT_EQ(math_hypot(3 * x, 4 * x), 5 * x);
  }
}

TEST(Elementary, FmaRoundsOnce) {
  Numbers numbers;
  const std::vector<double> edges = Edges();
  for (int i = 0; i < SAMPLES; i++) {
    double a = i % 7 ? numbers.Next() : edges[i / 7 % edges.size()];
    double b = numbers.Next();
    double product = a * b;
    for (double c : {numbers.Next(), edges[i % edges.size()], -product, product * 0x1p53,
                     product * -0x1p-53, product * 0x1p-110}) {
      ASSERT_EQ(BitsOf(math_fma(a, b, c)), BitsOf(std::fma(a, b, c)))
          << std::hexfloat << a << " " << b << " " << c;
    }
  }
}

}  // namespace
