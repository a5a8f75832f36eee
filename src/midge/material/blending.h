#pragma once

#include "midge/material/surface_shaders.h"
#include "midge/render/fog_table.h"

namespace midge::detail {

/// The Mixer of translucent surfaces.
struct Blending {
  static constexpr DepthUse kDepthUse = DepthUse::kTest;

  MIDGE_INLINE explicit Blending(const Surface& surface)
      : fog_(surface.fog), opacity_(surface.opacity), adds_(surface.material->blend() == Blend::kAdditive) {}

  MIDGE_INLINE static bool shows(uint32_t alpha) { return alpha != 0; }
  MIDGE_INLINE uint32_t over(uint32_t pixel, uint32_t alpha, uint32_t under, uint32_t depth, uint32_t rounding) const {
    // What is beneath has its fog already, so added light fades to nothing.
    if (fog_ != nullptr)
      pixel = mixed(pixel, adds_ ? 0 : fog_->pixel, (fog_->amountAt(depth) + (rounding >> 4)) >> 1, rounding);
    const uint32_t share = (alpha * opacity_ + (rounding << 6)) >> 11;
    return adds_ ? added(under, unspread(spread(pixel) * share, rounding)) : mixed(under, pixel, share, rounding);
  }

 private:
  const FogTable* fog_;
  uint32_t opacity_;
  bool adds_;
};

}  // namespace midge::detail
