#include "import/vrml_names.h"

#include <string>
#include <unordered_map>

#include "import/text_reader.h"

namespace midge::host::vrml {
namespace {

class Spellings {
 public:
  explicit Spellings(std::string_view words) {
    TextReader reader(words);
    for (std::string_view word; !(word = reader.wordOnAnyLine()).empty();) spellings_.emplace(lowerCase(word), word);
  }

  std::optional<std::string_view> of(std::string_view name) const {
    const auto found = spellings_.find(lowerCase(name));
    return found != spellings_.end() ? std::optional(found->second) : std::nullopt;
  }

 private:
  std::unordered_map<std::string, std::string_view> spellings_;
};

}  // namespace

std::optional<std::string_view> standardType(std::string_view name) {
  static const Spellings kTypes(
      "Anchor Appearance Billboard Box Collision Color Cone Coordinate Cylinder ElevationGrid Extrusion Group "
      "ImageTexture IndexedFaceSet Inline LOD Material Normal PixelTexture Shape Sphere Switch TextureCoordinate "
      "TextureTransform Transform");
  return kTypes.of(name);
}

std::optional<std::string_view> standardField(std::string_view name) {
  static const Spellings kFields(
      "ambientIntensity appearance axisOfRotation bboxCenter bboxSize beginCap bottom bottomRadius ccw center "
      "children choice collide color colorIndex colorPerVertex convex coord coordIndex creaseAngle crossSection "
      "description diffuseColor emissiveColor endCap geometry height image level material normal normalIndex "
      "normalPerVertex orientation parameter point proxy radius range repeatS repeatT rotation scale "
      "scaleOrientation shininess side size solid specularColor spine texCoord texCoordIndex texture "
      "textureTransform top translation transparency url vector whichChoice xDimension xSpacing zDimension zSpacing");
  return kFields.of(name);
}

}  // namespace midge::host::vrml
