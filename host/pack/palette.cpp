#include "pack/palette.h"

#include <algorithm>
#include <cmath>

namespace midge::host {
namespace {

/// Channels times their scales.
using Point = std::array<int, 3>;

Point pointOf(uint32_t color, const ColorBits& bits) {
  const auto along = [&](int i) {
    return (static_cast<int>(color >> bits.shifts[i]) & bits.masks[i]) * bits.scales[i];
  };
  return {along(0), along(1), along(2)};
}

/// Running sums, from which the mean and the spread of some texels follow.
struct Moments {
  double count = 0;
  std::array<double, 3> sums{};
  std::array<double, 3> squares{};

  void add(const Point& point, double times) {
    count += times;
    for (int i = 0; i < 3; ++i) {
      sums[i] += times * point[i];
      squares[i] += times * point[i] * point[i];
    }
  }
  double spread(int axis) const { return squares[axis] - sums[axis] * sums[axis] / count; }
  uint32_t mean(const ColorBits& bits) const {
    const auto channel = [&](int axis) {
      return std::lround(sums[axis] / count / bits.scales[axis]) << bits.shifts[axis];
    };
    return static_cast<uint32_t>(channel(0) | channel(1) | channel(2));
  }
};

struct Cluster {
  ColorCounts colors;
  Moments moments;

  int widestAxis() const {
    return std::max({0, 1, 2}, [&](int a, int b) { return moments.spread(a) < moments.spread(b); });
  }
  double spread() const { return colors.size() > 1 ? moments.spread(widestAxis()) : 0; }
};

/// Splits the most spread-out cluster at its mean until there are `size`. There must be more colours than that.
std::vector<uint32_t> splitClusters(const ColorCounts& colors, const ColorBits& bits, size_t size) {
  const auto add = [&](Cluster& cluster, uint32_t color, uint32_t count) {
    cluster.colors.emplace_back(color, count);
    cluster.moments.add(pointOf(color, bits), count);
  };
  std::vector<Cluster> clusters(1);
  for (const auto& [color, count] : colors) add(clusters[0], color, count);
  while (clusters.size() < size) {
    Cluster& widest = *std::max_element(clusters.begin(), clusters.end(),
                                        [](const Cluster& a, const Cluster& b) { return a.spread() < b.spread(); });
    const int axis = widest.widestAxis();
    const double middle = widest.moments.sums[axis] / widest.moments.count;
    Cluster below;
    Cluster above;
    for (const auto& [color, count] : widest.colors)
      add(pointOf(color, bits)[axis] < middle ? below : above, color, count);
    if (below.colors.empty() || above.colors.empty()) break;
    widest = std::move(below);
    clusters.push_back(std::move(above));
  }
  std::vector<uint32_t> palette(clusters.size());
  std::transform(clusters.begin(), clusters.end(), palette.begin(),
                 [&](const Cluster& c) { return c.moments.mean(bits); });
  return palette;
}

}  // namespace

size_t nearestEntry(const std::vector<uint32_t>& palette, uint32_t color, const ColorBits& bits) {
  const Point wanted = pointOf(color, bits);
  size_t nearest = 0;
  int least = INT32_MAX;
  for (size_t i = 0; i < palette.size(); ++i) {
    const Point entry = pointOf(palette[i], bits);
    int distance = 0;
    for (int axis = 0; axis < 3; ++axis) distance += (entry[axis] - wanted[axis]) * (entry[axis] - wanted[axis]);
    if (distance < least) {
      least = distance;
      nearest = i;
    }
  }
  return nearest;
}

std::vector<uint32_t> choosePalette(const ColorCounts& colors, const ColorBits& bits, size_t size) {
  if (colors.size() <= size) {
    std::vector<uint32_t> all(colors.size());
    std::transform(colors.begin(), colors.end(), all.begin(), [](const auto& entry) { return entry.first; });
    return all;
  }
  if (size == 0) return {};
  std::vector<uint32_t> palette = splitClusters(colors, bits, size);
  // Lloyd's iteration: each entry moves to the mean of the texels that choose it.
  for (int round = 0; round < 3; ++round) {
    std::vector<Moments> chosen(palette.size());
    for (const auto& [color, count] : colors)
      chosen[nearestEntry(palette, color, bits)].add(pointOf(color, bits), count);
    for (size_t i = 0; i < palette.size(); ++i) {
      if (chosen[i].count > 0) palette[i] = chosen[i].mean(bits);
    }
  }
  return palette;
}

std::vector<uint16_t> choosePalette(const Histogram& histogram, size_t size) {
  ColorCounts colors;
  for (uint32_t color = 0; color < kRgb565Colors; ++color) {
    if (histogram[color] != 0) colors.emplace_back(color, histogram[color]);
  }
  const std::vector<uint32_t> palette = choosePalette(colors, kRgb565Bits, size);
  return {palette.begin(), palette.end()};
}

std::vector<uint8_t> nearestEntries(const std::vector<uint16_t>& palette, const Histogram& histogram) {
  const std::vector<uint32_t> entries(palette.begin(), palette.end());
  std::vector<uint8_t> indices(histogram.size());
  for (uint32_t color = 0; color < kRgb565Colors; ++color) {
    if (histogram[color] != 0) indices[color] = nearestEntry(entries, color, kRgb565Bits);
  }
  return indices;
}

}  // namespace midge::host
