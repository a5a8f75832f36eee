// Uniforms that read a texture's finest level at the nearest texel, repeating. Its texels and palette must last until
// endFrame. A sampler with no valid texture shows magenta.
#pragma once

#include "midge/mesh/texture.h"
#include "midge/shader/fragment.h"

namespace midge {

class TextureSampler {
 public:
  TextureSampler(const Texture& texture = {}) : TextureSampler(texture, texture.format) {}

  MIDGE_INLINE Rgb565 at(Fixed2 uv) const { return texel(uv, format_); }
  MIDGE_INLINE Rgb565 at(Vector2 uv) const { return texel(wrapped(uv), format_); }

 protected:
  /// Only so that it is a literal type, which the compiler can look inside.
  constexpr explicit TextureSampler(TexelFormat format) : format_(format) {}
  TextureSampler(const Texture& texture, TexelFormat format) : format_(format) {
    static constexpr uint16_t kMagenta = 0xF81F;
    static constexpr uint8_t kFirstEntry = 0;
    const bool isGood = texture.isValid() && texture.format == format;
    const void* const standIn = format == TexelFormat::kRgb565 ? static_cast<const void*>(&kMagenta) : &kFirstEntry;
    texels_ = reinterpret_cast<uintptr_t>(isGood ? texture.texels : standIn);
    palette_ = reinterpret_cast<uintptr_t>(isGood ? texture.palette : &kMagenta);
    width_ = isGood ? texture.width : 1;
    height_ = isGood ? texture.height : 1;
  }

  MIDGE_INLINE Rgb565 texel(Fixed2 uv, TexelFormat format) const {
    const auto along = [](Fixed coordinate, uint32_t side) MIDGE_INLINE_LAMBDA {
      return static_cast<uint32_t>(uint64_t{detail::wrapping(coordinate.raw) << (32 - Fixed::kFractionBits)} * side >>
                                   32);
    };
    const uint32_t i = along(uv.y, height_) * width_ + along(uv.x, width_);
    if (format == TexelFormat::kRgb565) return Rgb565(reinterpret_cast<const uint16_t*>(texels_)[i]);
    const uint32_t entry =
        detail::paletteEntry(reinterpret_cast<const void*>(texels_), i, format != TexelFormat::kPalette8);
    return Rgb565(reinterpret_cast<const uint16_t*>(palette_)[entry]);
  }
  /// Each sum has 12 bits of fraction in its lowest bits, for up to 1,024 repeats either way.
  MIDGE_INLINE static Fixed2 wrapped(Vector2 uv) {
    return {Fixed::wrapped(detail::bitsOf(uv.x + 3072) << 12), Fixed::wrapped(detail::bitsOf(uv.y + 3072) << 12)};
  }

 private:
  uintptr_t texels_ = 0;
  uintptr_t palette_ = 0;
  uint32_t width_ = 0;
  uint32_t height_ = 0;
  TexelFormat format_;
};

/// For textures of one format only, which saves a test at each pixel.
template <TexelFormat kFormat>
class SamplerOf : TextureSampler {
 public:
  SamplerOf(const Texture& texture = {}) : TextureSampler(texture, kFormat) {}

  MIDGE_INLINE Rgb565 at(Fixed2 uv) const { return texel(uv, kFormat); }
  MIDGE_INLINE Rgb565 at(Vector2 uv) const { return texel(wrapped(uv), kFormat); }

 private:
  constexpr explicit SamplerOf(TexelFormat format) : TextureSampler(format) {}
};

}  // namespace midge
