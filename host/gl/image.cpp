#include "midge/gl/image.h"

#include <GLES3/gl3.h>

#include <array>
#include <cstring>
#include <vector>

#include "midge/mesh/texel.h"

namespace midge::gl {
namespace {

using Rgba = std::array<uint8_t, 4>;

void upload(const Object& texture, uint32_t level, uint32_t width, uint32_t height, const std::vector<Rgba>& texels) {
  glBindTexture(GL_TEXTURE_2D, texture.name());
  glTexImage2D(GL_TEXTURE_2D, level, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, level);
  checkErrors("uploading a texture");
}

GLint wrapOf(Wrap wrap) {
  return wrap == Wrap::kRepeat ? GL_REPEAT : wrap == Wrap::kClamp ? GL_CLAMP_TO_EDGE : GL_MIRRORED_REPEAT;
}

}  // namespace

Image::Image(const Texture& texture, bool withAlphas)
    : isCutOut_(texture.cutOut && !(withAlphas && texture.paletteAlphas != nullptr)),
      hasLevels_(texture.mipLevels > 1) {
  if (!texture.isValid()) throw Failure({Error::kBadTexture});
  for (uint32_t level = 0; level < texture.mipLevels; ++level) {
    std::vector<Rgba> texels(size_t{texture.levelWidth(level)} * texture.levelHeight(level));
    for (uint32_t i = 0; i < texels.size(); ++i) {
      const Texel texel = texelOf(texture, level, i);
      if (!texel.isHole)
        texels[i] = {texel.color.r, texel.color.g, texel.color.b, withAlphas ? texel.alpha : uint8_t{255}};
    }
    upload(texture_, level, texture.levelWidth(level), texture.levelHeight(level), texels);
  }
}

Image::Image(const uint8_t* rgba, int width, int height, std::optional<float> alphaCutoff)
    : isCutOut_(alphaCutoff.has_value()) {
  if (rgba == nullptr || width < 1 || height < 1) throw Failure(Failure::Cause::kBadInput, "an image has no texels");
  std::vector<Rgba> texels(static_cast<size_t>(width) * height);
  std::memcpy(texels.data(), rgba, sizeof(Rgba) * texels.size());
  if (alphaCutoff) {
    for (Rgba& t : texels) t = t[3] < 255 * *alphaCutoff ? Rgba() : Rgba{t[0], t[1], t[2], 255};
  }
  upload(texture_, 0, width, height, texels);
}

void Image::bind(uint32_t unit, const Sampling& sampling) const {
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(GL_TEXTURE_2D, texture_.name());
  const bool blurs = sampling.filter == Filter::kBilinear;
  const GLint plain = blurs ? GL_LINEAR : GL_NEAREST;
  const GLint levelled = blurs ? GL_LINEAR_MIPMAP_NEAREST : GL_NEAREST_MIPMAP_NEAREST;
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, plain);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, sampling.mipLevels && hasLevels_ ? levelled : plain);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrapOf(sampling.wrapU));
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrapOf(sampling.wrapV));
}

}  // namespace midge::gl
