// Palettes of colours.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace midge::host {

/// How a number holds a colour's three channels, and how much the eye minds an error of one in each.
struct ColorBits {
  std::array<int, 3> shifts;
  std::array<int, 3> masks;
  std::array<int, 3> scales;
};
constexpr ColorBits kRgb565Bits{{11, 5, 0}, {31, 63, 31}, {2 * 3, 4, 2 * 2}};
constexpr ColorBits kRgb888Bits{{0, 8, 16}, {255, 255, 255}, {3, 4, 3}};

/// Different colours, each with how often it occurs.
using ColorCounts = std::vector<std::pair<uint32_t, uint32_t>>;

/// The colours themselves, if there are at most `size`; otherwise at most that many that stand for them well.
std::vector<uint32_t> choosePalette(const ColorCounts& colors, const ColorBits& bits, size_t size);
size_t nearestEntry(const std::vector<uint32_t>& palette, uint32_t color, const ColorBits& bits);

/// How often each of the 65,536 RGB565 colours occurs.
using Histogram = std::vector<uint32_t>;
constexpr size_t kRgb565Colors = 1 << 16;

std::vector<uint16_t> choosePalette(const Histogram& histogram, size_t size);

/// For each colour that occurs, the index of the closest of up to 256 entries. It is as long as the histogram.
std::vector<uint8_t> nearestEntries(const std::vector<uint16_t>& palette, const Histogram& histogram);

}  // namespace midge::host
