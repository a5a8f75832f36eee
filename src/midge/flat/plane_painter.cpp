#include "midge/base/tuned.h"

#include "midge/flat/plane_painter.h"

namespace midge::detail {
namespace {

template <bool kDithers>
struct GradientShader : FragmentShader {
  static constexpr DepthUse kDepthUse = DepthUse::kNone;
  static constexpr int kValues = 4;

  MIDGE_INLINE static bool fragment(const uint32_t* values, int32_t x, int32_t y, uint32_t& pixel) {
    const uint32_t rounding = kDithers ? ditherAt(x, y) : 16;
    const auto channel = [&](int i, int32_t bits) MIDGE_INLINE_LAMBDA {
      return wrapping(
          within<int32_t>(asSigned(values[i] + (rounding << (25 - bits))) >> (30 - bits), 0, (1 << bits) - 1));
    };
    pixel = channel(1, 5) << 11 | channel(2, 6) << 5 | channel(3, 5);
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
    if (mix.coat == Coat::kOnce && !Marks{mix.target}.take(x, y)) return false;

    const bool isOpaque = mix.blend == Blend::kOpaque;
    uint32_t alpha = isOpaque ? 256 : wrapping(within<int32_t>(asSigned(values[4] + (1U << 21)) >> 22, 0, 256));
    uint32_t texel = 0;
    if constexpr (kTextures) {
      if (!mix.reader.read(heldTo(values[5], 0, UINT16_MAX), heldTo(values[6], 0, UINT16_MAX), texel, alpha))
        return false;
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
      if (kTextures) own = own * (texel >> place & full) * (UINT16_MAX / full) >> 16;
      if (fog != 0) own = (own * (64 - fog) + (adds ? 0 : (mix.fog->pixel >> place & full) << fraction) * fog) >> 6;
      const uint32_t sum = own * alpha + ((pixel >> place & full) << fraction) * kept + (rounding << (fraction + 3));
      return lesser(sum >> (fraction + 8), full) << place;
    };
    pixel = channel(1, 11, 5) | channel(2, 5, 6) | channel(3, 0, 5);
    return true;
  }
};

template <class Shader>
MIDGE_NOINLINE void drawFirst(const Target& target, const PolygonHead& polygon, const Shader shader,
                              const ValuePlane* planes) {
  drawSpans(target, polygon, shader, *reinterpret_cast<const ValuePlane(*)[Shader::kValues]>(planes));
}

}  // namespace

void mixSpans(const Mix& mix, const PolygonHead& polygon, const ValuePlane (&planes)[7]) {
  mix.hasTexture ? drawFirst(*mix.target, polygon, MixShader<DepthUse::kNone, true>{{}, mix}, planes)
                 : drawFirst(*mix.target, polygon, MixShader<DepthUse::kNone, false>{{}, mix}, planes);
}

void shadeSpans(const Mix& mix, const PolygonHead& polygon, const ValuePlane (&planes)[7]) {
  mix.dithers ? drawFirst(*mix.target, polygon, GradientShader<true>(), planes)
              : drawFirst(*mix.target, polygon, GradientShader<false>(), planes);
}

void mixBehind(const Mix& mix, const CutPolygon& polygon, int last, const DepthRange& range, const Varyings& varyings) {
  mix.hasTexture ? drawFan(*mix.target, polygon, last, range, varyings, MixShader<DepthUse::kTest, true>{{}, mix})
                 : drawFan(*mix.target, polygon, last, range, varyings, MixShader<DepthUse::kTest, false>{{}, mix});
}

}  // namespace midge::detail
