// Meshes and textures that the renderer uploads by itself. Their addresses may be reused and their contents may change
// between frames, so each is compared with what was uploaded when a frame first uses it.
#pragma once

#include <map>
#include <tuple>

#include "midge/gl/mesh_buffers.h"

namespace midge::gl {

class UploadCache {
 public:
  /// Also frees what has not been used for a while.
  void beginFrame() {
    ++frame_;
    sweep(meshes_);
    sweep(images_);
  }

  /// Adds what it uploads to `bytes`.
  MeshBuffers& buffersOf(const Mesh& mesh, size_t& bytes) {
    auto& entry = meshes_[&mesh];
    if (entry.frame == frame_) return *entry.item;
    const bool isPacked =
        mesh.status() && mesh.source() == nullptr && dynamic_cast<const StreamMesh*>(&mesh) == nullptr;
    std::optional<MeshMark> mark;
    if (isPacked) mark = {mesh.header().checksum, mesh.header().byteSize, mesh.latticeStep(), mesh.version()};
    if (!mark || mark != entry.mark) {
      entry.item = std::make_shared<MeshBuffers>(mesh);
      bytes += entry.item->bytesUploaded();
    }
    entry.mark = mark;
    entry.frame = frame_;
    return *entry.item;
  }

  std::shared_ptr<const Image> imageOf(const Texture& texture, bool withAlphas) {
    if (!texture.isValid()) throw Failure({Error::kBadTexture});
    withAlphas = withAlphas && texture.paletteAlphas != nullptr;
    auto& entry = images_[{&texture, withAlphas}];
    if (entry.frame == frame_) return entry.item;
    std::string mark;
    const auto add = [&](const void* bytes, size_t size) { mark.append(static_cast<const char*>(bytes), size); };
    const int fields[] = {texture.width,  texture.height,    static_cast<int>(texture.format),
                          texture.cutOut, texture.holeColor, texture.mipLevels};
    add(fields, sizeof fields);
    add(texture.texels, texture.levelOffset(texture.mipLevels));
    if (texture.palette != nullptr) add(texture.palette, texture.paletteSize * sizeof *texture.palette);
    if (withAlphas) add(texture.paletteAlphas, texture.paletteSize);
    if (mark != entry.mark) entry.item = std::make_shared<Image>(texture, withAlphas);
    entry.mark = std::move(mark);
    entry.frame = frame_;
    return entry.item;
  }

 private:
  static constexpr uint64_t kFramesKept = 600;

  using MeshMark = std::tuple<uint32_t, uint32_t, float, uint16_t>;
  template <class Item, class Mark>
  struct Entry {
    std::shared_ptr<Item> item;
    std::optional<Mark> mark;
    uint64_t frame = 0;
  };

  template <class Entries>
  void sweep(Entries& entries) const {
    for (auto at = entries.begin(); at != entries.end();) {
      at = frame_ - at->second.frame > kFramesKept ? entries.erase(at) : std::next(at);
    }
  }

  std::map<const Mesh*, Entry<MeshBuffers, MeshMark>> meshes_;
  std::map<std::pair<const Texture*, bool>, Entry<Image, std::string>> images_;
  uint64_t frame_ = 0;
};

}  // namespace midge::gl
