#pragma once

#include <midge.h>

#include "rules.h"

namespace game {

/// Draws the title, the score, the chart and the endings over a frame of that size. It suits 240×240 and up.
void drawHud(midge::Renderer& renderer, int width, int height, const Rules& rules, bool isDemo);

}  // namespace game
