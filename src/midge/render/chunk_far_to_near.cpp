// The part of ChunkDrawer for translucent chunks.
#include "midge/base/tuned.h"

#include "midge/render/chunk_drawer.h"

namespace midge::detail {

void ChunkDrawer::drawFarToNear(const Pose& pose) {
  // Nothing is carried, as a later band may have to draw other things between these faces.
  const CarryPool keptPool = pool;
  const int32_t keptEndRow = endRow;
  pool.reset(nullptr, 0);
  endRow = dueRow = paint.target.bottom;
  begin(pose, paint.target.top);
  isClear_ = false;

  // Each is a distance in its upper bits and a face's number in the lowest seven.
  uint32_t keys[kMaxChunkFaces];
  uint32_t count = 0;
  FaceReader reader = paint.chunk.faces();
  for (uint32_t number = 0; number < paint.chunk.chunk().faceCount; ++number) {
    reader.advance();
    const uint32_t corners[3] = {reader.a, reader.b, reader.c};
    Face& face = facing_[number];
    face.set(reader.a, reader.b, reader.c, number);
    if (!needsClipping(face)) {
      const auto [top, bottom] = rowsOf(face);
      if (bottom <= fromRow_ || top >= endRow || !turnToShow(face)) continue;
    }
    uint32_t sum = 0;
    for (const uint32_t corner : corners) {
      const LatticePoint p = paint.chunk.latticePoint(paint.chunk.positionOf(corner));
      sum += wrapping(greater<int32_t>(pose.clip(2, p.x, p.y, p.z), 0));
    }
    const uint32_t key = sum / kMaxChunkFaces * kMaxChunkFaces + (kMaxChunkFaces - 1 - number);
    uint32_t at = count++;
    for (; at != 0 && key > keys[at - 1]; --at) keys[at] = keys[at - 1];
    keys[at] = key;
  }
  for (uint32_t i = 0; i < count; ++i) {
    const Face& face = facing_[kMaxChunkFaces - 1 - keys[i] % kMaxChunkFaces];
    needsClipping(face) ? drawClipped(face) : drawShaded(&face, &face + 1);
  }
  pool = keptPool;
  endRow = keptEndRow;
}

}  // namespace midge::detail
