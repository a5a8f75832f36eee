#include "midge/render/submissions.h"

namespace midge::detail {

void submitAura(Submissions& /*submissions*/, const Subject& /*subject*/) {}

}  // namespace midge::detail
