#include "import/mtl.h"

#include <tiny_obj_loader.h>

#include <algorithm>
#include <sstream>

#include "import/colors.h"
#include "import/file_error.h"
#include "import/files.h"
#include "import/image.h"
#include "import/image_mask.h"
#include "import/text_reader.h"

namespace midge::host {
namespace {

// tinyobjloader keeps blanks before a name, wants keywords in one letter case, takes a bad number for zero, and
// darkens a material that has no Kd. It is given lines that leave none of these open.
std::string tidied(const std::filesystem::path& file) {
  const std::string text = readText(file);
  TextReader reader(text);
  std::string result;
  try {
    while (reader.nextLine()) {
      const std::string keyword = lowerCase(reader.word());
      const std::string rest(reader.restOfLine());
      if (keyword == "newmtl") {
        result += "newmtl " + rest + "\nKd 1 1 1\n";
      } else if (keyword == "kd") {
        // A single value is a grey.
        reader.number();
        const bool grey = reader.restOfLine().empty();
        for (int i = 0; i < 2 && !grey; ++i) reader.number();
        result += "Kd ";
        for (int i = 0; i < (grey ? 3 : 1); ++i) result += rest + " ";
        result += "\n";
      } else {
        result += keyword == "map_kd" ? "map_Kd" : keyword == "tr" ? "Tr" : keyword;
        result += " " + rest + "\n";
      }
    }
  } catch (const BadInput& error) {
    throw FileError(file, error.what());
  }
  return result;
}

MtlMaterial convert(const tinyobj::material_t& source, const std::filesystem::path& file, Model& model) {
  MtlMaterial result;
  Material& material = result.material;
  material.name = source.name;
  material.color = colorFromFractions({source.diffuse[0], source.diffuse[1], source.diffuse[2]});
  if (!source.diffuse_texname.empty()) {
    material.image = addImageFile(model, file, source.diffuse_texname);
    // Maya writes a black Kd beside every texture.
    if (material.color == Color()) material.color = Color::white();
  }
  if (!source.alpha_texname.empty()) applyMask(model, material, addImageFile(model, file, source.alpha_texname));
  if (material.image) {
    const tinyobj::texture_option_t& map = source.diffuse_texname.empty() ? source.alpha_texopt : source.diffuse_texopt;
    result.uvScale = {map.scale[0], map.scale[1]};
    result.uvOffset = {map.origin_offset[0], map.origin_offset[1]};
    result.wrap = map.clamp ? Wrap::kClamp : Wrap::kRepeat;
  }
  // MeshLab writes "Tr 1" for opaque, which reads as a dissolve of 0.
  setOpacity(model, material, source.dissolve > 0 ? source.dissolve : 1);
  for (const auto& [keyword, value] : source.unknown_parameter) {
    if (startsWith(keyword, "map_")) model.warnings.push_back("MTL " + inQuotes(keyword) + " textures were left out");
  }
  if (!source.bump_texname.empty() || !source.normal_texname.empty() || !source.displacement_texname.empty()) {
    model.warnings.emplace_back("bump, normal and displacement maps were left out");
  }
  return result;
}

}  // namespace

void readMtl(const std::filesystem::path& file, std::map<std::string, std::optional<MtlMaterial>>& wanted,
             Model& model) {
  if (std::filesystem::is_empty(file)) return;
  std::istringstream text(tidied(file));
  std::map<std::string, int> indexByName;
  std::vector<tinyobj::material_t> materials;
  std::string ignored;
  tinyobj::LoadMtl(&indexByName, &materials, &text, &ignored, &ignored);
  for (const tinyobj::material_t& material : materials) {
    const auto slot = wanted.find(material.name);
    if (slot != wanted.end() && !slot->second) slot->second = convert(material, file, model);
  }
}

}  // namespace midge::host
