// Reads clips where they lie.
#pragma once

#include "midge/asset/rig_format.h"

namespace midge::detail {

/// Moves every node and morph weight a `share` of the way to where the clip has it at `seconds`. What the clip does not
/// drive goes towards its default, as everything does if the clip is null. At a share of 1 the old values are not read.
void blendTowards(const RigHeader& rig, const ClipRecord* clip, float seconds, float share, NodePose* poses,
                  float* morphWeights);

}  // namespace midge::detail
