#include "scene/scene_models.h"

#include "import/limits.h"
#include "pack/adjust.h"
#include "scene/input.h"

namespace midge::host {

SceneModels::SceneModels(const std::vector<SceneMesh>& meshes, const ImportOptions& options) : options_(options) {
  for (const SceneMesh& mesh : meshes) ++sources_[mesh.file].usesLeft;
}

Model SceneModels::copyOf(const std::filesystem::path& file) {
  Source& source = sources_[file];
  if (!source.model) {
    source.model = loadInput(file, options_);
    for (const Shape& shape : source.model->shapes) {
      for (const Surface& surface : shape.surfaces) triangles_ += source.usesLeft * surface.triangles.size();
    }
    for (const Image& image : source.model->images) pixels_ += source.usesLeft * (image.rgba.size() / 4);
    limits::check(triangles_, limits::triangles, "triangles in all its meshes");
    limits::check(pixels_, limits::imagePixels, "pixels in all its meshes' images");
  }
  return --source.usesLeft > 0 ? *source.model : std::move(*source.model);
}

Model SceneModels::take(const SceneMesh& mesh) {
  const InputKind kind = inputKind(mesh.file);
  if (kind == InputKind::kScene || kind == InputKind::kPlacementList) {
    throw FileError(mesh.file, "a scene or a list can place models and .midge files, but not another scene or list");
  }
  Model model = copyOf(mesh.file);
  Adjustments adjustments;
  adjustments.texture = mesh.texture;
  adjustments.shading = mesh.shading;
  blamingFile(mesh.file, [&] {
    // An asset's rig does not survive unpacking.
    if (mesh.moment)
      model = kind == InputKind::kAsset ? loadInput(mesh.file, options_, mesh.moment)
                                        : posed(std::move(model), mesh.moment);
    adjust(model, adjustments);
    applyMaterials(mesh.materials, model);
  });
  for (Material& material : model.materials)
    material.finish.flags |= mesh.singleColorLighting ? MaterialRecord::kSingleColor : 0;
  for (std::string& warning : model.warnings) warning.insert(0, mesh.file.filename().string() + ": ");
  return model;
}

}  // namespace midge::host
