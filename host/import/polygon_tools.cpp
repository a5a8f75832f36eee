#include "import/polygon_tools.h"

#include "import/weld.h"

namespace midge::host {
namespace {

template <typename Item>
uint32_t append(std::vector<Item>& items, const std::optional<Item>& item) {
  if (!item) return PolygonMesh::none;
  items.push_back(*item);
  return static_cast<uint32_t>(items.size() - 1);
}

template <typename Item>
void weldAttribute(PolygonMesh& mesh, std::vector<Item>& items, uint32_t PolygonMesh::Corner::*index) {
  const std::vector<uint32_t> welded = weld(items);
  for (PolygonMesh::Corner& corner : mesh.corners) {
    if (corner.*index != PolygonMesh::none) corner.*index = welded[corner.*index];
  }
}

}  // namespace

void addCorner(PolygonMesh& mesh, const Vector3& position, const std::optional<Vector3>& normal,
               const std::optional<Vector2>& uv, const std::optional<Color>& color) {
  mesh.corners.push_back({append(mesh.positions, std::optional(position)), append(mesh.normals, normal),
                          append(mesh.uvs, uv), append(mesh.colors, color)});
}

void weldAttributes(PolygonMesh& mesh) {
  // Vertices that can move apart are left to the packer, which knows which of them move alike.
  if (mesh.bindings.empty()) weldAttribute(mesh, mesh.positions, &PolygonMesh::Corner::position);
  weldAttribute(mesh, mesh.normals, &PolygonMesh::Corner::normal);
  weldAttribute(mesh, mesh.uvs, &PolygonMesh::Corner::uv);
  weldAttribute(mesh, mesh.colors, &PolygonMesh::Corner::color);
}

}  // namespace midge::host
