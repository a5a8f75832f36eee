// What `midge convert` makes: meshes with their textures and detail levels, and where each is shown.
//
//   Asset robot;
//   Status status = robot.load(bytes, size);
//   robot.draw(renderer);
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "midge/asset/asset_format.h"
#include "midge/render/renderer.h"

namespace midge {

/// How a whole asset is shown: scaled, then turned, then moved.
struct AssetPose {
  Vector3 position{};
  Quaternion rotation{};
  float scale = 1;
  Color color = Color::white();  ///< Multiplies the asset's own colours.
};

class Asset {
 public:
  /// Has no content: its status is kEmptyMesh.
  Asset() = default;
  Asset(const Asset&) = delete;
  Asset& operator=(const Asset&) = delete;
  ~Asset() = default;

  /// Validates a .midge file and uses it in place, so the bytes must outlive the asset. `size` may be more than the
  /// file's, as a partition's is. It allocates only a Mesh, a Texture or a Lightmap for each that it has.
  Status load(const void* bytes, size_t size);
  /// Why the asset has no content, if it has none.
  Status status() const { return status_; }

  /// Submits everything in the asset, which must last until endFrame. One with no content is an invalid object.
  /// Placements stay a PlacementSet if the pose only moves them; otherwise each is submitted as an instance.
  void draw(Renderer& renderer, const AssetPose& pose = {}) const;

  Bounds bounds() const { return header_ != nullptr ? header_->bounds : Bounds(); }
  /// Detail levels count too: each follows its finer mesh.
  uint32_t numMeshes() const { return header_ != nullptr ? header_->meshCount : 0; }
  uint32_t numInstances() const { return header_ != nullptr ? header_->instanceCount : 0; }
  uint32_t numPlacementSets() const { return header_ != nullptr ? header_->placementSetCount : 0; }

  // An index must be below its count.
  Mesh& mesh(uint32_t index = 0) { return parts_.meshes[index]; }
  const Mesh& mesh(uint32_t index = 0) const { return parts_.meshes[index]; }
  MeshInstance instance(uint32_t index, const AssetPose& pose = {}) const;
  PlacementSet placementSet(uint32_t index) const;
  /// An instance's baked light, or null if it has none.
  const Lightmap* lightmap(uint32_t index) const {
    if (parts_.lightmaps == nullptr) return nullptr;
    const Lightmap& own = parts_.lightmaps[header_->propCount + index];
    return own.values != nullptr ? &own : nullptr;
  }
  /// The stored records. It needs an asset whose status is good.
  const AssetHeader& header() const { return *header_; }

 protected:
  /// Room for the objects that stand for the records.
  struct Parts {
    Mesh* meshes = nullptr;
    const Mesh** props = nullptr;
    Texture* textures = nullptr;
    const Lightmap* lightmaps = nullptr;
  };
  /// The span code for each TexelFormat, or null where no texture has that format.
  struct Painters {
    const detail::TexturePainters* byFormat[3];
    detail::MeshPainters forMeshes{};
  };

  /// A list for each mesh, and the others for each MaterialRecord.
  struct MaterialRoom {
    Materials* lists;
    const Material** pointers;
    Material* materials;
  };
  /// Sets what links more code, as far as the asset may need it.
  template <bool kBlends, bool kWireframes>
  static void finishMaterial([[maybe_unused]] const MaterialRecord& record, [[maybe_unused]] Material& material) {
    if constexpr (kBlends) material.setBlend(record.blend, record.opacity);
    if constexpr (kWireframes) material.setWireframe(record.has(MaterialRecord::kWireframe));
  }

  /// For an asset that has materials, after `bindTrusted`.
  void bindMaterials(const MaterialRoom& room, void (*finish)(const MaterialRecord&, Material&));
  void bindTrusted(const void* bytes, const Parts& parts, const Painters& painters);
  /// For an asset that has baked light, after `bindTrusted`.
  void bindLightmaps(Lightmap* room);
  void drawInstances(Renderer& renderer, const AssetPose& pose) const;
  void drawPlacements(Renderer& renderer, const AssetPose& pose) const;

  /// Null if there are none, so that a program with an Animator need not link their code.
  void (Asset::*drawsPlacements_)(Renderer&, const AssetPose&) const = nullptr;

 private:
  friend class Animator;

  Status validateAndBind(const void* bytes, size_t size);

  const AssetHeader* header_ = nullptr;
  Parts parts_;
  Status status_{Error::kEmptyMesh};
  std::unique_ptr<Mesh[]> ownedMeshes_;
  std::unique_ptr<const Mesh*[]> ownedProps_;
  std::unique_ptr<Texture[]> ownedTextures_;
  std::unique_ptr<Materials[]> ownedLists_;
  std::unique_ptr<const Material*[]> ownedPointers_;
  std::unique_ptr<Material[]> ownedMaterials_;
  std::unique_ptr<Lightmap[]> ownedLightmaps_;
};

/// The base of the class in a generated header. It uses no heap, and links no validation.
template <uint32_t kMeshes, uint32_t kTextures, uint32_t kProps>
class EmbeddedAsset : public Asset {
 public:
  /// Does what Asset::draw does, but links the code for placements only if there are any.
  void draw(Renderer& renderer, const AssetPose& pose = {}) const {
    drawInstances(renderer, pose);
    if constexpr (kProps > 0) drawPlacements(renderer, pose);
  }

 protected:
  EmbeddedAsset(const uint32_t* words, const Painters& painters) {
    if constexpr (kProps > 0) drawsPlacements_ = &EmbeddedAsset::drawPlacements;
    bindTrusted(words, {meshes_, props_, textures_}, painters);
  }

 private:
  Mesh meshes_[kMeshes];
  const Mesh* props_[kProps > 0 ? kProps : 1] = {};
  Texture textures_[kTextures > 0 ? kTextures : 1];
};

/// The same with baked light.
template <class Embedded, uint32_t kLightmaps>
class WithBakedLight : public Embedded {
 protected:
  WithBakedLight(const uint32_t* words, const typename Embedded::Painters& painters) : Embedded(words, painters) {
    this->bindLightmaps(lightmaps_);
  }

 private:
  Lightmap lightmaps_[kLightmaps];
};

/// The same with materials.
template <class Embedded, uint32_t kMeshes, uint32_t kMaterials, bool kBlends, bool kWireframes>
class WithMaterials : public Embedded {
 protected:
  WithMaterials(const uint32_t* words, const typename Embedded::Painters& painters) : Embedded(words, painters) {
    this->bindMaterials({lists_, pointers_, materials_}, Embedded::template finishMaterial<kBlends, kWireframes>);
  }

 private:
  Materials lists_[kMeshes];
  const Material* pointers_[kMaterials] = {};
  Material materials_[kMaterials];
};

}  // namespace midge
