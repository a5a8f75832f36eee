#include "midge/base/tuned.h"

#include "midge/raster/walker.h"

#include <type_traits>

#include "midge/math/lanes.h"

namespace midge::detail {
namespace {

/// Where an edge crosses rows. It depends only on the edge's ends, so two polygons that share it agree.
struct Edge {
  uint32_t columnQ16;
  uint32_t slopeQ16;

  /// The edge that starts at x and ends dx and dy further, which is down, at the row whose samples are `below` its
  /// start.
  template <bool kWide>
  MIDGE_INLINE static Edge at(int32_t below, int32_t x, int32_t dx, int32_t dy) {
    const uint32_t top = (wrapping(x) << 12) + 0x7FFF;
    // The slope is never rounded up, so that a sample exactly on the edge counts as right of it.
    if constexpr (kWide) {
      // The same quotient as below, by long division.
      const int32_t scaled = dx * 256;
      const int32_t whole = scaled / dy;
      const int32_t rest = scaled % dy * 256 / dy + (dx >> 31);
      return {top + wrapping(whole) * wrapping(below) * 16 + wrapping(rest * below >> 4),
              wrapping(whole) * 256 + wrapping(rest)};
    } else {
      const uint32_t slope = wrapping(dx * 0x1'0000 / dy + (dx >> 31));
      return {top + wrapping(asSigned(slope * wrapping(below)) >> 4), slope};
    }
  }

  MIDGE_INLINE void write(uint32_t* out, int32_t rows) {
    do {
      *out = columnQ16;
      out = opaque(out + sizeof(Row) / sizeof *out);
      columnQ16 += slopeQ16;
      rows = opaque(rows) - 1;
    } while (rows != 0);
  }
};

/// Writes each edge into the rows that it crosses.
template <bool kWide, class Vertex, int kCorners>
MIDGE_INLINE void traceEdges(const Target& target, int32_t top, const Vertex (&v)[kCorners]) {
  Row* const rows = &target.row(top);
  const int32_t topY = opaque(top * 16 - 7);
  const int32_t count = target.bottom - top;
  const auto rowOf = [=](int32_t y) MIDGE_INLINE_LAMBDA {
    const int32_t row = y >> 4;
    return MIDGE_LIKELY(wrapping(row) <= wrapping(count)) ? row : count & ~(row >> 31);
  };
  const auto yOf = [=](const Vertex& corner)
                       MIDGE_INLINE_LAMBDA { return kWide ? corner.y - topY : opaque(corner.y - topY); };
  const int32_t firstY = yOf(v[0]);
  const int32_t firstRow = rowOf(firstY);
  int32_t fromY = firstY;
  int32_t from = firstRow;
  const auto edge = [&](int i) MIDGE_INLINE_LAMBDA {
    const Vertex& next = v[i + 1 < kCorners ? i + 1 : 0];
    const int32_t toY = i + 1 < kCorners ? yOf(next) : firstY;
    const int32_t to = i + 1 < kCorners ? rowOf(toY) : firstRow;
    if (from < to) {
      Edge::at<kWide>(from * 16 - fromY + 15, v[i].x, next.x - v[i].x, toY - fromY)
          .write(opaque(&rows[from].leftQ16), to - from);
    } else if (from > to) {
      Edge::at<kWide>(to * 16 - toY + 15, next.x, v[i].x - next.x, fromY - toY)
          .write(opaque(&rows[to].rightQ16), from - to);
    }
    fromY = toY;
    from = to;
  };
  if constexpr (kWide) {
    for (int i = 0; i < kCorners; ++i) edge(i);
  } else {
    unrolled<kCorners>(edge);
  }
}

template <class Polygon>
MIDGE_INLINE void traceWide(const Target& target, const Polygon& polygon) {
  const auto& v = polygon.corners;
  traceEdges<true>(target, polygon.top, v);
  const auto isInside = [&target](const auto& corner) {
    return corner.x >= target.left * 16 && corner.x <= target.right * 16;
  };
  if (isInside(v[0]) && isInside(v[1]) && isInside(v[2]) && isInside(v[std::extent_v<decltype(polygon.corners)> - 1]))
    return;
  const int32_t left = shiftLeft(target.left, 16);
  const int32_t right = shiftLeft(target.right, 16);
  const Row* const end = &target.row(lesser<int32_t>(polygon.bottom, target.bottom));
  for (Row* row = &target.row(polygon.top); row != end; ++row) {
    if (asSigned(row->leftQ16) < left) row->leftQ16 = wrapping(left);
    if (asSigned(row->rightQ16) > right) row->rightQ16 = wrapping(right);
  }
}

}  // namespace

void trace(const Target& target, const SmallTriangle& triangle) {
  traceEdges<false>(target, triangle.top, triangle.corners);
}

void trace(const Target& target, const SmallQuad& quad) { traceEdges<false>(target, quad.top, quad.corners); }

void trace(const Target& target, const WideTriangle& triangle) { traceWide(target, triangle); }

void trace(const Target& target, const WideQuad& quad) { traceWide(target, quad); }

}  // namespace midge::detail
