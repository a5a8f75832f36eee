// What rays see of a stage, for holding effects against.
#pragma once

#include <algorithm>
#include <cmath>

#include "render/stage.h"

namespace midge::test {

inline RayHit castInto(const Stage& stage, const Ray& ray) {
  RayCast cast(ray);
  for (const MeshInstance& instance : stage.instances) cast.against(instance);
  cast.against(stage.placementSet());
  return cast.hit();
}

/// Whole numbers are the centres of pixels.
inline Ray rayAt(const Stage& stage, float x, float y) {
  return rayThroughPixel(stage.camera, stage.width, stage.height, x, y);
}

/// From 0 to 255.
inline Vector3 channelsOf(Color color) { return Vector3(color.r, color.g, color.b); }
inline Vector3 channelsOf(uint16_t pixel) { return channelsOf(Color::fromRgb565(pixel)); }
inline float difference(const Vector3& a, const Vector3& b) { return largest(absolute(a - b)); }

/// Calls `visit(x, y, index)` for each pixel, or to save time for every few.
template <class Visit>
void forEachPixel(const Stage& stage, Visit visit, int stride = 1) {
  for (int i = 0; i < stage.width * stage.height; i += stride) {
    const std::div_t at = std::div(i, stage.width);
    visit(static_cast<float>(at.rem), static_cast<float>(at.quot), i);
  }
}

/// Whether `explains(x, y)` somewhere within a third of a pixel.
template <class Explains>
bool isExplainedNear(float x, float y, Explains explains) {
  for (const float dy : {0.0F, -0.11F, 0.11F, -0.33F, 0.33F}) {
    for (const float dx : {0.0F, -0.11F, 0.11F, -0.33F, 0.33F}) {
      if (explains(x + dx, y + dy)) return true;
    }
  }
  return false;
}

template <class... Effects>
Shot shootWith(Stage& stage, const Effects&... effects) {
  stage.drawFirst = [&]([[maybe_unused]] Renderer& renderer) { (renderer.draw(effects), ...); };
  Shot shot = shoot(stage);
  stage.drawFirst = nullptr;
  return shot;
}

/// A white floor at y = 0, seen from above and in front.
inline Stage floorStage() {
  Stage stage;
  stage.width = 120;
  stage.height = 90;
  stage.camera.lookAt({0.5F, 3, 5}, {0, 0, 0});
  stage.add(new Plane(40, 40, 3));
  return stage;
}

}  // namespace midge::test
