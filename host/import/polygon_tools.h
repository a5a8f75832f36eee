// For formats that give each corner's values rather than indices.
#pragma once

#include <optional>

#include "import/polygon_mesh.h"

namespace midge::host {

void addCorner(PolygonMesh& mesh, const Vector3& position, const std::optional<Vector3>& normal = {},
               const std::optional<Vector2>& uv = {}, const std::optional<Color>& color = {});

/// Makes corners with equal values share them.
void weldAttributes(PolygonMesh& mesh);

}  // namespace midge::host
