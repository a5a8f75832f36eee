// A packed mesh taken apart into three corners a face, so that it can be packed again with other seams.
#pragma once

#include <cstdint>

#include "midge/mesh/mesh.h"
#include "midge/mesh/scratch.h"

namespace midge::unwrap {

constexpr uint32_t kNoCorner = UINT32_MAX;
constexpr uint32_t cornerAfter(uint32_t corner) { return corner % 3 == 2 ? corner - 2 : corner + 1; }

/// Corner 3f + i is corner i of face f, and also names the edge from there to the next.
class CornerMesh {
 public:
  /// The mesh must outlive this.
  Status read(const Mesh& mesh);

  uint32_t cornerCount() const { return 3 * mesh_->numFaces(); }
  /// For Mesh::attrUV and its kin.
  uint32_t attribute(uint32_t corner) const { return attributes_[corner]; }
  /// At the size that the mesh was packed at.
  const Vector3& position(uint32_t corner) const { return positions_[corner]; }
  /// The one that it is lit by: on a flat face, the face's.
  const Vector3& normal(uint32_t corner) const { return normals_[corner]; }
  /// Equal for corners that light cannot tell apart: those with one position and one normal.
  uint64_t spot(uint32_t corner) const { return spots_[corner]; }
  /// The reverse edge between the same two spots, or kNoCorner at a border or a crease.
  uint32_t twin(uint32_t corner) const { return twins_[corner]; }

  /// With a second UV set, one for each corner, or else with a vertex for each spot.
  EncodedMesh encode(const Vector2* lightmapUVs) const;

 private:
  void readFace(uint32_t face);
  Status findTwins();

  const Mesh* mesh_ = nullptr;
  Scratch<uint32_t> attributes_;
  Scratch<Vector3> positions_;
  Scratch<Vector3> normals_;
  Scratch<uint64_t> spots_;
  Scratch<uint32_t> twins_;
};

}  // namespace midge::unwrap
