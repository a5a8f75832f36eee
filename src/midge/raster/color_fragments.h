// Eight-bit colours on their way through a FragmentShader.
#pragma once

#include "midge/math/blend.h"
#include "midge/math/color.h"

namespace midge::detail {

/// A channel as a value to interpolate, with room on both sides.
MIDGE_INLINE constexpr int32_t colorWord(uint8_t channel) { return (channel * 2 + 1) << 21; }
MIDGE_INLINE constexpr uint8_t channelOf(uint32_t word) {
  return static_cast<uint8_t>(within<int32_t>(asSigned(word) >> 22, 0, 255));
}

/// For a blend that is not kOpaque.
MIDGE_INLINE constexpr uint32_t blendedOver(uint32_t under, uint32_t over, Blend blend, uint32_t alpha) {
  const uint32_t thirtySeconds = (alpha + 4) >> 3;
  return blend == Blend::kAlpha ? mixed(under, over, thirtySeconds)
                                : added(under, unspread(spread(over) * thirtySeconds));
}

}  // namespace midge::detail
