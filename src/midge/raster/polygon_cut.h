// One step of Sutherland and Hodgman's clipping, for corners of any kind.
#pragma once

#include "midge/base/compiler.h"

namespace midge::detail {

/// Goes round a polygon whose corners are inside a plane by `distances`, and returns how many corners the part inside
/// has. For each it calls `keep(from, to)` or `cut(inner, outer, to)`. A cut is given from its inner end, so that both
/// polygons on an edge make the same point.
template <int kMaxCorners, class Distance, class Keep, class Cut>
MIDGE_INLINE int cutByPlane(const Distance (&distances)[kMaxCorners], int corners, Keep keep, Cut cut) {
  int count = 0;
  // Rounding can make the polygon slightly concave, and so give it more corners than there is room for.
  for (int i = 0, previous = corners - 1; i < corners && count < kMaxCorners; previous = i++) {
    const bool isInside = distances[i] >= 0;
    if (isInside != (distances[previous] >= 0)) cut(isInside ? i : previous, isInside ? previous : i, count++);
    if (isInside && count < kMaxCorners) keep(i, count++);
  }
  return count;
}

}  // namespace midge::detail
