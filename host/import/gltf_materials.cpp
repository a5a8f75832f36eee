#include "import/gltf_materials.h"

#include <cmath>

#include "import/colors.h"
#include "import/files.h"
#include "import/image.h"
#include "import/image_mask.h"
#include "import/text_reader.h"

namespace midge::host {
namespace {

Wrap wrapOf(const JsonView& mode) {
  constexpr uint64_t kClampToEdge = 33071;
  constexpr uint64_t kMirroredRepeat = 33648;
  return mode.count(0) == kClampToEdge      ? Wrap::kClamp
         : mode.count(0) == kMirroredRepeat ? Wrap::kMirror
                                            : Wrap::kRepeat;
}

Transform uvTransformOf(const JsonView& extension) {
  const auto offset = extension["offset"].numbers<2>({0, 0});
  const auto scale = extension["scale"].numbers<2>({1, 1});
  const float angle = extension["rotation"].number(0);
  const Matrix3 rotation{{std::cos(angle), -std::sin(angle), 0}, {std::sin(angle), std::cos(angle), 0}, {0, 0, 1}};
  return {rotation.scaled({scale[0], scale[1], 1}), {offset[0], offset[1], 0}};
}

}  // namespace

const GltfMaterial& GltfMaterials::use(const JsonView& index) {
  const JsonView source = index ? file_["materials"].at(index) : JsonView();
  const auto [slot, isNew] = materials_.try_emplace(index ? std::optional<size_t>(index.count()) : std::nullopt);
  if (isNew) slot->second = convert(source);
  return slot->second;
}

GltfMaterial GltfMaterials::convert(const JsonView& source) {
  const JsonView metallic = source["pbrMetallicRoughness"];
  const JsonView glossy = source["extensions"]["KHR_materials_pbrSpecularGlossiness"];
  const auto base = (glossy ? glossy["diffuseFactor"] : metallic["baseColorFactor"]).numbers<4>({1, 1, 1, 1});
  const auto glow = source["emissiveFactor"].numbers<3>({0, 0, 0});
  JsonView textureUse = glossy ? glossy["diffuseTexture"] : metallic["baseColorTexture"];

  Material material;
  material.name = source["name"].text();
  material.color = colorFromLinear({base[0], base[1], base[2]});
  material.twoSided = source["doubleSided"].flag(false);
  material.unlit = static_cast<bool>(source["extensions"]["KHR_materials_unlit"]);
  if (const Color emitted = colorFromLinear({glow[0], glow[1], glow[2]}); emitted != Color() && !material.unlit) {
    // A black surface that glows is an unlit one.
    if (material.color == Color()) {
      material.color = emitted;
      material.unlit = true;
      textureUse = source["emissiveTexture"];
    } else {
      model_.warnings.push_back("the glow of material " + inQuotes(material.name) + " was left out");
    }
  }
  if (source["normalTexture"] || source["occlusionTexture"] || metallic["metallicRoughnessTexture"]) {
    model_.warnings.emplace_back("normal, occlusion and roughness maps were left out");
  }

  GltfMaterial result;
  Sampler& sampler = samplers_.emplace_back();
  if (textureUse) {
    const JsonView texture = file_["textures"].at(textureUse["index"]);
    const JsonView transform = textureUse["extensions"]["KHR_texture_transform"];
    material.image = imageOf(texture);
    result.uvSet = transform["texCoord"].count(textureUse["texCoord"].count(0));
    result.uvTransform = uvTransformOf(transform);
    if (texture["sampler"]) {
      const JsonView modes = file_["samplers"].at(texture["sampler"]);
      sampler = {wrapOf(modes["wrapS"]), wrapOf(modes["wrapT"])};
    }
  }
  applyAlpha(source, base[3], material, result);
  result.index = static_cast<uint32_t>(model_.materials.size());
  model_.materials.push_back(std::move(material));
  return result;
}

void GltfMaterials::applyAlpha(const JsonView& source, float alpha, Material& material, GltfMaterial& result) {
  const std::string_view mode = source["alphaMode"].text();
  const std::string subject = "material " + inQuotes(material.name);
  if (mode == "MASK") {
    const float cutoff = source["alphaCutoff"].number(0.5F);
    result.invisible = alpha < cutoff;
    if (result.invisible) {
      model_.warnings.push_back("the faces of " + subject + " were left out: its alpha is below its cutoff");
    } else if (material.image && cutoff > 0) {
      material.alphaCutoff = cutoff / alpha;
    }
  } else if (mode == "BLEND") {
    setOpacity(model_, material, alpha);
  }
}

std::optional<uint32_t> GltfMaterials::imageOf(const JsonView& texture) {
  JsonView index = texture["source"];
  // WebP, KTX2 and others each name their image in an extension.
  for (const std::string& name : texture["extensions"].keys()) {
    if (!index) index = texture["extensions"][name]["source"];
  }
  if (!index) {
    model_.warnings.emplace_back("a texture with no image was left out");
    return std::nullopt;
  }
  const auto [slot, isNew] = images_.try_emplace(index.count());
  if (isNew) slot->second = load(index);
  return slot->second;
}

std::optional<uint32_t> GltfMaterials::load(const JsonView& index) {
  const JsonView image = file_["images"].at(index);
  std::string name(image["name"].text());
  if (name.empty()) name = "image " + std::to_string(index.count());
  if (!image["uri"]) return addImage(model_, file_.view(image["bufferView"]), name);
  if (const std::optional<std::string> bytes = embeddedBytes(image["uri"])) return addImage(model_, *bytes, name);
  return addImageFile(model_, file_.path(), uriToReference(file_.path(), image["uri"].text()));
}

}  // namespace midge::host
