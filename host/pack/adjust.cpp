#include "pack/adjust.h"

#include "import/file_error.h"
#include "import/image.h"
#include "import/image_mask.h"
#include "import/weld.h"
#include "midge/scene/mesh_instance.h"
#include "pack/point_cloud.h"

namespace midge::host {
namespace {

void transformAll(Model& model, const Transform& transform) {
  for (Occurrence& occurrence : model.occurrences) occurrence.transform = transform * occurrence.transform;
  model.rig.toModel = transform * model.rig.toModel;
}

void setTexture(Model& model, const std::filesystem::path& file) {
  bool hasUVs = false;
  for (const Shape& shape : model.shapes) {
    for (const Surface& surface : shape.surfaces) hasUVs |= !surface.uvs.empty();
  }
  if (!hasUVs) throw BadInput("it has no UVs, so it cannot show the texture " + file.string());
  model.images.assign(1, loadImage(file));

  for (Material& material : model.materials) {
    // The colour of a material that had no image stood in for one.
    if (!material.image) material.color = Color::white();
    material.image = 0;
    setOpacity(model, material, static_cast<float>(material.finish.opacity) / 255);
  }
}

}  // namespace

void addNormals(Shape& shape) {
  std::vector<Vector3> places;
  for (const Surface& surface : shape.surfaces) {
    for (const Vector3& position : surface.positions) places.push_back(position + Vector3());
  }
  const std::vector<uint32_t> placeOf = weld(places);
  std::vector<Vector3> sums(places.size());
  const uint32_t* place = placeOf.data();
  for (const Surface& surface : shape.surfaces) {
    for (const auto& [a, b, c] : surface.triangles) {
      const Vector3 normal = cross(places[place[b]] - places[place[a]], places[place[c]] - places[place[a]]);
      for (const uint32_t vertex : {a, b, c}) sums[place[vertex]] += normal;
    }
    place += surface.positions.size();
  }
  place = placeOf.data();
  for (Surface& surface : shape.surfaces) {
    for (size_t i = surface.normals.size(); i < surface.positions.size(); ++i) {
      const Vector3 normal = normalize(sums[place[i]]);
      surface.normals.push_back(normal == Vector3() ? Vector3(0, 1, 0) : normal);
    }
    place += surface.positions.size();
  }
}

namespace {

void setShading(Model& model, Shading shading) {
  for (Material& material : model.materials) material.unlit = shading == Shading::kUnlit;
  for (Shape& shape : model.shapes) {
    if (shading == Shading::kSmooth) {
      addNormals(shape);
    } else {
      for (Surface& surface : shape.surfaces) surface.normals = {};
    }
  }
}

}  // namespace

Bounds boundsOf(const Model& model) {
  std::vector<PointCloud> clouds(model.shapes.size());
  for (size_t i = 0; i < clouds.size(); ++i) {
    for (const Surface& surface : model.shapes[i].surfaces) {
      std::vector<bool> seen(surface.positions.size());
      for (const auto& triangle : surface.triangles) {
        for (const uint32_t vertex : triangle) {
          if (!seen[vertex]) clouds[i].add(surface.positions[vertex]);
          seen[vertex] = true;
        }
      }
    }
  }
  GrowingBox bounds;
  for (const Occurrence& occurrence : model.occurrences) clouds[occurrence.shape].addTo(bounds, occurrence.transform);
  return bounds;
}

void adjust(Model& model, const Adjustments& adjustments) {
  if (!adjustments.texture.empty()) setTexture(model, adjustments.texture);
  if (adjustments.shading) setShading(model, *adjustments.shading);

  MeshInstance pose;
  pose.setEuler(adjustments.turn.x, adjustments.turn.y, adjustments.turn.z);
  pose.setScale(adjustments.scale);
  transformAll(model, pose.transform());
  if (!adjustments.fit && !adjustments.center) return;

  GrowingBox box;
  box.add(boundsOf(model));
  if (!(box.longestSide() > 0)) throw BadInput("it has no size");
  const float scale = adjustments.fit ? *adjustments.fit / box.longestSide() : 1;
  const Vector3 shift = adjustments.center ? -box.center() : Vector3();
  transformAll(model, {Matrix3().scaled({scale, scale, scale}), shift * scale});
}

}  // namespace midge::host
