#include "midge/base/tuned.h"

#include "midge/flat/ink.h"

#include "midge/raster/walker.h"

namespace midge::detail {
namespace {

template <Blend kBlend>
struct OnceShader : InkShader<kBlend, DepthUse::kNone> {
  Marks marks;

  MIDGE_INLINE bool fragment(const uint32_t* values, int32_t x, int32_t y, uint32_t& pixel) const {
    return marks.take(x, y) && InkShader<kBlend, DepthUse::kNone>::fragment(values, x, y, pixel);
  }
};

struct MarkShader : FragmentShader {
  static constexpr DepthUse kDepthUse = DepthUse::kNone;
  static constexpr int kValues = 1;
  Marks marks;

  MIDGE_INLINE bool fragment(const uint32_t* /*values*/, int32_t x, int32_t y, uint32_t& /*pixel*/) const {
    marks.put(x, y);
    return false;
  }
};

struct DepthShader : FragmentShader {
  static constexpr DepthUse kDepthUse = DepthUse::kTest;
  static constexpr int kValues = 1;
  const Target* target;

  MIDGE_INLINE bool fragment(const uint32_t* values, int32_t x, int32_t y, uint32_t& /*pixel*/) const {
    target->row(y).depths[x] = static_cast<uint16_t>(values[0] >> 16);
    return false;
  }
};

template <Blend kBlend, DepthUse kUse>
struct StampShader : FragmentShader {
  static constexpr DepthUse kDepthUse = kUse;
  static constexpr int kValues = 4;
  const Stamp& stamp;

  MIDGE_INLINE bool fragment(const uint32_t* values, int32_t /*x*/, int32_t /*y*/, uint32_t& pixel) const {
    return stamp.paint<kBlend>(values[1], values[2], values[3] >> 27, pixel);
  }
};

template <Blend kBlend, TexelFormat kFormat>
struct MaskShader : FragmentShader {
  static constexpr DepthUse kDepthUse = DepthUse::kTest;
  static constexpr int kValues = 4;
  const TexelReader reader;
  uint32_t color;
  uint32_t alpha;

