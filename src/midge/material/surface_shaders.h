// What each pixel of a Surface becomes.
#pragma once

#include "midge/material/surface.h"

namespace midge::detail {

/// Gives the pixel as it is.
struct Covering {
  static constexpr DepthUse kDepthUse = DepthUse::kWrite;

  MIDGE_INLINE static bool shows(uint32_t alpha) { return alpha >= 128; }
  MIDGE_INLINE static uint32_t over(const Surface& /*surface*/, uint32_t pixel, uint32_t /*alpha*/, uint32_t /*under*/,
                                    uint32_t /*depth*/, uint32_t /*rounding*/) {
    return pixel;
  }
};

/// It has the first `kCount` of SurfaceValues, and `Mixer` puts its colour over what is beneath.
template <class Mixer, int kCount>
struct SurfaceFragments : FragmentShader {
  static constexpr DepthUse kDepthUse = Mixer::kDepthUse;
  static constexpr int kValues = 1 + kCount;
  static constexpr bool kIsTextured = kCount > 3;
  const Surface* surface;

  MIDGE_INLINE bool fragment(const uint32_t* values, int32_t x, int32_t y, uint32_t& pixel) const {
    const uint32_t* const own = values + 1;
    uint32_t channels[3] = {own[0], own[1], own[2]};
    uint32_t alpha = 256;
    if constexpr (kIsTextured) {
      const Texel texel = surface->sampler.at(own[0], own[1]);
      if (!Mixer::shows(texel.alpha)) return false;
      alpha = texel.alpha;
      const uint32_t texels[3] = {texel.times32 >> 11 & 1023U, texel.times32 >> 21, texel.times32 & 1023U};
      unrolled<3>([&](int i) MIDGE_INLINE_LAMBDA {
        channels[i] = texels[i] * wrapping(asSigned(own[SurfaceValues::kLight + i]) >> 12);
        if constexpr (kCount == SurfaceValues::kCount) channels[i] += own[SurfaceValues::kHighlight + i];
      });
    }
    const uint32_t rounding = surface->roundingAt(x, y);
    const auto rounded = [&](int i, int32_t full) MIDGE_INLINE_LAMBDA {
      return wrapping(within<int32_t>(asSigned(channels[i] + (rounding << 12)) >> 17, 0, full));
    };
    pixel = Mixer::over(*surface, rounded(0, 31) << 11 | rounded(1, 63) << 5 | rounded(2, 31), alpha, pixel,
                        values[0] >> 16, rounding);
    return true;
  }

  static void drawSmall(Surface& surface, const Target& target, const SmallTriangle& triangle,
                        const Varyings& varyings) {
    ValuePlane planes[kValues];
    fitVaryings(target, triangle, varyings, kCount, planes);
    if (kIsTextured && surface.sampler.hasLevels()) {
      surface.sampler.chooseLevel(asSigned(planes[1].perColumn), asSigned(planes[2].perColumn),
                                  asSigned(planes[1].perRow), asSigned(planes[2].perRow));
    }
    drawSpans(target, triangle, SurfaceFragments{{}, &surface}, planes);
  }
  static void drawOnePiece(const void* context, const Piece& piece) {
    const auto* surface = static_cast<const Surface*>(context);
    if constexpr (kIsTextured) surface->chooseLevel(piece);
    drawPiece(SurfaceFragments{{}, surface}, piece);
  }
  static constexpr SurfaceShader kShader = {drawSmall, drawOnePiece, kCount};
};

template <class Mixer>
constexpr Finish finishOf(void (*join)(Submissions&, const void*) = nullptr) {
  return {&SurfaceFragments<Mixer, 3>::kShader,
          &SurfaceFragments<Mixer, SurfaceValues::kHighlight>::kShader,
          &SurfaceFragments<Mixer, SurfaceValues::kCount>::kShader,
          Mixer::kDepthUse,
          join,
          nullptr};
}

}  // namespace midge::detail
