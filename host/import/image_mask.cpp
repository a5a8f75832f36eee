#include "import/image_mask.h"

#include <algorithm>
#include <cmath>

#include "import/image.h"

namespace midge::host {
namespace {

// The mask's alpha channel if it has holes, else its brightness, becomes the alpha of the colours.
Image masked(Image colors, const Image& mask) {
  const size_t channel = hasHoles(mask) ? 3 : 1;
  colors.alphaKind.reset();
  const auto width = static_cast<size_t>(colors.width);
  const auto height = static_cast<size_t>(colors.height);
  for (size_t y = 0; y < height; ++y) {
    for (size_t x = 0; x < width; ++x) {
      const size_t texel = y * mask.height / height * mask.width + x * mask.width / width;
      colors.rgba[(y * width + x) * 4 + 3] = mask.rgba[texel * 4 + channel];
    }
  }
  return colors;
}

}  // namespace

void setOpacity(const Model& model, Material& material, float opacity) {
  const Image* image = material.image ? &model.images[*material.image] : nullptr;
  const bool isPartlyClear = image != nullptr && alphaKindOf(*image).isPartlyClear;
  const bool hasCutOuts = image != nullptr && !isPartlyClear && hasHoles(*image);
  material.finish.opacity = static_cast<uint8_t>(std::lround(255 * (opacity < 1 ? std::max(opacity, 0.0F) : 1)));
  material.finish.blend = isPartlyClear || material.finish.opacity != 255 ? Blend::kAlpha : Blend::kOpaque;
  material.usesImageAlpha = isPartlyClear;
  material.alphaCutoff = hasCutOuts ? std::optional(0.5F) : std::nullopt;
}

void applyMask(Model& model, Material& material, std::optional<uint32_t> index) {
  if (!index || index == material.image) return;
  const Image& mask = model.images[*index];
  const Image* colors = material.image ? &model.images[*material.image] : nullptr;
  const std::string name = (colors != nullptr ? colors->name : "white") + " + " + mask.name;
  const auto same =
      std::find_if(model.images.begin(), model.images.end(), [&](const Image& other) { return other.name == name; });
  material.image = static_cast<uint32_t>(same - model.images.begin());
  if (same != model.images.end()) return;
  Image image = masked(
      colors != nullptr ? *colors : Image{"", mask.width, mask.height, std::vector<uint8_t>(mask.rgba.size(), 255)},
      mask);
  image.name = name;
  model.images.push_back(std::move(image));
}

}  // namespace midge::host
