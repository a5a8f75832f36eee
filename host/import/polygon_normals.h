#pragma once

#include "import/polygon_mesh.h"

namespace midge::host {

/// Gives a normal to each corner that lacks one, unless its material is flat throughout. Indices must be in range.
void generateNormals(PolygonMesh& mesh);

}  // namespace midge::host
