// What the overlay's submissions have in common.
#pragma once

#include "midge/flat/ink.h"
#include "midge/flat/overlay.h"
#include "midge/render/canvas.h"

namespace midge::detail {

/// Finds the pixels that are in an area, the clip rectangle and the frame. False if there are none.
bool visiblePixels(const Rect& area, const Rect& clip, const PixelRect& frame, PixelRect& pixels);

class OverlayPass : public BandPass {
 public:
  explicit OverlayPass(const PixelRect& pixels) : pixels_(pixels) {}
  void run(Canvas& canvas) const final;

 protected:
  ~OverlayPass() = default;

 private:
  /// The target is cut to the pixels, and has rows.
  virtual void draw(const Target& target) const = 0;

  PixelRect pixels_;
};

}  // namespace midge::detail
