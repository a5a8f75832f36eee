// Values that vary linearly across a triangle.
//
// They are evaluated modulo 2^32 from the middle of the frame, so a pixel's value does not depend on which band holds
// it, and overflow outside the triangle cancels inside it.
#pragma once

#include "midge/raster/triangle.h"

namespace midge::detail {

struct ValuePlane {
  uint32_t origin;  ///< At pixel (0, 0).
  uint32_t perColumn;
  uint32_t perRow;

  MIDGE_INLINE uint32_t at(int32_t x, int32_t y) const {
    return opaque(origin + perRow * wrapping(y)) + perColumn * wrapping(x);
  }
  MIDGE_INLINE ValuePlane times(uint32_t factor) const {
    return {origin * factor, perColumn * factor, perRow * factor};
  }
  MIDGE_INLINE ValuePlane plus(uint32_t value) const { return {origin + value, perColumn, perRow}; }
};

/// Fits planes to a small polygon with one division.
class SmallSetup {
 public:
  /// From a corner and two directions in the polygon: two edges of a triangle, or the diagonals of a quad.
  template <class Vertex>
  MIDGE_INLINE SmallSetup(const Vertex& corner, const Vertex& end1, const Vertex& start2, const Vertex& end2)
      : x1_(end1.x - corner.x),
        y1_(end1.y - corner.y),
        x2_(end2.x - start2.x),
        y2_(end2.y - start2.y),
        toOriginX_(wrapping(8 - corner.x)),
        toOriginY_(wrapping(8 - corner.y)),
        inverseQ31_(INT32_MAX / (x1_ * y2_ - x2_ * y1_)) {}
  MIDGE_INLINE explicit SmallSetup(const ScreenVertex (&v)[3]) : SmallSetup(v[0], v[1], v[0], v[2]) {}

  /// From the value at the corner and what each direction adds to it, of up to 17 bits and shifted left by kShift.
  template <int kShift>
  MIDGE_INLINE ValuePlane rising(int32_t value, int32_t rise1, int32_t rise2) const {
    const auto slope = [this](int32_t rise) MIDGE_INLINE_LAMBDA {
      return static_cast<uint32_t>(wideProduct(rise, inverseQ31_) >> (31 - kShift));
    };
    const uint32_t alongX = slope(rise1 * y2_ - rise2 * y1_);
    const uint32_t alongY = slope(rise2 * x1_ - rise1 * x2_);
    return {(wrapping(value) << kShift) + alongX * toOriginX_ + alongY * toOriginY_, alongX << 4, alongY << 4};
  }
  MIDGE_INLINE ValuePlane risingDepth(int32_t depth, int32_t rise1, int32_t rise2) const {
    return rising<16>(depth + kDepthBias, rise1, rise2);
  }

  /// What a sixteenth of a pixel to the right, and down, adds to the weights of the two directions, in Q20.
  struct Weights {
    int32_t alongX[2];
    int32_t alongY[2];
  };
  MIDGE_INLINE Weights weights() const {
    const auto share = [this](int32_t side)
                           MIDGE_INLINE_LAMBDA { return static_cast<int32_t>(wideProduct(side, inverseQ31_) >> 11); };
    return {{share(y2_), share(-y1_)}, {share(-x2_), share(x1_)}};
  }
  /// As `rising`, for rises of any size.
  MIDGE_INLINE ValuePlane through(const Weights& weights, uint32_t value, int32_t rise1, int32_t rise2) const {
    const auto slope = [&](const int32_t(&along)[2]) MIDGE_INLINE_LAMBDA {
      return static_cast<uint32_t>((wideProduct(rise1, along[0]) + wideProduct(rise2, along[1])) >> 20);
    };
    const uint32_t alongX = slope(weights.alongX);
    const uint32_t alongY = slope(weights.alongY);
    return {value + alongX * toOriginX_ + alongY * toOriginY_, alongX << 4, alongY << 4};
  }

  /// Through the values at a triangle's corners.
  template <int kShift>
  MIDGE_INLINE ValuePlane fit(int32_t a, int32_t b, int32_t c) const {
    return rising<kShift>(a, b - a, c - a);
  }
  MIDGE_INLINE ValuePlane depth(const ScreenVertex (&v)[3]) const {
    return risingDepth(v[0].depth, v[1].depth - v[0].depth, v[2].depth - v[0].depth);
  }

 private:
  int32_t x1_;
  int32_t y1_;
  int32_t x2_;
  int32_t y2_;
  uint32_t toOriginX_;
  uint32_t toOriginY_;
  int32_t inverseQ31_;
};

/// Fits planes to any triangle, through its barycentric weights in 64 bits.
class WideSetup {
 public:
  explicit WideSetup(const WideVertex (&v)[3]);

  /// Through three values whose differences fit 32 bits.
  ValuePlane through(int32_t a, int32_t b, int32_t c) const;
  template <int kShift>
  MIDGE_INLINE ValuePlane fit(int32_t a, int32_t b, int32_t c) const {
    return through(shiftLeft(a, kShift - 2), shiftLeft(b, kShift - 2), shiftLeft(c, kShift - 2)).times(4);
  }
  MIDGE_INLINE ValuePlane depth(const WideVertex (&v)[3]) const {
    return through(v[0].depthQ14, v[1].depthQ14, v[2].depthQ14).times(4).plus(kDepthBias << 16);
  }

 private:
  /// Those of the second and third corners: at the origin, per column and per row.
  uint64_t weightsQ32_[3][2];
};

}  // namespace midge::detail
