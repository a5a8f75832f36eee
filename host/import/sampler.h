// Midge draws repeating textures fastest, so a model's clamping and mirroring are built into the image and the UVs.
#pragma once

#include <array>
#include <vector>

#include "import/model.h"

namespace midge::host {

using Sampler = std::array<Wrap, 2>;  ///< For u and for v.

/// `samplers` has one entry for each material. Where UVs leave the image, a mirrored one is doubled and a clamped
/// one is padded with its edge. Triangles are cut only where the padding would be several times the image.
void bakeSamplers(Model& model, const std::vector<Sampler>& samplers);

}  // namespace midge::host
