// What each pixel of a Surface becomes.
#pragma once

#include "midge/material/surface.h"

namespace midge::detail {

/// The Mixer that gives the pixel as it is.
struct Covering {
  static constexpr DepthUse kDepthUse = DepthUse::kWrite;

  MIDGE_INLINE explicit Covering(const Surface& /*surface*/) {}
  MIDGE_INLINE static bool shows(uint32_t alpha) { return alpha >= 128; }
  MIDGE_INLINE static uint32_t over(uint32_t pixel, uint32_t /*alpha*/, uint32_t /*under*/, uint32_t /*depth*/,
                                    uint32_t /*rounding*/) {
    return pixel;
  }
};

/// Rounds a colour in 2^-17 of RGB565's steps, and has `Mixer` put it over what is beneath.
template <class Mixer>
class Finisher : public FragmentShader {
 public:
  static constexpr DepthUse kDepthUse = Mixer::kDepthUse;

  MIDGE_INLINE explicit Finisher(const Surface& surface) : mixer_(surface), roundings_(surface.roundings()) {}

 protected:
  MIDGE_INLINE void finish(const uint32_t* channels, uint32_t alpha, uint32_t depth, int32_t x, int32_t y,
                           uint32_t& pixel) const {
    const uint32_t rounding = (roundings_ + (y & 3) * 4)[x & 3];
    int32_t r = asSigned(channels[0] + (rounding << 12)) >> 17;
    int32_t g = asSigned(channels[1] + (rounding << 12)) >> 17;
    int32_t b = asSigned(channels[2] + (rounding << 12)) >> 17;
    if (MIDGE_UNLIKELY(wrapping(r | b | g >> 1) > 31)) {
      r = within<int32_t>(r, 0, 31);
      g = within<int32_t>(g, 0, 63);
      b = within<int32_t>(b, 0, 31);
    }
    pixel = mixer_.over(wrapping(r << 11 | g << 5 | b), alpha, pixel, depth >> 16, rounding);
  }

 private:
  Mixer mixer_;
  const uint8_t* roundings_;
};

struct NoShortcut {
  template <class... Arguments>
  MIDGE_INLINE static bool draws(const Arguments&... /*arguments*/) {
    return false;
  }
};

/// `Shortcut` may draw a polygon or a piece in its place.
template <class Mixer, class Shortcut = NoShortcut>
struct ColoredFragments : Finisher<Mixer> {
  static constexpr int kValues = 4;
  using Finisher<Mixer>::Finisher;

  MIDGE_INLINE bool fragment(const uint32_t* values, int32_t x, int32_t y, uint32_t& pixel) const {
    this->finish(values + 1, 256, values[0], x, y, pixel);
    return true;
  }

  static void drawSmall(Surface& surface, const Target& target, const SmallTriangle& triangle,
                        const Varyings& varyings) {
    ValuePlane planes[kValues];
    fitVaryings(target, triangle, varyings, kValues - 1, planes);
    if (!Shortcut::draws(surface, target, triangle, planes))
      drawSpans(target, triangle, ColoredFragments(surface), planes);
  }
  static void drawOnePiece(const void* context, const Piece& piece) {
    const Surface& surface = *static_cast<const Surface*>(context);
    if (!Shortcut::draws(surface, piece)) drawPiece(ColoredFragments(surface), piece);
  }
  static constexpr SurfaceShader kShader = {drawSmall, drawOnePiece, kValues - 1};
};

/// As the next, but quicker, for texels without holes or alphas that the plain painters' Sampler can read. Its
/// coordinates are that Sampler's.
template <class Mixer, int kBits>
struct PlainTexelFragments : Finisher<Mixer> {
  static constexpr int kValues = 1 + SurfaceValues::kHighlight;
  Sampler<kBits> sampler;

  MIDGE_INLINE explicit PlainTexelFragments(const Surface& surface)
      : Finisher<Mixer>(surface), sampler(surface.sampler.plain<kBits>()) {}

  MIDGE_INLINE bool fragment(const uint32_t* values, int32_t x, int32_t y, uint32_t& pixel) const {
    const uint32_t texel = sampler.at(values[1], values[2]);
    uint32_t channels[3] = {texel >> 11, texel >> 5 & 63U, texel & 31U};
    unrolled<3>([&](int i) MIDGE_INLINE_LAMBDA {
      channels[i] *= wrapping(asSigned(values[1 + SurfaceValues::kLight + i]) >> 7);
    });
    this->finish(channels, 256, values[0], x, y, pixel);
    return true;
  }

