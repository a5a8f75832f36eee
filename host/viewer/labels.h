// Frames whose pixels are numbers in place of colours, for the viewer's diagnostic pictures.
#pragma once

#include "midge/render/renderer.h"

namespace midge::host {

enum class Label : uint8_t {
  kFace,    ///< A hash of the triangle that shows.
  kChunk,   ///< A hash of its chunk, the same in every copy of the mesh.
  kLayers,  ///< How many faces that are turned to the eye cover the pixel, hidden or not.
};

/// Call it just before endFrame. The frame's meshes are then drawn as labels, its background as zero, and nothing else.
void drawAsLabels(Renderer& renderer, Label label);

}  // namespace midge::host
