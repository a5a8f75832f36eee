// Measures a mesh from its faces.
#pragma once

#include <algorithm>
#include <array>
#include <map>

#include "midge/mesh/mesh.h"

namespace midge {

struct Survey {
  double volume = 0;
  double area = 0;
  float farthest = 0;
  Bounds box{{1e30F, 1e30F, 1e30F}, {-1e30F, -1e30F, -1e30F}};
  Vector2 mostUV;
  float widestUV = 0;  ///< Along u, within one face.
  int openEdges = 0;
  int mirroredFaces = 0;
  float worstNormal = 1;  ///< The least cosine between a face and one of its vertices' normals.
};

inline Survey survey(const Mesh& mesh) {
  Survey found;
  std::map<std::array<float, 6>, int> edges;
  mesh.forEachFace([&](uint32_t, uint32_t, uint32_t, uint32_t, uint32_t a, uint32_t b, uint32_t c) {
    const uint32_t corners[] = {a, b, c, a};
    const Vector3 area =
        cross(mesh.attrPosition(b) - mesh.attrPosition(a), mesh.attrPosition(c) - mesh.attrPosition(a));
    found.volume += dot(mesh.attrPosition(a), area) / 6;
    found.area += length(area) / 2;
    const Vector2 ab = mesh.attrUV(b) - mesh.attrUV(a);
    const Vector2 ac = mesh.attrUV(c) - mesh.attrUV(a);
    found.mirroredFaces += ab.x * ac.y - ab.y * ac.x >= 0;  // v runs down, so a front face is clockwise in UV.
    for (int i = 0; i < 3; ++i) {
      const Vector3 p = mesh.attrPosition(corners[i]);
      const Vector3 q = mesh.attrPosition(corners[i + 1]);
      const Vector2 uv = mesh.attrUV(corners[i]);
      ++edges[{p.x, p.y, p.z, q.x, q.y, q.z}];
      found.box = {lower(found.box.low, p), upper(found.box.high, p)};
      found.farthest = std::max(found.farthest, length(p));
      found.mostUV = {std::max(found.mostUV.x, uv.x), std::max(found.mostUV.y, uv.y)};
      found.widestUV = std::max(found.widestUV, uv.x - mesh.attrUV(corners[i + 1]).x);
      found.worstNormal = std::min(found.worstNormal, dot(normalize(area), mesh.attrNormal(corners[i])));
    }
  });
  for (const auto& [e, count] : edges)
    found.openEdges += count != 1 || edges.count({e[3], e[4], e[5], e[0], e[1], e[2]}) == 0;
  return found;
}

}  // namespace midge
