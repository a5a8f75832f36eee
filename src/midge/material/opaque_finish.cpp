#include "midge/base/tuned.h"

#include "midge/material/surface_shaders.h"

namespace midge::detail {

namespace {

template <class Shader>
MIDGE_INLINE void drawAlong(const Piece& piece, const Shader& shader, const Cursor<Shader::kValues>& at) {
  const Target target{nullptr, 0, 0, 0, 0, piece.swapShift, false};
  drawSpan(shader, target, piece.row->toColor, piece.row->depths + piece.from, piece.row->depths + piece.to, at);
}

/// Undithered colours take the plain painters' shader, which holds no channel in range.
class PlainColors {
 public:
  MIDGE_INLINE static bool draws(const Surface& surface, const Piece& piece) {
    if (surface.dithers) return false;
    Cursor<4> at;
    at.set(0, piece.values[0], piece.steps[0]);
    for (int i = 1; i < 4; ++i) {
      if (((piece.values[i] + kHalf) | (lastOf(piece, i) + kHalf)) >> (32 - gainOf(i)) != 0) return false;
      at.set(i, (piece.values[i] + kHalf) << gainOf(i), piece.steps[i] << gainOf(i));
    }
    drawAlong(piece, ColorShader{{}, piece.swapShift}, at);
    return true;
  }

  /// Its corners are in range, and no pixel of a small triangle strays from them by half a step.
  MIDGE_INLINE static bool draws(const Surface& surface, const Target& target, const SmallTriangle& triangle,
                                 const ValuePlane* fitted) {
    if (surface.dithers) return false;
    const auto channel = [&](int i) MIDGE_INLINE_LAMBDA { return fitted[i].plus(kHalf).times(1U << gainOf(i)); };
    drawSpans(target, triangle, ColorShader{{}, target.swapShift}, {fitted[0], channel(1), channel(2), channel(3)});
    return true;
  }

 private:
  static constexpr uint32_t kHalf = 1U << 16;
  static constexpr uint32_t gainOf(int value) { return value == 2 ? 9 : 10; }
};

/// Nearest texels without holes, in undithered white light of at most full strength, take the plain painters' shader.
class PlainTexels {
 public:
  MIDGE_INLINE static bool draws(const Surface& surface, const Piece& piece, const TexelSampler::PlainAxis (&axes)[2]) {
    const uint32_t* const from = piece.values + 1;
    const uint32_t* const steps = piece.steps + 1;
    if (surface.dithers || !isWhite(from) || !isGrey(steps) || lastOf(piece, 1 + kLight) > kMostLight) return false;
    Cursor<4> at;
    at.set(0, piece.values[0], piece.steps[0]);
    for (int i = 0; i < 2; ++i) at.set(1 + i, from[i] * axes[i].scale + axes[i].offset, steps[i] * axes[i].scale);
    at.set(3, (from[kLight] + kRounding) << kGain, steps[kLight] << kGain);
    withShader(surface, piece.swapShift, [&](const auto shader) MIDGE_INLINE_LAMBDA { drawAlong(piece, shader, at); });
    return true;
  }

  MIDGE_NOINLINE static bool draws(const Surface& surface, const Target& target, const SmallTriangle& triangle,
                                   const Varyings& varyings, const ValuePlane* fitted) {
    const auto& [a, b, c] = varyings.corners;
    if (surface.dithers || !surface.sampler.isPlain() || !isWhite(a) || !isWhite(b) || !isWhite(c)) return false;
    ValuePlane planes[4] = {fitted[0], {}, {}, fitted[1 + kLight].plus(kRounding).times(1U << kGain)};
    for (int i = 0; i < 2; ++i) {
      const int32_t low = lesser(lesser(a[i], b[i]), c[i]);
      const int32_t high = greater(greater(a[i], b[i]), c[i]);
      const int32_t stray = (high - low) / 16 + 4096;  // A pixel's value may lie a little outside the corners'.
      TexelSampler::PlainAxis axis;
      if (!surface.sampler.plainAxis(i, low - stray, high + stray, axis)) return false;
      planes[1 + i] = fitted[1 + i].times(axis.scale).plus(axis.offset);
    }
    withShader(surface, target.swapShift,
               [&](const auto shader) MIDGE_INLINE_LAMBDA { drawSpans(target, triangle, shader, planes); });
    return true;
  }

 private:
  static constexpr int kLight = SurfaceValues::kLight;
  static constexpr uint32_t kGain = 7;
  static constexpr uint32_t kRounding = 1U << 18;
  static constexpr uint32_t kMostLight = (1U << 24) + kRounding / 2;

  template <class Value>
  MIDGE_INLINE static bool isGrey(const Value* values) {
    return values[kLight] == values[kLight + 1] && values[kLight] == values[kLight + 2];
  }
  template <class Value>
  MIDGE_INLINE static bool isWhite(const Value* values) {
    return isGrey(values) && static_cast<uint32_t>(values[kLight]) <= kMostLight;
  }
  template <class Draw>
  MIDGE_INLINE static void withShader(const Surface& surface, uint32_t swapShift, Draw draw) {
    surface.sampler.withBits([&](auto bits) MIDGE_INLINE_LAMBDA {
      draw(DimmedTexelShader<bits>{{}, surface.sampler.plain<bits>(), swapShift});
    });
  }
};

}  // namespace

const Finish kOpaqueFinish = finishOf<Covering, PlainColors, PlainTexels>();

}  // namespace midge::detail
