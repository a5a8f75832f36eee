#include "pack/placer.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "pack/geometry.h"

namespace midge::host {
namespace {

/// Fewer are not worth a set.
constexpr size_t kLeastRepeats = 8;
constexpr size_t kMaxProps = 256;

struct Candidate {
  uint32_t index;
  uint32_t mesh;
  Vector3 position;
  uint8_t yaw;
  Color color;
  float turnError;  ///< How far rounding the yaw moves a vertex.
  float tolerance;  ///< How far the position may move along an axis.
};

std::optional<Candidate> asCandidate(const InstanceRecord& use, uint32_t index, PlacementFit fit,
                                     const MeshHeader& mesh) {
  const Quaternion& q = use.rotation;
  if (use.scale != Vector3(1, 1, 1) || std::abs(q.x) + std::abs(q.z) > 1e-5F || mesh.chunkCount > kMaxPropChunks) {
    return std::nullopt;
  }
  const double yaw = std::atan2(static_cast<double>(q.y), q.w) * 256 / M_PI;
  const double radiansOff = std::abs(yaw - std::round(yaw)) * M_PI / 128;
  const auto turnError = static_cast<float>(radiansOff * (length(mesh.center) + mesh.radius));
  const bool exact = fit == PlacementFit::kExact;
  if (exact && turnError > mesh.radius / 1024) return std::nullopt;
  const auto steps = static_cast<uint8_t>(std::lround(yaw) & 255);
  return Candidate{index, use.mesh, use.position, steps, use.color, turnError, mesh.radius / (exact ? 512.0F : 64.0F)};
}

Vector3 nearestWhole(const Vector3& v) { return {std::round(v.x), std::round(v.y), std::round(v.z)}; }

/// Makes one set of the candidates if a lattice over them all is fine enough, and otherwise one of each half.
void addSets(std::vector<Candidate> candidates, AssetData& asset, Placed& placed) {
  if (candidates.size() < kLeastRepeats) return;
  GrowingBox box;
  for (const Candidate& candidate : candidates) box.add(candidate.position);
  PackedPlacements set;
  set.unitScale = powerOfTwoAtLeast(std::max({box.longestSide() / 65'530, box.reach() * 0x1p-23F, 0x1p-40F}));
  set.origin = nearestWhole(box.center() * (1 / set.unitScale)) * set.unitScale;
  float error = 0;
  for (const Candidate& candidate : candidates) {
    const Vector3 units = nearestWhole((candidate.position - set.origin) * (1 / set.unitScale));
    const Vector3 moved = set.origin + units * set.unitScale - candidate.position;
    if (largest(absolute(moved)) > candidate.tolerance || set.placements.size() == kMaxPlacements) break;
    error = std::max(error, length(moved) + candidate.turnError);
    const size_t prop = std::find(set.props.begin(), set.props.end(), candidate.mesh) - set.props.begin();
    if (prop == set.props.size()) set.props.push_back(candidate.mesh);
    set.placements.push_back({static_cast<uint8_t>(prop), candidate.yaw, static_cast<int16_t>(units.x),
                              static_cast<int16_t>(units.y), static_cast<int16_t>(units.z), kPlacementVisible,
                              candidate.color});
    set.sources.push_back(candidate.index);
  }
  if (set.placements.size() < candidates.size()) {
    const int axis = box.longestAxis();
    const auto middle = std::stable_partition(candidates.begin(), candidates.end(), [&](const Candidate& candidate) {
      return candidate.position[axis] < box.center()[axis];
    });
    if (middle == candidates.begin() || middle == candidates.end()) return;
    addSets({candidates.begin(), middle}, asset, placed);
    addSets({middle, candidates.end()}, asset, placed);
    return;
  }
  const auto count = static_cast<uint32_t>(set.placements.size());
  set.index.resize(placementIndexSize(count));
  buildPlacementIndex(set.placements.data(), count, set.index.data(), set.sources.data());
  asset.placementSets.push_back(std::move(set));
  for (const Candidate& candidate : candidates) placed.taken[candidate.index] = true;
  placed.error = std::max(placed.error, error);
}

}  // namespace

Placed placeRepeats(const std::vector<InstanceRecord>& candidates, PlacementFit fit, AssetData& asset) {
  std::vector<std::vector<Candidate>> byMesh(asset.meshes.size());
  for (uint32_t i = 0; i < candidates.size(); ++i) {
    const uint32_t mesh = candidates[i].mesh;
    if (const auto candidate = asCandidate(candidates[i], i, fit, asset.meshes[mesh].header())) {
      byMesh[mesh].push_back(*candidate);
    }
  }
  Placed placed{std::vector<bool>(candidates.size())};
  std::vector<Candidate> batch;
  size_t props = 0;
  for (const std::vector<Candidate>& repeats : byMesh) {
    if (repeats.size() < kLeastRepeats) continue;
    batch.insert(batch.end(), repeats.begin(), repeats.end());
    if (++props % kMaxProps == 0) addSets(std::exchange(batch, {}), asset, placed);
  }
  addSets(std::move(batch), asset, placed);
  return placed;
}

}  // namespace midge::host
