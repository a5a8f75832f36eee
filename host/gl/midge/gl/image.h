#pragma once

#include <optional>

#include "midge/gl/object.h"
#include "midge/mesh/texture.h"

namespace midge::gl {

struct Sampling {
  Filter filter = Filter::kNearest;
  Wrap wrapU = Wrap::kRepeat;
  Wrap wrapV = Wrap::kRepeat;
  bool mipLevels = true;  ///< Whether the nearest of an image's levels is used, or only its first.
};

/// A texture on the GPU. v = 0 is its top row. Its holes are transparent black.
class Image {
 public:
  /// With all of its levels. Without `withAlphas`, all but its holes is opaque.
  explicit Image(const Texture& texture, bool withAlphas = true);
  /// Four bytes a texel, from the top row down, at any size. With a cutoff from 0 to 1, texels whose alpha is less
  /// become holes, and the rest opaque.
  Image(const uint8_t* rgba, int width, int height, std::optional<float> alphaCutoff = {});

  void bind(uint32_t unit, const Sampling& sampling) const;
  /// Whether it has holes and is otherwise opaque.
  bool isCutOut() const { return isCutOut_; }

 private:
  Object texture_{Object::Kind::kTexture};
  bool isCutOut_;
  bool hasLevels_ = false;
};

}  // namespace midge::gl
