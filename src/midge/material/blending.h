#pragma once

#include "midge/effects/fog_table.h"
#include "midge/material/surface_shaders.h"

namespace midge::detail {

/// The Mixer of translucent surfaces.
struct Blending {
  static constexpr DepthUse kDepthUse = DepthUse::kTest;

  MIDGE_INLINE static bool shows(uint32_t alpha) { return alpha != 0; }
  MIDGE_INLINE static uint32_t over(const Surface& surface, uint32_t pixel, uint32_t alpha, uint32_t under,
                                    uint32_t depth, uint32_t rounding) {
    const bool adds = surface.material->blend() == Blend::kAdditive;
    if (surface.fog != nullptr) {
      // What is beneath has its fog already, so added light fades to nothing.
      pixel =
          mixed(pixel, adds ? 0 : surface.fog->pixel, (surface.fog->amountAt(depth) + (rounding >> 4)) >> 1, rounding);
    }
    const uint32_t share = (alpha * surface.opacity + (rounding << 6)) >> 11;
    return adds ? added(under, unspread(spread(pixel) * share, rounding)) : mixed(under, pixel, share, rounding);
  }
};

}  // namespace midge::detail
