// Shaders for flat things that have one tint and one opacity all over: rectangles, text, sprites and particles.
#pragma once

#include "midge/math/blend.h"
#include "midge/mesh/texture.h"
#include "midge/raster/shaders.h"
#include "midge/raster/spans.h"
#include "midge/render/view.h"

namespace midge::detail {

MIDGE_INLINE constexpr PixelRect pixelRect(int32_t left, int32_t right, int32_t top, int32_t bottom) {
  return {static_cast<int16_t>(left), static_cast<int16_t>(right), static_cast<int16_t>(top),
          static_cast<int16_t>(bottom)};
}

/// The part of a target that is within a rectangle. False if it has no rows.
MIDGE_INLINE bool cutTo(const Target& target, const PixelRect& pixels, Target& part) {
  if (pixels.top >= target.bottom || pixels.bottom <= target.top) return false;
  const int32_t top = greater<int32_t>(pixels.top, target.top);
  part = {&target.row(top),  top,          lesser<int32_t>(pixels.bottom, target.bottom),
          pixels.left,       pixels.right, target.swapShift,
          target.perspective};
  return true;
}

/// Orders a convex quad's corners, traces it and cuts it to the target's sides. False if it has nothing there.
bool traceQuad(const Target& target, SmallQuad& quad);
/// Whether points are close enough together for a SmallSetup.
template <class Point, int kCount>
MIDGE_INLINE bool isSmall(const Point (&points)[kCount]) {
  int32_t low[2] = {points[0].x, points[0].y};
  int32_t high[2] = {low[0], low[1]};
  unrolled<kCount - 1>([&](int i) MIDGE_INLINE_LAMBDA {
    low[0] = lesser<int32_t>(low[0], points[i + 1].x);
    low[1] = lesser<int32_t>(low[1], points[i + 1].y);
    high[0] = greater<int32_t>(high[0], points[i + 1].x);
    high[1] = greater<int32_t>(high[1], points[i + 1].y);
  });
  return ((high[0] - low[0]) | (high[1] - low[1])) < kSmallSpan * 16;
}
MIDGE_INLINE WideSetup wideSetup(ScreenPoint a, ScreenPoint b, ScreenPoint c) {
  return WideSetup({{a.x, a.y, 0, 0, 0, {}, 0}, {b.x, b.y, 0, 0, 0, {}, 0}, {c.x, c.y, 0, 0, 0, {}, 0}});
}
/// Traces all of a target.
PolygonHead traceWhole(const Target& target);

/// The fog in front of something.
struct Haze {
  uint32_t amount = 0;  ///< 64 hides it.
  uint32_t pixel = 0;
};

/// Lets each pixel of overlapping triangles be drawn once. One pass over them marks their pixels in the lowest bit of
/// the depth, and the next draws only where it finds a mark to take.
struct Marks {
  const Target* target;

  MIDGE_INLINE void put(int32_t x, int32_t y) const { target->row(y).depths[x] |= 1U; }
  MIDGE_INLINE bool take(int32_t x, int32_t y) const {
    uint16_t& depth = target->row(y).depths[x];
    const bool isMarked = (depth & 1U) != 0;
    depth &= 0xFFFEU;
    return isMarked;
  }
};

/// One colour, ready to blend.
struct Ink {
  Blend blend;     ///< kOpaque also for alpha that hides everything.
  uint32_t color;  ///< RGB565, times its opacity if additive. For kAlpha it is spread and times its 32nds.
  uint32_t kept;   ///< For kAlpha, the 32nds of what is beneath.

  Ink() = default;
  Ink(Color own, uint32_t alpha, Blend wanted = Blend::kAlpha, const Haze& haze = {});
};

template <Blend kBlend, DepthUse kUse>
struct InkShader : FragmentShader {
  static constexpr DepthUse kDepthUse = kUse;
  static constexpr int kValues = 1;
  uint32_t color;
  uint32_t kept;

  MIDGE_INLINE explicit InkShader(const Ink& ink) : color(ink.color), kept(ink.kept) {}
  MIDGE_INLINE bool fragment(const uint32_t* /*values*/, int32_t /*x*/, int32_t /*y*/, uint32_t& pixel) const {
    pixel = kBlend == Blend::kOpaque  ? color
            : kBlend == Blend::kAlpha ? unspread(spread(pixel) * kept + color)
                                      : added(pixel, color);
    return true;
  }
};

/// Reads a texture's first level, at coordinates in which a texel is `1 << shift` of its grid.
struct TexelReader {
  const void* texels;
  const uint16_t* palette;
  const uint8_t* alphas;
  TexelGrid grid;
  uint32_t last;  ///< The highest index, which is all ones.
  uint32_t hole;  ///< Above 0xFFFF for none.
  TexelFormat format;

  TexelReader() = default;
  explicit TexelReader(const Texture& texture);

