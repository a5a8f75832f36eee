#include "tessellation.h"

#include <BRepBndLib.hxx>
#include <BRepMesh_IncrementalMesh.hxx>
#include <BRep_Tool.hxx>
#include <TopoDS.hxx>
#include <stdexcept>

namespace midge::cad {
namespace {

// As parts of the model's longest side.
constexpr double kDefaultTolerance = 1e-3;
constexpr double kFinestTolerance = 1e-6;
/// Keeps small holes round whatever the tolerance.
constexpr double kMaxRadiansPerEdge = 0.7;

}  // namespace

Bnd_Box boxOfFaces(const TopoDS_Shape& shape) {
  Bnd_Box box;
  for (TopExp_Explorer face(shape, TopAbs_FACE); face.More(); face.Next()) BRepBndLib::Add(face.Current(), box);
  return box;
}

double deflectionFor(const Bnd_Box& whole, double tolerance) {
  if (!whole.HasFinitePart()) throw std::runtime_error("holds no surfaces");
  const Bnd_Box box = whole.FinitePart();
  const double size = largest(vectorOf(box.CornerMax().XYZ() - box.CornerMin().XYZ()));
  if (tolerance > 0 && tolerance < size * kFinestTolerance) {
    throw std::runtime_error("the tolerance is finer than the limit of a millionth of the model's size");
  }
  return tolerance > 0 ? tolerance : size * kDefaultTolerance;
}

size_t tessellate(const TopoDS_Shape& shape, double deflection) {
  const BRepMesh_IncrementalMesh mesher(shape, deflection, false, kMaxRadiansPerEdge, true);
  size_t lost = 0;
  for (TopExp_Explorer face(shape, TopAbs_FACE); face.More(); face.Next()) {
    TopLoc_Location location;
    lost += BRep_Tool::Triangulation(TopoDS::Face(face.Current()), location).IsNull() ? 1 : 0;
  }
  return lost;
}

bool hasSheets(const TopoDS_Shape& shape) { return TopExp_Explorer(shape, TopAbs_FACE, TopAbs_SOLID).More(); }

void appendFace(RWMesh_FaceIterator& face, double scale, std::vector<Vector3>& positions, std::vector<Vector3>& normals,
                std::vector<std::array<uint32_t, 3>>& triangles) {
  const auto first = static_cast<uint32_t>(positions.size() - face.NodeLower());
  for (int i = face.NodeLower(); i <= face.NodeUpper(); ++i) {
    positions.push_back(vectorOf(face.NodeTransformed(i).XYZ() * scale));
    normals.push_back(vectorOf(face.NormalTransformed(i).XYZ()));
  }
  for (int i = face.ElemLower(); i <= face.ElemUpper(); ++i) {
    const Poly_Triangle triangle = face.TriangleOriented(i);
    triangles.push_back({first + triangle(1), first + triangle(2), first + triangle(3)});
  }
}

}  // namespace midge::cad
