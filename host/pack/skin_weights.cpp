#include "pack/skin_weights.h"

#include <algorithm>
#include <cmath>

namespace midge::host {
namespace {

/// Keeps weights sound for poses that no clip has, which an application may set.
constexpr uint32_t kCoarsestUnit = kFullWeight / 8;
constexpr size_t kFewestSamples = 8;  // Of each clip.

/// By largest remainders, to multiples of `unit`.
std::map<uint32_t, uint32_t> rounded(const std::map<uint32_t, float>& weights, uint32_t unit) {
  std::map<uint32_t, uint32_t> result;
  std::vector<std::pair<float, uint32_t>> remainders;
  uint32_t total = 0;
  for (const auto& [joint, weight] : weights) {
    const float units = weight * static_cast<float>(kFullWeight) / static_cast<float>(unit);
    remainders.emplace_back(std::floor(units) - units, joint);
    if (units >= 1) total += result[joint] = static_cast<uint32_t>(units) * unit;
  }
  std::sort(remainders.begin(), remainders.end());
  for (size_t i = 0; total < kFullWeight; ++i, total += unit) result[remainders[i % remainders.size()].second] += unit;
  return result;
}

}  // namespace

WeightRounder::WeightRounder(const Rig& rig, float tolerance, size_t vertexCount) : tolerance_(tolerance) {
  const size_t work = (vertexCount + rig.nodes.size() + rig.joints.size()) * rig.clips.size();
  const size_t samples = std::min<size_t>(32, 10'000'000 / (work + 1));
  for (const Clip& clip : rig.clips) {
    for (size_t i = 0; samples >= kFewestSamples && i < samples; ++i) {
      const std::vector<Transform> world =
          rig.worldTransforms(&clip, clip.duration * static_cast<float>(i) / static_cast<float>(samples - 1));
      std::vector<Transform>& pose = poses_.emplace_back();
      for (const Joint& joint : rig.joints) pose.push_back(world[joint.node] * joint.inverseBind);
    }
  }
}

std::map<uint32_t, uint32_t> WeightRounder::round(const Vector3& position,
                                                  const std::map<uint32_t, float>& weights) const {
  for (uint32_t unit = kCoarsestUnit; unit > 1 && !poses_.empty() && weights.size() > 1; unit /= 2) {
    std::map<uint32_t, uint32_t> coarse = rounded(weights, unit);
    std::map<uint32_t, float> errors = weights;
    for (const auto& [joint, weight] : coarse) errors[joint] -= static_cast<float>(weight) / kFullWeight;
    const auto isClose = [&](const std::vector<Transform>& pose) {
      Vector3 shift;
      for (const auto& [joint, error] : errors) shift += pose[joint] * position * error;
      return length(shift) <= tolerance_;
    };
    if (std::all_of(poses_.begin(), poses_.end(), isClose)) return coarse;
  }
  return rounded(weights, 1);
}

}  // namespace midge::host
