// Rounds skin weights. Vertices with the same weights share one blended matrix, so the fewer sets the faster.
#pragma once

#include <map>
#include <vector>

#include "import/rig.h"

namespace midge::host {

/// By joint; they add up to kFullWeight.
using Weights = std::map<uint32_t, uint32_t>;

/// Joints in rising order, each with its weight.
using Shares = std::vector<std::pair<uint32_t, float>>;

class WeightRounder {
 public:
  /// Weights are kept to 1 / kFullWeight, or more coarsely if that moves the vertex less than `tolerance` in the clips.
  WeightRounder(const Rig& rig, float tolerance, size_t vertexCount);

  /// For a vertex in the space that the joints' inverse binds start from.
  Weights round(const Vector3& position, const std::map<uint32_t, float>& weights);

 private:
  bool suits(const Weights& candidate, const Vector3& position, const Shares& weights);
  Weights choose(const Vector3& position, const Shares& weights);

  std::map<uint32_t, std::vector<Weights>> known_;  ///< Those in use, by their heaviest joint.
  /// Vertices that are alike must get one answer, or a seam would open.
  std::map<std::pair<std::array<float, 3>, Shares>, Weights> answers_;
  std::vector<std::vector<Transform>> poses_;  ///< Samples of the clips, joint by joint.
  size_t strictest_ = 0;                       ///< The pose that last ruled weights out, and so is tried first.
  Shares errors_;
  float tolerance_;
};

}  // namespace midge::host
