#include "midge/base/tuned.h"

#include "midge/material/surface_shaders.h"

namespace midge::detail {

namespace {

/// Nearest texels without holes, in undithered white light of at most full strength, take the plain painters' shader.
class PlainTexels {
 public:
  MIDGE_NOINLINE static bool draws(const Surface& surface, const Piece& piece) {
    const uint32_t* const from = piece.values + 1;
    const uint32_t* const steps = piece.steps + 1;
    const auto last = [&](int i) MIDGE_INLINE_LAMBDA {
      return asSigned(from[i] + steps[i] * wrapping(piece.to - 1 - piece.from));
    };
    if (!suits(surface) || !isWhite(from) || !isGrey(steps) || wrapping(last(kLight)) > kMostLight) return false;
    Cursor<4> at;
    at.set(0, piece.values[0], piece.steps[0]);
    for (int i = 0; i < 2; ++i) {
      TexelSampler::PlainAxis axis;
      if (!surface.sampler.plainAxis(i, asSigned(from[i]), last(i), axis)) return false;
      at.set(1 + i, from[i] * axis.scale + axis.offset, steps[i] * axis.scale);
    }
    at.set(3, (from[kLight] + kRounding) << kGain, steps[kLight] << kGain);
    const Target target{nullptr, 0, 0, 0, 0, piece.swapShift, false};
    withShader(surface, piece.swapShift, [&](const auto shader) MIDGE_INLINE_LAMBDA {
      drawSpan(shader, target, piece.row->toColor, piece.row->depths + piece.from, piece.row->depths + piece.to, at);
    });
    return true;
  }

  MIDGE_NOINLINE static bool draws(const Surface& surface, const Target& target, const SmallTriangle& triangle,
                                   const Varyings& varyings, const ValuePlane* fitted) {
    const auto& [a, b, c] = varyings.corners;
    if (!suits(surface) || !isWhite(a) || !isWhite(b) || !isWhite(c)) return false;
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

  MIDGE_INLINE static bool suits(const Surface& surface) { return !surface.dithers && surface.sampler.isPlain(); }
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
    const TexelSampler& sampler = surface.sampler;
    if (sampler.format() == TexelFormat::kPalette8)
      return draw(DimmedTexelShader<8>{{}, sampler.plain<8>(), swapShift});
    if (sampler.format() == TexelFormat::kRgb565)
      return draw(DimmedTexelShader<16>{{}, sampler.plain<16>(), swapShift});
    draw(DimmedTexelShader<4>{{}, sampler.plain<4>(), swapShift});
  }
};

}  // namespace

const Finish kOpaqueFinish = finishOf<Covering, PlainTexels>();

}  // namespace midge::detail
