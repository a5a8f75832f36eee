// Lines and points on the screen. A line is a parallelogram, as in OpenGL: its width is measured along the axis on
// which it is shorter, so a line one pixel wide has one pixel in each column or each row. A point is a square.
#pragma once

#include "midge/raster/planes.h"

namespace midge::detail {

/// In sixteenths of a pixel.
constexpr int32_t kMaxLineWidth = 256 * 16;

/// One line or point, whose spans `drawSpans` can draw with any shader. Widths are from 1 to kMaxLineWidth.
class LineSetup {
 public:
  /// Each traces it into the target's rows, cut to all four sides. False if it has no length or misses the target.
  bool traceLine(const Target& target, ScreenPoint a, ScreenPoint b, int32_t width);
  bool tracePoint(const Target& target, ScreenPoint at, int32_t width);

  const PolygonHead& polygon() const { return quad_; }
  /// Four times the value that goes from `a` to `b`, which must differ by less than 2^31.
  ValuePlane timesFour(int32_t a, int32_t b) const;
  ValuePlane depth(int32_t aQ14, int32_t bQ14) const { return timesFour(aQ14, bQ14).plus(kDepthBias << 16); }

 private:
  bool traceAlong(const Target& target, WidePoint a, WidePoint b, int32_t width);

  WideQuad quad_;
  int32_t start_;       ///< Along the longer axis, like the next.
  int32_t inverseQ31_;  ///< One over its length.
  bool isSteep_;
};

/// Fills what was traced with a colour that is in the target's byte order.
void drawFlat(const Target& target, const LineSetup& line, const ValuePlane& depth, uint32_t pixel);

/// Draws a line of one colour, which is in the target's byte order, with a depth test. The target's depths must be
/// valid for half the width around it, or the target cut to where they are.
void drawLine(const Target& target, const WideVertex& a, const WideVertex& b, int32_t width, uint32_t pixel);

}  // namespace midge::detail
