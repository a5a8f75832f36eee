// Scenes for the renderer's tests, and ways to draw them.
#pragma once

#include <midge.h>

#include <deque>
#include <functional>
#include <optional>
#include <random>
#include <vector>

namespace midge::test {

using Pixels = std::vector<uint16_t>;

constexpr Color kSky = Color::rgb(0, 0, 255);

/// The same numbers from every standard library, which the distributions do not promise.
class Random {
 public:
  explicit Random(uint32_t seed) : engine_(seed) {}
  int below(int limit) { return static_cast<int>(engine_() % static_cast<uint32_t>(limit)); }
  bool chance(int oneIn) { return below(oneIn) == 0; }
  float between(float low, float high) { return low + (high - low) * static_cast<float>(engine_() >> 8) * 0x1p-24F; }
  Vector3 within(float reach) { return {between(-reach, reach), between(-reach, reach), between(-reach, reach)}; }
  Color color() { return {channel(), channel(), channel()}; }

 private:
  uint8_t channel() { return static_cast<uint8_t>(60 + below(196)); }
  std::mt19937 engine_;
};

struct Stage {
  int width = 96;
  int height = 72;
  Camera camera;
  Light light;
  std::vector<Lamp> lamps;
  std::optional<Color> ground;
  bool dithering = false;
  std::deque<Material> materials;
  std::vector<MeshPtr> meshes;
  std::vector<MeshInstance> instances;
  std::vector<const Mesh*> props;
  std::vector<Placement> placements;
  std::vector<PlacementNode> index;
  float unitScale = 1.0F / 64;
  Vector3 origin;
  std::optional<Transform> parent;  ///< Of the instances, in a stage without placements.
  std::function<void(Renderer&)> drawFirst;
  std::function<void(PlacementSet&)> adjustSet;

  Mesh* own(Mesh* mesh) { return meshes.emplace_back(mesh).get(); }
  MeshInstance& add(Mesh* mesh) { return instances.emplace_back(own(mesh)); }
  void buildIndex();
  PlacementSet placementSet() const;
  /// The instances, and an instance for each visible placement.
  std::vector<MeshInstance> allAsInstances() const;
  void submit(Renderer& renderer) const;
};

/// Large, soft blocks in each texel format: 0 is RGB565, 1 an 8-bit palette, 2 a 4-bit one, 3 has holes.
const Texture& sampleTexture(int kind);

/// Every kind of mesh, shading, transform and camera, with objects through the near plane and off every side.
Stage randomStage(uint32_t seed);

/// The same with opaque materials of every kind, lamps and ground light, and with translucent ones too if asked.
Stage randomDressedStage(uint32_t seed, bool blends);

struct Settings {
  size_t memory = 1 << 20;
  int bandRows = 0;
  JobRunner* jobs = nullptr;
  Culling culling;
  ByteOrder byteOrder = ByteOrder::kLowByteFirst;
};

struct Shot {
  Status status;
  FrameStats stats;
  Pixels pixels;
};

Shot shoot(const Stage& stage, const Settings& settings = {});

int countDifferent(const Pixels& a, const Pixels& b);
int countSky(const Pixels& pixels);

}  // namespace midge::test
