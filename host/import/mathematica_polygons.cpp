#include "import/mathematica_polygons.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "import/colors.h"
#include "import/file_error.h"
#include "import/mathematica_numbers.h"
#include "import/mathematica_values.h"
#include "import/polygon_tools.h"
#include "import/triangulate.h"

namespace midge::host::mathematica {
namespace {

using Faces = std::vector<std::vector<uint32_t>>;

/// Solids given by their corners. Each face runs the same way round, whichever that is.
const Faces* facesOfSolid(std::string_view head) {
  static const std::map<std::string_view, Faces> kSolids{
      {"Tetrahedron", {{0, 2, 1}, {0, 1, 3}, {1, 2, 3}, {2, 0, 3}}},
      {"Pyramid", {{3, 2, 1, 0}, {0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}}},
      {"Prism", {{2, 1, 0}, {3, 4, 5}, {0, 1, 4, 3}, {1, 2, 5, 4}, {2, 0, 3, 5}}},
      {"Hexahedron", {{3, 2, 1, 0}, {4, 5, 6, 7}, {0, 1, 5, 4}, {1, 2, 6, 5}, {2, 3, 7, 6}, {3, 0, 4, 7}}}};
  const auto found = kSolids.find(head);
  return found != kSolids.end() ? &found->second : nullptr;
}

const Expression& item(const Expression& list, const Expression& index, const char* things) {
  const std::optional<double> value = evaluate(index);
  if (!value || *value != std::floor(*value)) throw BadInput("a vertex's index is not a whole number");
  if (*value < 1 || *value > list.size) {
    throw BadInput("index " + std::to_string(std::llround(std::clamp(*value, -1e15, 1e15))) + " is outside the " +
                   std::to_string(list.size) + " " + things + ", which count from 1");
  }
  return list[static_cast<size_t>(*value) - 1];
}

Color colorOf(const Expression& expression) {
  if (expression.isList()) {
    return colorFromFractions(
        {numberOf(argument(expression, 0)), numberOf(argument(expression, 1)), numberOf(argument(expression, 2))});
  }
  if (const std::optional<Paint> paint = paintOf(expression)) return colorFromFractions(paint->rgb);
  if (expression.is("Directive") || expression.is("Opacity")) {
    for (const Expression& part : expression) {
      if (const std::optional<Paint> paint = paintOf(part)) return colorFromFractions(paint->rgb);
    }
  }
  throw BadInput("VertexColors holds something that is not a colour");
}

class PolygonReader {
 public:
  PolygonReader(const VertexLists& complex, PolygonMesh& mesh) : complex_(complex), mesh_(mesh) {}

  /// `own` holds the primitive's options, which are nested as its vertices are.
  void polygons(const Expression& vertices, const VertexLists& own) {
    if (vertices.is("Rule")) return withHoles(vertices);
    if (!vertices.isList()) throw BadInput("a polygon needs a list of vertices");
    if (vertices.size == 0) return;
    if (vertices[0].is("Rule") || !isPoint(vertices[0], complex_) || (vertices[0].isList() && vertices[0].size == 0)) {
      for (size_t i = 0; i < vertices.size; ++i) polygons(vertices[i], partOf(own, i));
      return;
    }
    limits::check(vertices.size, limits::polygonCorners, "corners in a polygon");
    for (size_t i = 0; i < vertices.size; ++i) corner(vertices[i], partOf(own, i));
    mesh_.addFace({vertices.size});
  }

  void solids(const Expression& corners, const Faces& faces) {
    if (corners.size > 0 && !isPoint(corners[0], complex_)) {
      for (const Expression& one : corners) solids(one, faces);
      return;
    }
    const auto at = [&](uint32_t i) { return pointOf(argument(corners, i), complex_); };
    std::vector<Vector3> base;
    for (const uint32_t i : faces[0]) base.push_back(at(i));
    const bool insideOut = dot(areaVector(base), at(static_cast<uint32_t>(base.size())) - base[0]) > 0;
    for (const std::vector<uint32_t>& face : faces) {
      for (size_t i = 0; i < face.size(); ++i) corner(argument(corners, face[insideOut ? face.size() - 1 - i : i]), {});
      mesh_.addFace({static_cast<uint32_t>(face.size())});
    }
  }

