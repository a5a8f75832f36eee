#pragma once

#include <vector>

#include "midge/gl/program.h"
#include "midge/streams/stream_mesh.h"

namespace midge::gl {

/// One copy of a mesh in an instanced draw.
struct Instance {
  Transform transform;
  Vector3 color{1, 1, 1};
};

/// A mesh's vertices and indices on the GPU. A stream mesh's arrays go as they are, into static or dynamic buffers.
/// Any other mesh is unpacked, with a range for each sub-mesh. The mesh stays the caller's, and must outlive this.
class MeshBuffers {
 public:
  explicit MeshBuffers(const Mesh& mesh);
  explicit MeshBuffers(const Mesh&&) = delete;

  /// Uploads what has changed in the mesh. Drawing calls it.
  void update();
  /// Draws every range with the context's present depth, blending and culling.
  void draw(const Program& program, const std::vector<Instance>& instances = {{}});
  /// Throws kMissingAttribute if the program needs an attribute that the layout lacks.
  void check(const Program& program) const;

  /// For the renderer's materials: shown in place of the mesh's textures. It may be in full colour and of any size.
  void setImage(std::shared_ptr<const Image> image) { image_ = std::move(image); }
  const std::shared_ptr<const Image>& image() const { return image_; }

  const Mesh& mesh() const { return *mesh_; }
  const VertexLayout& layout() const { return data().layout; }
  uint32_t numRanges() const { return data().rangeCount; }
  const DrawRange& range(uint32_t index) const { return data().ranges[index]; }
  /// Vertex and index bytes sent so far.
  size_t bytesUploaded() const { return bytesUploaded_; }

 private:
  friend class Renderer;

  const StreamData& data() const { return stream_ != nullptr ? stream_->data() : unpacked_; }
  /// Of a sphere about the mesh's centre.
  float radius() const { return exactRadius_ && mesh_->center() == measuredCenter_ ? *exactRadius_ : mesh_->radius(); }
  /// Of its lines and points, in pixels.
  float widestLine() const;
  void measureRadius();
  void unpack();
  void allocate(const StreamCapacity& capacity, bool isDynamic);
  void upload(const StreamChange& change);
  void drawRange(uint32_t index, const Program& program, const Instance* instances, size_t count) const;

  const Mesh* mesh_;
  const StreamMesh* stream_;
  StreamData unpacked_;  ///< Its arrays are gone once they are uploaded.
  std::vector<DrawRange> ranges_;
  std::vector<Object> vertices_;
  Object indices_{Object::Kind::kBuffer};
  Object instances_{Object::Kind::kBuffer};
  std::shared_ptr<const Image> image_;
  std::optional<float> exactRadius_;  ///< A static stream mesh knows only the sphere around its box.
  Vector3 measuredCenter_;
  uint32_t revision_ = 0;
  size_t bytesUploaded_ = 0;
};

}  // namespace midge::gl
