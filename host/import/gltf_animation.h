#pragma once

#include <vector>

#include "import/gltf_file.h"
#include "import/model.h"

namespace midge::host {

/// Where a glTF node is in the rig.
struct GltfNodePlace {
  uint32_t node = 0;
  uint32_t firstMorph = 0;
  uint32_t morphCount = 0;
};

/// Throws BadInput if the clips claim too many keys. It reads none.
void checkKeyCount(const GltfFile& file, const std::vector<GltfNodePlace>& places);

/// Adds the file's animations to the model's rig. `places` has an entry for each of the file's nodes. Throws BadInput.
void readClips(GltfFile& file, const std::vector<GltfNodePlace>& places, Model& model);

}  // namespace midge::host
