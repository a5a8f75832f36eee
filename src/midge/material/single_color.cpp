// Meshes that are lit once, in a program that may have no materials.
#define MIDGE_SMALL_CODE
#include "midge/base/tuned.h"

#include "midge/material/lighting.h"
#include "midge/render/canvas.h"

namespace midge::detail {
namespace {

class SingleColorStyle final : public Style {
 public:
  /// `field` is null for an instance.
  SingleColorStyle(const Lighting* lighting, const PropField* field) : lighting_(lighting), field_(field) {}

  uint8_t traitsOf(const Pose& /*pose*/, const Chunk& /*chunk*/, uint32_t /*part*/) const override { return 0; }

  void bind(Canvas& canvas, const Pose& pose, uint32_t part, uint32_t chunk) const override {
    const Mesh& mesh = *pose.mesh;
    const SubMesh& subMesh = mesh.subMesh(mesh.getChunk(chunk).subMesh);
    const bool isSingle = field_ == nullptr || field_->finestOf(part).singleColorLighting();
    if (!isSingle || (pose.flags & Pose::kUnlit) != 0 || SurfaceLook::shadingOf(mesh, subMesh) == Shading::kUnlit)
      return canvas.bindPlain(pose, chunk);
    SurfaceLook look(mesh, subMesh, Shading::kUnlit);
    look.color = look.color * pose.color;
    ObjectSpace space;
    space.set(pose, *lighting_);
    canvas.view(mesh, chunk);
    canvas.chunks.paint.forgetBinding();
    canvas.chunks.paint.use(look, mesh.header(), mesh.painters(), space.singleLight(pose, *lighting_));
  }

 private:
  const Lighting* lighting_;
  const PropField* field_;
};

Status dressInstance(Submissions& submissions, const MeshInstance& /*instance*/, Pose& pose) {
  pose.style = submissions.make<SingleColorStyle>(0, Lighting::of(submissions), nullptr);
  return {};
}

Status dressField(Submissions& submissions, PropField& field) {
  field.style = submissions.make<SingleColorStyle>(0, Lighting::of(submissions), &field);
  return {};
}

void reserve(Submissions& submissions, const Mesh* /*mesh*/) {
  Lighting::of(submissions);
  submissions.reserve(sizeof(SingleColorStyle));
}

}  // namespace

const Dresser kSingleColorDresser = {dressInstance, dressField, reserve};

}  // namespace midge::detail
