// A wide triangle's varyings, with perspective.
#pragma once

#include "midge/raster/runs.h"
#include "midge/raster/varyings.h"

namespace midge::detail {

/// `a` and `weights` of the way to `b` and to `c`, in 2^-bits.
MIDGE_INLINE uint32_t weighted(int32_t riseB, int32_t riseC, int32_t weightB, int32_t weightC, int bits) {
  return static_cast<uint32_t>((wideProduct(riseB, weightB) + wideProduct(riseC, weightC)) >> bits);
}

/// A wide triangle's values, as functions of the weights of the two corners other than its nearest. Errors then grow
/// with distance, where they show least.
class PerspectiveValues {
 public:
  PerspectiveValues(const WideSetup& setup, const WideVertex (&v)[3], const Varyings& varyings, int count,
                    bool perspective);

  MIDGE_INLINE uint32_t gain(int i, int32_t weightB, int32_t weightC) const {
    return weighted(rises_[i][0], rises_[i][1], weightB, weightC, 26);
  }
  MIDGE_INLINE uint32_t at(int i, int32_t weightB, int32_t weightC) const {
    return origin_[i] + gain(i, weightB, weightC);
  }

  /// The same to within eight, at less cost.
  MIDGE_INLINE uint32_t roughlyAt(int i, const PerspectiveMap::Ratios& weights) const {
    const auto part = [&](int side) MIDGE_INLINE_LAMBDA {
      return wrapping(highProduct(rises_[i][side], opaque(shiftLeft(weights.uv[side], 4))));
    };
    return origin_[i] + (part(0) + part(1)) * 4;
  }

  PerspectiveMap map;

 private:
  uint32_t origin_[kMaxVaryings];
  int32_t rises_[kMaxVaryings][2];
};

/// A shader for PerspectiveRuns whose two coordinates are the weights. `Inner` has kValues and `shade`, and sees only
/// pixels that show, one at a time.
template <class Inner>
struct ByWeights {
  static constexpr int kValues = 3;
  const Inner* inner;
  const PerspectiveValues* values;
};

template <class Inner>
MIDGE_NOINLINE MIDGE_FLATTEN void shadeRun(const ByWeights<Inner>& shader, uint16_t* color, int32_t count,
                                           const Cursor<3>& weights) {
  constexpr int kCount = Inner::kValues - 1;
  uint32_t values[1 + kCount] = {};
  uint32_t steps[1 + kCount];
  unrolled<kCount>([&](int i) MIDGE_INLINE_LAMBDA {
    values[i + 1] = shader.values->at(i, asSigned(lane(weights.values[1], 0)), asSigned(lane(weights.values[2], 0)));
    steps[i + 1] = shader.values->gain(i, asSigned(weights.steps[1]) / kLanes, asSigned(weights.steps[2]) / kLanes);
  });
  Inner inner = *shader.inner;
  const uint16_t* const end = color + count;
  do {
    *color++ = static_cast<uint16_t>(inner.shade(values));
    unrolled<kCount>([&](int i) MIDGE_INLINE_LAMBDA { values[i + 1] = opaque(values[i + 1] + steps[i + 1]); });
  } while (color != end);
}

/// Draws an opaque triangle with no holes. Its depth is settled first, which `drawPieces` cannot do.
template <class Inner>
MIDGE_INLINE void drawSolid(const Target& target, const WideTriangle& triangle, const Varyings& varyings,
                            const Inner& inner) {
  const WideSetup setup(triangle.corners);
  const PerspectiveValues values(setup, triangle.corners, varyings, Inner::kValues - 1, target.perspective);
  PerspectiveRuns<ByWeights<Inner>> runs;
  runs.shader = {&inner, &values};
  runs.map = {{values.map.timesQ[0], values.map.timesQ[1]}, values.map.q, {0, 0}, {1, 1}};
  drawRuns(target, triangle, setup.depth(triangle.corners), runs);
}

}  // namespace midge::detail
