// The renderer's settings that need the painters of materials.
#define MIDGE_SMALL_CODE
#include "midge/base/tuned.h"

#include "midge/material/lighting.h"

namespace midge {

void Renderer::setLamps(const Lamp* lamps, uint32_t count) {
  lamps_ = lamps;
  lampCount_ = count;
  starters_[kLightsStarter] = startLights;
}

void Renderer::setGroundColor(Color color) {
  groundColor_ = color;
  hasGroundColor_ = true;
  starters_[kLightsStarter] = startLights;
}

void Renderer::setDithering(bool on) {
  dithering_ = on;
  starters_[kLightsStarter] = startLights;
}

Status Renderer::startLights(const Renderer& renderer, detail::Submissions& submissions) {
  if (renderer.lampCount_ == 0 && !renderer.hasGroundColor_ && !renderer.dithering_) return {};
  submissions.dresser = &detail::kMaterialDresser;
  return detail::Lighting::make(submissions, renderer.lamps_, renderer.lampCount_,
                                renderer.hasGroundColor_ ? &renderer.groundColor_ : nullptr, renderer.dithering_);
}

}  // namespace midge
