// The still part of a scene, for rays to be cast at.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "import/model.h"
#include "midge/mesh/mesh.h"

struct RTCSceneTy;
struct RTCFilterFunctionNArguments;

namespace midge::host {

/// Light by channel, with one as full.
inline Vector3 lightOf(Color color, float strength = 1) {
  return Vector3(color.r, color.g, color.b) * (strength / 255);
}

/// A value inside a triangle, from the weights of its second and third corners.
template <class Value>
Value blended(const Value& a, const Value& b, const Value& c, Vector2 weights) {
  return a + (b - a) * weights.x + (c - a) * weights.y;
}

struct BakeObject {
  const Mesh* mesh = nullptr;
  Transform transform{};
  Color tint = Color::white();
  const Materials* materials = nullptr;
  Vector3 emission{};  ///< The light that leaves each point of it.
  bool blocksLight = true;
  bool takesLight = true;
};

inline midge::Material materialOf(const BakeObject& object, uint32_t subMesh) {
  for (const Materials* materials : {object.materials, object.mesh->materials()}) {
    if (const midge::Material* material = materials != nullptr ? materials->of(subMesh) : nullptr) return *material;
  }
  return {};
}

class Tracer {
 public:
  static constexpr uint64_t kMaxTriangles = 20'000'000;

  struct Hit {
    uint32_t triangle;
    float distance;
    Vector2 weights;  ///< Of the second and third corners.
    Vector3 normal;   ///< Of unit length, and towards where the ray came from.
    bool isBack;      ///< Never for a two-sided face.
  };

  /// The objects must outlive it. Throws BadInput.
  explicit Tracer(const std::vector<BakeObject>& objects);

  std::optional<Hit> nearest(const Vector3& origin, const Vector3& direction) const;
  /// With `onlyIfSeen`, faces that cannot be seen from the ray's far end do not count.
  bool isBlocked(const Vector3& origin, const Vector3& direction, float distance, bool onlyIfSeen = false) const;

  /// The share of the light that the surface gives back there.
  Vector3 albedo(const Hit& hit) const;
  uint32_t triangleCount() const { return static_cast<uint32_t>(faces_.size()); }
  /// In the world, counter-clockwise from the front unless the object is mirrored.
  const Vector3* corners(uint32_t triangle) const { return &corners_[size_t{3} * triangle]; }
  Vector3 frontNormal(uint32_t triangle) const;
  bool isTwoSided(uint32_t triangle) const { return finishOf(triangle).twoSided; }
  const Vector3& emission(uint32_t triangle) const { return finishOf(triangle).object->emission; }
  /// How far a ray has to start from a surface to be sure of missing it.
  float clearance() const { return clearance_; }

 private:
  /// How a sub-mesh of an object looks.
  struct Finish {
    const BakeObject* object;
    Vector3 color;
    const Image* image;
    bool twoSided;
    bool mirrored;
  };
  struct Face {
    uint32_t finish;
    std::array<uint32_t, 3> attributes;
  };

  void add(const BakeObject& object);
  void build();
  const Finish& finishOf(uint32_t triangle) const { return finishes_[faces_[triangle].finish]; }
  /// RGBA, or null if the face has no texture.
  const uint8_t* texel(uint32_t triangle, Vector2 weights) const;
  static void filter(const RTCFilterFunctionNArguments* arguments);

  std::vector<Vector3> corners_;
  std::vector<Face> faces_;
  std::vector<Finish> finishes_;
  std::map<const void*, Image> images_;  ///< By where their texels are.
  bool hasHoles_ = false;
  float clearance_ = 0;
  std::shared_ptr<RTCSceneTy> scene_;
};

}  // namespace midge::host
