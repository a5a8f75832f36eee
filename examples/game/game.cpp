#include "game.h"

#include <algorithm>

#include "hud.h"
#include "pilot.h"

namespace game {

void Game::advance(const Controls& controls, float seconds) {
  const float played = seconds > 0 ? std::min(seconds, 0.25F) : 0;
  if (isDemo_ && controls.jump) {
    isDemo_ = false;
    rules_ = Rules();
  }
  rules_.advance(isDemo_ ? pilot(state()) : controls, played);
  scenery_.advance(state(), played);
}

void Game::submit(midge::Renderer& renderer, int width, int height) {
  scenery_.submit(renderer, state(), rules_.clock());
  drawHud(renderer, width, height, rules_, isDemo_);
}

}  // namespace game
