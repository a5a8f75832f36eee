#include "midge/base/tuned.h"

#include "midge/render/paint.h"

#include "midge/raster/fill.h"
#include "midge/raster/runs.h"
#include "midge/raster/walker.h"

namespace midge::detail {
namespace {

/// Tracing comes first, while few values are live.
MIDGE_INLINE SmallSetup setUp(const Target& target, const SmallTriangle& triangle) {
  trace(target, triangle);
  return SmallSetup(triangle.corners);
}
MIDGE_INLINE WideSetup setUp(const Target& /*target*/, const WideTriangle& triangle) {
  return WideSetup(triangle.corners);
}

template <class Shader>
MIDGE_INLINE void drawAffine(const Target& target, const SmallTriangle& triangle, const Shader& shader,
                             const ValuePlane (&planes)[Shader::kValues]) {
  drawSpans(target, triangle, shader, planes);
}
template <class Shader>
MIDGE_INLINE void drawAffine(const Target& target, const WideTriangle& triangle, const Shader& shader,
                             const ValuePlane (&planes)[Shader::kValues]) {
  AffineRuns<Shader> runs;
  runs.shader = shader;
  for (int i = 0; i < Shader::kValues; ++i) runs.planes[i] = planes[i];
  drawRuns(target, triangle, planes[0], runs);
}

struct FlatRuns final : RunShader {
  uint32_t pixel = 0;

