#include "midge/base/tuned.h"

#include "midge/raster/varyings.h"

#include "midge/raster/perspective_values.h"

namespace midge::detail {
namespace {

MIDGE_INLINE int32_t rise(const Varyings& varyings, int corner, int value) {
  return asSigned(wrapping(varyings.corners[corner][value]) - wrapping(varyings.corners[0][value]));
}

/// Whether any pixel of a piece passes the depth test.
MIDGE_INLINE bool shows(const uint16_t* depths, const uint16_t* end, uint32_t depth, uint32_t step) {
  for (; depths != end; ++depths, depth += step) {
    if (depth >> 16 >= *depths) return true;
  }
  return false;
}

}  // namespace

PerspectiveValues::PerspectiveValues(const WideSetup& setup, const WideVertex (&v)[3], const Varyings& varyings,
                                     int count, bool perspective) {
  int nearest = v[1].depthQ14 > v[0].depthQ14 ? 1 : 0;
  if (v[2].depthQ14 > v[nearest].depthQ14) nearest = 2;
  const int32_t shift = 30 - bitWidth(wrapping(v[nearest].depthQ14) | 1U);
  int32_t q[3];
  for (int i = 0; i < 3; ++i) q[i] = perspective ? v[i].depthQ14 << shift : 1 << 29;
  map.q = setup.through(q[0], q[1], q[2]);
  const auto valueAt = [&varyings](const WideVertex& corner, int i) MIDGE_INLINE_LAMBDA {
    return wrapping(varyings.corners[0][i]) +
           weighted(rise(varyings, 1, i), rise(varyings, 2, i), corner.u, corner.v, 24);
  };
  for (int i = 0; i < count; ++i) origin_[i] = valueAt(v[nearest], i);
  for (int side = 0; side < 2; ++side) {
    const int other = (nearest + 1 + side) % 3;
    map.timesQ[side] = setup.through(other == 0 ? q[0] : 0, other == 1 ? q[1] : 0, other == 2 ? q[2] : 0);
    for (int i = 0; i < count; ++i) rises_[i][side] = asSigned(valueAt(v[other], i) - origin_[i]);
  }
}

ValuePlane biased(const ValuePlane& depth, int32_t nearest, int32_t farthest, int32_t steps) {
  // What rounding the corners to sixteenths of a pixel, and their depths to 13 bits, can do.
  const int32_t slope = magnitude(asSigned(depth.perColumn) >> 16) + magnitude(asSigned(depth.perRow) >> 16);
  const int32_t step = 3 + nearest / 2048 + slope / 8;
  constexpr int32_t kRoom = kDepthBias / 2;
  return depth.plus(wrapping(within<int32_t>(steps * step, -farthest - kRoom, kDepthRange + kRoom - nearest)) << 16);
}

void fitVaryings(const Target& target, const SmallTriangle& triangle, const Varyings& varyings, int count,
                 ValuePlane* planes) {
  trace(target, triangle);
  const auto& v = triangle.corners;
  const SmallSetup setup(v);
  planes[0] = setup.depth(v);
  if (MIDGE_UNLIKELY(varyings.depthBias != 0)) {
    planes[0] = biased(planes[0], greater(greater(v[0].depth, v[1].depth), v[2].depth),
                       lesser(lesser(v[0].depth, v[1].depth), v[2].depth), varyings.depthBias);
  }
  const SmallSetup::Weights weights = setup.weights();
  for (int i = 0; i < count; ++i)
    planes[i + 1] =
        setup.through(weights, wrapping(varyings.corners[0][i]), rise(varyings, 1, i), rise(varyings, 2, i));
}

WideTriangle asWide(const SmallTriangle& triangle) {
  WideTriangle wide{triangle, {}};
  for (int i = 0; i < 3; ++i) {
    const ScreenVertex& v = triangle.corners[i];
    wide.corners[i] = {v.x, v.y, v.depth << 14 | 1 << 13, i == 1 ? kWholeWeight : 0, i == 2 ? kWholeWeight : 0, {}, 0};
  }
  return wide;
}

void drawPieces(const Target& target, const WideTriangle& triangle, const Varyings& varyings,
                const PieceShader& shader) {
  const auto& v = triangle.corners;
  const WideSetup setup(v);
  ValuePlane depth = setup.depth(v);
  if (varyings.depthBias != 0) {
    depth = biased(depth, greater(greater(v[0].depthQ14, v[1].depthQ14), v[2].depthQ14) >> 14,
                   lesser(lesser(v[0].depthQ14, v[1].depthQ14), v[2].depthQ14) >> 14, varyings.depthBias);
  }
  const PerspectiveValues values(setup, v, varyings, shader.count, target.perspective);
  trace(target, triangle);
  Piece piece;
  piece.swapShift = target.swapShift;
  piece.steps[0] = depth.perColumn;
  for (int32_t y = triangle.top; y < lesser<int32_t>(triangle.bottom, target.bottom); ++y) {
    const Row& row = target.row(y);
    if (row.from() >= row.to()) continue;
    piece.row = &row;
    piece.y = y;
    const int32_t length = lesser(values.map.pieceLength(row, y), shader.longest);
    PerspectiveMap::Ratios here{};
    bool hasHere = false;
    for (piece.from = row.from(); piece.from < row.to(); piece.from = piece.to) {
      piece.to = lesser((piece.from | (length - 1)) + 1, row.to());
      piece.values[0] = depth.at(piece.from, y);
      if (shader.depthUse != DepthUse::kNone &&
          !shows(row.depths + piece.from, row.depths + piece.to, piece.values[0], depth.perColumn)) {
        hasHere = false;
        continue;
      }
      if (!hasHere) here = values.map.ratiosAt(piece.from, y);
      hasHere = true;
      const int32_t stop = lesser(piece.to, row.to() - 1);  // q may be zero just past the span.
      // A piece of one pixel has no step of its own, but its texture's level needs one.
      const int32_t probe =
          stop == piece.from && shader.needsRowSteps ? stop + (asSigned(values.map.q.perColumn) < 0 ? -1 : 1) : stop;
      const PerspectiveMap::Ratios there = values.map.ratiosAt(probe, y);
      const int32_t distance = greater<int32_t>(stop - piece.from, 1);
      const int32_t stepB = (there.uv[0] - here.uv[0]) / distance;
      const int32_t stepC = (there.uv[1] - here.uv[1]) / distance;
      for (int i = 0; i < shader.count; ++i) {
        piece.values[i + 1] = values.at(i, here.uv[0], here.uv[1]);
        piece.steps[i + 1] = values.gain(i, stepB, stepC);
      }
      if (shader.needsRowSteps) {
        const PerspectiveMap::Ratios next =
            values.map.ratiosAt(piece.from, y + (asSigned(values.map.q.perRow) < 0 ? -1 : 1));
        for (int i = 0; i < 2; ++i)
          piece.rowSteps[i] = asSigned(values.gain(i, next.uv[0] - here.uv[0], next.uv[1] - here.uv[1]));
      }
      shader.draw(shader.shader, piece);
      here = there;
    }
  }
}

}  // namespace midge::detail
