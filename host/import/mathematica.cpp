#include "import/mathematica.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "import/colors.h"
#include "import/files.h"
#include "import/image.h"
#include "import/left_out.h"
#include "import/limits.h"
#include "import/mathematica_polygons.h"
#include "import/mathematica_values.h"
#include "import/part_tree.h"
#include "import/placing.h"
#include "import/polygon_tools.h"
#include "import/solids.h"

namespace midge::host::mathematica {
namespace {

/// What directives have set. It lasts to the end of the list that holds them.
struct Style {
  Color color = Color::white();
  std::optional<uint32_t> image;
  bool invisible = false;
  VertexLists complex;
};

/// All that one transformation moves.
struct Group {
  PolygonMesh polygons;
  PartTree::Parts parts;
};

enum class Solid : uint8_t { kBox, kSphere, kCylinder, kCone };

bool isOneOf(std::string_view head, std::initializer_list<std::string_view> names) {
  return std::find(names.begin(), names.end(), head) != names.end();
}

class GraphicsReader {
 public:
  Model read(const Expression& statements) {
    Group whole;
    for (const Expression& statement : statements) {
      Style style;
      visit(statement, style, whole);
    }
    model_.occurrences = PartTree::occurrences(finish(std::move(whole)));
    // Only now that the limits have held does each colour of a solid get its copy.
    for (const auto& [use, shape] : solids_) {
      model_.shapes[shape].surfaces = unitSolids_.at(use.first);
      model_.shapes[shape].surfaces[0].material = use.second;
    }
    for (auto& [shape, surfaces] : polygons_) model_.shapes[shape].surfaces = std::move(surfaces);
    leftOut_.report(model_);
    return std::move(model_);
  }

 private:
  void visit(const Expression& e, Style& style, Group& group) {
    const std::string_view head = e.name;
    if (e.kind != Expression::Kind::kCall) {
      if (e.kind == Expression::Kind::kSymbol && !directive(e, style)) leftOut_.add(head);
    } else if (e.isList()) {
      Style inner = style;
      for (const Expression& item : e) visit(item, inner, group);
    } else if (isPolygonal(head)) {
      polygons(e, style, group);
    } else if (!directive(e, style) && !wrapper(e, style, group) && !transformation(e, style, group) &&
               !solids(e, style, group)) {
      if (head == "Graphics") throw BadInput("it holds a 2D Graphics, not a Graphics3D");
      leftOut_.add(head.empty() ? "unevaluated expressions" : head);
    }
  }

  bool wrapper(const Expression& e, Style style, Group& group) {
    const std::string_view head = e.name;
    size_t content = 0;
    if (isOneOf(head, {"GraphicsComplex", "MeshRegion", "BoundaryMeshRegion"})) {
      if (!argument(e, 0).isList()) throw BadInput(std::string(head) + " needs a list of points");
      style.complex = VertexLists{&e[0]}.withOptionsOf(e);
      content = 1;
    } else if (head == "Set") {
      content = 1;
    } else if (head == "Style") {
      for (size_t i = 1; i < e.size; ++i) directive(e[i], style);
    } else if (head == "Graphics3D") {
      if (option(e, "BoxRatios") != nullptr) leftOut_.add("BoxRatios");
    } else if (!isOneOf(head, {"GraphicsGroup", "Annotation", "Tooltip", "Legended", "StatusArea", "Mouseover", "Show",
                               "Hyperlink", "Button", "PopupWindow", "InputForm", "N", "Normal"})) {
      return false;
    }
    visit(argument(e, content), style, group);
    for (size_t i = 1; head == "Show" && i < plainArguments(e); ++i) visit(e[i], style, group);
    return true;
  }