  /// Multiplies `alpha`, of which 256 is full, by the texel's. False for a hole.
  MIDGE_INLINE bool read(uint32_t u, uint32_t v, uint32_t& texel, uint32_t& alpha) const {
    const uint32_t i = grid.index(u, v) & last;
    if (format == TexelFormat::kRgb565) {
      texel = static_cast<const uint16_t*>(texels)[i];
    } else {
      const uint32_t entry = paletteEntry(texels, i, format != TexelFormat::kPalette8);
      if (alphas != nullptr) {
        if (alphas[entry] == 0) return false;
        alpha = alpha * toQ8<uint32_t>(alphas[entry]) >> 8;
      }
      texel = palette[entry];
    }
    return texel != hole;
  }
};

/// Multiplies a pixel by a colour, and fogs it.
struct Tint {
  uint32_t gains[3];  ///< With 256 as one.
  uint32_t offsets[3];

  /// Additive light only fades in fog: what is beneath has the fog's colour already.
  Tint(Color color, Blend blend, const Haze& haze);

  MIDGE_INLINE uint32_t of(uint32_t pixel) const {
    return (((pixel & 0xF800U) * gains[0] + offsets[0]) >> 8 & 0xF800U) |
           (((pixel & 0x07E0U) * gains[1] + offsets[1]) >> 8 & 0x07E0U) | ((pixel & 31U) * gains[2] + offsets[2]) >> 8;
  }
};

/// A texture with one tint and one opacity.
struct Stamp {
  TexelReader reader;
  Tint tint;
  uint32_t white;  ///< What the tint makes of it. Many sprites have no other colour.
  uint32_t alpha;  ///< With 256 as full.
  Blend blend;
  bool isTinted;

  MIDGE_INLINE Stamp(const TexelReader& texture, Blend wanted, Color color, uint32_t opacity, const Haze& haze = {})
      : reader(texture),
        tint(color, wanted, haze),
        white(tint.of(0xFFFF)),
        alpha(toQ8(opacity)),
        blend(wanted),
        isTinted(white != 0xFFFF || haze.amount != 0) {}

  /// `rounding` is in 32nds.
  template <Blend kBlend>
  MIDGE_INLINE bool paint(uint32_t u, uint32_t v, uint32_t rounding, uint32_t& pixel) const {
    uint32_t texel;
    uint32_t cover = kBlend == Blend::kOpaque ? 256 : alpha;
    if (!reader.read(u, v, texel, cover)) return false;
    texel = texel == 0xFFFF ? white : isTinted ? tint.of(texel) : texel;
    const uint32_t share = (cover + 4) >> 3;
    if constexpr (kBlend == Blend::kAdditive) {
      pixel = added(pixel, unspread(spread(texel) * share, rounding));
    } else {
      pixel = kBlend == Blend::kOpaque ? texel : mixed(pixel, texel, share, rounding);
    }
    return kBlend != Blend::kOpaque || cover >= 128;
  }
};

/// Thresholds for rounding, in the top five bits. Faint layers that all rounded to the nearest would add up to nothing,
/// or to green alone, so each gets its own `seed`. The steps are the R2 sequence's, which spreads them evenly.
MIDGE_INLINE constexpr ValuePlane grain(uint32_t seed) { return {seed * 0x9E37'79B9U, 0xC13F'A9A9U, 0x91E1'0DA5U}; }
constexpr ValuePlane kNoGrain{1U << 31, 0, 0};

// Each draws the spans that were last traced.
/// In front of everything, and with `marks` only where it can take one.
void fillSpans(const Target& target, const PolygonHead& polygon, const Ink& ink, const Marks* marks = nullptr);
/// Where no surface is nearer.
void fillSpansBehind(const Target& target, const PolygonHead& polygon, const Ink& ink, const ValuePlane& depth);
/// As an opaque surface at one depth.
void fillSpansSolid(const Target& target, const PolygonHead& polygon, const Ink& ink, uint32_t depth);
void markSpans(const Target& target, const PolygonHead& polygon);
/// Leaves the colours as they are.
void writeDepths(const Target& target, const PolygonHead& polygon, const ValuePlane& depth);
/// In front of everything, or at one depth. The planes are depth, u, v and grain.
void stampSpans(const Target& target, const PolygonHead& polygon, const Stamp& stamp, const ValuePlane (&planes)[4]);
void stampSpansAt(const Target& target, const PolygonHead& polygon, const Stamp& stamp, const ValuePlane (&planes)[4]);
/// The same as the last, but faster, for a stamp that blends and whose texture `isMask`.
void maskSpansAt(const Target& target, const PolygonHead& polygon, const Stamp& stamp, const ValuePlane (&planes)[4]);

/// Whether a texture is white all over and shaped by its alphas alone, as those of most particles are.
bool isMask(const Texture& texture);

}  // namespace midge::detail
