#pragma once

#include "midge/math/color.h"
#include "midge/math/vector.h"

namespace midge {

/// A surface shows `color × texel × (ambient + diffuse × max(0, -normal · direction))`, channel by channel.
struct Light {
  Vector3 direction{-0.4F, -0.8F, -0.45F};  ///< The way the light travels; any length but zero.
  float ambient = 0.3F;                     ///< From 0 to 4, like `diffuse`.
  float diffuse = 0.7F;
  Color ambientColor = Color::white();
  Color diffuseColor = Color::white();
};

/// A light beside the frame's own. It adds `color × strength × max(0, normal · way to it)`, worked out at each vertex.
/// That of a point or spot lamp falls by `(1 - (distance / range)²)²`.
struct Lamp {
  enum class Kind : uint8_t { kDirectional, kPoint, kSpot };

  Kind kind = Kind::kDirectional;
  Color color = Color::white();
  float strength = 1;  ///< From 0 to 4.
  Vector3 position;
  Vector3 direction{0, -1, 0};  ///< The way the light travels; any length but zero.
  float range = 10;
  /// Degrees from a spot's axis, up to 90. Between the two, its light falls linearly with the angle's cosine.
  float innerAngle = 20;
  float outerAngle = 30;

  static constexpr Lamp directional(const Vector3& direction, Color color = Color::white(), float strength = 1) {
    return {Kind::kDirectional, color, strength, {}, direction};
  }
  static constexpr Lamp point(const Vector3& position, float range, Color color = Color::white(), float strength = 1) {
    return {Kind::kPoint, color, strength, position, {0, -1, 0}, range};
  }
  static constexpr Lamp spot(const Vector3& position, const Vector3& direction, float range, float innerAngle,
                             float outerAngle, Color color = Color::white(), float strength = 1) {
    return {Kind::kSpot, color, strength, position, direction, range, innerAngle, outerAngle};
  }

  /// Whether all that its kind uses is finite and in range.
  bool isValid() const;
};

/// The most lamps in one frame, in view or not.
constexpr uint32_t kMaxLamps = 16;

}  // namespace midge
