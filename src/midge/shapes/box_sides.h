#pragma once

#include "midge/math/vector.h"

namespace midge::shapes {

/// Which way is right and which is up, as a side of the unit cube is seen from outside.
struct BoxSide {
  Vector3 right;
  Vector3 up;

  constexpr Vector3 normal() const { return cross(right, up); }
  /// So far right of the side's middle, and so far down.
  constexpr Vector3 point(float x, float y) const { return normal() * 0.5F + right * x - up * y; }
};

inline constexpr BoxSide kBoxSides[6] = {{{1, 0, 0}, {0, 1, 0}}, {{0, 0, -1}, {0, 1, 0}}, {{-1, 0, 0}, {0, 1, 0}},
                                         {{0, 0, 1}, {0, 1, 0}}, {{1, 0, 0}, {0, 0, -1}}, {{1, 0, 0}, {0, 0, 1}}};

}  // namespace midge::shapes
