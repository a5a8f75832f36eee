#pragma once

#include <algorithm>

#include "pack/texture_packer.h"

namespace midge::host {

/// Foresees the most bytes that a packed texture would take at ever smaller settings.
class TexturePlan {
 public:
  TexturePlan(const PackedTexture& texture, const TextureOptions& options)
      : shape_(texture.view()), options_(options), isFormatOpen_(!options.format) {}

  int64_t bytes() const { return int64_t{shape_.levelOffset(shape_.mipLevels)} + int64_t{2} * shape_.paletteSize; }
  const TextureOptions& options() const { return options_; }

  /// First to a smaller format, if the format is open, then to half its sides. False once it is one texel.
  bool shrink() {
    uint16_t side = std::max(shape_.width, shape_.height);
    if (side == 1) return false;
    const bool fitsFourBits = shape_.format == TexelFormat::kPalette8 && shape_.paletteSize <= 16;
    if (!isFormatOpen_ || (shape_.format != TexelFormat::kRgb565 && !fitsFourBits)) {
      side /= 2;
      if (options_.mipLevels) --shape_.mipLevels;
    }
    if (isFormatOpen_) {
      // Small textures cannot afford 256 entries.
      const bool many = shape_.format != TexelFormat::kPalette4 && !fitsFourBits && side > 32;
      options_.format = shape_.format = many ? TexelFormat::kPalette8 : TexelFormat::kPalette4;
    }
    options_.maxSide = side;
    shape_.width = std::min(shape_.width, side);
    shape_.height = std::min(shape_.height, side);
    const int entries = shape_.format == TexelFormat::kRgb565 ? 0 : shape_.format == TexelFormat::kPalette4 ? 16 : 256;
    shape_.paletteSize =
        static_cast<uint16_t>(std::min(entries, shape_.width * shape_.height * (options_.mipLevels ? 2 : 1)));
    return true;
  }

 private:
  Texture shape_;  ///< Its texels are not used.
  TextureOptions options_;
  bool isFormatOpen_;
};

}  // namespace midge::host
