// The part of ChunkDrawer for the few faces that are large, or cross a side of the frame or a clip plane.
#define MIDGE_SMALL_CODE
#include "midge/base/tuned.h"

#include <utility>

#include "midge/raster/varyings.h"
#include "midge/render/chunk_drawer.h"

namespace midge::detail {

uint32_t ChunkDrawer::pixelOf(const Face& face) {
  return paint.faceColor(paint, face.a, face.b, face.c, face.numberAndSide);
}

/// Gives a face's corners all their attributes, and returns its `pixel`.
uint32_t ChunkDrawer::widen(const Face& face, WideVertex (&wide)[3]) {
  ScreenVertex corners[3] = {vertices_[face.a], vertices_[face.b], vertices_[face.c]};
  lightCorners(face, corners);
  for (int i = 0; i < 3; ++i) {
    copyWords(wide[i], paint.widened(corners[i]));
    if (!isCompact_) wide[i].depthQ14 = depthsQ14_[corners[i].index];
  }
  if (paint.namesCorners) {
    wide[0].color = wide[1].color = wide[2].color = {face.a, face.b, face.c};
    wide[1].u = wide[2].v = kWholeWeight;
    return face.numberAndSide;
  }
  return paint.faceColor != nullptr ? pixelOf(face)
                                    : ordered(paint.color.pixel(corners[0].level), paint.target.swapShift);
}

void ChunkDrawer::drawWide(const Face& face) {
  WideVertex wide[3];
  const uint32_t pixel = widen(face, wide);
  emit(&wide[0], &wide[1], &wide[2], pixel);
}

/// Leaves what is in view of a face in the clipper's polygon, on the screen, and returns how many corners that has.
int ChunkDrawer::clip(const Face& face, uint32_t& pixel) {
  ClipVertex* polygon = clipper_.polygon();
  const uint32_t corners[3] = {face.a, face.b, face.c};
  WideVertex wide[3];
  pixel = widen(face, wide);
  for (int i = 0; i < 3; ++i) {
    const LatticePoint p = paint.chunk.latticePoint(paint.chunk.positionOf(corners[i]));
    polygon[i].point.x = pose_->clip(0, p.x, p.y, p.z);
    polygon[i].point.y = pose_->clip(1, p.x, p.y, p.z);
    polygon[i].point.w = pose_->clip(2, p.x, p.y, p.z);
    copyWords(polygon[i].vertex, wide[i]);
  }
  const int count = clipper_.clip(projection, outcodes_[face.a] | outcodes_[face.b] | outcodes_[face.c]);
  for (int i = 0; i < count; ++i)
    polygon[i].vertex.depthQ14 = projection.project(projection.inside(polygon[i].point), polygon[i].vertex);
  return count;
}

void ChunkDrawer::drawClipped(const Face& stored) {
  if ((outcodes_[stored.a] & outcodes_[stored.b] & outcodes_[stored.c]) != 0) return;
  ClipVertex* polygon = clipper_.polygon();
  const bool isMirrored = (pose_->flags & Pose::kMirrored) != 0;
  // Which side shows is known only after clipping, and decides the light, so each side takes a turn.
  for (int side = 0; side < (paint.twoSided ? 2 : 1); ++side) {
    const bool isBack = side != 0;
    // As `findFacing` would list it if this side showed.
    Face face = stored;
    if (isBack) face.numberAndSide += Face::kBack;
    if (isBack != isMirrored) std::swap(face.a, face.b);
    uint32_t pixel;
    const int count = clip(face, pixel);
    for (int i = 2; i < count; ++i) {
      if (doubleArea<int64_t>(polygon[0].vertex, polygon[i - 1].vertex, polygon[i].vertex) >= 0) continue;
      ++trianglesFacing;
      emit(&polygon[0].vertex, &polygon[i - 1].vertex, &polygon[i].vertex, pixel);
    }
  }
}

}  // namespace midge::detail
