#include "midge/base/tuned.h"

#include "midge/material/surface_shaders.h"

namespace midge::detail {

const Finish kOpaqueFinish = finishOf<Covering>();

}  // namespace midge::detail
