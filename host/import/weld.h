// The library's welding, for vectors and with exceptions.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "import/limits.h"
#include "midge/mesh/weld.h"

namespace midge::host {

/// Leaves one of each distinct item, in order of first appearance, and gives every old item's new index.
/// Items are compared as bytes, so the type must have no padding.
template <typename Item>
std::vector<uint32_t> weld(std::vector<Item>& items) {
  limits::check(items.size(), kMaxWeldItems, "corners");
  std::vector<uint32_t> newIndex(items.size());
  const Welded welded = midge::weld(items.data(), static_cast<uint32_t>(items.size()), items.data(), newIndex.data());
  if (!welded.status) throw std::bad_alloc();
  items.resize(welded.count);
  items.shrink_to_fit();
  return newIndex;
}

inline std::vector<std::array<uint32_t, 3>> asTriangles(const std::vector<uint32_t>& indices) {
  std::vector<std::array<uint32_t, 3>> triangles(indices.size() / 3);
  for (size_t i = 0; i < triangles.size(); ++i) triangles[i] = {indices[3 * i], indices[3 * i + 1], indices[3 * i + 2]};
  return triangles;
}

}  // namespace midge::host