  /// False if the expression is no directive.
  bool directive(const Expression& e, Style& style) {
    const std::string_view head = e.name;
    if (const std::optional<Paint> paint = paintOf(e)) {
      style.color = colorFromFractions(paint->rgb);
      style.image.reset();
      if (paint->opacity < 1) leftOut_.add("transparency");
    } else if (e.isList() || e.is("Directive")) {
      for (const Expression& part : e) directive(part, style);
    } else if (e.is("FaceForm")) {
      style.invisible = e.size == 0 || e[0].name == "None";
      if (!style.invisible) directive(e[0], style);
      if (e.size > 1) leftOut_.add("FaceForm's back colour");
    } else if (e.is("Opacity")) {
      const float opacity = numberOf(argument(e, 0));
      style.invisible = opacity <= 0;
      if (opacity < 1) leftOut_.add("transparency");
      if (e.size > 1) directive(e[1], style);
    } else if (e.is("Texture")) {
      style.image = textureOf(argument(e, 0));
    } else if (e.is("Glow")) {
      leftOut_.add(head);
    } else {
      // These style only lines, points and highlights.
      return isOneOf(head, {"EdgeForm", "Specularity", "Rule", "Thickness", "AbsoluteThickness", "Thick", "Thin",
                            "PointSize", "AbsolutePointSize", "Dashing", "AbsoluteDashing", "Dashed", "Dotted",
                            "CapForm", "JoinForm", "Arrowheads", "Null", "None", "Automatic"});
    }
    return true;
  }

  std::optional<uint32_t> textureOf(const Expression& source) {
    std::optional<Image> image = imageOf(source);
    if (!image) {
      leftOut_.add("Texture");
      return std::nullopt;
    }
    cutoffs_.push_back(hasHoles(*image) ? std::optional(0.5F) : std::nullopt);
    model_.images.push_back(std::move(*image));
    return static_cast<uint32_t>(model_.images.size() - 1);
  }

  uint32_t materialOf(Color color, std::optional<uint32_t> image, bool twoSided) {
    const auto [entry, isNew] =
        materials_.try_emplace({color.r, color.g, color.b, image, twoSided}, model_.materials.size());
    if (isNew) model_.materials.push_back({"", color, image, twoSided, false, image ? cutoffs_[*image] : std::nullopt});
    return entry->second;
  }

  void polygons(const Expression& e, const Style& style, Group& group) {
    if (style.invisible) return leftOut_.add("invisible faces");
    PolygonMesh& mesh = group.polygons;
    const size_t firstFace = mesh.faces.size();
    size_t corner = mesh.corners.size();
    addPolygons(e, style.complex, mesh);
    for (size_t i = firstFace; i < mesh.faces.size(); corner += mesh.faces[i++].cornerCount) {
      if (mesh.faces[i].cornerCount == 0) continue;
      // Vertex colours take the place of the current colour. Mathematica shows both sides of every polygon.
      const bool colored = mesh.corners[corner].color != PolygonMesh::none;
      const bool mapped = mesh.corners[corner].uv != PolygonMesh::none;
      mesh.faces[i].material =
          materialOf(colored ? Color::white() : style.color, mapped ? style.image : std::nullopt, true);
    }
  }

