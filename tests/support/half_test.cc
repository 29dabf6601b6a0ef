// Rounding to the small floating-point formats.
#include <gtest/gtest.h>

#include <cmath>

extern "C" {
#include "core/host/support/half.h"
}

namespace {

TEST(Half, KnownValues) {
  EXPECT_EQ(half_to_double(0x3C00), 1.0);
  EXPECT_EQ(half_to_double(0x8001), -0x1p-24);
  EXPECT_EQ(float_widen(FLOAT_BFLOAT, 0x4049), 3.140625);
  EXPECT_EQ(float_widen(FLOAT_E4M3, 0x7E), 448.0);
  EXPECT_EQ(half_from_double(65519.99), 0x7BFF);
  EXPECT_EQ(half_from_double(65520), 0x7C00);
  EXPECT_EQ(half_from_double(-1e-320), 0x8000);
  EXPECT_EQ(half_from_double(-INFINITY), 0xFC00);
  EXPECT_EQ(half_from_double(NAN), 0x7E00);
  EXPECT_TRUE(std::isnan(half_to_double(0x7C01)));
  EXPECT_EQ(float_narrow(FLOAT_HALF, 1e9, ROUND_TOWARD_ZERO), 0x7BFFU);
  EXPECT_EQ(float_narrow(FLOAT_E4M3, 1e9, ROUND_TO_NEAREST_EVEN), 0x7FU);
}

TEST(Half, RoundsOnceBetweenEveryPairOfNeighbours) {
  for (float_format format : {FLOAT_E4M3, FLOAT_E5M2, FLOAT_HALF, FLOAT_BFLOAT}) {
    auto nearest = [&](double v) { return float_narrow(format, v, ROUND_TO_NEAREST_EVEN); };
    for (uint32_t bits = 0; std::isfinite(float_widen(format, bits + 1)); bits++) {
      double low = float_widen(format, bits);
      double high = float_widen(format, bits + 1);
      double middle = (low + high) / 2;
      ASSERT_EQ(nearest(low), bits);
      ASSERT_EQ(nearest(std::nextafter(middle, low)), bits);
      ASSERT_EQ(nearest(middle), bits + bits % 2);
      ASSERT_EQ(nearest(std::nextafter(middle, high)), bits + 1);
      ASSERT_EQ(float_narrow(format, std::nextafter(high, low), ROUND_TOWARD_ZERO), bits);
    }
  }
}

}  // namespace
