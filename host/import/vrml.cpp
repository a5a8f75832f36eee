#include "import/vrml.h"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <memory>
#include <tuple>

#include "import/colors.h"
#include "import/files.h"
#include "import/image.h"
#include "import/image_mask.h"
#include "import/left_out.h"
#include "import/limits.h"
#include "import/placing.h"
#include "import/sampler.h"
#include "import/vrml_geometry.h"

namespace midge::host {
namespace {

namespace fs = std::filesystem;
using vrml::Node;

/// Groups count too, or USE could repeat empty ones without end.
constexpr uint64_t kMaxVisits = 8 * limits::occurrences;

std::string gunzipped(const fs::path& file, uint64_t packedSize) {
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> stream(gzopen(file.c_str(), "rb"), gzclose);
  if (!stream) throw FileError(file, "cannot be read");
  std::string text;
  std::array<char, 1 << 16> block{};
  for (int size = 0; (size = gzread(stream.get(), block.data(), block.size())) > 0;) {
    text.append(block.data(), static_cast<size_t>(size));
    limits::checkUnpacked(text.size(), packedSize);
  }
  int error = Z_OK;
  gzerror(stream.get(), &error);
  if (error != Z_OK) throw FileError(file, "the gzip data is truncated or damaged");
  return text;
}

std::string textOf(const fs::path& file) {
  std::string bytes = readBytes(file);
  if (startsWith(bytes, "\x1F\x8B")) bytes = gunzipped(file, bytes.size());
  const std::string header = lowerCase(trimmed(asText(bytes, file)).substr(0, 12));
  if (startsWith(header, "#vrml v1")) throw FileError(file, "VRML 1.0 is not supported; save it as VRML97 (2.0)");
  if (!startsWith(header, "#vrml v2")) throw FileError(file, "not VRML97: it does not start with '#VRML V2.0'");
  return bytes.erase(0, bytes.size() - asText(bytes, file).size());
}

bool isGrey(const Image& image) {
  for (size_t i = 0; i < image.rgba.size(); i += 4) {
    if (image.rgba[i] != image.rgba[i + 1] || image.rgba[i] != image.rgba[i + 2]) return false;
  }
  return true;
}

/// Width, height, bytes a pixel, then one number a pixel from the bottom row up.
std::optional<Image> pixelsOf(const Node& texture) {
  const std::vector<double>& numbers = texture["image"].numbers;
  if (numbers.size() < 3 || numbers[0] < 1 || numbers[1] < 1) return std::nullopt;
  if (std::max(numbers[0], numbers[1]) > limits::imageSide || numbers[2] < 1 || numbers[2] > 4) {
    throw BadInput("a PixelTexture's size is out of range");
  }
  Image image{std::string(texture.name), static_cast<int>(numbers[0]), static_cast<int>(numbers[1]), {}};
  const auto width = static_cast<size_t>(image.width);
  if (numbers.size() - 3 < width * image.height) throw BadInput("a PixelTexture has fewer pixels than it claims");
  const auto components = static_cast<int>(numbers[2]);
  for (size_t row = image.height; row-- > 0;) {
    for (size_t x = 0; x < width; ++x) {
      const auto pixel = static_cast<uint32_t>(std::clamp<double>(numbers[3 + row * width + x], 0, UINT32_MAX));
      const auto byte = [&](int index) { return static_cast<uint8_t>(pixel >> 8 * (components - 1 - index)); };
      for (int channel = 0; channel < 3; ++channel) image.rgba.push_back(byte(components < 3 ? 0 : channel));
      image.rgba.push_back(components % 2 == 0 ? byte(components - 1) : 255);
    }
  }
  return image;
}

Transform transformOf(const Node& node) {
  const Transform axes = vrml::rotationOf(node, "scaleOrientation");
  const Transform back{transposed(axes.linear), {}};
  const Transform scale = axes * scalingBy(vrml::vectorOf(node, "scale", {1, 1, 1})) * back;
  return translationBy(vrml::vectorOf(node, "translation")) *
         about(vrml::vectorOf(node, "center"), vrml::rotationOf(node, "rotation") * scale);
}

/// Also turns v to run downwards.
void transformUvs(const Node* node, std::vector<Vector2>& uvs) {
  Transform map{Matrix3().scaled({1, -1, 1}), {0, 1, 0}};
  if (node != nullptr) {
    const Vector2 shift = vrml::pairOf(*node, "translation");
    const Vector2 centre = vrml::pairOf(*node, "center");
    const Vector2 scale = vrml::pairOf(*node, "scale", {1, 1});
    const Transform turnAndScale =
        scalingBy({scale.x, scale.y, 1}) * rotationBy({0, 0, 1}, node->number("rotation", 0));
    map = map * about({-centre.x, -centre.y, 0}, turnAndScale) * translationBy({shift.x, shift.y, 0});
  }
  for (Vector2& uv : uvs) {
    const Vector3 moved = map * Vector3(uv.x, uv.y, 0);
    uv = {moved.x, moved.y};
  }
}

class VrmlReader {
 public:
  Model read(const fs::path& file) {
    visitAll(load(file).roots, {}, "", 0);
    bakeSamplers(model_, samplers_);
    leftOut_.report(model_);
    return std::move(model_);
  }

