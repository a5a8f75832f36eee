#include "midge/display/dma_sink.h"

namespace midge {

bool DmaSink::send(const Band& band) {
  if (width() == 0) {
    failure_ = Error::kDisplayNotBegun;
    return false;
  }
  if (originX_ < -band.x || originX_ > width() - band.width - band.x || originY_ < -band.y ||
      originY_ > height() - band.height - band.y) {
    failure_ = Error::kFrameOffDisplay;
    return false;
  }
  failure_ = Error::kDisplayFailed;
  if (!settle() || !start({band.pixels, band.x + originX_, band.y + originY_, band.width, band.height})) return false;
  inFlight_ = band.pixels;
  return true;
}

bool DmaSink::settle() {
  if (!waitUntilIdle(timeout_)) {
    failure_ = Error::kDisplayTimedOut;
    return false;
  }
  inFlight_ = nullptr;
  return true;
}

}  // namespace midge
