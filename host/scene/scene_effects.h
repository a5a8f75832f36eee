// The keys of a scene file for fog, skies, shadows, glow and edges.
#pragma once

#include <filesystem>
#include <optional>
#include <tuple>
#include <vector>

#include "midge/render/renderer.h"

namespace midge::host {

class Value;

struct ObjectEffects {
  bool castShadows = true;
  bool blobShadow = false;
  bool emissive = false;
  Color glowColor = Color::white();
  float glowIntensity = 1;

  /// To a MeshInstance or a PlacementSet.
  template <class Object>
  void apply(Object& object) const {
    object.setCastShadows(castShadows);
    object.setBlobShadow(blobShadow);
    object.setEmissive(emissive, glowColor, glowIntensity);
  }
  /// For grouping objects.
  auto key() const {
    return std::tuple(castShadows, blobShadow, emissive, glowColor.r, glowColor.g, glowColor.b, glowIntensity);
  }
};

struct SceneEffects {
  std::vector<ShadowPlane> shadowPlanes;
  std::optional<BlobShadows> blobShadows;
  std::optional<Fog> fog;
  std::optional<GradientSky> gradientSky;
  std::vector<std::filesystem::path> skyFaces;  ///< None, or one for each CubeSky::Face.
  bool smoothSky = true;
  bool smoothEdges = false;
};

/// The pictures of a cube sky, each a square of RGB565 texels.
struct SkyFace {
  uint16_t side = 0;
  std::vector<uint16_t> texels;
};

/// From an entry of `objects`, whose colour is the glow's unless that has its own.
ObjectEffects readObjectEffects(const Value& object, Color color);
/// From the root. Fog has the horizon's or the background's colour unless it has its own.
SceneEffects readEffects(const Value& root, const std::filesystem::path& scene, Color background);
/// Throws FileError.
std::vector<SkyFace> packSkyFaces(const SceneEffects& effects);

/// Comes right after beginFrame. `faces` is for a cube sky, and must last until endFrame.
void drawEffects(Renderer& renderer, const SceneEffects& effects, const std::vector<Texture>& faces);

}  // namespace midge::host
