#pragma once

#include "import/model.h"

namespace midge::host {

/// Gives the material an image whose alpha comes from the opacity map at `index`, if there is one.
void applyMask(Model& model, Material& material, std::optional<uint32_t> index);

/// Makes a material whose image is set as opaque as `opacity`, from 0 to 1, and that image's alpha say. It gets holes
/// if they will do, as they cost less than blending.
void setOpacity(const Model& model, Material& material, float opacity);

}  // namespace midge::host
