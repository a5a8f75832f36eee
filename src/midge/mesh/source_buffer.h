#pragma once

#include <cstdint>

#include "midge/base/compiler.h"
#include "midge/mesh/encoder.h"
#include "midge/mesh/scratch.h"

namespace midge {

/// The arrays of a MeshSource whose size is known beforehand.
class SourceBuffer : SourceOwner {
 public:
  Status allocate(size_t vertexCount, size_t faceCount) {
    if (vertexCount > kMaxSourceVertices || faceCount > kMaxMeshFaces) return {Error::kTooLarge};
    MIDGE_TRY(positions_.allocate(vertexCount));
    MIDGE_TRY(normals_.allocate(vertexCount));
    MIDGE_TRY(uvs_.allocate(vertexCount));
    return indices_.allocate(3 * faceCount);
  }

  MIDGE_INLINE uint32_t vertex(const Vector3& position, const Vector3& normal, Vector2 uv) {
    positions_[vertexCount_] = position;
    normals_[vertexCount_] = normal;
    uvs_[vertexCount_] = uv;
    return vertexCount_++;
  }
  MIDGE_INLINE void triangle(uint32_t a, uint32_t b, uint32_t c) {
    uint32_t* corners = &indices_[size_t{3} * faceCount_++];
    corners[0] = a;
    corners[1] = b;
    corners[2] = c;
  }

  /// Keeps the arrays.
  void clear() { vertexCount_ = faceCount_ = 0; }

  uint32_t vertexCount() const { return vertexCount_; }
  MeshSource source() const {
    return {positions_.data(), normals_.data(), uvs_.data(), nullptr, vertexCount_, indices_.data(), faceCount_};
  }
  /// The same, for the encoder to use up.
  MeshSource consumed() {
    MeshSource whole = source();
    whole.owner = this;
    return whole;
  }

 private:
  void releaseVertices() final {
    positions_.release();
    normals_.release();
    uvs_.release();
  }
  void releaseIndices() final { indices_.release(); }

  Scratch<Vector3> positions_;
  Scratch<Vector3> normals_;
  Scratch<Vector2> uvs_;
  Scratch<uint32_t> indices_;
  uint32_t vertexCount_ = 0;
  uint32_t faceCount_ = 0;
};

}  // namespace midge
