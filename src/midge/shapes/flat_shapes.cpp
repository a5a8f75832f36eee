#include "midge/shapes/box_sides.h"
#include "midge/shapes/primitives.h"
#include "midge/shapes/shape_buffer.h"

namespace midge {
namespace shapes {
namespace {

Status fillBox(ShapeBuffer& shape, const Vector3& size) {
  MIDGE_TRY(checkSizes({size.x, size.y, size.z}));
  MIDGE_TRY(shape.allocate(24, 12));
  for (const BoxSide& side : kBoxSides) {
    const auto corner = [&](float u, float v) { return PolygonCorner{side.point(u - 0.5F, v - 0.5F) * size, {u, v}}; };
    shape.polygon({corner(0, 0), corner(0, 1), corner(1, 1), corner(1, 0)});
  }
  return {};
}

Status fillPlane(ShapeBuffer& shape, float width, float depth, uint32_t cells, float uvScale) {
  MIDGE_TRY(checkSizes({width, depth}));
  MIDGE_TRY(shape.allocate((cells + 1) * (cells + 1), 2 * cells * cells));
  for (uint32_t row = 0; row <= cells; ++row) {
    for (uint32_t column = 0; column <= cells; ++column) {
      const Vector2 uv(fraction(column, cells), fraction(row, cells));
      shape.vertex({(uv.x - 0.5F) * width, 0, (uv.y - 0.5F) * depth}, {0, 1, 0}, uv * uvScale);
    }
    if (row > 0) shape.joinRows(cells);
  }
  return {};
}

}  // namespace
}  // namespace shapes

Box::Box(float width, float height, float depth)
    : Mesh(shapes::buildShape(kSubMeshFlat, [&](auto& shape) {
        return shapes::fillBox(shape, {width, height, depth});
      })) {}

Plane::Plane(float width, float depth, int subdivisions, float uvScale)
    : Mesh(shapes::buildShape(kSubMeshFlat, [&](auto& shape) {
        return shapes::fillPlane(shape, width, depth, shapes::clampCount(subdivisions, 1), uvScale);
      })) {
  setTwoSided(true);
}

}  // namespace midge
