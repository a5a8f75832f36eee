// Mixing RGB565 pixels, in the CPU's byte order.
#pragma once

#include "midge/math/fixed.h"

namespace midge {

enum class Blend : uint8_t {
  kOpaque,
  kAlpha,     ///< `color × alpha + beneath × (1 - alpha)`
  kAdditive,  ///< `color × alpha + beneath`
};

namespace detail {

/// From 0..255 to 0..256.
template <class Whole>
MIDGE_INLINE constexpr auto toQ8(Whole byte) {
  return byte + (byte >> 7);
}

/// A spread pixel has green moved up, which leaves room to multiply all three channels by up to 32 at once.
constexpr uint32_t kSpreadFields = 0x07E0'F81FU;
constexpr uint32_t kSpreadOnes = 0x0020'0801U;

MIDGE_INLINE constexpr uint32_t spread(uint32_t pixel) { return (pixel | pixel << 16) & kSpreadFields; }
/// From 32 times a spread pixel. `rounding` is in 32nds: 16 gives the nearest, and `ditherAt` dithers.
MIDGE_INLINE constexpr uint32_t unspread(uint32_t times32, uint32_t rounding = 16) {
  const uint32_t fields = (times32 + rounding * kSpreadOnes) >> 5 & kSpreadFields;
  return (fields | fields >> 16) & 0xFFFFU;
}

/// A pixel times `thirtySeconds` / 32, rounded. It comes and goes in both halves of the word.
template <class Value>
MIDGE_INLINE Value dimmedTwice(Value twice, Value thirtySeconds) {
  const uint32_t mask = opaque(kSpreadFields);
  const Value fields = ((twice & mask) * thirtySeconds + 16 * kSpreadOnes) >> 5 & mask;
  return fields | (fields >> 16 | fields << 16);
}

/// `thirtySeconds` of `over`, and the rest of `under`.
MIDGE_INLINE constexpr uint32_t mixed(uint32_t under, uint32_t over, uint32_t thirtySeconds, uint32_t rounding = 16) {
  return unspread(spread(under) * (32 - thirtySeconds) + spread(over) * thirtySeconds, rounding);
}

/// The sum, with each channel held at its highest value.
MIDGE_INLINE constexpr uint32_t added(uint32_t a, uint32_t b) {
  const uint32_t sum = spread(a) + spread(b);
  const uint32_t carries = sum & 0x0801'0020U;
  const uint32_t fields = (sum | (carries - (carries >> 5)) | (carries >> 6 & 0x0020'0000U)) & kSpreadFields;
  return (fields | fields >> 16) & 0xFFFFU;
}

/// The 4 × 4 ordered dither's threshold in 32nds: an odd number from 1 to 31.
MIDGE_INLINE constexpr uint32_t ditherAt(int32_t x, int32_t y) {
  constexpr uint64_t kBayer = 0x5D7F'91B3'6E4C'A280U;
  const auto rows = static_cast<uint32_t>((y & 2) != 0 ? kBayer >> 32 : kBayer);
  return (rows >> ((y & 1) * 16 + (x & 3) * 4) & 15U) * 2 + 1;
}

}  // namespace detail
}  // namespace midge
