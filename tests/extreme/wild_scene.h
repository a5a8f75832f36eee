// A frame of everything that the library draws, with extreme cameras, transforms and settings.
#pragma once

#include <memory>
#include <vector>

#include "extreme/dice.h"
#include "midge.h"

namespace midge::test {

/// A seed always submits the same. The scene owns what it submitted, so it must last until endFrame.
class WildScene {
 public:
  explicit WildScene(uint32_t seed);
  WildScene(const WildScene&) = delete;
  WildScene& operator=(const WildScene&) = delete;
  ~WildScene();

  int width() const { return width_; }
  int height() const { return height_; }
  /// Begins the frame, and casts a ray against each thing too. Call it once.
  void submit(Renderer& renderer);
  const RayCast& cast() const { return cast_; }

 private:
  template <class T>
  T& keep(T* made) {
    kept_.emplace_back(made, [](void* object) { delete static_cast<T*>(object); });
    return *made;
  }
  template <class T>
  T& copy(T value) {
    return keep(new T(std::move(value)));
  }

  Camera camera();
  const Texture& texture();
  const Material& material();
  const Lightmap& lightmap(const Mesh& mesh);
  Mesh& mesh();
  MeshInstance instance();
  ShapeBatch& shapes();
  ShapeLook shapeLook();
  const Font& font();

  void setLights(Renderer& renderer);
  void addEffects(Renderer& renderer);
  void addInstance(Renderer& renderer);
  void addPlacements(Renderer& renderer);
  void addLines(Renderer& renderer);
  void addBillboards(Renderer& renderer);
  void addShapes(Renderer& renderer);
  void addOverlay(Renderer& renderer);
  void addAsset(Renderer& renderer);
  void addNodes(Renderer& renderer);
  void addTerrain(Renderer& renderer);

  Dice dice_;
  int width_ = 0;
  int height_ = 0;
  Camera camera_;
  RayCast cast_{Ray()};
  std::vector<std::unique_ptr<void, void (*)(void*)>> kept_;
};

}  // namespace midge::test
