// Draws a scene file through the OpenGL back end as a careful application would: static indexed buffers, objects culled
// to the frustum, one instanced draw for each surface, light by vertex, and no more in a shader than its surface needs.
#pragma once

#include <midge/gl.h>

#include <deque>
#include <vector>

#include "geometry.h"

namespace midge::bench {

/// It needs a current context.
class GlScene {
 public:
  explicit GlScene(host::SceneFile scene);

  /// Draws into the bound frame buffer, and returns when the pixels are there.
  void draw(size_t view);

 private:
  struct Part {
    Part(GlSurface source, const std::vector<host::Image>& images);

    GlSurface surface;
    StreamMesh mesh;
    gl::MeshBuffers buffers;
    Material look;
  };
  struct Kind {
    std::deque<Part> parts;
    std::vector<size_t> objects;
  };

  host::SceneFile scene_;
  std::deque<Kind> kinds_;  ///< One for each of the scene's meshes.
  std::vector<MeshInstance> instances_;
  gl::Renderer renderer_;
};

}  // namespace midge::bench