 private:
  struct Picture {
    uint32_t image;
    bool grey;
    bool holes;
  };

  const vrml::File& load(const fs::path& path) {
    const auto [entry, isNew] = files_.try_emplace(fs::canonical(path));
    vrml::File& file = entry->second;
    if (isNew) {
      file.path = path;
      file.text = textOf(path);
      vrml::parse(file, store_, [this](const vrml::Value& urls, const fs::path& from) { return external(urls, from); });
    }
    return file;
  }

  /// A list of URLs names one thing in several places. Gives the first that is a local file, and what follows its #.
  std::optional<std::pair<fs::path, std::string>> locate(const vrml::Value& urls, const fs::path& from,
                                                         std::string_view kind) {
    for (const std::string& url : urls.strings) {
      const size_t mark = url.rfind('#');
      if (const auto file = findSideFile(from, url)) return std::pair(*file, "");
      if (const auto file = findSideFile(from, uriToReference(from, url.substr(0, mark)))) {
        return std::pair(*file, mark == std::string::npos ? "" : url.substr(mark + 1));
      }
    }
    if (!urls.strings.empty() && !urls.strings[0].empty()) {
      model_.warnings.push_back(missingFileMessage(kind, urls.strings[0]));
    }
    return std::nullopt;
  }

  const vrml::Prototype* external(const vrml::Value& urls, const fs::path& from) {
    if (const auto place = locate(urls, from, "EXTERNPROTO")) {
      for (const auto& [name, prototype] : load(place->first).prototypes) {
        if (place->second.empty() || name == place->second) return prototype;
      }
    }
    return nullptr;
  }

  void visitAll(const std::vector<const Node*>& nodes, const Transform& transform, std::string_view name,
                size_t depth) {
    for (const Node* node : nodes) visit(*node, transform, node->name.empty() ? name : node->name, depth + 1);
  }

  void visit(const Node& node, const Transform& transform, std::string_view name, size_t depth) {
    limits::check(depth, limits::nesting, "levels of nested nodes and inlined files");
    limits::check(++visits_, kMaxVisits, "nodes, with each USE expanded,");
    const std::string_view type = node.type;
    if (type == "Shape") {
      if (const std::optional<uint32_t> shape = shapeOf(node, name)) {
        limits::check(model_.occurrences.size() + 1, limits::occurrences, "shapes, with each USE expanded,");
        model_.occurrences.push_back({std::string(name), *shape, transform});
      }
    } else if (type == "Transform") {
      const auto [entry, isNew] = transforms_.try_emplace(&node);
      if (isNew) entry->second = transformOf(node);
      visitAll(node["children"].nodes, transform * entry->second, name, depth);
    } else if (type == "Group" || type == "Anchor" || type == "Collision" || type == "Billboard") {
      if (type == "Billboard") leftOut_.add("a Billboard's turning");
      visitAll(node["children"].nodes, transform, name, depth);
    } else if (type == "Switch" || type == "LOD") {
      const std::vector<const Node*>& own = node[type == "LOD" ? "level" : "choice"].nodes;
      // Files translated from X3D use its name for the field.
      const std::vector<const Node*>& choices = own.empty() ? node["children"].nodes : own;
      const double chosen = type == "LOD" ? 0 : node.number("whichChoice", -1);
      const bool any = chosen >= 0 && chosen < static_cast<double>(choices.size());
      if (any) visitAll({choices[static_cast<size_t>(chosen)]}, transform, name, depth);
      if (choices.size() > (any ? 1 : 0))
        leftOut_.add(type == "LOD" ? "coarser LOD levels" : "unchosen Switch choices");
    } else if (type == "Inline") {
      const auto [entry, isNew] = inlines_.try_emplace(&node);
      if (isNew) {
        if (const auto place = locate(node["url"], *node.file, "inlined file")) entry->second = &load(place->first);
      }
      if (entry->second != nullptr) visitAll(entry->second->roots, transform, name, depth);
    } else if (type != "WorldInfo" && type != "NavigationInfo") {
      leftOut_.add(type);
    }
  }

  std::optional<uint32_t> shapeOf(const Node& shape, std::string_view name) {
    const Node* geometry = shape.child("geometry");
    if (geometry == nullptr) return std::nullopt;
    const Node* appearance = shape.child("appearance");
    const auto [entry, isNew] = shapes_.try_emplace({geometry, appearance});
    if (isNew) entry->second = build(*geometry, appearance != nullptr ? *appearance : Node(), name);
    return entry->second;
  }

