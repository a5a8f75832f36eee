// Cameras for what comes without any.
#pragma once

#include "midge/scene/camera.h"
#include "midge/scene/light.h"

namespace midge::host {

/// Where the eye is, as seen from the model, in degrees. Zero for both is along +Z.
struct Bearing {
  float yaw = 30;
  float elevation = 20;
};

/// Of unit length.
Vector3 towardsEye(const Bearing& bearing);

enum class Framing : uint8_t {
  kStill,
  kTurning,  ///< From one distance at every yaw.
};

/// Shows the whole box.
Camera framingCamera(const Bounds& bounds, int width, int height, const Bearing& bearing = {},
                     Framing framing = Framing::kStill);

/// How much of the world the frame's height spans, that far ahead of the eye.
float viewHeightAt(const Camera& camera, float distance);

/// Shines from above the viewer's left shoulder, so that the sides of a box all differ.
Light lightFrom(const Bearing& bearing);

}  // namespace midge::host
