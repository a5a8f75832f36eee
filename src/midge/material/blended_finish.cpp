#include "midge/base/tuned.h"

#include "midge/material/blending.h"
#include "midge/render/blended_pass.h"

namespace midge::detail {

const Finish kBlendedFinish = finishOf<Blending>(markBlended);

}  // namespace midge::detail
