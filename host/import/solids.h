// The solids that VRML and Mathematica name instead of listing their faces. Each is centred on the origin, with its
// axis along Y, and has normals and VRML's texture coordinates, whose v runs upwards.
#pragma once

#include "import/polygon_mesh.h"

namespace midge::host {

constexpr uint32_t kBoxTriangles = 12;
constexpr uint32_t kSphereTriangles = 528;

PolygonMesh boxMesh(const Vector3& size);
PolygonMesh sphereMesh(float radius);

/// A cylinder, or a cone if the top has no radius.
struct Drum {
  float bottomRadius = 1;
  float topRadius = 1;
  float height = 2;
  bool side = true;
  bool bottom = true;
  bool top = true;

  uint32_t triangleCount() const;
};
PolygonMesh drumMesh(const Drum& drum);

}  // namespace midge::host
