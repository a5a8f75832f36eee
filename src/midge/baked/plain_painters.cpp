// A run is first filled with its texels as they are, and then multiplied by its light. The
// lightmap is read only at the ends of cells, which are shorter where the light changes quickly.
#include "midge/base/tuned.h"

#include "midge/baked/plain_painters.h"

#include <utility>

#include "midge/baked/run_light.h"
#include "midge/math/blend.h"
#include "midge/raster/perspective_values.h"
#include "midge/render/named_corners.h"

namespace midge::detail {
namespace {

constexpr int32_t kLongCell = 32;
constexpr int32_t kShortCell = 4;
/// A longer cell than the shortest is halved if its light changes by more than this, or it spans more of the lightmap.
constexpr int32_t kGentleChange = 1 << (BakedLight::kFullBits - 3);
constexpr int32_t kCellReach = 4 << 16;
/// A triangle that reaches fewer sixteenths of a pixel than this has its light read only at its corners.
constexpr int32_t kTinySpan = 8 * 16;
/// A stored UV gains this many bits, so that slopes keep their precision.
constexpr int32_t kUVGain = 14;

MIDGE_INLINE BakedLight tinted(const BakedChunk& chunk, BakedLight light) {
  if (chunk.isTinted)
    unrolled<3>([&](int i) MIDGE_INLINE_LAMBDA { light.rgb[i] = light.rgb[i] * chunk.tintQ8[i] >> 8; });
  return light;
}

template <int kBits>
MIDGE_INLINE Sampler<kBits> samplerOf(const BakedChunk& chunk) {
  return {chunk.texture->texels, chunk.texture->palette, chunk.grid};
}

template <int kBits>
MIDGE_INLINE void copyTexels(const BakedChunk& chunk, uint16_t* colors, int32_t count, const Cursor<3>& at) {
  shadeRun(TexelShader<kBits>{{}, samplerOf<kBits>(chunk)}, colors, count, at);
}

// How many values light comes from: a place in the lightmap, or its three channels with eight more bits.
constexpr int kInLightmap = 2;
constexpr int kAtVertices = 3;

/// Values 0 and 1 are the texture's coordinates, and the light's sources follow.
template <int kSources>
class BakedRuns final : public RunShader {
 public:
  BakedRuns(const Paint& paint, const WideSetup& setup, const WideTriangle& triangle, const Varyings& varyings)
      : chunk_(*static_cast<const BakedChunk*>(paint.context)),
        swapShift_(paint.target.swapShift),
        values_(setup, triangle.corners, varyings, 2 + kSources, paint.target.perspective) {}

  void shade(const Row& row, int32_t y, int32_t from, int32_t to) const override {
    // Cells count from the start of the span, so that a short one is one cell however it is cut into runs.
    const int32_t length = lesser(values_.map.pieceLength(row, y), kLongCell);
    const int32_t last = row.to() - 1;  // q may be zero just past it.
    int32_t next = from - ((from - (row.from() & ~1)) & (length - 1));
    LitRun run(row, y, from, swapShift_);
    Knot knots[2];
    Knot* left = &knots[0];
    Knot* right = &knots[1];
    find(greater(next, row.from()), y, *left);
    do {
      next += length;
      find(lesser(next, last), y, *right);
      fill(run, *left, *right, lesser(next, to));
      lightCell(run, *left, *right, lesser(next, to));
      std::swap(left, right);
    } while (next < to);
  }

 private:
  /// An end of a cell.
  struct Knot {
    int32_t x;
    BakedLight light;
    int32_t place[2];
    uint32_t uv[2];
  };

  MIDGE_NOINLINE void find(int32_t x, int32_t y, Knot& knot) const {
    knot.x = x;
    const PerspectiveMap::Ratios weights = values_.map.ratiosAt(x, y);
    const auto value = [&](int i) MIDGE_INLINE_LAMBDA { return values_.roughlyAt(i, weights); };
    unrolled<2>([&](int i) MIDGE_INLINE_LAMBDA { knot.uv[i] = value(i); });
    if constexpr (kSources == kInLightmap) {
      unrolled<2>([&](int i) MIDGE_INLINE_LAMBDA { knot.place[i] = chunk_.light.held(asSigned(value(2 + i)), i); });
      knot.light = tinted(chunk_, chunk_.light.at(knot.place[0], knot.place[1]));
    } else {
      for (int i = 0; i < 3; ++i) knot.light.rgb[i] = within<int32_t>(asSigned(value(2 + i)) >> 8, 0, 0xFFFF);
    }
  }