  bool solids(const Expression& e, const Style& style, Group& group) {
    const std::string_view head = e.name;
    if (!isOneOf(head, {"Sphere", "Ball", "Ellipsoid", "Cuboid", "Cube", "Cylinder", "Cone"})) return false;
    if (style.invisible) {
      leftOut_.add("invisible faces");
      return true;
    }
    const auto place = [&](Solid solid, const Transform& transform) {
      limits::check(group.parts.size() + 1, limits::occurrences, "placed parts");
      group.parts.push_back(tree_.leaf(head, shapeOf(solid, style.color), transform));
    };
    const auto point = [&style](const Expression& p) { return pointOf(p, style.complex); };
    const size_t count = plainArguments(e);
    const auto radiusOf = [&](size_t i) { return count < 2 ? 1 : numberOf(e[1].isList() ? argument(e[1], i) : e[1]); };
    if (count > 0) limits::check(e[0].size, limits::occurrences, "placed parts");
    if (head == "Cuboid") {
      const Vector3 from = count > 0 ? point(e[0]) : Vector3();
      const Vector3 to = count > 1 ? point(e[1]) : from + Vector3(1, 1, 1);
      place(Solid::kBox, translationBy((from + to) * 0.5F) * scalingBy(absolute(to - from)));
    } else if (head == "Cube") {
      const bool centred = count > 0 && e[0].isList();
      const float side = count > (centred ? 1 : 0) ? numberOf(e[centred ? 1 : 0]) : 1;
      place(Solid::kBox, translationBy(centred ? vectorOf(e[0]) : Vector3()) * scalingBy({side, side, side}));
    } else if (head == "Ellipsoid") {
      place(Solid::kSphere, translationBy(point(argument(e, 0))) * scalingBy(vectorOf(argument(e, 1))));
    } else if (head == "Sphere" || head == "Ball") {
      const bool single = count == 0 || isPoint(e[0], style.complex);
      for (size_t i = 0; i < (single ? 1 : e[0].size); ++i) {
        const Vector3 centre = count == 0 ? Vector3() : point(single ? e[0] : e[0][i]);
        const float radius = radiusOf(i);
        place(Solid::kSphere, translationBy(centre) * scalingBy({radius, radius, radius}));
      }
    } else {
      const bool single = count == 0 || isPoint(argument(e[0], 0), style.complex) || e[0][0].size == 3;
      for (size_t i = 0; i < (single ? 1 : e[0].size); ++i) {
        const Vector3 from = count == 0 ? Vector3(0, 0, -1) : point(argument(single ? e[0] : e[0][i], 0));
        const Vector3 to = count == 0 ? Vector3(0, 0, 1) : point(argument(single ? e[0] : e[0][i], 1));
        const float radius = radiusOf(i);
        place(head == "Cone" ? Solid::kCone : Solid::kCylinder, translationBy((from + to) * 0.5F) *
                                                                    rotationBetween({0, 1, 0}, to - from) *
                                                                    scalingBy({radius, length(to - from), radius}));
      }
    }
    return true;
  }

  uint32_t shapeOf(Solid solid, Color color) {
    const uint32_t material = materialOf(color, std::nullopt, false);
    const auto [entry, isNew] = solids_.try_emplace({solid, material}, model_.shapes.size());
    if (isNew) {
      const auto [unit, isFirst] = unitSolids_.try_emplace(solid);
      if (isFirst) {
        unit->second = toSurfaces(solid == Solid::kBox      ? boxMesh({1, 1, 1})
                                  : solid == Solid::kSphere ? sphereMesh(1)
                                                            : drumMesh({1, solid == Solid::kCone ? 0.0F : 1.0F, 1}));
        unit->second[0].uvs.clear();
      }
      addShape(unit->second);
    }
    return entry->second;
  }

