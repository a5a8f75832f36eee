// Finding the triangle nearest to a point.
#pragma once

#include "midge/math/transform.h"
#include "pack/geometry.h"

namespace midge::host {

/// Boxes around ever smaller halves of a surface. Each is turned to lie along one of its triangles, so that slivers and
/// slopes are held tightly.
class TriangleTree {
 public:
  struct Nearest {
    uint32_t triangle = 0;
    float squaredDistance = 0;
  };

  /// The geometry must have triangles, and outlive the tree.
  explicit TriangleTree(const Geometry& geometry);

  /// It settles for any triangle whose squared distance is within `enough`, or for the best so far once it has opened
  /// `mostBoxes`, as only a tangle makes it do.
  Nearest nearest(const Vector3& point, float enough, int mostBoxes);

 private:
  struct Box {
    Vector3 origin;
    Matrix3 axes;
    GrowingBox extent;

    float squaredDistance(const Vector3& point) const;
  };
  /// A triangle's plane, and those that stand on its edges. Their normals point outwards.
  struct Prism {
    Vector3 corner;
    Vector3 normal;
    std::array<Vector3, 3> sides;
    float farSide = 0;  ///< How far the side that does not touch `corner` is from it.
    uint32_t triangle = 0;
  };
  /// A run of prisms. Its halves are nodes 2 * index + 1 and 2 * index + 2.
  struct Node {
    size_t index;
    size_t first;
    size_t last;

    bool isLeaf() const { return last - first <= 8; }
    Node lowHalf() const { return {2 * index + 1, first, (first + last) / 2}; }
    Node highHalf() const { return {2 * index + 2, (first + last) / 2, last}; }
  };
  struct Query {
    Vector3 point;
    float enough;
    int boxesLeft;
    float least;
  };
  using Middles = std::vector<std::pair<Vector3, uint32_t>>;

  void build(const Node& node, Middles& middles);
  Box boxAround(const Node& node) const;
  void measure(size_t prism, Query& query);
  void search(const Node& node, Query& query);

  const Geometry& geometry_;
  std::vector<Prism> prisms_;
  std::vector<Box> boxes_;
  size_t lastNearest_ = 0;
};

/// Of a triangle.
inline Vector3 middleOf(const Geometry& geometry, size_t triangle) {
  return (geometry.corner(triangle, 0) + geometry.corner(triangle, 1) + geometry.corner(triangle, 2)) * (1.0F / 3);
}

}  // namespace midge::host
