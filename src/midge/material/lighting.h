// All of a frame's lights, in whole numbers and in view space: x right, y down and z ahead, with the eye at the origin.
#pragma once

#include "midge/render/light_level.h"
#include "midge/render/submissions.h"

namespace midge::detail {

struct ViewVector {
  int32_t xyz[3];

  MIDGE_INLINE int32_t dot(const ViewVector& b) const {
    return xyz[0] * b.xyz[0] + xyz[1] * b.xyz[1] + xyz[2] * b.xyz[2];
  }
  MIDGE_INLINE ViewVector operator-() const { return {{-xyz[0], -xyz[1], -xyz[2]}}; }
};

/// The same direction with a length of 2^14. Zero stays zero.
ViewVector unitQ14(ViewVector v);

/// Light by channel, with 2^12 as full.
struct Shine {
  static constexpr int32_t kFull = 1 << 12;

  int32_t diffuse[3];
  int32_t highlight[3];
};

struct ViewLamp {
  int32_t position[3];  ///< In units of 2^-exponent, in which the range has 14 bits.
  int32_t coneScale;    ///< From a Q14 cosine above `cosOuter` to Q22; zero unless it is a spot.
  uint32_t overRangeSquared;
  int16_t toLight[3];  ///< Q14. For a spot, against its axis.
  uint16_t color[3];   ///< 256 is full.
  int16_t range;       ///< Zero if it is directional.
  int16_t cosOuter;
  int16_t sinOuter;
  int16_t detail;  ///< Across a face no longer than this, its light is near enough to linear.
  int16_t exponent;
};

/// Which of the lamps may reach something, a bit for each. The sun is the first.
using LampMask = uint32_t;
static_assert(kMaxLamps < 32);

/// Its ViewLamps follow it in memory, the directional ones first.
class Lighting {
 public:
  /// The frame's own, which is made with only the sun if there is none yet. Null if there is no room.
  static const Lighting* of(Submissions& submissions);
  /// Makes the frame's own. Lamps that are not usable are left out and reported.
  static Status make(Submissions& submissions, const Lamp* lamps, uint32_t count, const Color* ground, bool dithers);

  /// Whether its light is other than the sun's and even ambient, which the plain painters know.
  bool isMoreThanSun(LampMask mask) const { return mask != 1 || hasGround_; }
  LampMask directional() const { return (1U << directionalCount_) - 1; }
  bool dithers() const { return dithers_; }

  /// The lamps that reach a box, in units of 2^-exponent.
  LampMask reaching(const ViewVector& center, const ViewVector& half, int32_t exponent) const;
  /// The least `detail` of the lamps that have a range, in the same units.
  int32_t detailOf(LampMask mask, int32_t exponent) const;
  /// Into how many parts of at most `detail` the box between two corners must be cut: one if no lamp with a range
  /// reaches it.
  int32_t partsAcross(const ViewVector& a, const ViewVector& b, int32_t detail, int32_t exponent) const;
  /// The light on a surface with a unit normal. Without `shininess` there is no highlight.
  void shine(LampMask mask, const ViewVector& normal, const ViewVector& position, int32_t exponent, int32_t shininess,
             Shine& out) const;
  /// One channel of the ambient and directional light on a plane, with 256 as full. The normal is in the world.
  float evenLightOn(const Vector3& normal, int channel) const {
    const auto cosineWith = [&](const int16_t(&toLight)[3]) {
      Vector3 way;
      for (int i = 0; i < 3; ++i) way += Vector3(axesQ14[i][0], axesQ14[i][1], axesQ14[i][2]) * toLight[i];
      return greater(dot(way, normal) * 0x1p-28F, 0.0F);
    };
    float sum = static_cast<float>(ambient_[channel]) + static_cast<float>(ambientRise_[channel]) * normal.y;
    for (int i = 0; i < directionalCount_; ++i)
      sum += static_cast<float>(lamps()[i].color[channel]) * cosineWith(lamps()[i].toLight);
    return sum;
  }
  /// The mean light on what shows of a ball.
  LightColors meanOnBall(LampMask mask, const ViewVector& position, int32_t exponent) const;

  int16_t axesQ14[3][3];  ///< From the world.
  Scaled overZoom;        ///< From clip x and y.

 private:
  const ViewLamp* lamps() const { return reinterpret_cast<const ViewLamp*>(this + 1); }
  ViewLamp* lamps() { return reinterpret_cast<ViewLamp*>(this + 1); }
  ViewVector towardsEye(const ViewVector& position) const;
  void addAmbient(const ViewVector& normal, int32_t (&sumQ22)[3]) const;

  int16_t ambient_[3];  ///< On a wall, with 256 as full.
  int16_t ambientRise_[3];
  uint8_t count_ = 0;
  uint8_t directionalCount_ = 0;
  bool hasGround_;
  bool dithers_;
  bool perspective_;
};

/// From an object's lattice and normals to view space.
class ObjectSpace {
 public:
  void set(const Pose& pose, const Lighting& lighting);

  /// Positions are in units of 2^-exponent, and below 2^29.
  int32_t exponent() const { return exponent_; }
  MIDGE_INLINE ViewVector fromClip(int32_t x, int32_t y, int32_t w) const {
    return {{highProduct(x, sideQ32_), highProduct(y, sideQ32_), highProduct(w, depthQ32_)}};
  }
  MIDGE_INLINE ViewVector position(const Pose& pose, const LatticePoint& p) const {
    return fromClip(pose.clip(0, p.x, p.y, p.z), pose.clip(1, p.x, p.y, p.z), pose.clip(2, p.x, p.y, p.z));
  }
  /// From a unit normal to a unit normal, both in Q14.
  MIDGE_INLINE ViewVector normal(const ViewVector& n) const {
    const ViewVector turned{{rows_[0].dot(n), rows_[1].dot(n), rows_[2].dot(n)}};
    if (isStretched_) return unitQ14(turned);
    return {{turned.xyz[0] >> 14, turned.xyz[1] >> 14, turned.xyz[2] >> 14}};
  }
  LampMask lampsOn(const Pose& pose, const uint16_t (&corner)[3], const uint16_t (&size)[3],
                   const Lighting& lighting) const;
  /// For `Mesh::setSingleColorLighting`.
  LightColors singleLight(const Pose& pose, const Lighting& lighting) const;

 private:
  ViewVector rows_[3];
  int32_t sideQ32_;
  int32_t depthQ32_;
  int32_t exponent_;
  bool isStretched_;
};

}  // namespace midge::detail
