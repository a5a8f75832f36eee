#pragma once

#include "import/gltf_materials.h"

namespace midge::host {

/// A mesh's default pose.
struct GltfPose {
  std::vector<float> morphWeights;                 ///< One for each target.
  const std::vector<Transform>* joints = nullptr;  ///< For each of the rig's, from the mesh to model space.
  uint32_t firstJoint = 0;                         ///< With `jointCount`, the skin's run of them.
  uint32_t jointCount = 0;
  bool mirrored = false;  ///< For a skin, which takes its node's winding but not its transform.
};

/// Whether it is a list, strip or fan of triangles and has positions.
bool hasTriangles(const JsonView& primitive);

/// Only the vertices that the primitive uses are read. Throws BadInput.
Surface readPrimitive(GltfFile& file, const JsonView& primitive, const GltfMaterial& material, const GltfPose& pose);

}  // namespace midge::host
