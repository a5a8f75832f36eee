// What the skies share: the pixels that show nothing else, and the direction in which each looks.
#pragma once

#include "midge/raster/planes.h"
#include "midge/render/canvas.h"

namespace midge::detail {

class SkyPass : public BandPass {
 public:
  void run(Canvas& canvas) const final;

 protected:
  /// In the world, and shorter than 2^29.
  struct Direction {
    int32_t x;
    int32_t y;
    int32_t z;
  };

  explicit SkyPass(const View& view);
  ~SkyPass() = default;

  /// Colours a run of row `y`. How a row is cut into runs must not change its pixels.
  virtual void paint(uint16_t* colors, int32_t y, int32_t from, int32_t to, uint32_t swapShift) const = 0;

  MIDGE_INLINE Direction directionAt(int32_t x, int32_t y) const {
    return {asSigned(sight_[0].at(x, y)), asSigned(sight_[1].at(x, y)), asSigned(sight_[2].at(x, y))};
  }

  /// Between multiples of 2 to this power, a row turns so little that a sky may be interpolated.
  int32_t pieceBits;

 private:
  ValuePlane sight_[3];
};

}  // namespace midge::detail
