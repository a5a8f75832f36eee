#include <gtest/gtest.h>

#include <cmath>

#include "midge/math/color.h"

namespace midge {
namespace {

TEST(Color, BecomesTheNearestRgb565) {
  for (int value = 0; value < 256; ++value) {
    const long five = std::lround(value * 31 / 255.0);
    const long six = std::lround(value * 63 / 255.0);
    EXPECT_EQ(Color::rgb(value, value, value).toRgb565(), five << 11 | six << 5 | five) << value;
  }
}

}  // namespace
}  // namespace midge
