// A mesh as it takes baked light: where on it the light of each texel, or each vertex, is measured.
#pragma once

#include <array>
#include <vector>

#include "bake/gatherer.h"
#include "midge/mesh/unwrap/corner_mesh.h"

namespace midge::host {

class Receiver {
 public:
  /// A point of a face.
  struct Site {
    uint32_t face;
    Vector2 weights;
  };

  /// Has texels at up to `texelsPerUnit` after `scale`, unless vertices are about as dense. Throws BadInput.
  Receiver(const Mesh& source, const Vector3& scale, float texelsPerUnit);

  /// The source, with the seams that its light needs.
  const Mesh& mesh() const { return mesh_; }
  const unwrap::CornerMesh& corners() const { return corners_; }
  /// Both are zero if its light is by vertex.
  uint32_t width() const { return layout_.width; }
  uint32_t height() const { return layout_.height; }
  /// In texels, with the first one's centre at zero.
  Vector2 texelOf(uint32_t corner) const;

  /// A probe is a texel, or the vertices of one position and normal. It may have no sites.
  uint32_t probeCount() const { return static_cast<uint32_t>(starts_.size() - 1); }
  const Site* begin(uint32_t probe) const { return sites_.data() + starts_[probe]; }
  const Site* end(uint32_t probe) const { return begin(probe + 1); }
  /// For light by vertex.
  uint32_t probeOf(uint32_t corner) const { return probeOfCorner_[corner]; }
  SurfacePoint pointAt(const Site& site, const Transform& transform) const;

 private:
  template <class Visit>
  void forEachTexelSite(const Visit& visit) const;
  template <class ForEachSite>
  void listSites(size_t probes, const ForEachSite& forEachSite);
  void listVertexSites();

  Mesh mesh_;
  EncodedMesh split_;
  LightmapLayout layout_;
  unwrap::CornerMesh corners_;
  std::vector<Site> sites_;
  std::vector<uint32_t> starts_;
  std::vector<uint32_t> probeOfCorner_;
};

struct FaceSizes {
  double total = 0;    ///< The sum of the areas.
  double typical = 0;  ///< The area of the face at a random point of the surface, on average.
};
FaceSizes faceSizes(const Mesh& mesh, const Vector3& scale);

/// The texels that the faces would cover, up to a full lightmap; zero if they are small enough to be lit by vertex.
double coveredTexels(const Mesh& mesh, const Vector3& scale, float texelsPerUnit);

}  // namespace midge::host
