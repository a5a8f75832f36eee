// Lines and points cover pixels up to half their width past their vertices, so they are culled with that margin.
#pragma once

#include "midge/raster/line.h"
#include "midge/render/view.h"

namespace midge::detail {

/// From pixels to LineSetup's width. Anything thinner than a pixel would have gaps.
inline int32_t lineWidthOf(float pixels) { return roundedHalf(within(pixels * 32, 32.0F, 2.0F * kMaxLineWidth)); }

class LineReach {
 public:
  LineReach(const PixelRect& window, int32_t width) : inner_(window), margin_(width / 32 + 2) {}

  /// Where the vertices of all that reaches the window are.
  PixelRect window() const { return grown(inner_); }
  /// From the pixels around some vertices to those of the window that they can cover. False if there are none.
  bool widen(PixelRect& pixels) const {
    const PixelRect all = grown(pixels);
    pixels = {greater(all.left, inner_.left), lesser(all.right, inner_.right), greater(all.top, inner_.top),
              lesser(all.bottom, inner_.bottom)};
    return pixels.left < pixels.right && pixels.top < pixels.bottom;
  }

 private:
  PixelRect grown(const PixelRect& rect) const {
    return {static_cast<int16_t>(rect.left - margin_), static_cast<int16_t>(rect.right + margin_),
            static_cast<int16_t>(rect.top - margin_), static_cast<int16_t>(rect.bottom + margin_)};
  }

  PixelRect inner_;
  int32_t margin_;
};

/// The rows of a target that a part has left to draw.
inline Target rowsWithin(Target target, const PixelRect& pixels) {
  const int32_t top = within<int32_t>(pixels.top, target.top, target.bottom);
  target.rows += top - target.top;
  target.top = top;
  target.bottom = lesser<int32_t>(target.bottom, pixels.bottom);
  return target;
}

}  // namespace midge::detail
