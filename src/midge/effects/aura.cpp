#include "midge/effects/aura.h"

namespace midge::detail {

void submitAura(Submissions& submissions, const Subject& subject) {
  if (subject.instance.blobShadow()) submitBlob(submissions, subject);
  if (subject.instance.emissive()) submitGlow(submissions, subject);
}

}  // namespace midge::detail
