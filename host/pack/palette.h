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

/// Finds a palette's closest entry to a colour; of equally close ones, the first.
class PaletteSearch {
 public:
  PaletteSearch(const std::vector<uint32_t>& palette, const ColorBits& bits);
  size_t nearest(uint32_t color) const;

 private:
  struct Entry {
    std::array<int, 3> point;
    uint32_t index;
  };

  ColorBits bits_;
  int axis_ = 0;                ///< The channel in which the entries differ most.
  std::vector<Entry> entries_;  ///< In the order of that channel.
};

/// Counts RGB565 colours in a time that follows the number of texels.
class ColorCounter {
 public:
  void add(uint32_t color);
  /// In rising order.
  ColorCounts counts() const;

 private:
  static constexpr uint32_t kPage = 64;

  std::vector<uint32_t> pages_;  ///< For each run of kPage colours, where it starts among the counts; zero if unseen.
  std::vector<uint32_t> counts_ = std::vector<uint32_t>(1);
};

constexpr uint32_t kRgb565Colors = 1 << 16;

/// For each RGB565 colour among `colors`, which rise, the index of the closest of up to 256 entries.
std::vector<uint8_t> nearestEntries(const std::vector<uint32_t>& palette, const ColorCounts& colors);

}  // namespace midge::host
