// The part of ChunkDrawer for wireframes.
#define MIDGE_SMALL_CODE
#include "midge/base/tuned.h"

#include "midge/raster/varyings.h"
#include "midge/render/chunk_drawer.h"

namespace midge::detail {
namespace {

/// A bit for each edge of the face that a corner of its polygon lies on.
uint32_t edgesAt(const WideVertex& corner) {
  constexpr int32_t kRounding = 8;
  return (corner.u == 0 ? 1U : 0U) | (corner.v == 0 ? 2U : 0U) |
         (corner.u + corner.v >= kWholeWeight - kRounding ? 4U : 0U);
}

}  // namespace

void ChunkDrawer::drawEdges(const Pose& pose, EdgePainter painter) {
  begin(pose, paint.target.top);
  ClipVertex* polygon = clipper_.polygon();
  FaceReader reader = paint.chunk.faces();
  for (uint32_t number = 0; number < paint.chunk.chunk().faceCount; ++number) {
    reader.advance();
    Face face;
    face.set(reader.a, reader.b, reader.c, number);
    int count = 3;
    if (needsClipping(face)) {
      if ((outcodes_[face.a] & outcodes_[face.b] & outcodes_[face.c]) != 0) continue;
      uint32_t pixel;
      count = clip(face, pixel);
    } else {
      // An edge lights the pixels that it passes through, which may be a row outside the face's own.
      const auto [top, bottom] = rowsOf(face);
      if (bottom < paint.target.top || top > paint.target.bottom) continue;
      if (Face turned = face; !paint.twoSided && !turnToShow(turned)) continue;
      WideVertex corners[3];
      widen(face, corners);
      for (int i = 0; i < 3; ++i) polygon[i].vertex = corners[i];
    }
    int64_t area = 0;
    for (int i = 2; i < count; ++i)
      area += doubleArea<int64_t>(polygon[0].vertex, polygon[i - 1].vertex, polygon[i].vertex);
    if (!paint.twoSided && (area > 0) != ((pose.flags & Pose::kMirrored) != 0)) continue;
    ++trianglesDrawn;
    for (int i = 0, before = count - 1; i < count; before = i++) {
      const WideVertex& from = polygon[before].vertex;
      const WideVertex& to = polygon[i].vertex;
      if ((edgesAt(from) & edgesAt(to)) != 0) painter(paint, from, to);
    }
  }
}

}  // namespace midge::detail
