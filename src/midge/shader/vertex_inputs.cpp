#include "midge/base/tuned.h"

#include "midge/shader/vertex_inputs.h"

#include "midge/streams/stream_source.h"

namespace midge::detail {

const char* AttributeNames::firstMissingFrom(const Mesh& mesh) const {
  const StreamSource* streams = mesh.streams();
  for (const char* const* name = names; name != names + count; ++name) {
    const InputKind kind = inputKindOf(*name);
    if (kind == InputKind::kPlace || kind == InputKind::kObjectColor) continue;
    const bool isPacked = (kind == InputKind::kDirection && mesh.has(kVertexNormals)) ||
                          (kind == InputKind::kVertexColor && mesh.has(kVertexColors)) ||
                          (kind == InputKind::kFirstUV && mesh.has(kVertexUVs)) ||
                          (kind == InputKind::kSecondUV && mesh.has(kLightmapUVs));
    if (streams != nullptr ? streams->table.data().layout.find(*name) == nullptr : !isPacked) return *name;
  }
  return nullptr;
}

void VertexInputs::setMesh(const Mesh& mesh, const AttributeNames& attributes) {
  mesh_ = &mesh;
  const StreamSource* streams = mesh.streams();
  isStreams_ = streams != nullptr;
  for (uint32_t i = 0; i < attributes.count && isStreams_; ++i)
    readers_[i] = FixedReader(streams->table.data(), attributes.names[i]);
  uvBits_ = mesh.header().uvFractionBits;
  for (int axis = 0; axis < 2; ++axis) uvOrigin_[axis] = shiftLeft(mesh.header().uvOrigin[axis], uvBits_);
}

ChunkView VertexInputs::setChunk(uint32_t chunk, Color tint, ChunkScratch* scratch, bool needsPositions) {
  if (isStreams_) {
    chunk_ = mesh_->streams()->viewNumbered(chunk, *scratch, needsPositions, numbers_);
  } else {
    chunk_ = mesh_->source() != nullptr ? mesh_->source()->view(chunk, *scratch, true) : mesh_->chunkView(chunk);
  }
  tint_ = mesh_->subMesh(chunk_.chunk().subMesh).color * tint;
  return chunk_;
}

}  // namespace midge::detail
