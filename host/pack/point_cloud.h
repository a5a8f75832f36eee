#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "midge/math/transform.h"
#include "pack/geometry.h"

namespace midge::host {

/// The positions of a shape, for finding the exact box around its many copies.
class PointCloud {
 public:
  void add(const Vector3& point) {
    size_t run = points_.size();
    points_.push_back(point);
    for (std::vector<GrowingBox>& level : boxes_) {
      if ((run /= kRun) == level.size()) level.emplace_back();
      level[run].add(point);
    }
  }

  /// Grows `bounds` around one copy.
  void addTo(GrowingBox& bounds, const Transform& transform) const {
    for (size_t i = 0; i < boxes_.back().size(); ++i) addRun(boxes_.size() - 1, i, bounds, transform);
  }

 private:
  static constexpr size_t kRun = 32;

  /// Most runs lie inside already, which their box shows at little cost.
  void addRun(size_t level, size_t run, GrowingBox& bounds, const Transform& transform) const {
    const GrowingBox& box = boxes_[level][run];
    GrowingBox grown = bounds;
    for (const float x : {box.low.x, box.high.x}) {
      for (const float y : {box.low.y, box.high.y}) {
        for (const float z : {box.low.z, box.high.z}) grown.add(transform * Vector3(x, y, z));
      }
    }
    if (grown.low == bounds.low && grown.high == bounds.high) return;
    const size_t end = std::min((run + 1) * kRun, level == 0 ? points_.size() : boxes_[level - 1].size());
    for (size_t i = run * kRun; i < end; ++i) {
      level == 0 ? bounds.add(transform * points_[i]) : addRun(level - 1, i, bounds, transform);
    }
  }

  std::vector<Vector3> points_;
  std::array<std::vector<GrowingBox>, 3> boxes_;  ///< Around runs of points, runs of those runs, and so on.
};

}  // namespace midge::host
