#pragma once

#include "midge/raster/color_fragments.h"

namespace midge::detail {

struct FogTable;

uint32_t foggedOver(uint32_t under, uint32_t over, Blend blend, uint32_t alpha, const FogTable& fog, uint32_t depth);

/// `blendedOver` for what is drawn after the fog pass. `fog` may be null; `depth` is as it is stored.
MIDGE_INLINE uint32_t blendedOver(uint32_t under, uint32_t over, Blend blend, uint32_t alpha, const FogTable* fog,
                                  uint32_t depth) {
  return fog != nullptr ? foggedOver(under, over, blend, alpha, *fog, depth) : blendedOver(under, over, blend, alpha);
}

}  // namespace midge::detail
