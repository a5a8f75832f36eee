#include "bake/compact.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

#include "pack/palette.h"

namespace midge::host {
namespace {

// In stored units, of which four make a step of RGB565's red on a white surface.
constexpr int kGreyTolerance = 1;
constexpr int kPaletteTolerance = 4;
/// One value in this many may be farther than that from the palette.
constexpr size_t kStrayRate = 200;

uint32_t packed(const Vector3& light) {
  const auto channel = [](float value) { return static_cast<uint32_t>(std::lround(value * Lightmap::kFull)); };
  return channel(light.x) | channel(light.y) << 8 | channel(light.z) << 16;
}

int gapBetween(uint32_t a, uint32_t b) {
  const auto along = [&](int shift) {
    return std::abs(static_cast<int>(a >> shift & 255) - static_cast<int>(b >> shift & 255));
  };
  return std::max({along(0), along(8), along(16)});
}

uint8_t greyOf(uint32_t color) { return color >> 8 & 255; }

struct Group {
  std::vector<uint32_t> colors;
  LightFormat format = LightFormat::kGrey8;
};

/// Gives the groups in colour a palette, where that is close enough and saves bytes. Returns each colour's entry.
std::unordered_map<uint32_t, uint8_t> sharePalette(std::vector<Group>& groups, std::vector<uint32_t>& palette) {
  std::map<uint32_t, uint32_t> counts;
  for (const Group& group : groups) {
    if (group.format == LightFormat::kGrey8) continue;
    for (const uint32_t color : group.colors) ++counts[color];
  }
  palette = choosePalette({counts.begin(), counts.end()}, kRgb888Bits, Lightmap::kPaletteSize);
  std::unordered_map<uint32_t, uint8_t> entries;
  const PaletteSearch search(palette, kRgb888Bits);
  for (const auto& [color, count] : counts) entries[color] = search.nearest(color);
  std::vector<Group*> served;
  size_t saved = 0;
  for (Group& group : groups) {
    const auto strays = [&](uint32_t color) { return gapBetween(color, palette[entries[color]]) > kPaletteTolerance; };
    if (group.format == LightFormat::kGrey8 ||
        std::count_if(group.colors.begin(), group.colors.end(), strays) * kStrayRate > group.colors.size())
      continue;
    served.push_back(&group);
    saved += 2 * group.colors.size();
  }
  const bool pays = saved > sizeof(uint32_t) * Lightmap::kPaletteSize;
  palette.resize(pays ? Lightmap::kPaletteSize : 0);
  for (Group* group : served) group->format = pays ? LightFormat::kPalette8 : LightFormat::kRgb888;
  return entries;
}

}  // namespace

CompactLight compactLight(const std::vector<ObjectLight>& lights, const std::vector<uint32_t>& groupOf) {
  std::vector<Group> groups;
  for (size_t i = 0; i < lights.size(); ++i) {
    if (groupOf[i] >= groups.size()) groups.resize(groupOf[i] + 1);
    Group& group = groups[groupOf[i]];
    for (const Vector3& value : lights[i].values) {
      const uint32_t color = group.colors.emplace_back(packed(value));
      if (gapBetween(color, greyOf(color) * 0x01'0101U) > kGreyTolerance) group.format = LightFormat::kRgb888;
    }
  }
  CompactLight compact;
  const std::unordered_map<uint32_t, uint8_t> entries = sharePalette(groups, compact.palette);
  for (size_t i = 0; i < lights.size(); ++i) {
    PackedLightmap& lightmap = compact.lightmaps.emplace_back();
    lightmap.format = groups[groupOf[i]].format;
    lightmap.width = lights[i].width;
    for (const Vector3& value : lights[i].values) {
      const uint32_t color = packed(value);
      if (lightmap.format == LightFormat::kRgb888) {
        for (const int shift : {0, 8, 16}) lightmap.values.push_back(color >> shift & 255);
      } else {
        lightmap.values.push_back(lightmap.format == LightFormat::kGrey8 ? greyOf(color) : entries.at(color));
      }
    }
  }
  return compact;
}

}  // namespace midge::host
