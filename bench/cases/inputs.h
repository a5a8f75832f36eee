// Seeded models, textures and scenes for the cases.
#pragma once

#include "trial.h"

namespace bench {

/// From `low` up to `high`.
float chance(float low, float high);
Color anyColor();
/// Within a box around the origin.
Vector3 anyPoint(const Vector3& reach);
/// The side of a square of about so many cells.
int sideOf(int cells);
inline float shareOf(int part, int whole) { return static_cast<float>(part) / static_cast<float>(whole); }
inline Vector2 onCircle(float turns, float radius = 1) {
  const SinCos way = sinCosDegrees(360 * turns);
  return Vector2(way.cosine, way.sine) * radius;
}

/// A lumpy ring that faces Z and fills the default camera's view, with every attribute.
MeshSource pretzel(int faces);
/// Only what a smooth, untextured model has.
MeshSource plainPretzel(int faces);
/// The same triangles in random order, each with corners of its own and nothing but positions.
MeshSource soupOf(const MeshSource& source);
Mesh& packed(const MeshSource& source);
/// A polygon with random spikes.
Vector2* star(int corners);

/// 64 × 64, with texels for mip levels after them.
Texture& tiles(TexelFormat format = TexelFormat::kPalette8);
/// A dot that fades outwards, with holes in its corners.
const Texture& softDot();

/// Small turned objects that stand on a floor and fill the view, however many they are.
struct Crowd {
  Crowd(int size, Camera& camera);
  void draw(Renderer& renderer) const;

  int count;
  float reach;  ///< Half the floor's side.
  Sphere ball{0.4F};
  Box crate{0.7F, 0.8F, 0.6F};
  Plane floor;
  MeshInstance* members;
};

/// The crowd as an indexed set, with its ball and its crate as the props.
PlacementSet placementsOf(const Crowd& crowd);

/// The usual memory, and what so many objects in view take of it.
inline size_t bytesFor(int objects, size_t each = 27 * sizeof(void*)) { return Stage::kUsualBytes + objects * each; }

/// A 4:3 frame of about so many pixels, with memory in proportion to its width.
Stage& stageOfPixels(int pixels);

}  // namespace bench