  void shade(const Row& row, int32_t /*y*/, int32_t from, int32_t to) const override {
    fillPixels(row.colors() + from, to - from, pixel);
  }
};

template <class Triangle>
void paintRamp(Paint& paint, const Triangle& triangle) {
  const auto& v = triangle.corners;
  const auto setup = setUp(paint.target, triangle);
  const ValuePlane level = setup.template fit<24>(v[0].level, v[1].level, v[2].level).plus(1U << 23);
  drawAffine(paint.target, triangle, RampShader{{}, paint.ramp}, {setup.depth(v), level});
}

MIDGE_INLINE Color colorOf(const Paint& paint, const ScreenVertex& vertex) { return paint.chunk.color(vertex.index); }
MIDGE_INLINE Color colorOf(const Paint& /*paint*/, const WideVertex& vertex) { return vertex.color; }

template <class Triangle>
void paintColors(Paint& paint, const Triangle& triangle) {
  const auto& v = triangle.corners;
  // Scaled so that the top 5 or 6 of 16 bits are the rounded channel.
  int32_t channels[3][3];
  for (int corner = 0; corner < 3; ++corner) {
    const Color color = colorOf(paint, v[corner]);
    const auto lit = [&](int i, uint32_t own, uint32_t full, uint32_t half) MIDGE_INLINE_LAMBDA {
      return asSigned((atMost(paint.color.channel(i, v[corner].level) * own >> 8, 255 * 256) * full >> 16) + half);
    };
    channels[0][corner] = lit(0, color.r, 63737, 1024);
    channels[1][corner] = lit(1, color.g, 64765, 512);
    channels[2][corner] = lit(2, color.b, 63737, 1024);
  }
  const auto setup = setUp(paint.target, triangle);
  ValuePlane planes[4] = {setup.depth(v)};
  for (int i = 0; i < 3; ++i) planes[i + 1] = setup.template fit<16>(channels[i][0], channels[i][1], channels[i][2]);
  drawAffine(paint.target, triangle, ColorShader{{}, paint.target.swapShift}, planes);
}

MIDGE_NOINLINE void fillRamp(Paint& paint) {
  const uint32_t swapShift = paint.target.swapShift;
  // Level 255 is the last entry, so that a face in full light matches its flat neighbour.
  LitColor ramp = paint.color;
  for (uint32_t& slope : ramp.slope565) slope = slope * 255 / (kRampSize - 1);
  for (uint16_t* entry = paint.ramp; entry != paint.ramp + kRampSize; entry = opaque(entry)) {
    *entry++ = static_cast<uint16_t>(ordered(ramp.pixel(0), swapShift));
    unrolled<3>([&](int i) MIDGE_INLINE_LAMBDA { ramp.base565[i] += ramp.slope565[i]; });
  }
}

MIDGE_NOINLINE void bindTexture(Paint& paint, const MeshHeader& header) {
  const Texture& texture = *paint.texture;
  const auto scaleFor = [&header](uint32_t side) { return side > 1 ? 0x1'0000U >> header.uvFractionBits : 0; };
  paint.grid = TexelGrid::of(texture.width, texture.height);
  paint.uvScale[0] = scaleFor(texture.width);
  paint.uvScale[1] = scaleFor(texture.height);
  paint.uvFractionBits = header.uvFractionBits;

  const LitColor& c = paint.color;
  const bool isWhite =
      c.base[0] == c.base[1] && c.base[1] == c.base[2] && c.slope[0] == c.slope[1] && c.slope[1] == c.slope[2];
  paint.painters = isWhite && !c.saturates && !paint.hasColors && !texture.cutOut ? texture.painters->white
                                                                                  : texture.painters->tinted;
}

}  // namespace

constexpr LightColors kNoLight = [] {
  LightColors unlit{};
  for (uint32_t& channel : unlit.ambient) channel = 256;
  return unlit;
}();

const Painters kSmoothPainters = {paintRamp<SmallTriangle>, paintRamp<WideTriangle>};
const Painters kColorPainters = {paintColors<SmallTriangle>, paintColors<WideTriangle>};

void paintFlat(Paint& paint, const SmallQuad& quad) {
  trace(paint.target, quad);
  const auto& v = quad.corners;
  const auto& d = quad.depths;
  const ValuePlane depth = SmallSetup(v[0], v[2], v[1], v[3]).risingDepth(d[0], d[2] - d[0], d[3] - d[1]);
  drawSpans(paint.target, quad, FlatShader{{}, opaque(quad.pixel * 0x1'0001U)}, {depth});
}

void paintFlat(Paint& paint, const WideTriangle& triangle) {
  FlatRuns runs;
  runs.pixel = triangle.pixel;
  drawRuns(paint.target, triangle, WideSetup(triangle.corners).depth(triangle.corners), runs);
}

void paintInOneColor(Paint& paint, const SmallTriangle& triangle, uint32_t pixel) {
  const auto& [a, b, c] = triangle.corners;
  SmallQuad quad{triangle, {{a.x, a.y}, {b.x, b.y}, {c.x, c.y}, {a.x, a.y}}, {a.depth, b.depth, c.depth, a.depth}};
  quad.pixel = static_cast<uint16_t>(ordered(pixel, paint.target.swapShift));
  paintFlat(paint, quad);
}

void paintInOneColor(Paint& paint, const WideTriangle& triangle, uint32_t pixel) {
  WideTriangle flat = triangle;
  flat.pixel = static_cast<uint16_t>(ordered(pixel, paint.target.swapShift));
  paintFlat(paint, flat);
}

MIDGE_COLD LightColors::LightColors(const Light& light) {
  const auto fill = [](uint32_t(&channels)[3], float strength, Color color) {
    const uint32_t strengthQ8 = wrapping(roundedHalf(strength * 512));
    channels[0] = (strengthQ8 * color.r + 127) / 255;
    channels[1] = (strengthQ8 * color.g + 127) / 255;
    channels[2] = (strengthQ8 * color.b + 127) / 255;
  };
  fill(ambient, light.ambient, light.ambientColor);
  fill(diffuse, light.diffuse, light.diffuseColor);
}

MIDGE_INLINE void LitColor::set(Color color, const LightColors& light) {
  const uint32_t channels[3] = {color.r, color.g, color.b};
  uint32_t brightest = 0;
  unrolled<3>([&](int i) MIDGE_INLINE_LAMBDA {
    base[i] = channels[i] * 257 * light.ambient[i] >> 8;
    slope[i] = (channels[i] * 258 * light.diffuse[i] + 0x8000) >> 16;
    base565[i] = base[i] * (i == 1 ? 63 : 31) + 0x8000;
    slope565[i] = slope[i] * (i == 1 ? 63 : 31);
    brightest = greater(brightest, channel(i, 255));
  });
  saturates = brightest > 0x1'0000 + 400;  // Below that, rounding still gives a channel's highest value.
}

void Paint::bind(const Mesh& mesh, uint32_t chunkIndex, Color tint, bool isUnlit, const LightColors& light) {
  chunk = mesh.chunkView(chunkIndex);
  const SubMesh& part = mesh.subMesh(chunk.chunk().subMesh);
  if (&part == boundPart && &mesh == boundMesh && tint == boundTint && isUnlit == boundUnlit) return;
  boundMesh = &mesh;
  boundPart = &part;
  boundTint = tint;
  boundUnlit = isUnlit;

  SurfaceLook look(mesh, part, isUnlit ? Shading::kUnlit : SurfaceLook::shadingOf(mesh, part));
  look.color = look.color * tint;
  use(look, mesh.header(), mesh.painters(), look.shading == Shading::kUnlit ? kNoLight : light);
}

MIDGE_NOINLINE void Paint::use(const SurfaceLook& look, const MeshHeader& header, const MeshPainters& available,
                               const LightColors& light) {
  const Color own = look.color;
  shading = look.shading;
  twoSided = look.twoSided;
  hasColors = look.hasColors;
  texture = look.texture;
  color.set(own, light);
  quadPainter = nullptr;
  faceColor = nullptr;
  namesCorners = false;
  if (texture != nullptr) {
    bindTexture(*this, header);
  } else if (hasColors) {
    painters = *available.colors;
  } else if (shading == Shading::kSmooth) {
    painters = *available.smooth;
    const uint32_t key = 1U << 24 | uint32_t{own.r} << 16 | uint32_t{own.g} << 8 | own.b;
    if (key != rampKey) fillRamp(*this);
    rampKey = key;
  } else {
    painters = {nullptr, paintFlat};
    quadPainter = paintFlat;
  }
}

WideVertex Paint::widened(const ScreenVertex& vertex) const {
  const LatticeUV uv = texture != nullptr ? chunk.uv(vertex.index) : LatticeUV{0, 0};
  return {vertex.x,    vertex.y,  vertex.depth << 14 | 1 << 13,
          uv.u << 8,   uv.v << 8, hasColors ? chunk.color(vertex.index) : Color::white(),
          vertex.level};
}

void Paint::paintAsWide(const SmallTriangle& triangle) {
  const auto& v = triangle.corners;
  painters.wide(*this, {triangle, {widened(v[0]), widened(v[1]), widened(v[2])}});
}

}  // namespace midge::detail
