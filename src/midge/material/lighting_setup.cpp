// The part of Lighting that takes the application's floats, once a frame.
#define MIDGE_SMALL_CODE
#include "midge/base/tuned.h"

#include <initializer_list>

#include "midge/material/lighting.h"
#include "midge/math/trig.h"

namespace midge::detail {
namespace {

void storeQ14(const Vector3& v, int16_t (&out)[3]) {
  for (int i = 0; i < 3; ++i) out[i] = static_cast<int16_t>(roundedHalf(v[i] * (2 * kOneQ14)));
}

/// False if it is too far away for its light to cover a pixel.
bool toView(const Lamp& lamp, const Matrix3& axes, const Vector3& origin, ViewLamp& out) {
  out = {};
  const uint8_t channels[3] = {lamp.color.r, lamp.color.g, lamp.color.b};
  for (int i = 0; i < 3; ++i)
    out.color[i] = static_cast<uint16_t>(roundedHalf(lamp.strength * static_cast<float>(channels[i]) * (512.0F / 255)));
  if (lamp.kind != Lamp::Kind::kPoint) storeQ14(axes.transposedTimes(-normalize(lamp.direction)), out.toLight);
  if (lamp.kind == Lamp::Kind::kDirectional) return true;

  out.exponent = static_cast<int16_t>(14 - exponentAbove(lamp.range));
  const Vector3 position = axes.transposedTimes(lamp.position - origin) * powerOfTwo(out.exponent);
  if (!isFinite(position) || largest(absolute(position)) >= 0x1p30F) return false;
  for (int i = 0; i < 3; ++i) out.position[i] = static_cast<int32_t>(position[i]);
  const float range = lamp.range * powerOfTwo(out.exponent);
  out.range = static_cast<int16_t>(range);
  out.overRangeSquared = static_cast<uint32_t>(0x1p46F / (range * range)) + 1;
  out.detail = static_cast<int16_t>(out.range / 6);
  if (lamp.kind == Lamp::Kind::kSpot) {
    const SinCos outer = sinCosDegrees(lamp.outerAngle);
    out.cosOuter = static_cast<int16_t>(outer.cosine * kOneQ14);
    out.sinOuter = static_cast<int16_t>(outer.sine * kOneQ14);
    out.coneScale = static_cast<int32_t>(256 / greater(sinCosDegrees(lamp.innerAngle).cosine - outer.cosine, 0x1p-14F));
    out.detail = static_cast<int16_t>(range * outer.sine * (1.0F / 16));
  }
  return true;
}

}  // namespace

const Lighting* Lighting::of(Submissions& submissions) {
  make(submissions, nullptr, 0, nullptr, false);
  return static_cast<const Lighting*>(submissions.singles[Submissions::kLighting]);
}

Status Lighting::make(Submissions& submissions, const Lamp* lamps, uint32_t count, const Color* ground, bool dithers) {
  if (!submissions.isFirstUse(Submissions::kLighting)) return {};
  Status status{count > kMaxLamps                ? Error::kTooManyLights
                : lamps == nullptr && count != 0 ? Error::kBadLight
                                                 : Error::kNone};
  count = lamps != nullptr ? lesser(count, kMaxLamps) : 0;
  auto* made = submissions.make<Lighting>((count + 1) * sizeof(ViewLamp));
  submissions.singles[Submissions::kLighting] = made;
  if (made == nullptr) return status;

  const View& view = submissions.view;
  const auto across = [&view](int row) { return view.rows[row] - view.ahead * dot(view.rows[row], view.ahead); };
  const float overZoom = 1 / length(across(0));
  const Matrix3 axes{across(0) * overZoom, across(1) * overZoom, view.ahead};
  storeQ14(axes.x, made->axesQ14[0]);
  storeQ14(axes.y, made->axesQ14[1]);
  storeQ14(axes.z, made->axesQ14[2]);
  made->overZoom = Scaled(overZoom);
  made->perspective_ = view.perspective;
  made->dithers_ = dithers;
  made->hasGround_ = ground != nullptr;

  Light below = submissions.sun;
  if (ground != nullptr) below.ambientColor = *ground;
  const LightColors fromBelow(below);
  for (int i = 0; i < 3; ++i) {
    made->ambient_[i] = static_cast<int16_t>((submissions.light.ambient[i] + fromBelow.ambient[i]) / 2);
    made->ambientRise_[i] = static_cast<int16_t>(asSigned(submissions.light.ambient[i] - fromBelow.ambient[i]) / 2);
  }

  // An orthographic view measures distance from its near plane.
  const Vector3 origin = view.eye - view.ahead * view.offsets[2];
  const auto add = [&](const Lamp& lamp) {
    if (toView(lamp, axes, origin, made->lamps()[made->count_])) ++made->count_;
  };
  add(Lamp::directional(below.direction, below.diffuseColor, below.diffuse));
  for (const bool directional : {true, false}) {
    for (const Lamp* lamp = lamps; lamp != lamps + count; ++lamp) {
      if ((lamp->kind == Lamp::Kind::kDirectional) != directional) continue;
      if (!lamp->isValid()) {
        if (status) status = {Error::kBadLight};
      } else if (lamp->strength > 0) {
        add(*lamp);
      }
    }
    if (directional) made->directionalCount_ = made->count_;
  }
  return status;
}

}  // namespace midge::detail
