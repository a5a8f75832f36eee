// Translucent things: drawn into each finished band, from far to near.
#pragma once

#include "midge/render/submissions.h"

namespace midge::detail {

/// Adds the pass to the frame, if it is not there yet, and marks a Pose, PropField or Drawable as having blended parts.
void markBlended(Submissions& submissions, const void* submitted);

/// Only counts the pass, in a frame that has run out of room and may have blended things.
void reserveBlended(Submissions& submissions);

/// More blended things than the pass could queue, which keep their own order. The pass draws them among its parts.
class Interleaved {
 public:
  virtual void beginBand(Canvas& canvas) const = 0;
  /// Draws those of the band that are left and have at least this Part::order.
  virtual void drawDownTo(Canvas& canvas, uint32_t order) const = 0;

 protected:
  ~Interleaved() = default;
};

/// After `markBlended`, in a frame that still has room. A frame has only one: this returns the one that it replaces.
const Interleaved* interleave(Submissions& submissions, const Interleaved& things);

}  // namespace midge::detail