 private:
  static VertexLists partOf(const VertexLists& own, size_t index) {
    const auto part = [index](const Expression* list) { return list != nullptr ? &argument(*list, index) : nullptr; };
    return {nullptr, part(own.normals), part(own.colors), part(own.uvs)};
  }

  /// `outline -> hole` or `outline -> {holes}`.
  void withHoles(const Expression& rule) {
    std::vector<const Expression*> vertices;
    std::vector<Vector3> points;
    std::vector<uint32_t> holeStarts;
    const auto addLoop = [&](const Expression& loop) {
      if (loop.size < 3) return;
      if (!points.empty()) holeStarts.push_back(static_cast<uint32_t>(points.size()));
      for (const Expression& vertex : loop) {
        vertices.push_back(&vertex);
        points.push_back(pointOf(vertex, complex_));
      }
    };
    addLoop(argument(rule, 0));
    if (points.empty()) return;
    const Expression& holes = argument(rule, 1);
    if (holes.size > 0 && isPoint(holes[0], complex_)) {
      addLoop(holes);
    } else {
      for (const Expression& hole : holes) addLoop(hole);
    }
    std::vector<std::array<uint32_t, 3>> triangles;
    triangulate(points, triangles, holeStarts);
    for (const auto& triangle : triangles) {
      for (const uint32_t i : triangle) corner(*vertices[i], {});
      mesh_.addFace({3});
    }
  }

  void corner(const Expression& vertex, const VertexLists& own) {
    const auto pick = [&](const Expression* given, const Expression* shared, const char* things) {
      return given != nullptr || shared == nullptr || vertex.isList() ? given : &item(*shared, vertex, things);
    };
    const Vector3 position = pointOf(vertex, complex_);
    const Expression* normal = pick(own.normals, complex_.normals, "VertexNormals");
    const Expression* color = pick(own.colors, complex_.colors, "VertexColors");
    const Expression* uv = pick(own.uvs, complex_.uvs, "VertexTextureCoordinates");
    std::optional<Vector2> place;
    if (uv != nullptr) place = Vector2(numberOf(argument(*uv, 0)), 1 - numberOf(argument(*uv, 1)));
    addCorner(mesh_, position, normal != nullptr ? std::optional(vectorOf(*normal)) : std::nullopt, place,
              color != nullptr ? std::optional(colorOf(*color)) : std::nullopt);
  }

  const VertexLists& complex_;
  PolygonMesh& mesh_;
};

}  // namespace

VertexLists VertexLists::withOptionsOf(const Expression& call) const {
  return {points, option(call, "VertexNormals"), option(call, "VertexColors"),
          option(call, "VertexTextureCoordinates")};
}

Vector3 pointOf(const Expression& expression, const VertexLists& complex) {
  return vectorOf(expression.isList() || complex.points == nullptr ? expression
                                                                   : item(*complex.points, expression, "points"));
}

bool isPoint(const Expression& expression, const VertexLists& complex) {
  if (!expression.isList()) return true;
  if (listDepth(expression) != 1) return false;
  return complex.points == nullptr ||
         std::any_of(expression.begin(), expression.end(), [](const Expression& e) { return !e.isInteger; });
}

bool isPolygonal(std::string_view head) {
  return head == "Polygon" || head == "Triangle" || head == "Polyhedron" || facesOfSolid(head) != nullptr;
}

void addPolygons(const Expression& primitive, const VertexLists& complex, PolygonMesh& mesh) {
  if (const Faces* faces = facesOfSolid(primitive.name)) {
    PolygonReader(complex, mesh).solids(argument(primitive, 0), *faces);
  } else if (plainArguments(primitive) > 1) {
    // Polygon[points, indices] is a complex of its own.
    const VertexLists own = VertexLists{&primitive[0]}.withOptionsOf(primitive);
    PolygonReader(own, mesh).polygons(primitive[1], {});
  } else {
    PolygonReader(complex, mesh).polygons(argument(primitive, 0), VertexLists().withOptionsOf(primitive));
  }
}

}  // namespace midge::host::mathematica
