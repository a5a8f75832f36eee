// OpenCASCADE shapes as meshes, on the desktop: link midge::cad.
#pragma once

#include "midge/mesh/mesh.h"

class TopoDS_Shape;

namespace midge {

/// Tessellates a copy of the shape's faces, in its own units and axes, with the normals of its true surfaces.
/// `tolerance` is how far the triangles may stray from them; zero means a thousandth of the longest side. A shape with
/// faces outside any solid is two-sided. Throws std::runtime_error, rather than leave a face out.
MeshPtr meshOf(const TopoDS_Shape& shape, double tolerance = 0);

}  // namespace midge
