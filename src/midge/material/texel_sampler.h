// Reads a texture with any wrapping, filter and mip level.
#pragma once

#include "midge/math/blend.h"
#include "midge/mesh/texture.h"
#include "midge/raster/shaders.h"
#include "midge/raster/varyings.h"

namespace midge::detail {

/// A value at a piece's last pixel.
MIDGE_INLINE uint32_t lastOf(const Piece& piece, int value) {
  return piece.values[value] + piece.steps[value] * wrapping(piece.to - 1 - piece.from);
}

struct SpreadTexel {
  uint32_t times32;  ///< A spread pixel.
  uint32_t alpha;    ///< From 0, for a hole, to 256.
};

class TexelSampler {
 public:
  /// Coordinates count 2^-uvBits of the texture. Only with `usesAlphas` is a palette's alpha read.
  void set(const Texture& texture, int32_t uvBits, Wrap alongU, Wrap alongV, Filter filter, bool usesAlphas);
  bool hasLevels() const { return texture_->mipLevels > 1; }
  /// Chooses the level whose texels are nearest to a pixel in size, from what u and v gain in a column and in a row.
  void chooseLevel(int32_t uPerColumn, int32_t vPerColumn, int32_t uPerRow, int32_t vPerRow);

  MIDGE_INLINE SpreadTexel at(uint32_t u, uint32_t v) const {
    if (isBilinear_) return mixedAt(u, v);
    const SpreadTexel texel =
        read(axes_[1].wrapped(axes_[1].texelQ5(v) >> 5) << widthBits_ | axes_[0].wrapped(axes_[0].texelQ5(u) >> 5));
    return {texel.times32 << 5, texel.alpha};
  }

  /// Whether the plain painters' Sampler can stand in for it, given `plainAxis`.
  bool isPlain() const { return !isBilinear_ && isSolid(); }
  /// Calls `use` with the bits of a texel, as a constant.
  template <class Use>
  MIDGE_INLINE auto withBits(const Use& use) const {
    if (palette_ == nullptr) return use(std::integral_constant<int, 16>());
    return isPacked_ ? use(std::integral_constant<int, 4>()) : use(std::integral_constant<int, 8>());
  }
  template <int kBits>
  MIDGE_INLINE Sampler<kBits> plain() const {
    return {texels_, palette_, grid_};
  }
  /// The Sampler's coordinate is this one times `scale`, plus `offset`.
  struct PlainAxis {
    uint32_t scale;
    uint32_t offset;
  };
  /// For coordinates from `low` to `high`. False if they meet a clamped or mirrored edge.
  MIDGE_INLINE bool plainAxis(int axis, int32_t low, int32_t high, PlainAxis& out) const {
    // Along a side of one texel the coordinate is held at zero, as no shift can drop all of its bits.
    out = {axes_[axis].last != 0 ? 1U << (32 - uvBits_) : 0, 0};
    if (axes_[axis].wrap == Wrap::kRepeat) return true;
    const int32_t repeat = low >> uvBits_;
    if ((repeat & 1) != 0) out = {0 - out.scale, 0 - out.scale};
    return high >> uvBits_ == repeat && (axes_[axis].wrap == Wrap::kMirror || repeat == 0);
  }
  /// Both, for a piece whose values 1 and 2 are the coordinates. Also false unless it `isPlain`.
  MIDGE_INLINE bool plainAxes(const Piece& piece, PlainAxis (&out)[2]) const {
    const auto along = [&](int i) MIDGE_INLINE_LAMBDA {
      return plainAxis(i, asSigned(piece.values[1 + i]), asSigned(lastOf(piece, 1 + i)), out[i]);
    };
    return isPlain() && along(0) && along(1);
  }

 private:
  bool isSolid() const { return hole_ > 0xFFFF && alphas_ == nullptr; }

  struct Axis {
    int32_t up;
    int32_t down;
    int32_t last;
    Wrap wrap;

    MIDGE_INLINE int32_t texelQ5(uint32_t coordinate) const { return asSigned(coordinate << up) >> down; }
    MIDGE_INLINE uint32_t wrapped(int32_t texel) const {
      if (MIDGE_LIKELY(wrap == Wrap::kRepeat)) return wrapping(texel & last);
      if (wrap == Wrap::kClamp) return wrapping(within<int32_t>(texel, 0, last));
      return wrapping(((texel & (last + 1)) != 0 ? ~texel : texel) & last);
    }
  };

  /// Here `times32` is not yet multiplied.
  MIDGE_INLINE SpreadTexel read(uint32_t index) const {
    uint32_t pixel;
    uint32_t alpha = 256;
    if (palette_ == nullptr) {
      pixel = reinterpret_cast<const uint16_t*>(texels_)[index];
    } else {
      const uint32_t entry = paletteEntry(texels_, index, isPacked_);
      pixel = palette_[entry];
      if (alphas_ != nullptr) alpha = toQ8<uint32_t>(alphas_[entry]);
    }
    return {spread(pixel), pixel != hole_ ? alpha : 0};
  }
  SpreadTexel mixedAt(uint32_t u, uint32_t v) const;
  void useLevel(int32_t level);

  const Texture* texture_;
  const uint8_t* texels_;
  const uint16_t* palette_;
  const uint8_t* alphas_;
  Axis axes_[2];
  TexelGrid grid_;
  uint32_t widthBits_;
  uint32_t hole_;  ///< Above 0xFFFF for none.
  int32_t uvBits_;
  int32_t level_;
  bool isPacked_;
  bool isBilinear_;
};

}  // namespace midge::detail
