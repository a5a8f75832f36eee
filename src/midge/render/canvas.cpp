#include "midge/base/tuned.h"

#include "midge/render/canvas.h"

#include "midge/raster/fill.h"

namespace midge::detail {

void Canvas::widenCleared(int32_t left, int32_t right, int32_t bottom) {
  // In strips wide enough to be worth a call for each row.
  constexpr int32_t kStrip = 16;
  const Target& target = chunks.paint.target;
  left = greater(left & -kStrip, target.left);
  right = lesser((right + kStrip - 1) & -kStrip, target.right);
  if (clearedBottom_ <= target.top) {
    clearedBottom_ = target.top;
  } else {
    left = lesser(left, clearedLeft_);
    right = greater(right, clearedRight_);
  }
  const auto clear = [&target](int32_t fromX, int32_t toX, int32_t fromY, int32_t toY) {
    if (fromX >= toX || fromY >= toY) return;
    for (const Row *row = &target.row(fromY), *end = &target.row(toY); row != end; ++row)
      fillPixels(row->depths + fromX, toX - fromX, 0);
  };
  clear(left, clearedLeft_, target.top, clearedBottom_);
  clear(clearedRight_, right, target.top, clearedBottom_);
  clear(left, right, clearedBottom_, bottom);
  clearedLeft_ = left;
  clearedRight_ = right;
  clearedBottom_ = greater(clearedBottom_, bottom);
}

void Canvas::viewSource(const Mesh& mesh, uint32_t chunk, bool needsShape) {
  chunks.paint.chunk = mesh.source()->view(chunk, submissions->chunkScratch[worker], needsShape);
}

}  // namespace midge::detail
