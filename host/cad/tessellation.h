// What `meshOf` and the STEP reader share. Failures are std::runtime_error or OpenCASCADE's own.
#pragma once

#include <Bnd_Box.hxx>
#include <RWMesh_FaceIterator.hxx>
#include <TopoDS_Shape.hxx>
#include <array>
#include <vector>

#include "midge/math/vector.h"

namespace midge::cad {

inline Vector3 vectorOf(const gp_XYZ& v) {
  return {static_cast<float>(v.X()), static_cast<float>(v.Y()), static_cast<float>(v.Z())};
}

Bnd_Box boxOfFaces(const TopoDS_Shape& shape);
/// How far triangles may stray in a model of that box. A tolerance of zero chooses it from the size.
double deflectionFor(const Bnd_Box& whole, double tolerance);
/// Stores triangles in the shape's faces, and returns how many faces have none.
size_t tessellate(const TopoDS_Shape& shape, double deflection);
/// A sheet has no inside, so both of its sides show.
bool hasSheets(const TopoDS_Shape& shape);
void appendFace(RWMesh_FaceIterator& face, double scale, std::vector<Vector3>& positions, std::vector<Vector3>& normals,
                std::vector<std::array<uint32_t, 3>>& triangles);

}  // namespace midge::cad