  bool transformation(const Expression& e, Style style, Group& group) {
    const std::string_view head = e.name;
    if (!isOneOf(head, {"GeometricTransformation", "Translate", "Rotate", "Scale"})) return false;
    Group inner;
    visit(argument(e, 0), style, inner);
    const PartTree::Part* parts = finish(std::move(inner));
    if (parts == nullptr) return true;
    const Expression& how = argument(e, 1);
    limits::check(how.size, limits::occurrences, "placed parts");
    std::vector<Transform> transforms;
    if (head == "GeometricTransformation") {
      transforms = transformsOf(how);
    } else if (head == "Translate") {
      if (listDepth(how) < 2) transforms.push_back(translationBy(vectorOf(how)));
      for (size_t i = 0; listDepth(how) == 2 && i < how.size; ++i)
        transforms.push_back(translationBy(vectorOf(how[i])));
    } else if (head == "Scale") {
      const Vector3 factors = how.isList() ? vectorOf(how) : Vector3(1, 1, 1) * numberOf(how);
      transforms.push_back(about(e.size > 2 ? vectorOf(e[2]) : centreOf(parts), scalingBy(factors)));
    } else if (how.isList()) {
      transforms.push_back(about(e.size > 2 ? vectorOf(e[2]) : Vector3(),
                                 rotationBetween(vectorOf(argument(how, 0)), vectorOf(argument(how, 1)))));
    } else {
      const Expression& axis = argument(e, 2);
      const Vector3 direction =
          listDepth(axis) == 2 ? cross(vectorOf(axis[0]), vectorOf(argument(axis, 1))) : vectorOf(axis);
      transforms.push_back(about(e.size > 3 ? vectorOf(e[3]) : Vector3(), rotationBy(direction, numberOf(how))));
    }
    limits::check(transforms.size() * parts->shapes, limits::occurrences, "placed parts");
    for (const Transform& transform : transforms) group.parts.push_back(tree_.group({}, {parts}, transform));
    return true;
  }

  Vector3 centreOf(const PartTree::Part* parts) {
    PartTree::forEachShape(parts, [&](std::string_view, uint32_t shape, const Transform&) {
      for (const Surface& surface : *geometry_[shape]) measured_ += surface.positions.size();
    });
    limits::check(placedUnderScale_ += parts->parts, limits::expandedNodes, "nodes under Scale");
    limits::check(measured_, limits::vertices, "vertices under Scale");
    std::optional<Bounds> box;
    PartTree::forEachShape(parts, [&](std::string_view, uint32_t shape, const Transform& transform) {
      for (const Surface& surface : *geometry_[shape]) {
        for (const Vector3& position : surface.positions) {
          const Vector3 p = transform * position;
          box = box ? Bounds{lower(box->low, p), upper(box->high, p)} : Bounds{p, p};
        }
      }
    });
    return box ? (box->low + box->high) * 0.5F : Vector3();
  }

  /// Adds an empty shape, which read() fills.
  uint32_t addShape(const std::vector<Surface>& surfaces) {
    for (const Surface& surface : surfaces) triangles_ += surface.triangles.size();
    limits::check(triangles_, limits::triangles, "triangles");
    geometry_.push_back(&surfaces);
    model_.shapes.emplace_back();
    return static_cast<uint32_t>(model_.shapes.size() - 1);
  }

  const PartTree::Part* finish(Group group) {
    if (!group.polygons.faces.empty()) {
      weldAttributes(group.polygons);
      const auto shape = static_cast<uint32_t>(model_.shapes.size());
      group.parts.push_back(tree_.leaf({}, addShape(polygons_[shape] = toSurfaces(std::move(group.polygons)))));
    }
    return group.parts.size() == 1 ? group.parts[0] : tree_.group({}, std::move(group.parts));
  }

  Model model_;
  LeftOut leftOut_;
  std::map<std::tuple<uint8_t, uint8_t, uint8_t, std::optional<uint32_t>, bool>, uint32_t> materials_;
  std::vector<std::optional<float>> cutoffs_;  ///< For each image.
  PartTree tree_;
  std::vector<const std::vector<Surface>*> geometry_;  ///< For each shape: in one of the next two.
  std::map<uint32_t, std::vector<Surface>> polygons_;
  std::map<Solid, std::vector<Surface>> unitSolids_;
  std::map<std::pair<Solid, uint32_t>, uint32_t> solids_;
  uint64_t triangles_ = 0;
  uint64_t measured_ = 0;
  uint64_t placedUnderScale_ = 0;
};

}  // namespace
}  // namespace midge::host::mathematica

namespace midge::host {

Model importMathematica(const std::filesystem::path& file) {
  const mathematica::Document document(readPlainText(file, limits::treeTextBytes));
  return mathematica::GraphicsReader().read(document.statements());
}

}  // namespace midge::host