  MIDGE_INLINE void fill(const LitRun& run, const Knot& left, const Knot& right, int32_t end) const {
    uint16_t* const colors = run.colors + run.from;
    const int32_t count = end - run.from;
    if (chunk_.texture == nullptr) return fillPixels(colors, wrapping(count), 0xFFFF);
    const int32_t distance = greater<int32_t>(right.x - left.x, 1);
    Cursor<3> at;
    at.set(0, 0, 0);
    unrolled<2>([&](int i) MIDGE_INLINE_LAMBDA {
      const uint32_t step = wrapping(asSigned(right.uv[i] - left.uv[i]) / distance) * chunk_.uvScale[i];
      at.set(i + 1, left.uv[i] * chunk_.uvScale[i] + step * wrapping(run.from - left.x), step);
    });
    if (chunk_.texture->format == TexelFormat::kPalette8) return copyTexels<8>(chunk_, colors, count, at);
    chunk_.texture->format == TexelFormat::kRgb565 ? copyTexels<16>(chunk_, colors, count, at)
                                                   : copyTexels<4>(chunk_, colors, count, at);
  }

  /// Whether the light between two knots can be taken to be linear.
  MIDGE_INLINE static bool isEven(const Knot& a, const Knot& b) {
    const auto change = [&](int i)
                            MIDGE_INLINE_LAMBDA { return wrapping(a.light.rgb[i] - b.light.rgb[i] + kGentleChange); };
    const auto reach = [&](int i) MIDGE_INLINE_LAMBDA { return wrapping(a.place[i] - b.place[i] + kCellReach); };
    return ((change(0) | change(1) | change(2)) < 2 * kGentleChange && (reach(0) | reach(1)) < 2 * kCellReach) ||
           b.x - a.x <= kShortCell;
  }

  /// Lights what is left of the run up to `end`.
  MIDGE_INLINE void lightCell(LitRun& run, const Knot& left, const Knot& right, int32_t end) const {
    if constexpr (kSources == kInLightmap) {
      if (MIDGE_UNLIKELY(!isEven(left, right))) return lightHalves(run, left, right, end);
    }
    run.light(left.light, left.x, right.light, right.x, end);
  }

  MIDGE_NOINLINE void lightHalves(LitRun& run, const Knot& left, const Knot& right, int32_t end) const {
    Knot middle;
    middle.x = (left.x + right.x + 2) >> 1 & ~1;
    for (int i = 0; i < 2; ++i)
      middle.place[i] = left.place[i] + (right.place[i] - left.place[i]) / (right.x - left.x) * (middle.x - left.x);
    middle.light = tinted(chunk_, chunk_.light.at(middle.place[0], middle.place[1]));
    if (run.from < middle.x) lightCell(run, left, middle, lesser(middle.x, end));
    if (run.from < end) lightCell(run, middle, right, end);
  }

  const BakedChunk& chunk_;
  uint32_t swapShift_;
  PerspectiveValues values_;
};

template <int kSources>
void paintRuns(Paint& paint, const WideTriangle& triangle, const NamedFace& face) {
  const BakedChunk& chunk = *static_cast<const BakedChunk*>(paint.context);
  int32_t values[3][2 + kSources];
  for (int corner = 0; corner < 3; ++corner) {
    const uint32_t vertex = face.vertices[corner];
    const LatticeUV uv = chunk.texture != nullptr ? paint.chunk.uv(vertex) : LatticeUV{0, 0};
    values[corner][0] = uv.u << kUVGain;
    values[corner][1] = uv.v << kUVGain;
    if constexpr (kSources == kInLightmap) {
      for (int i = 0; i < 2; ++i) values[corner][2 + i] = chunk.light.place(paint.chunk.lightmapUV(vertex), i);
    } else {
      const BakedLight light = tinted(chunk, chunk.light.atVertex(paint.chunk, vertex));
      for (int i = 0; i < 3; ++i) values[corner][2 + i] = light.rgb[i] << 8;
    }
  }
  const WideSetup setup(triangle.corners);
  drawRuns(paint.target, triangle, setup.depth(triangle.corners),
           BakedRuns<kSources>(paint, setup, triangle, {{values[0], values[1], values[2]}}));
}

template <class Triangle>
void paintByRuns(Paint& paint, const Triangle& triangle) {
  const bool hasTexels = static_cast<const BakedChunk*>(paint.context)->light.hasTexels();
  (hasTexels ? paintRuns<kInLightmap> : paintRuns<kAtVertices>)(paint, asWide(triangle), NamedFace(triangle));
}

/// Values 1 to 3 are red, green and blue, with as many of their top bits as RGB565 takes and room to round them.
struct DitheredColors : FragmentShader {
  static constexpr int kValues = 4;

