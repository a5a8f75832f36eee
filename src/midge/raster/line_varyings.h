// Lines and points with any number of values, as varyings.h draws triangles.
#pragma once

#include "midge/raster/line.h"
#include "midge/raster/varyings.h"

namespace midge::detail {

/// What is left of a line after clipping, traced into a target. A point has two equal ends.
struct TracedLine {
  LineSetup setup;
  int32_t depthsQ14[2];
  int32_t weights[2];  ///< At each end, that of the line's second vertex, of kWholeWeight.

  ValuePlane depth(int32_t bias) const;
};

/// With perspective. The values are those of the first two of `varyings.corners`.
void drawPieces(const Target& target, const TracedLine& line, const Varyings& varyings, const PieceShader& shader);
/// In one opaque colour, which is in the CPU's byte order.
void drawFlat(const Target& target, const TracedLine& line, uint32_t pixel, int32_t depthBias);

}  // namespace midge::detail
