#include "pack/surface_fit.h"

#include <algorithm>
#include <cmath>

#include "pack/triangle_tree.h"

namespace midge::host {
namespace {

/// Where thousands of triangles cross each other, these keep the time linear.
constexpr int kBoxesForAMatch = 64;
constexpr int kBoxesForADistance = 512;

/// The weights of a triangle's corners at the point of it that is over `point`, or near that.
Vector3 weightsAt(const Vector3& point, const Geometry& geometry, size_t triangle) {
  const Vector3 normal = normalize(geometry.areaNormal(triangle));
  const auto opposite = [&](size_t i) {
    return dot(cross(geometry.corner(triangle, (i + 1) % 3) - point, geometry.corner(triangle, (i + 2) % 3) - point),
               normal);
  };
  const Vector3 weights = upper({opposite(0), opposite(1), opposite(2)}, {});
  const float sum = weights.x + weights.y + weights.z;
  return sum > 0 ? weights * (1 / sum) : Vector3(1, 0, 0);
}

Vector3 normalAt(const Geometry& geometry, size_t triangle, const Vector3& weights) {
  Vector3 normal;
  for (int i = 0; i < 3; ++i) normal += geometry.normals[geometry.indices[3 * triangle + i]] * weights[i];
  return normal;
}

/// Sums over the patches of the original that lie on one triangle of the simpler surface, for each of its corners.
struct Samples {
  std::array<Vector3, 3> normals;  ///< Times the corner's weight and the patch's area.
  std::array<Vector3, 3> weights;  ///< Those of all three corners, times the same.
};

std::vector<Samples> sampleNormals(const Geometry& simpler, const Geometry& original, TriangleTree& tree) {
  std::vector<Samples> samples(simpler.triangleCount());
  const size_t stride = original.triangleCount() / (16 * simpler.triangleCount()) * 2 + 1;
  for (size_t t = 0; t < original.triangleCount(); t += stride) {
    const float area = length(original.areaNormal(t));
    const float width = area / (length(original.corner(t, 1) - original.corner(t, 0)) +
                                length(original.corner(t, 2) - original.corner(t, 0)));
    for (const Vector3& sixths : {Vector3(4, 1, 1), Vector3(1, 4, 1), Vector3(1, 1, 4)}) {
      const Vector3 own = sixths * (1.0F / 6);
      Vector3 point;
      for (int i = 0; i < 3; ++i) point += original.corner(t, i) * own[i];
      const size_t found = tree.nearest(point, 0.01F * width * width, kBoxesForAMatch).triangle;
      const Vector3 weights = weightsAt(point, simpler, found);
      const Vector3 normal = normalAt(original, t, own);
      // The nearest triangle may be across a crease, a material's border or a thin wall.
      if (simpler.looks[simpler.indices[3 * found]] != original.looks[original.indices[3 * t]] ||
          !(dot(normal, normalAt(simpler, found, weights)) > 0.4F)) {
        continue;
      }
      for (int i = 0; i < 3; ++i) {
        samples[found].normals[i] += normal * (weights[i] * area);
        samples[found].weights[i] += weights * (weights[i] * area);
      }
    }
  }
  return samples;
}

void fitNormals(Geometry& simpler, const std::vector<Samples>& samples) {
  // Vertices that differ only in UVs or colour must keep one normal, or the seam would show.
  const std::vector<uint32_t> owners = indicesByNormal(simpler);
  // Least squares: each round moves a normal by the weighted mean of what it leaves wrong.
  for (int round = 0; round < 6; ++round) {
    std::vector<Vector3> errors(simpler.normals.size());
    std::vector<float> totals(errors.size());
    for (size_t i = 0; i < owners.size(); ++i) {
      const Vector3& weights = samples[i / 3].weights[i % 3];
      errors[owners[i]] += samples[i / 3].normals[i % 3] - normalAt(simpler, i / 3, weights);
      totals[owners[i]] += weights.x + weights.y + weights.z;
    }
    for (size_t i = 0; i < errors.size(); ++i) {
      if (totals[i] > 1e-30F) simpler.normals[i] = normalize(simpler.normals[i] + errors[i] * (1 / totals[i]));
    }
    for (size_t i = 0; i < owners.size(); ++i) simpler.normals[simpler.indices[i]] = simpler.normals[owners[i]];
  }
}

}  // namespace

std::vector<uint32_t> trianglesUnder(const std::vector<uint32_t>& indices, const Geometry& geometry) {
  TriangleTree tree(geometry);
  const std::vector<Vector3>& p = geometry.positions;
  std::vector<uint32_t> found;
  for (size_t i = 0; i < indices.size(); i += 3) {
    const Vector3 middle = (p[indices[i]] + p[indices[i + 1]] + p[indices[i + 2]]) * (1.0F / 3);
    found.push_back(tree.nearest(middle, 0, kBoxesForADistance).triangle);
  }
  return found;
}

float fitToOriginal(Geometry& simpler, const Geometry& original) {
  TriangleTree tree(simpler);
  if (!simpler.normals.empty()) fitNormals(simpler, sampleNormals(simpler, original, tree));
  float farthest = 0;
  const auto reach = [&](const Vector3& point) {
    farthest = std::max(farthest, tree.nearest(point, farthest, kBoxesForADistance).squaredDistance);
  };
  std::for_each(original.positions.begin(), original.positions.end(), reach);
  for (size_t i = 0; i < original.triangleCount(); ++i) reach(middleOf(original, i));
  return std::sqrt(farthest);
}

}  // namespace midge::host