  MIDGE_INLINE bool fragment(const uint32_t* values, int32_t /*x*/, int32_t /*y*/, uint32_t& pixel) const {
    const uint32_t index = reader.grid.index(values[1], values[2]) & reader.last;
    const uint32_t entry = paletteEntry(reader.texels, index, kFormat == TexelFormat::kPalette4);
    const uint32_t share = (reader.alphas[entry] * alpha + 1024) >> 11;
    if (share == 0) return false;
    const uint32_t rounding = values[3] >> 27;
    pixel = kBlend == Blend::kAdditive ? added(pixel, unspread(color * share, rounding))
                                       : unspread(spread(pixel) * (32 - share) + color * share, rounding);
    return true;
  }
};

template <class Shader>
MIDGE_NOINLINE void drawLevel(const Target& target, const PolygonHead& polygon, const Shader shader,
                              uint32_t depth = 0) {
  drawSpans(Target(target), polygon, shader, {{depth << 16, 0, 0}});
}

template <class Shader>
MIDGE_NOINLINE void drawSloped(const Target& target, const PolygonHead& polygon, const Shader shader,
                               const ValuePlane& depth) {
  drawSpans(Target(target), polygon, shader, {depth});
}

template <class Shader>
MIDGE_INLINE void drawMapped(const Target& target, const PolygonHead& polygon, const Shader& shader,
                             const ValuePlane (&planes)[4]) {
  drawSpans(target, polygon, shader, {{planes[0].origin, 0, 0}, planes[1], planes[2], planes[3]});
}

template <Blend kBlend, DepthUse kUse>
MIDGE_NOINLINE void drawStamp(const Target& target, const PolygonHead& polygon, const Stamp& stamp,
                              const ValuePlane (&planes)[4]) {
  drawMapped(target, polygon, StampShader<kBlend, kUse>{{}, stamp}, planes);
}

template <Blend kBlend, TexelFormat kFormat>
MIDGE_NOINLINE void drawMask(const Target& target, const PolygonHead& polygon, const Stamp& stamp,
                             const ValuePlane (&planes)[4]) {
  drawMapped(target, polygon, MaskShader<kBlend, kFormat>{{}, stamp.reader, spread(stamp.white), stamp.alpha}, planes);
}

}  // namespace

bool traceQuad(const Target& target, SmallQuad& quad) {
  auto& v = quad.corners;
  const int32_t top = greater(firstPixel(lesser(lesser(v[0].y, v[1].y), lesser(v[2].y, v[3].y))), target.top);
  const int32_t bottom = firstPixel(greater(greater(v[0].y, v[1].y), greater(v[2].y, v[3].y)));
  if (top >= bottom || top >= target.bottom) return false;
  const int64_t area = wideProduct(v[2].x - v[0].x, v[3].y - v[1].y) - wideProduct(v[3].x - v[1].x, v[2].y - v[0].y);
  if (area == 0) return false;
  if (area > 0) {
    const ScreenPoint second = v[1];
    v[1] = v[3];
    v[3] = second;
  }
  quad.top = static_cast<int16_t>(top);
  quad.bottom = static_cast<int16_t>(bottom);
  const int32_t left = lesser(lesser(v[0].x, v[1].x), lesser(v[2].x, v[3].x));
  const int32_t right = greater(greater(v[0].x, v[1].x), greater(v[2].x, v[3].x));
  // Tracing alone, unlike the fitting of planes, serves any quad whose edges' widths fit 16 bits.
  if (MIDGE_LIKELY(left >= target.left * 16 && right <= target.right * 16 && right - left <= INT16_MAX)) {
    trace(target, quad);
  } else {
    trace(target, WideQuad{quad, {{v[0].x, v[0].y}, {v[1].x, v[1].y}, {v[2].x, v[2].y}, {v[3].x, v[3].y}}});
  }
  return true;
}

PolygonHead traceWhole(const Target& target) {
  // A sixteenth short, as the far side of the largest frame is just past what a coordinate holds.
  const PixelRect edges = pixelRect(target.left * 16, target.right * 16 - 1, target.top * 16, target.bottom * 16 - 1);
  const SmallQuad quad{
      {0, 0, static_cast<int16_t>(target.top), static_cast<int16_t>(target.bottom)},
      {{edges.left, edges.top}, {edges.left, edges.bottom}, {edges.right, edges.bottom}, {edges.right, edges.top}},
      {}};
  trace(target, quad);
  return quad;
}

Ink::Ink(Color own, uint32_t alpha, Blend wanted, const Haze& haze) : blend(wanted), color(own.toRgb565()), kept(0) {
  if (haze.amount != 0) color = Tint(Color::white(), wanted, haze).of(color);
  const uint32_t share = (toQ8(alpha) + 4) >> 3;
  if (wanted == Blend::kAdditive) {
    color = unspread(spread(color) * share);
  } else if (wanted == Blend::kAlpha && alpha == 255) {
    blend = Blend::kOpaque;
  } else if (wanted == Blend::kAlpha) {
    color = spread(color) * share;
    kept = 32 - share;
  }
}

TexelReader::TexelReader(const Texture& texture)
    : texels(texture.texels),
      palette(texture.palette),
      alphas(texture.paletteAlphas),
      grid{wrapping(33 - bitWidth(greater<uint32_t>(texture.width, 2))),
           wrapping(33 - bitWidth(greater<uint32_t>(texture.height, 2))), texture.width},
      last(uint32_t{texture.width} * texture.height - 1),
      hole(holeOf(texture)),
      format(texture.format) {}

Tint::Tint(Color color, Blend blend, const Haze& haze) {
  const uint32_t fog = blend == Blend::kAdditive ? 0 : haze.pixel;
  const auto set = [&](int i, uint32_t channel, uint32_t field, uint32_t step) MIDGE_INLINE_LAMBDA {
    gains[i] = toQ8(channel) * (64 - haze.amount) >> 6;
    offsets[i] = (fog & field) * haze.amount * 4 + step * 128;
  };
  set(0, color.r, 0xF800, 0x800);
  set(1, color.g, 0x07E0, 0x20);
  set(2, color.b, 0x001F, 1);
}

void fillSpans(const Target& target, const PolygonHead& polygon, const Ink& ink, const Marks* marks) {
  using Opaque = InkShader<Blend::kOpaque, DepthUse::kNone>;
  using Alpha = InkShader<Blend::kAlpha, DepthUse::kNone>;
  using Additive = InkShader<Blend::kAdditive, DepthUse::kNone>;
  if (ink.blend == Blend::kOpaque) return drawLevel(target, polygon, Opaque(ink));
  if (ink.blend == Blend::kAlpha) {
    return marks != nullptr ? drawLevel(target, polygon, OnceShader<Blend::kAlpha>{Alpha(ink), *marks})
                            : drawLevel(target, polygon, Alpha(ink));
  }
  return marks != nullptr ? drawLevel(target, polygon, OnceShader<Blend::kAdditive>{Additive(ink), *marks})
                          : drawLevel(target, polygon, Additive(ink));
}

void markSpans(const Target& target, const PolygonHead& polygon) {
  drawLevel(target, polygon, MarkShader{{}, {&target}});
}

void fillSpansBehind(const Target& target, const PolygonHead& polygon, const Ink& ink, const ValuePlane& depth) {
  if (ink.blend == Blend::kAlpha)
    return drawSloped(target, polygon, InkShader<Blend::kAlpha, DepthUse::kTest>(ink), depth);
  if (ink.blend == Blend::kAdditive)
    return drawSloped(target, polygon, InkShader<Blend::kAdditive, DepthUse::kTest>(ink), depth);
  drawSloped(target, polygon, InkShader<Blend::kOpaque, DepthUse::kTest>(ink), depth);
}

void fillSpansSolid(const Target& target, const PolygonHead& polygon, const Ink& ink, uint32_t depth) {
  drawLevel(target, polygon, InkShader<Blend::kOpaque, DepthUse::kWrite>(ink), depth);
}

void writeDepths(const Target& target, const PolygonHead& polygon, const ValuePlane& depth) {
  drawSloped(target, polygon, DepthShader{{}, &target}, depth);
}

void stampSpans(const Target& target, const PolygonHead& polygon, const Stamp& stamp, const ValuePlane (&planes)[4]) {
  if (stamp.blend == Blend::kAlpha) return drawStamp<Blend::kAlpha, DepthUse::kNone>(target, polygon, stamp, planes);
  if (stamp.blend == Blend::kAdditive)
    return drawStamp<Blend::kAdditive, DepthUse::kNone>(target, polygon, stamp, planes);
  drawStamp<Blend::kOpaque, DepthUse::kNone>(target, polygon, stamp, planes);
}

void stampSpansAt(const Target& target, const PolygonHead& polygon, const Stamp& stamp, const ValuePlane (&planes)[4]) {
  if (stamp.blend == Blend::kAlpha) return drawStamp<Blend::kAlpha, DepthUse::kTest>(target, polygon, stamp, planes);
  if (stamp.blend == Blend::kAdditive)
    return drawStamp<Blend::kAdditive, DepthUse::kTest>(target, polygon, stamp, planes);
  drawStamp<Blend::kOpaque, DepthUse::kWrite>(target, polygon, stamp, planes);
}

void maskSpansAt(const Target& target, const PolygonHead& polygon, const Stamp& stamp, const ValuePlane (&planes)[4]) {
  const bool adds = stamp.blend == Blend::kAdditive;
  const auto draw = stamp.reader.format == TexelFormat::kPalette8
                        ? (adds ? drawMask<Blend::kAdditive, TexelFormat::kPalette8>
                                : drawMask<Blend::kAlpha, TexelFormat::kPalette8>)
                        : (adds ? drawMask<Blend::kAdditive, TexelFormat::kPalette4>
                                : drawMask<Blend::kAlpha, TexelFormat::kPalette4>);
  draw(target, polygon, stamp, planes);
}

bool isMask(const Texture& texture) {
  if (texture.format == TexelFormat::kRgb565 || texture.paletteAlphas == nullptr || texture.cutOut) return false;
  for (uint32_t i = 0; i < texture.paletteSize; ++i) {
    if (texture.palette[i] != 0xFFFF && texture.paletteAlphas[i] != 0) return false;
  }
  return true;
}

}  // namespace midge::detail
