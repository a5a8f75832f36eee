#include "midge/base/tuned.h"

#include "midge/flat/plane_painter.h"

namespace midge::detail {
namespace {

struct GradientShader : FragmentShader {
  static constexpr DepthUse kDepthUse = DepthUse::kNone;
  static constexpr int kValues = 4;

  MIDGE_INLINE static bool fragment(const uint32_t* values, int32_t /*x*/, int32_t /*y*/, uint32_t& pixel) {
    // The half step that rounds also keeps a value that strays a little from wrapping.
    pixel = (values[1] + (1U << 24)) >> 25 << 11 | ((values[2] + (1U << 23)) >> 24 & 63U) << 5 |
            ((values[3] + (1U << 24)) >> 25 & 31U);
    pixel &= 0xFFFFU;
    return true;
  }
};

/// Channels are mixed in 16 bits and rounded once, so that dithering serves translucent things too.
template <DepthUse kUse, bool kTextures>
struct MixShader : FragmentShader {
  static constexpr DepthUse kDepthUse = kUse;
  static constexpr int kValues = kTextures ? 7 : 5;
  const Mix& mix;

  MIDGE_INLINE bool fragment(const uint32_t* values, int32_t x, int32_t y, uint32_t& pixel) const {
    const Marks marks{mix.target};
    if (kUse == DepthUse::kTest && mix.coat == Coat::kMark) {
      marks.put(x, y);
      return false;
    }
    if (mix.coat == Coat::kOnce && !marks.take(x, y)) return false;

    const bool isOpaque = mix.blend == Blend::kOpaque;
    uint32_t alpha = isOpaque ? 256 : wrapping(within<int32_t>(asSigned(values[4] + (1U << 21)) >> 22, 0, 256));
    uint32_t texel = 0;
    const bool hasTexture = kTextures && mix.hasTexture;
    if constexpr (kTextures) {
      const auto held = [&](int i) MIDGE_INLINE_LAMBDA {
        return wrapping(within(asSigned(values[5 + i]) >> 14, mix.lowUV[i], mix.highUV[i])) << 16;
      };
      if (hasTexture && !mix.reader.read(held(0), held(1), texel, alpha)) return false;
      if (isOpaque && alpha < 128) return false;
      if (isOpaque) alpha = 256;
    }
    if (kUse == DepthUse::kTest && mix.coat == Coat::kDepth) {
      if (alpha == 256) mix.target->row(y).depths[x] = static_cast<uint16_t>(values[0] >> 16);
      return false;
    }

    const bool adds = mix.blend == Blend::kAdditive;
    const uint32_t kept = adds ? 256 : 256 - alpha;
    const uint32_t fog = kUse == DepthUse::kTest && mix.fog != nullptr ? mix.fog->amountAt(values[0] >> 16) : 0;
    const uint32_t rounding = mix.dithers ? ditherAt(x, y) : 16;
    const auto channel = [&](int i, uint32_t place, uint32_t bits) MIDGE_INLINE_LAMBDA {
      const uint32_t full = (1U << bits) - 1;
      const uint32_t fraction = 16 - bits;
      uint32_t own = wrapping(within<int32_t>(asSigned(values[i]) >> 14, 0, UINT16_MAX));
      if (hasTexture) own = own * (texel >> place & full) * (UINT16_MAX / full) >> 16;
      if (fog != 0) own = (own * (64 - fog) + (adds ? 0 : (mix.fog->pixel >> place & full) << fraction) * fog) >> 6;
      const uint32_t sum = own * alpha + ((pixel >> place & full) << fraction) * kept + (rounding << (fraction + 3));
      return lesser(sum >> (fraction + 8), full) << place;
    };
    pixel = channel(1, 11, 5) | channel(2, 5, 6) | channel(3, 0, 5);
    return true;
  }
};

/// False if the triangle is not small, or leaves the target's sides.
MIDGE_INLINE bool narrow(const Target& target, const WideTriangle& wide, SmallTriangle& small) {
  const auto& v = wide.corners;
  const int32_t left = lesser(v[0].x, lesser(v[1].x, v[2].x));
  const int32_t right = greater(v[0].x, greater(v[1].x, v[2].x));
  const int32_t height = greater(v[0].y, greater(v[1].y, v[2].y)) - lesser(v[0].y, lesser(v[1].y, v[2].y));
  if (left < target.left * 16 || right > target.right * 16 || greater(right - left, height) >= (kSmallSpan - 1) * 16)
    return false;
  static_cast<PolygonHead&>(small) = wide;
  for (int i = 0; i < 3; ++i) small.corners[i] = {v[i].x, v[i].y, static_cast<uint16_t>(v[i].depthQ14 >> 14), 0, 0};
  return true;
}

template <class Shader>
MIDGE_INLINE void drawPolygon(const Target& target, const CutPolygon& polygon, const Varyings& varyings,
                              const Shader& shader) {
  eachTriangle(target, polygon, [&](const WideTriangle& wide, bool isTurned) MIDGE_INLINE_LAMBDA {
    SmallTriangle small;
    if (!polygon.isWhole || !narrow(target, wide, small)) return drawVarying(target, wide, varyings, shader);
    const auto& corners = varyings.corners;
    drawVarying(target, small, {{corners[0], corners[isTurned ? 2 : 1], corners[isTurned ? 1 : 2]}, varyings.depthBias},
                shader);
  });
}

}  // namespace

void mixInFront(const Mix& mix, const CutPolygon& polygon, const Varyings& varyings) {
  if (mix.hasTexture) return drawPolygon(*mix.target, polygon, varyings, MixShader<DepthUse::kNone, true>{{}, mix});
  drawPolygon(*mix.target, polygon, varyings, MixShader<DepthUse::kNone, false>{{}, mix});
}

void shadeInFront(const Target& target, const CutPolygon& polygon, const Varyings& varyings) {
  drawPolygon(target, polygon, varyings, GradientShader());
}

void mixBehind(const Mix& mix, const CutPolygon& polygon, const Varyings& varyings) {
  drawPolygon(*mix.target, polygon, varyings, MixShader<DepthUse::kTest, true>{{}, mix});
}

void mixOpaque(const Mix& mix, const CutPolygon& polygon, const Varyings& varyings) {
  drawPolygon(*mix.target, polygon, varyings, MixShader<DepthUse::kWrite, true>{{}, mix});
}

}  // namespace midge::detail
