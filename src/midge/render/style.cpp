#include "midge/base/tuned.h"

#include "midge/render/gatherer.h"

namespace midge::detail {

void Style::list(Gatherer& gatherer, const Pose& pose, const Chunk& chunk, Part& part) const {
  part.traits = traitsOf(pose, chunk, part.id);
  const bool useCone = (part.traits & Part::kTwoSided) == 0 && gatherer.usesCones(pose);
  if ((part.traits & Part::kOmitted) != 0 || (useCone && pose.facesAway(chunk))) return;
  if ((part.traits & Part::kBlended) != 0)
    part.order = orderKey(pose.boxAround(chunk.corner, chunk.size).center[2], pose.exponent);
  if ((part.pixels.right - part.pixels.left) * (part.pixels.bottom - part.pixels.top) <= 128 * chunk.faceCount)
    part.traits &= ~Part::kCostly;
  gatherer.addNoted(part);
}

}  // namespace midge::detail
