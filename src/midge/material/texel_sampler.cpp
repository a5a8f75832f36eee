#include "midge/base/tuned.h"

#include "midge/material/texel_sampler.h"

#include "midge/math/lanes.h"

namespace midge::detail {

void TexelSampler::set(const Texture& texture, int32_t uvBits, Wrap alongU, Wrap alongV, Filter filter,
                       bool usesAlphas) {
  texture_ = &texture;
  palette_ = texture.format != TexelFormat::kRgb565 ? texture.palette : nullptr;
  alphas_ = usesAlphas ? texture.paletteAlphas : nullptr;
  axes_[0].wrap = alongU;
  axes_[1].wrap = alongV;
  hole_ = holeOf(texture);
  uvBits_ = uvBits;
  isPacked_ = texture.format == TexelFormat::kPalette4;
  isBilinear_ = filter == Filter::kBilinear;
  useLevel(0);
}

void TexelSampler::useLevel(int32_t level) {
  level_ = level;
  texels_ = static_cast<const uint8_t*>(texture_->texels) + texture_->levelOffset(wrapping(level));
  const uint32_t sides[2] = {texture_->levelWidth(wrapping(level)), texture_->levelHeight(wrapping(level))};
  grid_ = TexelGrid::of(sides[0], sides[1]);
  widthBits_ = wrapping(bitWidth(sides[0]) - 1);
  for (int i = 0; i < 2; ++i) {
    const int32_t down = uvBits_ - (bitWidth(sides[i]) - 1) - 5;
    axes_[i] = {greater<int32_t>(-down, 0), greater<int32_t>(down, 0), asSigned(sides[i] - 1), axes_[i].wrap};
  }
}

void TexelSampler::chooseLevel(int32_t uPerColumn, int32_t vPerColumn, int32_t uPerRow, int32_t vPerRow) {
  // In units of the longer side's texels, and to within 4%.
  const int32_t widthBits = bitWidth(texture_->width) - 1;
  const int32_t heightBits = bitWidth(texture_->height) - 1;
  const int32_t longerBits = greater(widthBits, heightBits);
  const auto lengthOf = [=](int32_t u, int32_t v) MIDGE_INLINE_LAMBDA {
    const uint32_t a = wrapping(u ^ u >> 31) >> (longerBits - widthBits + 2);
    const uint32_t b = wrapping(v ^ v >> 31) >> (longerBits - heightBits + 2);
    return greater(a, b) / 32 * 31 + lesser(a, b) / 32 * 13;
  };
  const uint32_t step = greater(lengthOf(uPerColumn, vPerColumn), lengthOf(uPerRow, vPerRow));
  // Times the square root of 2, which rounds its logarithm.
  const int32_t bits = bitWidth((step + step / 32 * 13) | 1U) + 1;
  const int32_t level = within<int32_t>(bits + longerBits - uvBits_, 0, texture_->mipLevels - 1);
  if (level != level_) useLevel(level);
}

SpreadTexel TexelSampler::mixedAt(uint32_t u, uint32_t v) const {
  const int32_t x = asSigned(wrapping(axes_[0].texelQ5(u)) - 16);
  const int32_t y = asSigned(wrapping(axes_[1].texelQ5(v)) - 16);
  const uint32_t columns[2] = {axes_[0].wrapped(x >> 5), axes_[0].wrapped((x >> 5) + 1)};
  const uint32_t rows[2] = {axes_[1].wrapped(y >> 5) << widthBits_, axes_[1].wrapped((y >> 5) + 1) << widthBits_};
  const uint32_t right = wrapping(x) & 31U;
  const uint32_t below = wrapping(y) & 31U;
  const uint32_t both = (right * below + 16) >> 5;
  const uint32_t weights[4] = {32 - right - below + both, right - both, below - both, both};

  if (isSolid()) {
    return withBits([&](auto bits) MIDGE_INLINE_LAMBDA {
      uint32_t times32 = 0;
      unrolled<4>([&](int i) MIDGE_INLINE_LAMBDA {
        const uint32_t index = rows[i >> 1] | columns[i & 1];
        const uint32_t pixel = bits == 16 ? reinterpret_cast<const uint16_t*>(texels_)[index]
                                          : palette_[paletteEntry(texels_, index, bits == 4)];
        times32 += spread(pixel) * weights[i];
      });
      return SpreadTexel{times32, 256};
    });
  }

  SpreadTexel sum{0, 0};
  uint32_t inHoles = 0;
  uint32_t filler = 0;
  unrolled<4>([&](int i) MIDGE_INLINE_LAMBDA {
    const SpreadTexel texel = read(rows[i >> 1] | columns[i & 1]);
    if (MIDGE_UNLIKELY(texel.alpha == 0)) {
      inHoles += weights[i];
    } else {
      filler = texel.times32;
      sum.times32 += texel.times32 * weights[i];
      sum.alpha += texel.alpha * weights[i];
    }
  });
  // A hole's own colour must not bleed into its rim.
  return {sum.times32 + filler * inHoles, sum.alpha >> 5};
}

}  // namespace midge::detail
