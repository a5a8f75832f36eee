// What an object adds around itself.
#pragma once

#include "midge/render/submissions.h"

namespace midge::detail {

void submitBlob(Submissions& submissions, const Subject& subject);
void submitGlow(Submissions& submissions, const Subject& subject);

/// The box around a mesh in the world.
struct Body {
  Vector3 center;  ///< Relative to the eye.
  Vector3 half;    ///< Along each column of the stance's shape.

  Body(const Mesh& mesh, const Stance& stance, const View& view) {
    const uint16_t* extent = mesh.header().extent;
    half = Vector3(extent[0], extent[1], extent[2]) * (mesh.latticeStep() * stance.size * 0.5F);
    center = stance.position - view.eye + stance.shape * (mesh.latticeOrigin() * stance.size + half);
  }
};

}  // namespace midge::detail
