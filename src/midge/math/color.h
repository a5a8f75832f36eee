#pragma once

#include <cstdint>

#include "midge/base/compiler.h"

namespace midge {

/// Eight bits a channel, as displayed. The default is black.
struct Color {
  uint8_t r = 0;
  uint8_t g = 0;
  uint8_t b = 0;

  /// Channels are clamped to 0..255.
  static constexpr Color rgb(int red, int green, int blue) { return {clamped(red), clamped(green), clamped(blue)}; }
  static constexpr Color white() { return {255, 255, 255}; }
  static constexpr Color fromRgb565(uint16_t pixel) {
    return rgb(((pixel >> 11) * 255 + 15) / 31, ((pixel >> 5 & 63) * 255 + 31) / 63, ((pixel & 31) * 255 + 15) / 31);
  }
  /// The nearest RGB565 value, in the CPU's byte order.
  MIDGE_INLINE constexpr uint16_t toRgb565() const {
    // For every byte these round as × 31 / 255 and × 63 / 255 do.
    return static_cast<uint16_t>((r * 249U + 1024) >> 11 << 11 | (g * 253U + 512) >> 10 << 5 | (b * 249U + 1024) >> 11);
  }
  /// Red, green and blue are 0, 1 and 2.
  MIDGE_INLINE constexpr int32_t operator[](int channel) const { return channel == 0 ? r : channel == 1 ? g : b; }

 private:
  static constexpr uint8_t clamped(int value) {
    return static_cast<uint8_t>(value < 0 ? 0 : value > 255 ? 255 : value);
  }
};

constexpr bool operator==(Color a, Color b) { return a.r == b.r && a.g == b.g && a.b == b.b; }
constexpr bool operator!=(Color a, Color b) { return !(a == b); }
/// Channel by channel, with white as one.
constexpr Color operator*(Color a, Color b) {
  return {static_cast<uint8_t>((a.r * b.r + 255) >> 8), static_cast<uint8_t>((a.g * b.g + 255) >> 8),
          static_cast<uint8_t>((a.b * b.b + 255) >> 8)};
}

}  // namespace midge
