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

  /// The edge from (x, y) to dx and dy further, which is down, at the row whose samples are at `sampleY`.
  template <bool kWide>
  MIDGE_INLINE static Edge at(int32_t sampleY, int32_t x, int32_t y, int32_t dx, int32_t dy) {
    const uint32_t top = (wrapping(x) << 12) + 0x7FFF;
    // The slope is never rounded up, so that a sample exactly on the edge counts as right of it.
    if constexpr (kWide) {
      // The same quotient as below, by long division.
      const int32_t scaled = dx * 256;
      const int64_t slope = wideProduct(scaled / dy, 256) + scaled % dy * 256 / dy + (dx >> 31);
      return {top + static_cast<uint32_t>(slope * (sampleY - y) >> 4), static_cast<uint32_t>(slope)};
    } else {
      const uint32_t slope = wrapping(dx * 0x1'0000 / dy + (dx >> 31));
      return {top + wrapping(asSigned(slope * wrapping(sampleY - y)) >> 4), slope};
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
  const auto rowOf = [=](const Vertex& corner) MIDGE_INLINE_LAMBDA {
    const int32_t row = (corner.y - topY) >> 4;
    return MIDGE_LIKELY(wrapping(row) <= wrapping(count)) ? row : count & ~(row >> 31);
  };
  const auto down = [=](const Vertex& upper, const Vertex& lower, int32_t row) MIDGE_INLINE_LAMBDA {
    return Edge::at<kWide>(row * 16 + topY + 15, upper.x, upper.y, lower.x - upper.x, lower.y - upper.y);
  };
  const int32_t firstRow = rowOf(v[0]);
  int32_t from = firstRow;
  const auto edge = [&](int i) MIDGE_INLINE_LAMBDA {
    const Vertex& next = v[i + 1 < kCorners ? i + 1 : 0];
    const int32_t to = i + 1 < kCorners ? rowOf(next) : firstRow;
    if (from < to) {
      down(v[i], next, from).write(opaque(&rows[from].leftQ16), to - from);
    } else if (from > to) {
      down(next, v[i], to).write(opaque(&rows[to].rightQ16), from - to);
    }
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
