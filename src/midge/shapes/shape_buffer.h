// The generator behind the primitives: flat polygons, grids, and rings swept along a path.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "midge/math/trig.h"
#include "midge/mesh/source_buffer.h"

namespace midge::shapes {

constexpr int kMaxSegments = 1024;

constexpr uint32_t clampCount(int count, int least = 3, int most = kMaxSegments) {
  return static_cast<uint32_t>(count < least ? least : count > most ? most : count);
}
constexpr float fraction(uint32_t part, uint32_t whole) { return static_cast<float>(part) / static_cast<float>(whole); }

/// Refuses any that is not positive and finite.
Status checkSizes(std::initializer_list<float> sizes);

/// A cross-section's place on a path.
struct Frame {
  Vector3 center;
  Vector3 forward;  ///< Of unit length, like `seam`.
  Vector3 seam;     ///< Towards a ring's first vertex, at right angles to `forward`.
};

/// For shapes turned about Y from the top down. The seam is at -Z, so the middle of the texture faces +Z.
constexpr Frame atHeight(float y) { return {{0, y, 0}, {0, -1, 0}, {0, 0, -1}}; }

/// A circle of a swept surface.
struct Ring {
  float radius;       ///< Zero makes a pole.
  float along;        ///< Its texture coordinate along the path.
  float outward = 1;  ///< With `backward`, its normal: away from the path, and against `forward`.
  float backward = 0;
  Vector3 mitre{};  ///< Stretches the circle along this direction, by its length squared.
};

struct PolygonCorner {
  Vector3 position;
  Vector2 uv;
};

class ShapeBuffer : public SourceBuffer {
 public:
  /// A convex, counter-clockwise polygon of three or more corners, which takes as many vertices.
  void polygon(std::initializer_list<PolygonCorner> corners);
  /// Joins the last two rows of `columns + 1` vertices. From the front, rows go down and columns right.
  void joinRows(uint32_t columns);

  /// Must come before `ring` and `cap`. Around a ring the texture runs from `uvStart` by `uvAround`; along the path,
  /// by `uvAlong`.
  Status beginSweep(uint32_t segments, Vector2 uvStart, Vector2 uvAround, Vector2 uvAlong);
  /// Joined to the ring before, if any. Takes `segments + 1` vertices, or `segments` as a pole.
  void ring(const Frame& frame, const Ring& ring);
  /// The next ring is joined to none.
  void endStrip() { previous_ = Previous::kNothing; }
  /// A flat disc that faces along `forward` or against it. Takes `segments + 1` vertices.
  void cap(const Frame& frame, float radius, bool facesForward);

  /// Uses up the buffer.
  EncodedMesh encode(uint8_t subMeshFlags, bool centeredOnOrigin = true);

 private:
  enum class Previous : uint8_t { kNothing, kPole, kRing };

  Scratch<SinCos> circle_;
  uint32_t segments_ = 0;
  Vector2 uvStart_;
  Vector2 uvAround_;
  Vector2 uvAlong_;
  Previous previous_ = Previous::kNothing;
};

/// Encodes what `Status fill(ShapeBuffer&)` makes, or passes on its failure.
template <class Fill>
EncodedMesh buildShape(uint8_t subMeshFlags, const Fill& fill, bool centeredOnOrigin = true) {
  ShapeBuffer buffer;
  const Status status = fill(buffer);
  return status ? buffer.encode(subMeshFlags, centeredOnOrigin) : EncodedMesh{status, nullptr, 0};
}

}  // namespace midge::shapes