  std::optional<uint32_t> build(const Node& geometry, const Node& appearance, std::string_view name) {
    const Node* finish = appearance.child("material");
    const double transparency = finish != nullptr ? finish->number("transparency", 0) : 0;
    if (transparency >= 1) {
      leftOut_.add("invisible shapes");
      return std::nullopt;
    }

    const Node* texture = appearance.child("texture");
    const std::optional<Picture> picture = texture != nullptr ? pictureOf(*texture) : std::nullopt;
    std::optional<PolygonMesh> mesh = vrml::polygonsOf(geometry, picture.has_value(), limits::triangles - triangles_);
    if (!mesh) {
      leftOut_.add(geometry.type);
      return std::nullopt;
    }
    // A coloured texture replaces the other colours; a grey one multiplies them.
    const bool replaced = picture && !picture->grey;
    if (replaced) {
      for (PolygonMesh::Corner& corner : mesh->corners) corner.color = PolygonMesh::none;
    }
    transformUvs(appearance.child("textureTransform"), mesh->uvs);
    const auto wrap = [&](const char* field) {
      return picture && !texture->flag(field, true) ? Wrap::kClamp : Wrap::kRepeat;
    };
    const uint32_t material = materialOf(finish, picture, {wrap("repeatS"), wrap("repeatT")},
                                         replaced || !mesh->colors.empty(), !geometry.flag("solid", true));

    std::vector<Surface> surfaces = toSurfaces(std::move(*mesh));
    for (Surface& surface : surfaces) {
      surface.material = material;
      limits::check(triangles_ += surface.triangles.size(), limits::triangles, "triangles");
    }
    model_.shapes.push_back({std::string(name), std::move(surfaces)});
    return static_cast<uint32_t>(model_.shapes.size() - 1);
  }

  std::optional<Picture> pictureOf(const Node& texture) {
    const auto [entry, isNew] = pictures_.try_emplace(&texture);
    if (!isNew) return entry->second;
    std::optional<uint32_t> index;
    if (texture.type == "ImageTexture") {
      if (const auto place = locate(texture["url"], *texture.file, "texture")) {
        index = addImageFile(model_, *texture.file, fs::absolute(place->first).string());
      }
    } else if (texture.type != "PixelTexture") {
      leftOut_.add(texture.type);
    } else if (std::optional<Image> image = pixelsOf(texture)) {
      index = static_cast<uint32_t>(model_.images.size());
      model_.images.push_back(std::move(*image));
    }
    if (!index) return std::nullopt;
    while (imageTraits_.size() <= *index) {
      const Image& image = model_.images[imageTraits_.size()];
      imageTraits_.push_back({static_cast<uint32_t>(imageTraits_.size()), isGrey(image), hasHoles(image)});
    }
    return entry->second = imageTraits_[*index];
  }

  uint32_t materialOf(const Node* finish, const std::optional<Picture>& picture, const Sampler& sampler, bool white,
                      bool twoSided) {
    Material material;
    material.twoSided = twoSided;
    // VRML lights nothing that lacks a Material, but with no colours either that would be a blank silhouette.
    material.unlit = finish == nullptr && (white || picture);
    if (finish != nullptr) {
      const Vector3 diffuse = white ? Vector3(1, 1, 1) : vrml::vectorOf(*finish, "diffuseColor", {0.8F, 0.8F, 0.8F});
      const Vector3 emissive = vrml::vectorOf(*finish, "emissiveColor");
      material.name = finish->name;
      setOpacity(model_, material, 1 - static_cast<float>(finish->number("transparency", 0)));
      material.color = colorFromFractions(diffuse + emissive);
      material.unlit = largest(emissive) > largest(diffuse);
    }
    if (picture) {
      material.image = picture->image;
      if (picture->holes) material.alphaCutoff = 0.5F;
    }
    const Color color = material.color;
    const auto [entry, isNew] = materials_.try_emplace(
        {color.r, color.g, color.b, material.finish.opacity, material.unlit, twoSided, material.image, sampler},
        model_.materials.size());
    if (isNew) {
      model_.materials.push_back(material);
      samplers_.push_back(sampler);
    }
    return entry->second;
  }

  Model model_;
  LeftOut leftOut_;
  vrml::Store store_;
  std::map<fs::path, vrml::File> files_;
  std::map<const Node*, const vrml::File*> inlines_;
  std::map<const Node*, Transform> transforms_;
  std::map<const Node*, std::optional<Picture>> pictures_;
  std::vector<Picture> imageTraits_;
  std::map<std::pair<const Node*, const Node*>, std::optional<uint32_t>> shapes_;
  std::map<std::tuple<uint8_t, uint8_t, uint8_t, uint8_t, bool, bool, std::optional<uint32_t>, Sampler>, uint32_t>
      materials_;
  std::vector<Sampler> samplers_;
  uint64_t visits_ = 0;
  uint64_t triangles_ = 0;
};

}  // namespace

Model importVrml(const std::filesystem::path& file) { return VrmlReader().read(file); }

}  // namespace midge::host
