#pragma once

#include "rules.h"

namespace game {

/// Plays as a person might: it steers for the next goal and jumps at crabs. The checks use it, and so does a game that
/// nobody has touched.
inline Controls pilot(const State& state) {
  if (state.phase != Phase::kPlaying) return {{}, state.phaseAge > (state.phase == Phase::kTitle ? 6.0F : 8.0F)};
  const Vector3& fox = state.fox.position;
  const Vector3 way = towards(headingOf(nextGoal(state) - fox) - state.viewHeading);
  Controls controls{{-way.x, way.z}};
  for (const Crab& crab : state.crabs) {
    if (crab.flattened == 0 && state.fox.isOnGround && levelDistance(crab.position, fox) < 3.6F) controls.jump = true;
  }
  return controls;
}

}  // namespace game
