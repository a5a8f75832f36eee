#include "viewer/orbit.h"

#include <algorithm>
#include <cmath>

#include "midge/math/arctangent.h"

namespace midge::host {

Orbit::Orbit(const Camera& start, const Bounds& bounds) : camera_(start), bounds_(bounds) {
  const Vector3 back = start.eye - start.target;
  bearing_ = {360 * arctangentTurns(back.x, back.z), 360 * arctangentTurns(back.y, length(Vector2(back.x, back.z)))};
  startDistance_ = distance_ = length(back);
}

bool Orbit::steer(const Input& input, float pixelsHigh) {
  const auto axis = [&](char less, char more) { return static_cast<float>(input.held(more) - input.held(less)); };
  const auto dragOf = [&](Key button) {
    return input.held(button) || input.released(button) ? input.motion * (1 / pixelsHigh) : Vector2();
  };
  const Vector2 arrows(axis(kKeyLeft, kKeyRight), axis(kKeyUp, kKeyDown));
  const Vector2 turn = dragOf(kMouseLeft) * 200 + arrows * (90 * input.elapsed);
  const Vector2 pan = dragOf(kMouseRight) + dragOf(kMouseMiddle);
  const float notches = input.wheel + 8 * input.elapsed * axis('-', input.held('+') ? '+' : '=');
  if (turn == Vector2() && pan == Vector2() && notches == 0) return false;

  bearing_.yaw = std::remainder(bearing_.yaw - turn.x, 360.0F);
  bearing_.elevation = std::clamp(bearing_.elevation + turn.y, -89.0F, 89.0F);
  const float distance = std::clamp(distance_ * std::pow(0.87F, notches), startDistance_ / 1000, startDistance_ * 100);
  camera_.viewHeight *= distance / distance_;
  distance_ = distance;

  const Vector3 back = towardsEye(bearing_);
  const Vector3 right = normalize(cross({0, 1, 0}, back));
  camera_.target += (cross(back, right) * pan.y - right * pan.x) * viewHeightAt(camera_, distance_);
  camera_.eye = camera_.target + back * distance_;
  camera_.up = {0, 1, 0};
  fitClipPlanes();
  return true;
}

void Orbit::setBounds(const Bounds& bounds) {
  if (bounds.low == bounds_.low && bounds.high == bounds_.high) return;
  bounds_ = bounds;
  fitClipPlanes();
}

void Orbit::fitClipPlanes() {
  camera_.nearPlane = distance_ / 100;
  // A clip may take a model well outside its box.
  camera_.farPlane = distance_ + length(camera_.target - bounds_.low) + 8 * length(bounds_.high - bounds_.low);
}

}  // namespace midge::host
