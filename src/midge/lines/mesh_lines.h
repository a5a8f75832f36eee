// Draws the lines and points of a submitted stream mesh, or of the props of a placement set.
#pragma once

#include "midge/raster/line_varyings.h"
#include "midge/render/extension.h"

namespace midge::detail {

struct Paint;

/// A Style that paints lines too, once it is bound to their chunk.
class LineStyle : public Style {
 public:
  virtual void paintLine(Paint& paint, const Target& target, const TracedLine& line, uint32_t a, uint32_t b) const = 0;

 protected:
  ~LineStyle() = default;
};

/// Has the lines of a Pose or PropField, if it has any, painted by `style`. It must be the last that was submitted.
void styleLines(Submissions& submissions, const void* poseOrField, const LineStyle& style, bool blends);

}  // namespace midge::detail
