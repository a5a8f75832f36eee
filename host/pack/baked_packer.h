// An asset's baked light, to and from the stored form.
#pragma once

#include <vector>

#include "pack/asset_data.h"

namespace midge::host {

/// A BakedHeader and all that follows it, or nothing if the asset has no baked light.
std::vector<uint32_t> bakedWords(const AssetData& data);

/// Null gives none.
PackedLightmap copyOf(const Lightmap* lightmap);
std::vector<uint32_t> wordsOf(const Mesh& mesh);

}  // namespace midge::host
