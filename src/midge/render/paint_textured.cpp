// The painters of textured triangles, which only a program with a texture links.
#include "midge/base/tuned.h"

#include "midge/raster/runs.h"
#include "midge/raster/varyings.h"
#include "midge/render/paint.h"

namespace midge::detail {
namespace {

template <int kBits>
MIDGE_INLINE Sampler<kBits> samplerOf(const Paint& paint) {
  return {paint.texture->texels, paint.texture->palette, paint.grid};
}

/// White light in 256ths, raised so that dropping three bits rounds it.
MIDGE_INLINE int32_t whiteLight(const Paint& paint, uint32_t level) {
  return asSigned(paint.color.channel(0, level) >> 8) + 4;
}

template <class Setup, class Vertex>
MIDGE_INLINE ValuePlane whiteLightPlane(const Paint& paint, const Setup& setup, const Vertex (&v)[3]) {
  return setup.template fit<23>(whiteLight(paint, v[0].level), whiteLight(paint, v[1].level),
                                whiteLight(paint, v[2].level));
}

MIDGE_NOINLINE void fitPerspective(const Paint& paint, const WideSetup& setup, const WideVertex (&v)[3],
                                   PerspectiveMap& map) {
  // Coordinates are measured from the nearest corner, so that their error grows with distance, where it shows least.
  const WideVertex* nearest = &v[0];
  for (const WideVertex& corner : v) nearest = corner.depthQ14 > nearest->depthQ14 ? &corner : nearest;
  const int32_t unitBits = asSigned(paint.uvFractionBits) + 8;
  uint32_t reach = 1U << (unitBits - 6);
  for (const WideVertex& corner : v)
    reach |= wrapping(magnitude(corner.u - nearest->u) | magnitude(corner.v - nearest->v));
  const int32_t reachBits = bitWidth(reach);
  const int32_t depthShift = 30 - bitWidth(wrapping(nearest->depthQ14) | 1U);

  int32_t values[3][3];
  for (int i = 0; i < 3; ++i) {
    const int32_t weight = paint.target.perspective ? v[i].depthQ14 << depthShift : 1 << 29;
    const int32_t twice = opaque(weight * 2);
    values[0][i] = highProduct(shiftLeft(v[i].u - nearest->u, 31 - reachBits), twice);
    values[1][i] = highProduct(shiftLeft(v[i].v - nearest->v, 31 - reachBits), twice);
    values[2][i] = weight;
  }
  for (int i = 0; i < 3; ++i) (i < 2 ? map.timesQ[i] : map.q) = setup.through(values[i][0], values[i][1], values[i][2]);
  for (int i = 0; i < 2; ++i) {
    map.origin[i] = wrapping(i == 0 ? nearest->u : nearest->v) * (paint.uvScale[i] << 8);
    map.scale[i] = paint.uvScale[i] != 0 ? 1U << (reachBits + 6 - unitBits) : 0;
  }
}

/// The shader and the planes of its light must be set.
template <class Shader>
MIDGE_INLINE void paintRuns(const Paint& paint, const WideSetup& setup, const WideTriangle& triangle,
                            PerspectiveRuns<Shader>& runs) {
  fitPerspective(paint, setup, triangle.corners, runs.map);
  drawRuns(paint.target, triangle, setup.depth(triangle.corners), runs);
}

struct UVPlanes {
  ValuePlane u;
  ValuePlane v;
};

MIDGE_INLINE UVPlanes fitUVs(const Paint& paint, const SmallSetup& setup, const ScreenVertex (&v)[3]) {
  const auto [first, rises] = paint.chunk.uvsOf(v[0].index, v[1].index, v[2].index);
  return {setup.rising<16>(first.u, rises[0].u, rises[1].u).times(paint.uvScale[0]),
          setup.rising<16>(first.v, rises[0].v, rises[1].v).times(paint.uvScale[1])};
}

template <int kBits>
void paintWhiteSmall(Paint& paint, const SmallTriangle& triangle) {
  trace(paint.target, triangle);  // First, while few values are live.
  const auto& v = triangle.corners;
  if (MIDGE_UNLIKELY(needsPerspective(v))) return paint.paintAsWide(triangle);
  const SmallSetup setup(v);
  const ValuePlane depth = setup.depth(v);
  const ValuePlane light = setup.fit<15>(v[0].level, v[1].level, v[2].level)
                               .times(paint.color.slope[0])
                               .plus((paint.color.base[0] + 1024) << 15);
  const UVPlanes uv = fitUVs(paint, setup, v);
  drawSpans(paint.target, triangle, DimmedTexelShader<kBits>{{}, samplerOf<kBits>(paint), paint.target.swapShift},
            {depth, uv.u, uv.v, light});
}

MIDGE_NOINLINE void lightPalette(Paint& paint, uint32_t thirtySeconds) {
  const Texture& texture = *paint.texture;
  const uint32_t key = uint32_t{texture.paletteSize} << 8 | thirtySeconds;
  if (paint.litPaletteSource == texture.palette && paint.litPaletteKey == key) return;
  paint.litPaletteSource = texture.palette;
  paint.litPaletteKey = key;
  for (uint32_t i = 0; i < texture.paletteSize; ++i) {
    paint.litPalette[i] =
        static_cast<uint16_t>(dimmed<uint32_t>(texture.palette[i], thirtySeconds, paint.target.swapShift));
  }
}

template <int kBits>
void paintWhiteWide(Paint& paint, const WideTriangle& triangle) {
  const auto& v = triangle.corners;
  const WideSetup setup(v);
  if constexpr (kBits < 16) {
    if (v[0].level == v[1].level && v[1].level == v[2].level && paint.texture->paletteSize <= Paint::kLitPaletteSize) {
      lightPalette(paint, wrapping(whiteLight(paint, v[0].level)) >> 3);
      PerspectiveRuns<TexelShader<kBits>> runs;
      runs.shader = {{}, {paint.texture->texels, paint.litPalette, paint.grid}};
      return paintRuns(paint, setup, triangle, runs);
    }
  }
  PerspectiveRuns<DimmedTexelShader<kBits>> runs;
  runs.shader = {{}, samplerOf<kBits>(paint), paint.target.swapShift};
  runs.planes[3] = whiteLightPlane(paint, setup, v);
  paintRuns(paint, setup, triangle, runs);
}

/// One channel of the light on a vertex of this colour, with 2^16 as full, raised so that dropping 8 bits rounds it.
MIDGE_INLINE int32_t tintedLight(const Paint& paint, int channel, uint32_t level, uint32_t own) {
  return asSigned(paint.color.channel(channel, level) * own / 255) + 128;
}

template <int kBits>
void paintTintedWide(Paint& paint, const WideTriangle& triangle) {
  const auto& v = triangle.corners;
  const WideSetup setup(v);
  PerspectiveRuns<TintedTexelShader<kBits>, true> runs;
  for (int i = 0; i < 3; ++i) {
    int32_t light[3];
    for (int corner = 0; corner < 3; ++corner)
      light[corner] = tintedLight(paint, i, v[corner].level, v[corner].color[i]);
    runs.planes[3 + i] = setup.fit<12>(light[0], light[1], light[2]);
  }
  const uint32_t hole = holeOf(*paint.texture);
  runs.target = &paint.target;
  runs.shader = {samplerOf<kBits>(paint), paint.target.swapShift, hole};
  runs.planes[0] = setup.depth(v);
  fitPerspective(paint, setup, v, runs.map);
  // A hole must leave the depth behind it, so each pixel is tested as it is shaded.
  trace(paint.target, triangle);
  for (int32_t y = triangle.top; y < lesser<int32_t>(triangle.bottom, paint.target.bottom); ++y) {
    const Row& row = paint.target.row(y);
    if (row.from() < row.to()) runs.shade(row, y, row.from(), row.to());
  }
}

MIDGE_NOINLINE void fitTinted(const Paint& paint, const ScreenVertex (&v)[3], ValuePlane (&planes)[6]) {
  const SmallSetup setup(v);
  planes[0] = setup.depth(v);
  const UVPlanes uv = fitUVs(paint, setup, v);
  planes[1] = uv.u;
  planes[2] = uv.v;
  for (int i = 0; i < 3; ++i) {
    const auto at = [&](int corner) MIDGE_INLINE_LAMBDA {
      const uint32_t own = MIDGE_UNLIKELY(paint.hasColors) ? paint.chunk.color(v[corner].index)[i] : 255;
      return tintedLight(paint, i, v[corner].level, own) >> 4;
    };
    planes[3 + i] = setup.fit<16>(at(0), at(1), at(2));
  }
}

template <int kBits>
void paintTintedSmall(Paint& paint, const SmallTriangle& triangle) {
  if (MIDGE_UNLIKELY(needsPerspective(triangle.corners))) return paint.paintAsWide(triangle);
  ValuePlane planes[6];
  fitTinted(paint, triangle.corners, planes);
  trace(paint.target, triangle);
  const TintedTexelShader<kBits> shader{samplerOf<kBits>(paint), paint.target.swapShift, holeOf(*paint.texture)};
  drawSpans(paint.target, triangle, shader, planes);
}

template <int kBits>
constexpr TexturePainters kPainters = {{paintWhiteSmall<kBits>, paintWhiteWide<kBits>},
                                       {paintTintedSmall<kBits>, paintTintedWide<kBits>}};

}  // namespace

const TexturePainters kRgb565Painters = kPainters<16>;
const TexturePainters kPalette8Painters = kPainters<8>;
const TexturePainters kPalette4Painters = kPainters<4>;

}  // namespace midge::detail
