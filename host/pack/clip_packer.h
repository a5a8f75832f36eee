// Clips to quantised tracks.
#pragma once

#include <vector>

#include "import/rig.h"
#include "pack/byte_writer.h"

namespace midge::host {

class ClipPacker {
 public:
  /// `size` is the model's, which sets how exact positions have to be.
  ClipPacker(const Rig& rig, float size);

  /// Writes the tracks, without the keys that add nothing. The record has no name yet.
  ClipRecord write(const Clip& clip, ByteWriter& out) const;

 private:
  float toleranceOf(const Track& track) const;

  const Rig& rig_;
  float size_;
  std::vector<Transform> world_;
};

}  // namespace midge::host
