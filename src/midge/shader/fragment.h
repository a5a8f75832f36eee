// What a fragment function works with and returns.
#pragma once

#include <cstdint>

#include "midge/mesh/texture.h"
#include "midge/raster/color_fragments.h"
#include "midge/shader/fixed_point.h"
#include "midge/streams/stream_data.h"

namespace midge {

/// A colour as the display has it, in the CPU's byte order. It is the cheapest to work with.
struct Rgb565 {
  uint32_t bits = 0;

  constexpr Rgb565() = default;
  constexpr explicit Rgb565(uint16_t pixel) : bits(pixel) {}
  constexpr explicit Rgb565(Color color) : bits(detail::nearestRgb565(color)) {}
  constexpr Color color() const { return Color::fromRgb565(static_cast<uint16_t>(bits)); }
};

namespace detail {
/// From 0..1 to the nearest of 0..`most`, which is under 256.
MIDGE_INLINE constexpr uint32_t levelOf(Fixed share, uint32_t most) {
  return (wrapping(saturate(share).raw) * most + (1U << 23)) >> 24;
}
MIDGE_INLINE uint32_t levelOf(float share, uint32_t most) {
  // Adding 2^23 leaves the whole number in the lowest bits, and whatever is out of range, NaN too, outside them.
  const int32_t sum = asSigned(bitsOf(share * static_cast<float>(most) + 0x1p23F));
  return wrapping(within<int32_t>(greater<int32_t>(sum, 0) - 0x4B00'0000, 0, asSigned(most)));
}
template <class Share>
using IfShare = std::enable_if_t<std::is_same_v<Share, float> || std::is_same_v<Share, Fixed>, int>;
}  // namespace detail

// A share is a float or a Fixed, and is held to 0..1. Rgb565 takes it in 32 steps.
template <class Share, detail::IfShare<Share> = 0>
MIDGE_INLINE Rgb565 operator*(Rgb565 color, Share share) {
  return Rgb565(static_cast<uint16_t>(detail::unspread(detail::spread(color.bits) * detail::levelOf(share, 32))));
}
template <class Share, detail::IfShare<Share> = 0>
MIDGE_INLINE Color mix(Color from, Color to, Share share) {
  const uint32_t level = detail::levelOf(share, 255);
  const auto channel = [weight = level + (level >> 7)](uint32_t a, uint32_t b) MIDGE_INLINE_LAMBDA {
    return static_cast<uint8_t>((a * (256 - weight) + b * weight + 128) >> 8);
  };
  return {channel(from.r, to.r), channel(from.g, to.g), channel(from.b, to.b)};
}
template <class Share, detail::IfShare<Share> = 0>
MIDGE_INLINE Color operator*(Color color, Share share) {
  return mix(Color(), color, share);
}

/// A pixel, or none. A function that never discards is quicker if it returns the colour's own type.
class Fragment {
 public:
  static constexpr Fragment discard() { return {}; }
  /// Alpha, from 0 to 1, counts only if the shader has a kBlend.
  template <class Share = Fixed, detail::IfShare<Share> = 0>
  MIDGE_INLINE Fragment(Rgb565 color, Share alpha = Fixed(1))
      : pixel_(color.bits), alpha_(detail::levelOf(alpha, 255)), isKept_(true) {}
  template <class Share = Fixed, detail::IfShare<Share> = 0>
  MIDGE_INLINE Fragment(Color color, Share alpha = Fixed(1)) : Fragment(Rgb565(color), alpha) {}
  /// Red, green and blue from 0 to 1.
  template <class Share = Fixed, detail::IfShare<Share> = 0>
  MIDGE_INLINE Fragment(const Vector3& color, Share alpha = Fixed(1)) : Fragment(packed(color), alpha) {}
  template <class Share = Fixed, detail::IfShare<Share> = 0>
  MIDGE_INLINE Fragment(const Fixed3& color, Share alpha = Fixed(1)) : Fragment(packed(color), alpha) {}
  MIDGE_INLINE Fragment(const Vector4& color) : Fragment(color.xyz(), color.w) {}

  constexpr uint32_t pixel() const { return pixel_; }
  constexpr uint32_t alpha() const { return alpha_; }
  constexpr bool isKept() const { return isKept_; }

 private:
  constexpr Fragment() = default;
  template <class Triple>
  MIDGE_INLINE static Rgb565 packed(const Triple& c) {
    Rgb565 result;
    result.bits = detail::levelOf(c.x, 31) << 11 | detail::levelOf(c.y, 63) << 5 | detail::levelOf(c.z, 31);
    return result;
  }

  uint32_t pixel_ = 0;
  uint32_t alpha_ = 0;
  bool isKept_ = false;
};

/// A fragment function may take this last: the pixel's column and row, from the top left of the frame.
struct PixelPosition {
  int32_t x;
  int32_t y;
};

/// A uniform that refers to something too large to copy, which must last until endFrame.
template <class T>
class Lasting {
 public:
  explicit Lasting(const T& object) : address_(reinterpret_cast<uintptr_t>(&object)) {}
  explicit Lasting(const T&&) = delete;
  /// Refers to nothing.
  constexpr Lasting() = default;

  const T& operator*() const { return *reinterpret_cast<const T*>(address_); }
  const T* operator->() const { return &**this; }

 private:
  uintptr_t address_ = 0;
};

/// A uniform that reads a texture's finest level at the nearest texel, repeating. Its texels and palette must last
/// until endFrame. Without a valid texture it is magenta.
class TextureSampler {
 public:
  constexpr TextureSampler() = default;
  TextureSampler(const Texture& texture) {
    if (!texture.isValid()) return;
    const int32_t widthBits = detail::bitWidth(texture.width) - 1;
    texels_ = reinterpret_cast<uintptr_t>(texture.texels);
    palette_ = reinterpret_cast<uintptr_t>(texture.palette);
    columnShift_ = static_cast<uint8_t>(Fixed::kFractionBits - widthBits);
    rowShift_ = static_cast<uint8_t>(columnShift_ + 1 - detail::bitWidth(texture.height));
    columnMask_ = texture.width - 1U;
    rowMask_ = (texture.height - 1U) << widthBits;
    bits_ = static_cast<uint8_t>(16U >> static_cast<uint32_t>(texture.format));
  }

  MIDGE_INLINE Rgb565 at(Fixed2 uv) const {
    const uint32_t i = (detail::wrapping(uv.y.raw) >> rowShift_ & rowMask_) |
                       (detail::wrapping(uv.x.raw) >> columnShift_ & columnMask_);
    const auto* bytes = reinterpret_cast<const uint8_t*>(texels_);
    const auto* palette = reinterpret_cast<const uint16_t*>(palette_);
    if (bits_ == 8) return Rgb565(palette[bytes[i]]);
    if (bits_ == 16) return Rgb565(reinterpret_cast<const uint16_t*>(texels_)[i]);
    return bits_ == 4 ? Rgb565(palette[bytes[i >> 1] >> (i & 1U) * 4 & 15U]) : Rgb565(Color{255, 0, 255});
  }
  template <class Vector, std::enable_if_t<std::is_same_v<Vector, Vector2>, int> = 0>
  MIDGE_INLINE Rgb565 at(Vector uv) const {
    // The sum has 12 bits of fraction in its lowest bits, for up to 1,024 repeats. The rest makes it round down.
    const auto wrapped = [](float value) MIDGE_INLINE_LAMBDA {
      return Fixed::wrapped(detail::bitsOf(value - 0x1.fp-14F + 3072) << 12);
    };
    return at(Fixed2(wrapped(uv.x), wrapped(uv.y)));
  }

 private:
  uintptr_t texels_ = 0;
  uintptr_t palette_ = 0;
  uint32_t columnMask_ = 0;
  uint32_t rowMask_ = 0;
  uint8_t columnShift_ = 0;
  uint8_t rowShift_ = 0;
  uint8_t bits_ = 0;
};

}  // namespace midge
