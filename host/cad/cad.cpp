#include "midge/cad.h"

#include <BRepBuilderAPI_Copy.hxx>
#include <cmath>
#include <stdexcept>
#include <string>

#include "tessellation.h"

namespace midge {
namespace {

MeshPtr pack(const TopoDS_Shape& given, double tolerance) {
  if (!std::isfinite(tolerance) || tolerance < 0) throw std::runtime_error(Status{Error::kBadTolerance}.message());
  if (given.IsNull()) throw std::runtime_error("it is null");
  // Triangles are kept in a shape's faces, where they would change the caller's and be reused at another tolerance.
  const TopoDS_Shape shape = BRepBuilderAPI_Copy(given, false).Shape();
  const size_t lost = cad::tessellate(shape, cad::deflectionFor(cad::boxOfFaces(shape), tolerance));
  if (lost > 0) throw std::runtime_error(std::to_string(lost) + " faces could not be tessellated");
  std::vector<Vector3> positions;
  std::vector<Vector3> normals;
  std::vector<std::array<uint32_t, 3>> triangles;
  for (RWMesh_FaceIterator face(shape); face.More(); face.Next())
    cad::appendFace(face, 1, positions, normals, triangles);

  EncodeOptions options;
  options.fullPrecision = true;
  Status status;
  MeshPtr mesh(
      Mesh::create({positions.data(), normals.data(), nullptr, nullptr, static_cast<uint32_t>(positions.size()),
                    reinterpret_cast<const uint32_t*>(triangles.data()), static_cast<uint32_t>(triangles.size())},
                   options, &status));
  if (!status) throw std::runtime_error(status.message());
  mesh->setTwoSided(cad::hasSheets(shape));
  return mesh;
}

}  // namespace

MeshPtr meshOf(const TopoDS_Shape& shape, double tolerance) {
  const std::string prefix = "the shape makes no mesh: ";
  try {
    return pack(shape, tolerance);
  } catch (const Standard_Failure& failure) {
    throw std::runtime_error(prefix + "OpenCASCADE failed: " + failure.GetMessageString());
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(prefix + error.what());
  }
}

}  // namespace midge
