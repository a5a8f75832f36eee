// The library's triangulation, for vectors and with exceptions.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "import/limits.h"
#include "midge/mesh/triangulate.h"

namespace midge::host {

inline Vector3 areaVector(const std::vector<Vector3>& outline) {
  return midge::areaVector(outline.data(), outline.size());
}

/// Appends triangles, as indices into `points`. Throws BadInput.
inline void triangulate(const std::vector<Vector3>& points, std::vector<std::array<uint32_t, 3>>& triangles,
                        const std::vector<uint32_t>& holeStarts = {}) {
  limits::check(points.size(), limits::polygonCorners, "corners in a polygon");
  const Outline3 polygon{points.data(), static_cast<uint32_t>(points.size()), holeStarts.data(),
                         static_cast<uint32_t>(holeStarts.size())};
  const size_t first = triangles.size();
  triangles.resize(first + polygon.triangleCount());
  const Status status = midge::triangulate(polygon, reinterpret_cast<uint32_t*>(triangles.data() + first));
  if (!status)
    throw BadInput(status.error == Error::kNotFinite ? "a position is not a finite number" : status.message());
}

}  // namespace midge::host
