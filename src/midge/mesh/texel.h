// Reads a texture a texel at a time, for tools and ray casts.
#pragma once

#include "midge/math/color.h"
#include "midge/mesh/texture.h"

namespace midge {

struct Texel {
  Color color;
  uint8_t alpha;  ///< Its palette entry's, or 255.
  bool isHole;
};

/// `index` counts along the rows of a level of a valid texture.
inline Texel texelOf(const Texture& texture, uint32_t level, uint32_t index) {
  const uint8_t* bytes = static_cast<const uint8_t*>(texture.texels) + texture.levelOffset(level);
  uint16_t pixel = 0;
  uint8_t alpha = 255;
  if (texture.format == TexelFormat::kRgb565) {
    __builtin_memcpy(&pixel, bytes + 2 * index, sizeof pixel);
  } else {
    const uint32_t entry = detail::paletteEntry(bytes, index, texture.format == TexelFormat::kPalette4);
    pixel = texture.palette[entry];
    if (texture.paletteAlphas != nullptr) alpha = texture.paletteAlphas[entry];
  }
  return {Color::fromRgb565(pixel), alpha, pixel == detail::holeOf(texture)};
}

}  // namespace midge
