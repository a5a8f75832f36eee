// Translucent things: drawn into each finished band, from far to near.
#pragma once

#include "midge/render/submissions.h"

namespace midge::detail {

/// Adds the pass to the frame, if it is not there yet, and marks a Pose, PropField or Drawable as having blended parts.
void markBlended(Submissions& submissions, const void* submitted);

}  // namespace midge::detail
