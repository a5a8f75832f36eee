// What one worker draws with.
#pragma once

#include "midge/render/chunk_drawer.h"
#include "midge/render/submissions.h"

namespace midge::detail {

class Canvas {
 public:
  ChunkDrawer chunks;
  const Submissions* submissions = nullptr;
  DepthRange depthRange;
  int worker = 0;
  int32_t bandBottom = 0;        ///< Where the band in hand ends, without its margin.
  bool isDepthReadLater = true;  ///< In the blended pass: false for a part after which nothing in the band tests depth.

  Target& target() { return chunks.paint.target; }

  /// Depths are cleared only where they are needed. This clears what has not been of those under a rectangle, and
  /// returns whether some of its columns were new.
  MIDGE_INLINE bool clearDepths(const PixelRect& pixels) {
    const int32_t bottom = lesser<int32_t>(pixels.bottom, target().bottom);
    const bool isWider = pixels.left < clearedLeft_ || pixels.right > clearedRight_;
    if (isWider || bottom > clearedBottom_) widenCleared(pixels.left, pixels.right, bottom);
    return isWider;
  }
  /// Outside this, the target shows only the background.
  PixelRect cleared() const {
    return {static_cast<int16_t>(clearedLeft_), static_cast<int16_t>(clearedRight_),
            static_cast<int16_t>(chunks.paint.target.top), static_cast<int16_t>(clearedBottom_)};
  }

  /// Finds the pose of a part of the record at `offset`, and sets the projection for it.
  MIDGE_INLINE const Pose& poseOf(uint32_t offset, uint32_t part) {
    const Record& record = submissions->at(offset);
    const uint32_t placement = record.kind == Record::kField ? part / kMaxPropChunks : 0;
    if (pose_ != nullptr && poseRecord_ == offset && posePlacement_ == placement) return *pose_;
    poseRecord_ = offset;
    posePlacement_ = placement;
    if (record.kind == Record::kField) {
      record.field().pose(record.field().placements().placements[placement], placementPose_);
      pose_ = &placementPose_;
    } else {
      pose_ = &record.pose();
    }
    chunks.projection.set(*pose_, submissions->view, depthRange);
    return *pose_;
  }
  /// Call it after setting the projection for anything else.
  void forgetPose() { pose_ = nullptr; }

  /// Binds the paint to a chunk in its mesh's own look.
  MIDGE_INLINE void bindPlain(const Mesh& mesh, uint32_t chunk, Color tint, bool isUnlit, bool needsShape = true) {
    chunks.paint.bind(mesh, chunk, tint, isUnlit, submissions->light);
    if (MIDGE_UNLIKELY(mesh.source() != nullptr)) viewSource(mesh, chunk, needsShape);
  }
  MIDGE_INLINE void bindPlain(const Pose& pose, uint32_t chunk, bool needsShape = true) {
    bindPlain(*pose.mesh, chunk, pose.color, (pose.flags & Pose::kUnlit) != 0, needsShape);
  }
  /// Binds it to any chunk, with no colours or painters.
  void view(const Mesh& mesh, uint32_t chunk) {
    mesh.source() != nullptr ? viewSource(mesh, chunk, true) : void(chunks.paint.chunk = mesh.chunkView(chunk));
  }

 protected:
  int32_t clearedBottom_ = 0;

 private:
  void widenCleared(int32_t left, int32_t right, int32_t bottom);
  void viewSource(const Mesh& mesh, uint32_t chunk, bool needsShape);

  int32_t clearedLeft_ = 0;
  int32_t clearedRight_ = 0;

  // The object that the projection is set for.
  const Pose* pose_ = nullptr;
  uint32_t poseRecord_ = 0;
  uint32_t posePlacement_ = 0;
  Pose placementPose_;
};

}  // namespace midge::detail
