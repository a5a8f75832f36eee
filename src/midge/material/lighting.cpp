#include "midge/base/tuned.h"

#include "midge/material/lighting.h"

namespace midge::detail {
namespace {

MIDGE_INLINE ViewVector widened(const int16_t (&v)[3]) { return {{v[0], v[1], v[2]}}; }

MIDGE_INLINE int32_t shiftedDown(int32_t value, int32_t bits) { return value >> lesser<int32_t>(bits, 31); }

/// Finds the unit vector to a lamp, and returns how much of its light arrives, in Q14.
MIDGE_INLINE int32_t arriving(const ViewLamp& lamp, const ViewVector& position, int32_t exponent, ViewVector& toLamp) {
  if (lamp.range == 0) {
    toLamp = widened(lamp.toLight);
    return kOneQ14;
  }
  // The difference is taken in the coarser of the two units.
  const int32_t down = greater<int32_t>(exponent - lamp.exponent, 0);
  const int32_t up = within<int32_t>(lamp.exponent - exponent, 0, 31);
  for (int i = 0; i < 3; ++i) {
    const int32_t gap = (lamp.position[i] >> up) - shiftedDown(position.xyz[i], down);
    if (magnitude(gap) >= lamp.range >> up) return 0;
    toLamp.xyz[i] = shiftLeft(gap, up);
  }
  const int32_t near = kOneQ14 - highProduct(toLamp.dot(toLamp), asSigned(lamp.overRangeSquared));
  if (near <= 0) return 0;
  toLamp = unitQ14(toLamp);
  const int32_t share = near * near >> 14;
  if (lamp.coneScale == 0) return share;
  const int32_t inside = (toLamp.dot(widened(lamp.toLight)) >> 14) - lamp.cosOuter;
  if (inside <= 0) return 0;
  return share * static_cast<int32_t>(lesser<int64_t>(wideProduct(inside, lamp.coneScale) >> 8, kOneQ14)) >> 14;
}

/// Whether the ball around a box that is within a spot's range lies outside its cone.
bool missesCone(const ViewLamp& lamp, const ViewVector& center, const ViewVector& half, int32_t down) {
  const int32_t longest = shiftedDown(greater(greater(half.xyz[0], half.xyz[1]), half.xyz[2]), down);
  if (longest > kOneQ14 / 2) return false;
  const int32_t radius = (longest + shiftedDown(half.xyz[0] + half.xyz[1] + half.xyz[2], down)) / 2 + 8;
  ViewVector toLamp;
  for (int i = 0; i < 3; ++i) toLamp.xyz[i] = lamp.position[i] - shiftedDown(center.xyz[i], down);
  const int32_t along = toLamp.dot(widened(lamp.toLight)) >> 14;
  const int32_t allowed = radius + (along * lamp.sinOuter >> 14);
  const int32_t acrossSquared = toLamp.dot(toLamp) - along * along - (magnitude(along) << 3);
  return allowed < 0 || wideProduct(acrossSquared, lamp.cosOuter * lamp.cosOuter) >> 28 > wideProduct(allowed, allowed);
}

/// The cosine between two unit vectors to a power, in Q14. Taking it from their difference forgives errors in length.
MIDGE_INLINE int32_t cosinePower(const ViewVector& a, const ViewVector& b, int32_t power) {
  // Where a skin has nearly collapsed, its normals are too long for a signed square.
  const uint32_t gap[3] = {wrapping(a.xyz[0] - b.xyz[0]), wrapping(a.xyz[1] - b.xyz[1]), wrapping(a.xyz[2] - b.xyz[2])};
  const uint32_t fallQ16 = (gap[0] * gap[0] + gap[1] * gap[1] + gap[2] * gap[2]) >> 13;
  if (fallQ16 >= 0x1'0000 || fallQ16 * wrapping(power) > 6 * 0x1'0000) return 0;
  uint32_t base = 0x1'0000 - greater<uint32_t>(fallQ16, 1);
  uint32_t result = 0x1'0000;
  for (; power != 0; power >>= 1, base = (base * base + 0x8000) >> 16) {
    if ((power & 1) != 0) result = result * base >> 16;
  }
  return asSigned(result >> 2);
}

}  // namespace

ViewVector unitQ14(ViewVector v) {
  auto& [x, y, z] = v.xyz;
  if ((x | y | z) == 0) return v;
  toFourteenBits(x, y, z);
  // A second step of Heron's method, as a spot's cone needs the cosine to a few parts in 10,000.
  const int32_t squared = v.dot(v);
  const int32_t rough = twiceLengthOf(squared) >> 1;
  const int32_t inverseQ15 = (1 << 30) / (rough + squared / rough);
  return {{x * inverseQ15 >> 15, y * inverseQ15 >> 15, z * inverseQ15 >> 15}};
}

LampMask Lighting::reaching(const ViewVector& center, const ViewVector& half, int32_t exponent) const {
  LampMask mask = directional();
  for (uint32_t index = directionalCount_; index < count_; ++index) {
    const ViewLamp& lamp = lamps()[index];
    const int32_t down = greater<int32_t>(exponent - lamp.exponent, 0);
    const int32_t up = within<int32_t>(lamp.exponent - exponent, 0, 31);
    const auto gap = [&](int i) MIDGE_INLINE_LAMBDA {
      const int32_t apart = magnitude((lamp.position[i] >> up) - shiftedDown(center.xyz[i], down));
      return within<int32_t>(apart - shiftedDown(half.xyz[i], down) - 2, 0, kOneQ14);
    };
    const ViewVector gaps{{gap(0), gap(1), gap(2)}};
    if (gaps.dot(gaps) >= (lamp.range >> up) * (lamp.range >> up)) continue;
    if (lamp.coneScale == 0 || up != 0 || !missesCone(lamp, center, half, down)) mask |= 1U << index;
  }
  return mask;
}

int32_t Lighting::partsAcross(const ViewVector& a, const ViewVector& b, int32_t detail, int32_t exponent) const {
  ViewVector middle;
  ViewVector half;
  unrolled<3>([&](int i) MIDGE_INLINE_LAMBDA {
    middle.xyz[i] = (a.xyz[i] + b.xyz[i]) >> 1;
    half.xyz[i] = magnitude(a.xyz[i] - b.xyz[i]) >> 1;
  });
  const int32_t parts = greater(greater(half.xyz[0], half.xyz[1]), half.xyz[2]) / (detail / 2 + 1) + 1;
  return parts > 1 && reaching(middle, half, exponent) != directional() ? parts : 1;
}

int32_t Lighting::detailOf(LampMask mask, int32_t exponent) const {
  int32_t least = INT32_MAX;
  for (mask &= ~directional(); mask != 0; mask &= mask - 1) {
    const ViewLamp& lamp = lamps()[__builtin_ctz(mask)];
    const int32_t gain = exponent - lamp.exponent;
    if (gain <= 16) least = lesser(least, gain >= 0 ? lamp.detail << gain : shiftedDown(lamp.detail, -gain));
  }
  return least;
}

MIDGE_INLINE ViewVector Lighting::towardsEye(const ViewVector& position) const {
  return perspective_ ? -unitQ14(position) : ViewVector{{0, 0, -kOneQ14}};
}

MIDGE_INLINE void Lighting::addAmbient(const ViewVector& normal, int32_t (&sumQ22)[3]) const {
  const int32_t upness = normal.dot({{axesQ14[0][1], axesQ14[1][1], axesQ14[2][1]}}) >> 14;
  unrolled<3>([&](int i) MIDGE_INLINE_LAMBDA { sumQ22[i] = ambient_[i] * kOneQ14 + ambientRise_[i] * upness; });
}

void Lighting::shine(LampMask mask, const ViewVector& normal, const ViewVector& position, int32_t exponent,
                     int32_t shininess, Shine& out) const {
  int32_t diffuse[3];
  int32_t highlight[3] = {};
  addAmbient(normal, diffuse);
  ViewVector mirrored{};
  bool hasMirrored = false;
  for (const ViewLamp* lamp = lamps(); mask != 0; mask >>= 1, ++lamp) {
    if ((mask & 1U) == 0) continue;
    ViewVector toLamp;
    const int32_t share = arriving(*lamp, position, exponent, toLamp);
    if (share == 0) continue;
    const int32_t facing = normal.dot(toLamp) >> 14;
    if (facing <= 0) continue;
    const int32_t amount = share * facing >> 14;
    unrolled<3>([&](int i) MIDGE_INLINE_LAMBDA { diffuse[i] += lamp->color[i] * amount; });
    if (shininess == 0) continue;
    if (!hasMirrored) {
      const ViewVector toEye = towardsEye(position);
      const int32_t along = normal.dot(toEye) >> 14;
      unrolled<3>([&](int i) MIDGE_INLINE_LAMBDA { mirrored.xyz[i] = (along * normal.xyz[i] >> 13) - toEye.xyz[i]; });
      hasMirrored = true;
    }
    // It fades in over the first eighth of the light, or a face would flash as it turns to a lamp.
    const int32_t gleam = lesser(share, 8 * amount) * cosinePower(mirrored, toLamp, shininess) >> 14;
    unrolled<3>([&](int i) MIDGE_INLINE_LAMBDA { highlight[i] += lamp->color[i] * gleam; });
  }
  // Eight times full is what the plain painters reach at most.
  unrolled<3>([&](int i) MIDGE_INLINE_LAMBDA {
    out.diffuse[i] = within<int32_t>(diffuse[i] >> 10, 0, 8 * Shine::kFull - 1);
    out.highlight[i] = lesser<int32_t>(highlight[i] >> 10, 8 * Shine::kFull - 1);
  });
}

LightColors Lighting::meanOnBall(LampMask mask, const ViewVector& position, int32_t exponent) const {
  const ViewVector toEye = towardsEye(position);
  // The normals that show average to two thirds of the way to the eye.
  int32_t sum[3];
  addAmbient({{toEye.xyz[0] * 2 / 3, toEye.xyz[1] * 2 / 3, toEye.xyz[2] * 2 / 3}}, sum);
  for (; mask != 0; mask &= mask - 1) {
    const ViewLamp& lamp = lamps()[__builtin_ctz(mask)];
    ViewVector toLamp;
    const int32_t share = arriving(lamp, position, exponent, toLamp);
    if (share == 0) continue;
    // A parabola through Lambert's phase law: 2/3 with the light behind the eye, 0.21 from the side, 0 from ahead.
    const int32_t half = (kOneQ14 + (toEye.dot(toLamp) >> 14)) >> 1;
    const int32_t amount = share * (half * (2980 + (7940 * half >> 14)) >> 14) >> 14;
    for (int i = 0; i < 3; ++i) sum[i] += lamp.color[i] * amount;
  }
  LightColors light{};
  for (int i = 0; i < 3; ++i) light.ambient[i] = wrapping(within<int32_t>(sum[i] >> 14, 0, 1024));
  return light;
}

void ObjectSpace::set(const Pose& pose, const Lighting& lighting) {
  // Neither factor reaches a half.
  const int32_t sideBits = pose.sideExponent - lighting.overZoom.exponent - 32;
  exponent_ = lesser<int32_t>(sideBits, pose.exponent - 2);
  sideQ32_ = shiftedDown(lighting.overZoom.mantissa, sideBits - exponent_);
  depthQ32_ = shiftedDown(1 << 30, pose.exponent - 2 - exponent_);

  isStretched_ = (pose.flags & Pose::kStretched) != 0;
  for (int row = 0; row < 3; ++row) {
    if (!isStretched_) {
      rows_[row] = unitQ14({{pose.matrix[row][0], pose.matrix[row][1], pose.matrix[row][2]}});
      continue;
    }
    const auto& m = pose.normalMatrixQ14;
    for (int i = 0; i < 3; ++i)
      rows_[row].xyz[i] = widened(lighting.axesQ14[row]).dot({{m[0][i], m[1][i], m[2][i]}}) >> 14;
  }
}

LampMask ObjectSpace::lampsOn(const Pose& pose, const uint16_t (&corner)[3], const uint16_t (&size)[3],
                              const Lighting& lighting) const {
  const ClipBox box = pose.boxAround(corner, size);
  return lighting.reaching(fromClip(box.center[0], box.center[1], box.center[2]),
                           fromClip(box.half[0], box.half[1], box.half[2]), exponent_);
}

LightColors ObjectSpace::singleLight(const Pose& pose, const Lighting& lighting) const {
  const uint16_t* extent = pose.mesh->header().extent;
  const ViewVector middle = position(pose, {extent[0] >> 1, extent[1] >> 1, extent[2] >> 1});
  return lighting.meanOnBall(lighting.reaching(middle, {}, exponent_), middle, exponent_);
}

}  // namespace midge::detail
