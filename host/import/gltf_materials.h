#pragma once

#include <set>

#include "import/gltf_file.h"
#include "import/model.h"
#include "import/sampler.h"

namespace midge::host {

/// What a primitive needs to know of its material.
struct GltfMaterial {
  uint32_t index = 0;  ///< In the model.
  uint64_t uvSet = 0;
  Transform uvTransform;
  bool invisible = false;  ///< Its alpha is everywhere below its cutoff.
};

/// Adds materials and their images to the model as primitives first use them.
class GltfMaterials {
 public:
  GltfMaterials(GltfFile& file, Model& model) : file_(file), model_(model) {}

  /// Notes a material that use() will be given.
  void expect(const JsonView& index);
  /// Throws BadInput if the images of those materials claim too many pixels. It decodes none.
  void checkImages();

  /// An absent index gives glTF's default material.
  const GltfMaterial& use(const JsonView& index);
  /// One for each of the model's materials.
  const std::vector<Sampler>& samplers() const { return samplers_; }

 private:
  GltfMaterial convert(const JsonView& source);
  std::optional<uint32_t> imageOf(const JsonView& texture);
  std::optional<uint32_t> load(const JsonView& index);
  void applyAlpha(const JsonView& source, float alpha, Material& material, GltfMaterial& result);

  GltfFile& file_;
  Model& model_;
  std::map<std::optional<size_t>, GltfMaterial> materials_;
  std::map<size_t, std::optional<uint32_t>> images_;
  std::set<size_t> expectedImages_;
  std::vector<Sampler> samplers_;
};

}  // namespace midge::host
