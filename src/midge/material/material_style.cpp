#define MIDGE_SMALL_CODE
#include "midge/base/tuned.h"

#include "midge/material/material_style.h"

#include <initializer_list>

#include "midge/render/blended_pass.h"
#include "midge/render/fog_table.h"

namespace midge::detail {
namespace {

constexpr Material kPlainMaterial;

Status dressInstance(Submissions& submissions, const MeshInstance& instance, Pose& pose) {
  auto* style = submissions.make<MaterialStyle>(0);
  if (style == nullptr) MaterialStyle::reserveShared(submissions);
  return style != nullptr ? style->dress(submissions, instance, pose) : Status{};
}

Status dressField(Submissions& submissions, PropField& field) {
  auto* style = submissions.make<MaterialStyle>(0);
  if (style == nullptr) MaterialStyle::reserveShared(submissions);
  return style != nullptr ? style->dress(submissions, field) : Status{};
}

void reserve(Submissions& submissions, const Mesh* /*mesh*/) {
  submissions.reserve(sizeof(MaterialStyle));
  MaterialStyle::reserveShared(submissions);
}

}  // namespace

const Dresser kMaterialDresser = {dressInstance, dressField, reserve};

SurfaceLook MaterialStyle::lookOf(const Pose& pose, const SubMesh& part, const Material& material) {
  const Mesh& mesh = *pose.mesh;
  SurfaceLook look(mesh, part, material.shading(SurfaceLook::shadingOf(mesh, part)));
  look.color = material.color(look.color) * pose.color;
  look.texture = material.wireframe() ? nullptr : material.texture(look.texture);
  look.twoSided = look.twoSided || material.twoSided();
  look.hasColors = look.hasColors && material.vertexColors();
  if ((pose.flags & Pose::kUnlit) != 0 || material.isMatcap() || material.wireframe()) look.shading = Shading::kUnlit;
  return look;
}

bool MaterialStyle::isPlain(const Material& material, const SurfaceLook& look) {
  if (material.blendedFinish() != nullptr || material.depthBias() != 0) return false;
  if (look.shading != Shading::kUnlit && material.shininess() != 0) return false;
  return look.texture == nullptr ||
         (!material.isMatcap() && material.wrap(0) == Wrap::kRepeat && material.wrap(1) == Wrap::kRepeat &&
          material.filter() == Filter::kNearest && look.texture->mipLevels == 1);
}

void MaterialStyle::start(Submissions& submissions) {
  lighting_ = Lighting::of(submissions);
  if (submissions.isFirstUse(Submissions::kSurfaces))
    submissions.singles[Submissions::kSurfaces] = submissions.makeForWorkers<Surface>();
  surfaces_ = static_cast<Surface*>(submissions.singles[Submissions::kSurfaces]);
}

void MaterialStyle::reserveShared(Submissions& submissions) {
  Lighting::of(submissions);
  if (submissions.isFirstUse(Submissions::kSurfaces)) submissions.reserve(sizeof(Surface) * submissions.workers());
  reserveBlended(submissions);
}

Status MaterialStyle::dress(Submissions& submissions, const MeshInstance& instance, Pose& pose) {
  start(submissions);
  materials_ = instance.materials();
  finest_ = instance.mesh();
  pose.style = this;
  return check(submissions, &pose, *pose.mesh, *finest_);
}

Status MaterialStyle::dress(Submissions& submissions, PropField& field) {
  start(submissions);
  materials_ = field.placements().materials;
  finest_ = nullptr;
  field_ = &field;
  field.style = this;
  const PropLevel* levels = field.begin();
  for (uint32_t prop = 0; prop < lesser<uint32_t>(field.placements().propCount, 256); ++prop) {
    for (const PropLevel* level = levels + prop; level->mesh != nullptr; level = levels + level->coarser) {
      if (const Status status = check(submissions, &field, *level->mesh, *levels[prop].mesh); !status) return status;
      if (level->coarser == 0) break;
    }
  }
  return {};
}

Status MaterialStyle::check(Submissions& submissions, const void* submitted, const Mesh& mesh,
                            const Mesh& finest) const {
  for (uint32_t i = 0; i < mesh.numSubMeshes(); ++i) {
    const Material& material = materialOf(mesh, finest, i);
    if (const Texture* texture = material.texture(nullptr); texture != nullptr) {
      if (!material.isMatcap() && !mesh.has(kVertexUVs)) return {Error::kTextureWithoutUVs};
      if (!texture->isValid()) return {Error::kBadTexture};
    }
    if (material.blendedFinish() != nullptr) material.blendedFinish()->join(submissions, submitted);
  }
  return {};
}

const Mesh& MaterialStyle::finestOf(uint32_t part) const {
  return finest_ != nullptr ? *finest_ : field_->finestOf(part);
}

const Material& MaterialStyle::materialOf(const Mesh& mesh, const Mesh& finest, uint32_t subMesh) const {
  for (const Materials* materials : {materials_, mesh.materials(), finest.materials()}) {
    if (const Material* material = materials != nullptr ? materials->of(subMesh) : nullptr) return *material;
  }
  return kPlainMaterial;
}

uint8_t MaterialStyle::traitsOf(const Pose& pose, const Chunk& chunk, uint32_t part) const {
  const Material& material = materialOf(*pose.mesh, finestOf(part), chunk.subMesh);
  const bool isTextured = material.texture(pose.mesh->textures()) != nullptr;
  return (material.blendedFinish() != nullptr ? Part::kBlended : 0) | (isTextured ? Part::kCostly : 0) |
         (material.depthBias() > 0 ? Part::kNeverHidden : 0) | (material.twoSided() ? Part::kTwoSided : 0);
}

Surface& MaterialStyle::bindSurface(Canvas& canvas, const Pose& pose, uint32_t part, uint32_t chunk) const {
  Surface& surface = surfaces_[canvas.worker];
  if (surface.pose != &pose || surface.style != this || surface.firstPart != part - chunk) {
    surface.lighting = lighting_;
    surface.pose = &pose;
    surface.style = this;
    surface.fog = fogOf(canvas);
    surface.firstPart = part - chunk;
    surface.space.set(pose, *lighting_);
  }
  const Mesh& mesh = *pose.mesh;
  canvas.view(mesh, chunk);
  const Chunk& bounds = mesh.getChunk(chunk);
  surface.chunk = &canvas.chunks.paint.chunk;
  surface.material = &materialOf(mesh, finestOf(part), bounds.subMesh);
  surface.look = lookOf(pose, mesh.subMesh(bounds.subMesh), *surface.material);
  surface.evenLight = kNoLight;
  surface.lamps = 1;
  if (surface.look.shading == Shading::kUnlit) return surface;
  if (finestOf(part).singleColorLighting()) {
    surface.evenLight = surface.space.singleLight(pose, *lighting_);
    surface.look.shading = Shading::kUnlit;
  } else {
    surface.lamps = surface.space.lampsOn(pose, bounds.corner, bounds.size, *lighting_);
  }
  return surface;
}

void MaterialStyle::paintWith(Surface& surface, Canvas& canvas) {
  surface.prepare();
  canvas.chunks.paint.takeOver(Surface::kPainters, &surface, surface.look.twoSided);
  if (const Finish* finish = surface.material->blendedFinish()) canvas.chunks.paint.drawInstead = finish->drawInstead;
}

void MaterialStyle::bind(Canvas& canvas, const Pose& pose, uint32_t part, uint32_t chunk) const {
  Surface& surface = bindSurface(canvas, pose, part, chunk);
  const SurfaceLook& look = surface.look;
  const bool varies = look.texture != nullptr || look.hasColors || look.shading == Shading::kSmooth;
  if (!isPlain(*surface.material, look) || (varies && (surface.material->dithering() || lighting_->dithers())))
    return paintWith(surface, canvas);

  const bool isUnlit = look.shading == Shading::kUnlit;
  const bool isPlainlyLit = isUnlit || !lighting_->isMoreThanSun(surface.lamps);
  const bool hasOneColorFaces = look.shading == Shading::kFlat && look.texture == nullptr && !look.hasColors &&
                                surface.lamps == lighting_->directional();
  if (!isPlainlyLit && !hasOneColorFaces) return paintWith(surface, canvas);

  Paint& paint = canvas.chunks.paint;
  paint.forgetBinding();
  paint.use(look, pose.mesh->header(), {}, isUnlit ? surface.evenLight : canvas.submissions->light);
  if (isPlainlyLit) return;
  surface.prepare();
  paint.context = &surface;
  paint.faceColor = Surface::faceColor;
}

}  // namespace midge::detail
