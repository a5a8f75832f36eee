// Stores light in as few bytes as show it well.
#pragma once

#include <vector>

#include "bake/finishing.h"
#include "pack/asset_data.h"

namespace midge::host {

struct CompactLight {
  std::vector<PackedLightmap> lightmaps;  ///< One for each light.
  std::vector<uint32_t> palette;          ///< Empty if none needs it.
};

/// The lights of one group get one format. Groups count from zero.
CompactLight compactLight(const std::vector<ObjectLight>& lights, const std::vector<uint32_t>& groupOf);

}  // namespace midge::host
