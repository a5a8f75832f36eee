// What the parametric meshes share with each other and with the primitives.
#pragma once

#include "midge/shapes/parametric.h"
#include "midge/shapes/shape_buffer.h"

namespace midge::shapes {

/// Lathe's geometry.
Status fillLathe(ShapeBuffer& shape, const ProfilePoint* points, size_t count, const LatheOptions& options);
/// Tube's geometry.
Status fillTube(ShapeBuffer& shape, detail::FunctionView<PathPoint, float> pathAt, uint32_t segments,
                const TubeOptions& options);

/// Like `buildShape`, with a bounding sphere that need not be centred on the origin.
template <class Fill>
EncodedMesh buildParametric(bool twoSided, const Fill& fill) {
  return buildShape(twoSided ? kSubMeshTwoSided : 0, fill, false);
}

/// Unlike `normalize`, for vectors of any size.
inline Vector3 directionOf(const Vector3& v) {
  const float size = largest(absolute(v));
  return size > 0x1p-120F ? normalize(v * (1 / size)) : Vector3();
}
inline Vector2 directionOf(Vector2 v) {
  const Vector3 direction = directionOf(Vector3(v.x, v.y, 0));
  return {direction.x, direction.y};
}
/// Likewise for `length`.
template <class Vector>
float lengthOf(const Vector& v) {
  return dot(v, directionOf(v));
}

/// Decides which corners of a curve are smooth, from the unit normals of the edges that meet there.
class Crease {
 public:
  /// A little is added, so that rounding does not harden some corners of a regular polygon.
  explicit Crease(float angle)
      : leastCosine_(sinCosDegrees(angle < 0     ? 0
                                   : angle < 179 ? angle
                                                 : 179)
                         .cosine -
                     1e-5F) {}

  bool isSmooth(Vector2 own, Vector2 neighbour) const { return dot(own, neighbour) >= leastCosine_; }
  Vector2 normalAt(Vector2 own, Vector2 neighbour) const {
    return isSmooth(own, neighbour) ? normalize(own + neighbour) : own;
  }

 private:
  float leastCosine_;
};

}  // namespace midge::shapes
