#include <algorithm>
#include <map>
#include <set>

#include "export/formats.h"

namespace midge::host {
namespace {

void appendNumbers(std::string& text, std::initializer_list<float> numbers) {
  for (const float number : numbers) appendNumber(text += ' ', number);
}

void appendColor(std::string& text, Color color) {
  appendNumbers(text, {color.r / 255.0F, color.g / 255.0F, color.b / 255.0F});
}

std::vector<std::string> distinctNames(const std::vector<Material>& materials) {
  std::vector<std::string> names;
  std::set<std::string> taken;
  for (const Material& material : materials) {
    std::string name = oneWord(material.name, "material");
    while (!taken.insert(name).second) name += "_" + std::to_string(names.size());
    names.push_back(name);
  }
  return names;
}

/// MTL has no cutoff: a texture's alpha is the opacity, the holes or nothing.
Image withHolesOf(const Material& material, Image image) {
  for (size_t i = 3; !material.usesImageAlpha && i < image.rgba.size(); i += 4) {
    image.rgba[i] = static_cast<float>(image.rgba[i]) < material.alphaCutoff.value_or(0) * 255 ? 0 : 255;
  }
  return image;
}

/// The images, then the MTL file. Their names start with `stem`.
std::vector<OutputFile> materialFiles(const Model& model, const std::vector<std::string>& names,
                                      const std::filesystem::path& folder, const std::string& stem) {
  std::vector<OutputFile> files;
  std::map<std::tuple<uint32_t, std::optional<float>, bool>, std::string> imageNames;
  std::string text;
  for (size_t i = 0; i < names.size(); ++i) {
    const Material& material = model.materials[i];
    appendColor(text += "newmtl " + names[i] + "\nKd", material.color);
    text += material.unlit ? "\nillum 0\n" : "\nillum 1\n";
    if (material.finish.opacity != 255) text += "d " + std::to_string(material.finish.opacity / 255.0) + "\n";
    if (!material.image) continue;
    const auto [entry, isNew] = imageNames.try_emplace({*material.image, material.alphaCutoff, material.usesImageAlpha},
                                                       stem + "_" + std::to_string(files.size()) + ".png");
    if (isNew)
      files.push_back({folder / entry->second, encodePng(withHolesOf(material, model.images[*material.image]))});
    text += "map_Kd " + entry->second + "\n";
    if (material.alphaCutoff || material.usesImageAlpha) text += "map_d " + entry->second + "\n";
  }
  files.push_back({folder / (stem + ".mtl"), std::move(text)});
  return files;
}

/// The next index of each kind.
struct Counts {
  size_t positions = 1;
  size_t uvs = 1;
  size_t normals = 1;
};

void appendSurface(std::string& text, const Surface& surface, bool withColors, Counts& counts) {
  for (size_t i = 0; i < surface.positions.size(); ++i) {
    const Vector3& p = surface.positions[i];
    appendNumbers(text += 'v', {p.x, p.y, p.z});
    if (withColors) appendColor(text, surface.colors.empty() ? Color::white() : surface.colors[i]);
    text += '\n';
  }
  for (const Vector2 uv : surface.uvs) {
    appendNumbers(text += "vt", {uv.x, 1 - uv.y});
    text += '\n';
  }
  for (const Vector3& n : surface.normals) {
    appendNumbers(text += "vn", {n.x, n.y, n.z});
    text += '\n';
  }
  text += surface.normals.empty() ? "s off\n" : "s 1\n";
  for (const auto& triangle : surface.triangles) {
    text += 'f';
    for (const uint32_t vertex : triangle) {
      text.append(" ").append(std::to_string(counts.positions + vertex));
      if (!surface.uvs.empty() || !surface.normals.empty()) text += '/';
      if (!surface.uvs.empty()) text += std::to_string(counts.uvs + vertex);
      if (!surface.normals.empty()) text.append("/").append(std::to_string(counts.normals + vertex));
    }
    text += '\n';
  }
  counts = {counts.positions + surface.positions.size(), counts.uvs + surface.uvs.size(),
            counts.normals + surface.normals.size()};
}

}  // namespace

std::vector<OutputFile> writeObj(const Model& model, const std::filesystem::path& path) {
  checkCopies(model, [](const Occurrence&) { return true; });
  const std::string stem = oneWord(path.stem().string(), "model");
  const std::vector<std::string> names = distinctNames(model.materials);
  std::vector<OutputFile> files = materialFiles(model, names, path.parent_path(), stem);

  // Readers expect a colour on every vertex or on none.
  bool withColors = false;
  for (const Shape& shape : model.shapes) {
    for (const Surface& surface : shape.surfaces) withColors |= !surface.colors.empty();
  }
  std::string text = "mtllib " + stem + ".mtl\n";
  Counts counts;
  for (const Occurrence& use : model.occurrences) {
    text += "o " + oneWord(use.name, "part") + "\n";
    for (const Surface& surface : model.shapes[use.shape].surfaces) {
      text += "usemtl " + names[surface.material] + "\n";
      appendSurface(text, transformed(surface, use.transform), withColors, counts);
    }
  }
  files.push_back({path, std::move(text)});
  return files;
}

}  // namespace midge::host
