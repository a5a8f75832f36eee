#include "midge/mesh/mesh_builder.h"

namespace midge {
namespace {

template <class T>
Status append(Scratch<T>& items, uint32_t count, const T& item) {
  MIDGE_TRY(items.reserveAfter(count));
  items[count] = item;
  return {};
}

}  // namespace

void MeshBuilder::begin() {
  if (finished_) status_ = {};
  finished_ = false;
}

uint32_t MeshBuilder::vertex(float x, float y, float z) {
  begin();
  if (status_) status_ = addVertex({x, y, z});
  next_ = {};
  return vertexCount_++;
}

Status MeshBuilder::addVertex(const Vector3& position) {
  if (vertexCount_ == kMaxSourceVertices) return {Error::kTooLarge};
  if (!isFinite(position)) return {Error::kNotFinite};
  if (hasNormals_) MIDGE_TRY(append(normals_, vertexCount_, next_.normal));
  if (hasUV_) MIDGE_TRY(append(uvs_, vertexCount_, next_.uv));
  // The vertices before the first that has one get zeros.
  for (; hasLightmapUVs_ && lightmapUVCount_ <= vertexCount_; ++lightmapUVCount_) {
    MIDGE_TRY(append(lightmapUVs_, lightmapUVCount_, lightmapUVCount_ == vertexCount_ ? next_.lightmapUV : Vector2()));
  }
  MIDGE_TRY(append(colors_, vertexCount_, next_.color));
  return append(positions_, vertexCount_, position);
}

void MeshBuilder::triangle(uint32_t a, uint32_t b, uint32_t c) {
  begin();
  if (status_ && indexCount_ == 3 * kMaxMeshFaces) status_ = {Error::kTooLarge};
  const uint32_t corners[] = {a, b, c};
  for (const uint32_t corner : corners) {
    if (status_) status_ = append(indices_, indexCount_++, corner);
  }
}

Status MeshBuilder::addMissingNormals() {
  Scratch<Vector3> sums;
  MIDGE_TRY(sums.allocate(vertexCount_));
  float reach = 0x1p-100F;
  for (uint32_t i = 0; i < vertexCount_; ++i) {
    sums[i] = {};
    reach = largest({reach, largest(absolute(positions_[i])), 0});
  }
  const float scale = 1 / reach;  // Keeps areas within a float's range, whatever the units.
  for (const uint32_t* corners = indices_.data(); corners != indices_.data() + indexCount_; corners += 3) {
    if (corners[0] >= vertexCount_ || corners[1] >= vertexCount_ || corners[2] >= vertexCount_) {
      return {Error::kIndexOutOfRange};
    }
    const Vector3& first = positions_[corners[0]];
    const Vector3 area = cross((positions_[corners[1]] - first) * scale, (positions_[corners[2]] - first) * scale);
    for (int i = 0; i < 3; ++i) sums[corners[i]] += area;
  }
  for (uint32_t i = 0; i < vertexCount_; ++i) {
    if (normals_[i] == Vector3()) normals_[i] = sums[i];
  }
  return {};
}

void MeshBuilder::releaseVertices() {
  positions_.release();
  normals_.release();
  uvs_.release();
  lightmapUVs_.release();
  colors_.release();
}

Mesh* MeshBuilder::finish() {
  EncodeOptions options;
  options.fullPrecision = true;
  return finish(options);
}

Mesh* MeshBuilder::finish(const EncodeOptions& options) {
  begin();
  if (status_ && indexCount_ == 0) status_ = {Error::kEmptyMesh};
  if (status_ && vertexCount_ == 0) status_ = {Error::kIndexOutOfRange};
  if (status_ && hasNormals_) status_ = addMissingNormals();
  if (!hasColors_) colors_.release();
  MeshSource source{positions_.data(), normals_.data(), uvs_.data(), colors_.data(),     vertexCount_, indices_.data(),
                    indexCount_ / 3,   nullptr,         0,           lightmapUVs_.data()};
  source.owner = this;
  Mesh* mesh = status_ ? Mesh::create(source, options, &status_) : nullptr;
  releaseVertices();
  releaseIndices();
  vertexCount_ = indexCount_ = lightmapUVCount_ = 0;
  next_ = {};
  hasColors_ = hasLightmapUVs_ = false;
  finished_ = true;
  return mesh;
}

}  // namespace midge
