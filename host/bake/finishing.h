// From what was gathered at a receiver's probes to the light that is stored.
#pragma once

#include <vector>

#include "bake/receiver.h"

namespace midge::host {

struct ObjectLight {
  uint32_t width = 0;           ///< Zero for light by vertex.
  std::vector<Vector3> values;  ///< Rows of texels, or each chunk's vertices in turn.
};

/// From one result for each probe. Smooths noise, fills what is hidden or between charts, and closes seams.
ObjectLight finishLight(const Receiver& receiver, const Gathered* probes);

/// For light that has texels: whether `atVertices` would show the same, and be smaller.
bool verticesServe(const Receiver& receiver, const ObjectLight& texels);
ObjectLight atVertices(const Receiver& receiver, const ObjectLight& texels);

}  // namespace midge::host