  MIDGE_INLINE static bool fragment(const uint32_t* values, int32_t x, int32_t y, uint32_t& pixel) {
    const uint32_t dither = ditherAt(x, y) << 22;
    pixel = (values[1] + dither) >> 27 << 11 | (values[2] + (dither >> 1)) >> 26 << 5 | (values[3] + dither) >> 27;
    return true;
  }
};

void paintSmallColors(const Target& target, const SmallTriangle& triangle, const BakedLight (&lights)[3]) {
  trace(target, triangle);
  const SmallSetup setup(triangle.corners);
  ValuePlane planes[4] = {setup.depth(triangle.corners)};
  unrolled<3>([&](int i) MIDGE_INLINE_LAMBDA {
    const int32_t full = i == 1 ? 63 << 10 : 31 << 11;
    // The margins keep a value that strays past the corners' from wrapping round.
    const auto at = [&](int corner) MIDGE_INLINE_LAMBDA {
      return within<int32_t>(asSigned(wrapping(lights[corner].rgb[i]) * wrapping(full) >> BakedLight::kFullBits), 128,
                             full - 128);
    };
    planes[i + 1] = setup.fit<16>(at(0), at(1), at(2));
  });
  drawSpans(target, triangle, DitheredColors(), planes);
}

template <int kBits>
MIDGE_NOINLINE void drawLitTexels(const Paint& paint, const SmallTriangle& triangle, const ValuePlane (&planes)[6]) {
  const Sampler<kBits> sampler = samplerOf<kBits>(*static_cast<const BakedChunk*>(paint.context));
  drawSpans(paint.target, triangle, TintedTexelShader<kBits>{sampler, paint.target.swapShift, 0x1'0000}, planes);
}

void paintSmallTexels(const Paint& paint, const SmallTriangle& triangle, const BakedLight (&lights)[3]) {
  const BakedChunk& chunk = *static_cast<const BakedChunk*>(paint.context);
  const auto& v = triangle.corners;
  trace(paint.target, triangle);
  const SmallSetup setup(v);
  const LatticeUV uv[3] = {paint.chunk.uv(v[0].index), paint.chunk.uv(v[1].index), paint.chunk.uv(v[2].index)};
  ValuePlane planes[6] = {setup.depth(v), setup.fit<kUVGain>(uv[0].u, uv[1].u, uv[2].u).times(chunk.uvScale[0]),
                          setup.fit<kUVGain>(uv[0].v, uv[1].v, uv[2].v).times(chunk.uvScale[1])};
  for (int i = 0; i < 3; ++i) {
    planes[3 + i] =
        setup.fit<28 - BakedLight::kFullBits>(lights[0].rgb[i], lights[1].rgb[i], lights[2].rgb[i]).plus(1U << 20);
  }
  if (chunk.texture->format == TexelFormat::kPalette8) return drawLitTexels<8>(paint, triangle, planes);
  chunk.texture->format == TexelFormat::kRgb565 ? drawLitTexels<16>(paint, triangle, planes)
                                                : drawLitTexels<4>(paint, triangle, planes);
}

/// Light is taken at the corners, if that is where it is stored or the triangle is tiny.
void paintSmall(Paint& paint, const SmallTriangle& triangle) {
  const BakedChunk& chunk = *static_cast<const BakedChunk*>(paint.context);
  const auto& v = triangle.corners;
  if ((chunk.light.hasTexels() && spanOf(v) >= kTinySpan) || (paint.target.perspective && needsPerspective(v))) {
    return paintByRuns(paint, triangle);
  }
  BakedLight lights[3];
  for (int i = 0; i < 3; ++i) lights[i] = tinted(chunk, chunk.light.atVertex(paint.chunk, v[i].index));
  chunk.texture != nullptr ? paintSmallTexels(paint, triangle, lights)
                           : paintSmallColors(paint.target, triangle, lights);
}

}  // namespace

void BakedChunk::paintPlainly(Paint& paint, const SurfaceLook& look, const MeshHeader& header) {
  texture = look.texture;
  isTinted = look.color != Color::white();
  for (int i = 0; i < 3; ++i) tintQ8[i] = toQ8(look.color[i]);
  if (texture != nullptr) {
    grid = TexelGrid::of(texture->width, texture->height);
    const uint32_t scale = 1U << (32 - kUVGain - header.uvFractionBits);
    uvScale[0] = texture->width > 1 ? scale : 0;
    uvScale[1] = texture->height > 1 ? scale : 0;
  }
  paint.takeOver({paintSmall, paintByRuns<WideTriangle>}, this, look.twoSided);
}

}  // namespace midge::detail
