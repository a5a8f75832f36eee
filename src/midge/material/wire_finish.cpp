#include "midge/base/tuned.h"

#include "midge/material/blending.h"
#include "midge/raster/line.h"
#include "midge/render/blended_pass.h"

namespace midge::detail {
namespace {

/// So that a wireframe shows over the same mesh drawn solid.
constexpr int32_t kEdgeBias = 4;

struct OneColor : FragmentShader {
  static constexpr DepthUse kDepthUse = DepthUse::kTest;
  static constexpr int kValues = 1;
  uint32_t color;

  MIDGE_INLINE bool fragment(const uint32_t* /*values*/, int32_t /*x*/, int32_t /*y*/, uint32_t& pixel) const {
    pixel = color;
    return true;
  }
};

/// Vertices are rounded down, so one just inside a pixel would light the pixel before, outside its chunk's rectangle.
ScreenPoint insidePixel(const WideVertex& vertex) {
  const auto inside = [](int32_t value) { return static_cast<int16_t>((value & 15) == 0 ? value + 1 : value); };
  return {inside(vertex.x), inside(vertex.y)};
}

void paintEdge(Paint& paint, const WideVertex& from, const WideVertex& to) {
  LineSetup line;
  if (!line.traceLine(paint.target, insidePixel(from), insidePixel(to), 16)) return;
  const Surface& surface = *static_cast<const Surface*>(paint.context);
  ValuePlane planes[4];
  planes[0] = biased(line.depth(from.depthQ14, to.depthQ14), greater(from.depthQ14, to.depthQ14) >> 14,
                     lesser(from.depthQ14, to.depthQ14) >> 14, kEdgeBias + surface.material->depthBias());
  const Material& material = *surface.material;
  if (material.blend() == Blend::kOpaque && surface.fog == nullptr && !surface.dithers && !surface.look.hasColors)
    return drawSpans(paint.target, line.polygon(), OneColor{{}, surface.look.color.toRgb565()}, {planes[0]});

  const Shine even{{Shine::kFull, Shine::kFull, Shine::kFull}, {}};
  const uint32_t vertices[3] = {from.color.r, from.color.g, from.color.b};
  int32_t corners[3][SurfaceValues::kCount];
  for (int i = 0; i < (surface.look.hasColors ? 3 : 1); ++i)
    surface.toValues(even, surface.colorOf(vertices[i]), corners[i]);
  for (int i = 0; i < 3; ++i) {
    const auto quarterAt = [&](const WideVertex& end) {
      const int64_t rise =
          wideProduct(corners[1][i] - corners[0][i], end.u) + wideProduct(corners[2][i] - corners[0][i], end.v);
      return (corners[0][i] + static_cast<int32_t>(rise / kWholeWeight)) >> 2;
    };
    planes[1 + i] = surface.look.hasColors ? line.timesFour(quarterAt(from), quarterAt(to))
                                           : ValuePlane{wrapping(corners[0][i]), 0, 0};
  }
  drawSpans(paint.target, line.polygon(), ColoredFragments<Blending>(surface), planes);
}

void drawWire(Canvas& canvas, const Pose& pose) { canvas.chunks.drawEdges(pose, paintEdge); }

}  // namespace

const Finish kWireFinish = {nullptr, nullptr, nullptr, DepthUse::kTest, markBlended, drawWire};

}  // namespace midge::detail
