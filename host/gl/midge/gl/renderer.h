// Draws what midge::Renderer draws, with the same calls, into the bound frame buffer.
//
//   gl::Renderer renderer;
//   renderer.beginFrame(camera);
//   renderer.draw(instance);
//   renderer.endFrame();
#pragma once

#include <memory>

#include "midge/gl/mesh_buffers.h"
#include "midge/scene/camera.h"
#include "midge/scene/fog.h"
#include "midge/scene/light.h"
#include "midge/scene/mesh_instance.h"
#include "midge/scene/placement.h"

namespace midge::gl {

struct FrameCounts {
  uint32_t objectsInView = 0;
  uint32_t drawCalls = 0;
  size_t bytesUploaded = 0;  ///< Of vertices and indices.
};

/// Objects outside the view are dropped, and those that share a mesh and a look become one instanced draw. Meshes,
/// materials, textures and buffers must last until endFrame. It leaves OpenGL's state as its last draw set it.
class Renderer {
 public:
  Renderer();
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;
  ~Renderer();

  // These hold from the next beginFrame on.
  void setBackground(Color color) { background_ = color; }
  void setLight(const Light& light) { light_ = light; }
  /// Copies them.
  void setLamps(const Lamp* lamps, uint32_t count) { lamps_.assign(lamps, lamps + count); }
  void setGroundColor(Color color) { groundColor_ = color; }
  void clearGroundColor() { groundColor_.reset(); }

  /// The frame is the viewport.
  void beginFrame(const Camera& camera);
  /// A packed mesh is uploaded when it is first seen, and kept while it is in use. Any other is uploaded in every
  /// frame.
  void draw(const MeshInstance& instance, const Transform& parent = {});
  /// The same from the caller's buffers, which receive only what changes. They stand in for the instance's mesh.
  void draw(MeshBuffers& buffers, const MeshInstance& instance = MeshInstance(), const Transform& parent = {});
  /// With the user's shaders, whose values are copied. A material still sets blending, sides and depth bias. Nothing is
  /// culled, as the vertices may go anywhere.
  void draw(MeshBuffers& buffers, const Program& program, const MeshInstance& instance = MeshInstance(),
            const Transform& parent = {});
  void drawProps(const PlacementSet& set);
  /// For the whole frame.
  void draw(const Fog& fog);
  /// Clears the frame, draws the opaque objects, then the blended ones from far to near. It does not wait for the GPU.
  void endFrame();

  const FrameCounts& counts() const { return counts_; }

 private:
  class Frames;

  std::unique_ptr<Frames> frames_;
  Color background_;
  Light light_;
  std::vector<Lamp> lamps_;
  std::optional<Color> groundColor_;
  FrameCounts counts_;
};

}  // namespace midge::gl
