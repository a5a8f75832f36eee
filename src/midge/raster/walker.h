// The one polygon walker, which every shader shares.
#pragma once

#include "midge/raster/triangle.h"

namespace midge::detail {

// Each writes a polygon's spans into the target's rows. Those of a wide one are cut to the sides of the frame.
void trace(const Target& target, const SmallTriangle& triangle);
void trace(const Target& target, const SmallQuad& quad);
void trace(const Target& target, const WideTriangle& triangle);
void trace(const Target& target, const WideQuad& quad);

}  // namespace midge::detail
