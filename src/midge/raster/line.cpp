#include "midge/base/tuned.h"

#include "midge/raster/line.h"

#include "midge/raster/shaders.h"
#include "midge/raster/spans.h"
#include "midge/raster/walker.h"

namespace midge::detail {

bool LineSetup::traceLine(const Target& target, ScreenPoint a, ScreenPoint b, int32_t width) {
  return traceAlong(target, {a.x, a.y}, {b.x, b.y}, width);
}

bool LineSetup::tracePoint(const Target& target, ScreenPoint at, int32_t width) {
  const int32_t left = at.x - width / 2;
  return traceAlong(target, {left, at.y}, {left + width, at.y}, width);
}

bool LineSetup::traceAlong(const Target& target, WidePoint a, WidePoint b, int32_t width) {
  const int32_t dx = b.x - a.x;
  const int32_t dy = b.y - a.y;
  isSteep_ = magnitude(dy) > magnitude(dx);
  const int32_t length = isSteep_ ? dy : dx;
  // The side that is left of it, or above it, and the step across to the other.
  const WidePoint across = isSteep_ ? WidePoint{width, 0} : WidePoint{0, width};
  const WidePoint first = {(length > 0 ? a.x : b.x) - across.x / 2, (length > 0 ? a.y : b.y) - across.y / 2};
  const WidePoint last = {(length > 0 ? b.x : a.x) - across.x / 2, (length > 0 ? b.y : a.y) - across.y / 2};
  const int32_t top = greater(firstPixel(lesser(first.y, last.y)), target.top);
  const int32_t bottom = lesser(firstPixel(greater(first.y, last.y) + across.y), target.bottom);
  if (length == 0 || top >= bottom || firstPixel(lesser(first.x, last.x)) >= target.right ||
      firstPixel(greater(first.x, last.x) + across.x) <= target.left) {
    return false;
  }
  start_ = isSteep_ ? a.y : a.x;
  inverseQ31_ = INT32_MAX / length;
  quad_.top = static_cast<int16_t>(top);
  quad_.bottom = static_cast<int16_t>(bottom);
  quad_.corners[0] = first;
  quad_.corners[isSteep_ ? 1 : 3] = last;
  quad_.corners[2] = {last.x + across.x, last.y + across.y};
  quad_.corners[isSteep_ ? 3 : 1] = {first.x + across.x, first.y + across.y};
  trace(target, quad_);
  return true;
}

ValuePlane LineSetup::timesFour(int32_t a, int32_t b) const {
  const int64_t slopeQ15 = wideProduct(b - a, inverseQ31_) >> 16;
  const auto perPixel = static_cast<uint32_t>(slopeQ15 >> 9);
  // From the first whole pixel, so that the slope's rounding adds up only along the line.
  const int32_t pixel = start_ >> 4;
  const uint32_t there = wrapping(a) * 4 + static_cast<uint32_t>(slopeQ15 * (8 - (start_ & 15)) >> 13);
  return {there - perPixel * wrapping(pixel), isSteep_ ? 0 : perPixel, isSteep_ ? perPixel : 0};
}

MIDGE_NOINLINE void drawFlat(const Target& target, const LineSetup& line, const ValuePlane& depth, uint32_t pixel) {
  // The vector loop also takes empty spans, so those of rows where the line has left the frame must not start past it.
  for (int32_t y = line.polygon().top; kLanes > 1 && y < line.polygon().bottom; ++y) {
    if (target.row(y).from() > target.right) target.row(y).leftQ16 = wrapping(shiftLeft(target.right, 16));
  }
  drawSpans(target, line.polygon(), FlatShader{{}, (pixel & 0xFFFFU) * 0x1'0001U}, {depth});
}

void drawLine(const Target& target, const WideVertex& a, const WideVertex& b, int32_t width, uint32_t pixel) {
  LineSetup line;
  if (line.traceLine(target, {a.x, a.y}, {b.x, b.y}, width))
    drawFlat(target, line, line.depth(a.depthQ14, b.depthQ14), pixel);
}

}  // namespace midge::detail
