// For painters that work with Paint::namesCorners.
#pragma once

#include "midge/mesh/format.h"
#include "midge/raster/triangle.h"

namespace midge::detail {

/// The face that a polygon is, or was cut from. Its vertices are counter-clockwise as it is seen.
struct NamedFace {
  uint32_t vertices[3];
  uint32_t numberAndSide;

  MIDGE_INLINE explicit NamedFace(const SmallTriangle& t)
      : vertices{t.corners[0].index, t.corners[1].index, t.corners[2].index}, numberAndSide(t.pixel) {}
  MIDGE_INLINE explicit NamedFace(const WideTriangle& t)
      : vertices{t.corners[0].color.r, t.corners[0].color.g, t.corners[0].color.b}, numberAndSide(t.pixel) {}
  MIDGE_INLINE NamedFace(uint32_t a, uint32_t b, uint32_t c, uint32_t face) : vertices{a, b, c}, numberAndSide(face) {}

  MIDGE_INLINE uint32_t number() const { return numberAndSide % kMaxChunkFaces; }
  MIDGE_INLINE bool isBack() const { return numberAndSide >= kMaxChunkFaces; }
};

}  // namespace midge::detail