  MIDGE_NOINLINE static void draw(const Surface& surface, const Piece& piece,
                                  const TexelSampler::PlainAxis (&axes)[2]) {
    uint32_t values[kValues];
    uint32_t steps[kValues];
    unrolled<kValues>([&](int i) MIDGE_INLINE_LAMBDA {
      const TexelSampler::PlainAxis axis = i == 1 || i == 2 ? axes[i - 1] : TexelSampler::PlainAxis{1, 0};
      values[i] = piece.values[i] * axis.scale + axis.offset;
      steps[i] = piece.steps[i] * axis.scale;
    });
    drawFragments(PlainTexelFragments(surface), piece.swapShift, *piece.row, piece.y, piece.from, piece.to, values,
                  steps);
  }
};

/// For the first `kCount` of SurfaceValues. `Shortcut` may draw a polygon or a piece in its place, once the level is
/// chosen.
template <class Mixer, int kCount, class Shortcut>
struct TexturedFragments : Finisher<Mixer> {
  static constexpr int kValues = 1 + kCount;
  const TexelSampler* sampler;

  MIDGE_INLINE explicit TexturedFragments(const Surface& surface)
      : Finisher<Mixer>(surface), sampler(&surface.sampler) {}

  MIDGE_INLINE bool fragment(const uint32_t* values, int32_t x, int32_t y, uint32_t& pixel) const {
    const uint32_t* const own = values + 1;
    const SpreadTexel texel = sampler->at(own[0], own[1]);
    if (!Mixer::shows(texel.alpha)) return false;
    uint32_t channels[3] = {texel.times32 >> 11 & 1023U, texel.times32 >> 21, texel.times32 & 1023U};
    unrolled<3>([&](int i) MIDGE_INLINE_LAMBDA {
      channels[i] *= wrapping(asSigned(own[SurfaceValues::kLight + i]) >> 12);
      if constexpr (kCount == SurfaceValues::kCount) channels[i] += own[SurfaceValues::kHighlight + i];
    });
    this->finish(channels, texel.alpha, values[0], x, y, pixel);
    return true;
  }

  static void drawSmall(Surface& surface, const Target& target, const SmallTriangle& triangle,
                        const Varyings& varyings) {
    ValuePlane planes[kValues];
    fitVaryings(target, triangle, varyings, kCount, planes);
    if (surface.sampler.hasLevels()) {
      surface.sampler.chooseLevel(asSigned(planes[1].perColumn), asSigned(planes[2].perColumn),
                                  asSigned(planes[1].perRow), asSigned(planes[2].perRow));
    }
    if (!Shortcut::draws(surface, target, triangle, varyings, planes))
      drawSpans(target, triangle, TexturedFragments(surface), planes);
  }
  static void drawOnePiece(const void* context, const Piece& piece) {
    const Surface& surface = *static_cast<const Surface*>(context);
    surface.chooseLevel(piece);
    if constexpr (kCount == SurfaceValues::kHighlight) {
      if (TexelSampler::PlainAxis axes[2]; surface.sampler.plainAxes(piece, axes)) {
        if (Shortcut::draws(surface, piece, axes)) return;
        return surface.sampler.withBits(
            [&](auto bits) MIDGE_INLINE_LAMBDA { PlainTexelFragments<Mixer, bits>::draw(surface, piece, axes); });
      }
    }
    drawPiece(TexturedFragments(surface), piece);
  }
  static constexpr SurfaceShader kShader = {drawSmall, drawOnePiece, kCount};
};

template <class Mixer, class ColorShortcut = NoShortcut, class TexelShortcut = NoShortcut>
constexpr Finish finishOf(void (*join)(Submissions&, const void*) = nullptr) {
  return {&ColoredFragments<Mixer, ColorShortcut>::kShader,
          &TexturedFragments<Mixer, SurfaceValues::kHighlight, TexelShortcut>::kShader,
          &TexturedFragments<Mixer, SurfaceValues::kCount, NoShortcut>::kShader,
          Mixer::kDepthUse,
          join,
          nullptr};
}

}  // namespace midge::detail
