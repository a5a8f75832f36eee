// Rounds skin weights. Vertices with the same weights share one blended matrix, so the coarser the faster.
#pragma once

#include <map>
#include <vector>

#include "import/rig.h"

namespace midge::host {

class WeightRounder {
 public:
  /// Weights are kept to 1 / kFullWeight, or more coarsely if that moves the vertex less than `tolerance` in the clips.
  WeightRounder(const Rig& rig, float tolerance, size_t vertexCount);

  /// For a vertex in the space that the joints' inverse binds start from. The result adds up to kFullWeight.
  std::map<uint32_t, uint32_t> round(const Vector3& position, const std::map<uint32_t, float>& weights) const;

 private:
  std::vector<std::vector<Transform>> poses_;  ///< Samples of the clips, joint by joint.
  float tolerance_;
};

}  // namespace midge::host
