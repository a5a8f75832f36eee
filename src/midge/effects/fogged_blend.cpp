#include "midge/base/tuned.h"

#include "midge/effects/fogged_blend.h"

#include "midge/render/fog_table.h"

namespace midge::detail {

uint32_t foggedOver(uint32_t under, uint32_t over, Blend blend, uint32_t alpha, const FogTable& fog, uint32_t depth) {
  const uint32_t amount = fog.amountAt(depth);
  // Added light fades out: what is beneath has the fog's colour already.
  return blend == Blend::kAlpha
             ? blendedOver(under, mixed(over, fog.pixel, amount * 32 / FogTable::kFull), blend, alpha)
             : blendedOver(under, over, blend, alpha * (FogTable::kFull - amount) / FogTable::kFull);
}

}  // namespace midge::detail
