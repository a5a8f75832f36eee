
#include "midge/base/tuned.h"

#include "midge/render/submissions.h"

namespace midge::detail {
namespace {

MIDGE_NOINLINE Status checkTextures(const Mesh& mesh) {
  for (uint32_t i = 0; i < mesh.numSubMeshes(); ++i) {
    const Texture* texture = mesh.textureOf(mesh.subMesh(i));
    if (texture == nullptr) continue;
    if ((mesh.header().attributes & kVertexUVs) == 0) return {Error::kTextureWithoutUVs};
    if (!texture->isValid()) return {Error::kBadTexture};
  }
  return {};
}

MIDGE_INLINE Status check(const Mesh* mesh) {
  if (mesh == nullptr) return {Error::kEmptyMesh};
  if (!mesh->status()) return mesh->status();
  return mesh->numTextures() != 0 ? checkTextures(*mesh) : Status{};
}

Status checkProp(const Mesh* mesh) {
  const Status status = check(mesh);
  if (status && mesh->numChunks() > kMaxPropChunks) return {Error::kBadPlacementSet};
  return status;
}

MIDGE_INLINE const Dresser* dresserOf(const MeshInstance& instance, const Dresser* otherwise) {
  if (instance.lightmap() != nullptr) return instance.lightmap()->dresser;
  if (instance.materials() != nullptr) return instance.materials()->dresser();
  const Mesh& mesh = *instance.mesh();
  return mesh.materials() != nullptr || otherwise == nullptr ? mesh.dresser() : otherwise;
}

MIDGE_COLD Status tellSource(Submissions& submissions, const Mesh* mesh, const Materials* materials, const void* made) {
  return mesh != nullptr && mesh->source() != nullptr ? mesh->source()->submitted(submissions, *mesh, materials, made)
                                                      : Status{};
}

/// The level after `mesh`, which is level number `depth`, if it is one that can be drawn as a prop.
const Mesh* coarserProp(const Mesh* mesh, int depth) {
  return depth < kMaxDetailLevels && mesh->coarser() != nullptr && checkProp(mesh->coarser()) ? mesh->coarser()
                                                                                              : nullptr;
}

}  // namespace

MIDGE_COLD Status Submissions::begin(const Camera& camera, const Light& frameLight, int width, int height,
                                     float detailError, SubmissionSpace& space) {
  space_ = &space;
  isComplete_ = true;
  size_ = 0;
  used_ = 0;
  firstPass = lastLinked_ = nullptr;
  firstWatch = nullptr;
  observer = nullptr;
  marginRows = leadRows = 0;
  dresser = nullptr;
  detailError_ = detailError;
  if (!view.set(camera, width, height)) return {Error::kBadCamera};
  const float strength = length(frameLight.direction);
  const auto isInRange = [](float value) { return value >= 0 && value <= 4; };
  if (!(strength > 1e-18F) || !isFinite(strength) || !isInRange(frameLight.ambient) || !isInRange(frameLight.diffuse))
    return {Error::kBadLight};
  for (int axis = 0; axis < 3; ++axis)
    toLight_[axis] = static_cast<int32_t>(frameLight.direction[axis] / strength * (-4 * kLightLength));
  sun = frameLight;
  light = LightColors(frameLight);
  return {};
}

void* Submissions::append(size_t bytes, Record::Kind kind) {
  const size_t offset = size_;
  size_ += sizeof(Record) + bytes;
  isComplete_ = isComplete_ && (size_ <= space_->capacity || space_->grow(size_));
  if (!isComplete_) return nullptr;
  return new (space_->start + offset) Record{static_cast<uint32_t>(size_ - offset) & 0x1FFF'FFFFU, 0, kind & 3U} + 1;
}

void Submissions::link(BandPass& pass, BandPass::Stage stage) {
  BandPass** at = lastLinked_ != nullptr && lastLinked_->stage <= stage ? &lastLinked_->next : &firstPass;
  while (*at != nullptr && (*at)->stage <= stage) at = &(*at)->next;
  pass.stage = stage;
  pass.next = *at;
  *at = lastLinked_ = &pass;
}

MIDGE_INLINE void Submissions::prepareFor(const Mesh& mesh) {
  if (MIDGE_UNLIKELY(mesh.source() != nullptr) && isFirstUse(kChunkScratch))
    chunkScratch = static_cast<ChunkScratch*>(append(sizeof(ChunkScratch) * workers(), Record::kOther));
}

Status Submissions::add(FrameStats& stats, const MeshInstance& instance, const Transform* parent) {
  ++stats.objectsSubmitted;
  lastPose_ = nullptr;
  if (!instance.visible()) {
    ++stats.objectsHidden;
    return {};
  }
  const auto refuse = [&stats](Status status) {
    ++stats.objectsInvalid;
    return status;
  };
  const Mesh* mesh = instance.mesh();
  if (const Status status = check(mesh); !status) return refuse(status);

  // A transform that draws nothing is counted, but is no error: animations pass through a zero scale.
  Stance stance;
  if (!(parent != nullptr ? stance.set(*parent * instance.transform()) : stance.set(instance))) return refuse({});
  // Shear can stretch a direction by up to the square root of 3 times the longest axis.
  const float stretch = stance.size * (parent == nullptr || stance.isRigid ? 1.005F : 1.74F);
  const Vector3 worldCenter = parent != nullptr ? *parent * instance.center() : instance.center();
  const Vector3 center = view.relativeToClip(worldCenter - view.eye);
  const float radius = mesh->radius() * stretch;
  if (!isFinite(center.x + center.y + center.z + radius)) return refuse({});
  prepareFor(*mesh);
  const bool isInView = view.maySee(center, radius);
  bool castsShadow = false;
  if (MIDGE_UNLIKELY(observer != nullptr || instance.aura() != nullptr)) {
    const Subject subject{instance, stance, worldCenter, radius, isInView};
    castsShadow = observer != nullptr && observer->see(*this, subject);
    if (instance.aura() != nullptr) instance.aura()(*this, subject);
  }
  if (!isInView && culling.frustum && !castsShadow) return {};

  // Baked light fits only the finest level.
  if (mesh->coarser() != nullptr && instance.lightmap() == nullptr) {
    const float allowed = view.errorAllowed(detailError_, center.z - radius) / stretch;
    for (int depth = 0; depth < kMaxDetailLevels && mesh->coarser() != nullptr && mesh->coarserError() <= allowed;
         ++depth)
      mesh = mesh->coarser();
    if (const Status status = check(mesh); !status) return refuse(status);
  }

  void* memory = append(sizeof(Pose), Record::kPose);
  const Dresser* own = dresserOf(instance, dresser);
  if (memory == nullptr) {
    if (own != nullptr) own->reserve(*this, mesh);
    return tellSource(*this, mesh, nullptr, nullptr);
  }
  Pose& pose = *new (memory) Pose;
  if (!pose.set(stance, *mesh, view, toLight_)) {
    size_ -= kInstanceRecordSize;
    return refuse({});
  }
  pose.color = instance.color();
  if (instance.emissive()) pose.flags |= Pose::kUnlit;
  if (!isInView) pose.flags |= Pose::kOutOfView;
  if (castsShadow) pose.flags |= Pose::kCastsShadow;
  if (MIDGE_UNLIKELY(own != nullptr)) {
    if (const Status status = own->dressInstance(*this, instance, pose); !status) {
      recordOf(&pose).kind = Record::kOther;
      return refuse(status);
    }
  }
  lastPose_ = &pose;
  if (MIDGE_UNLIKELY(mesh->source() != nullptr)) return tellSource(*this, mesh, instance.materials(), &pose);
  return {};
}

MIDGE_COLD Status Submissions::add(FrameStats& stats, const PlacementSet& set) {
  stats.objectsSubmitted += set.count;
  lastField_ = nullptr;
  if (set.count == 0) return {};
  if (set.placements == nullptr || set.count > kMaxPlacements || (set.props == nullptr && set.propCount != 0))
    return {Error::kBadPlacementSet};

  if (!(set.effects.glowIntensity >= 0 && set.effects.glowIntensity <= 4)) return {Error::kBadGlow};

  Status result;
  const uint32_t props = lesser<uint32_t>(set.propCount, 256);
  uint32_t levels = props;
  float reach = 0;
  const Dresser* own = set.materials != nullptr ? set.materials->dresser() : dresser;
  for (uint32_t i = 0; i < props; ++i) {
    const Status status = checkProp(set.props[i]);
    if (!status && result) result = status;
    int depth = 0;
    for (const Mesh* mesh = status ? set.props[i] : nullptr; mesh != nullptr; mesh = coarserProp(mesh, depth++)) {
      const uint16_t* extent = mesh->header().extent;
      const Vector3 corner =
          absolute(mesh->latticeOrigin()) + Vector3(extent[0] + 2, extent[1] + 2, extent[2] + 2) * mesh->latticeStep();
      reach = greater(reach, 2 * largest(corner));
      if (depth != 0) ++levels;
      if (own == nullptr || mesh->materials() != nullptr) own = mesh->dresser();
      prepareFor(*mesh);
    }
  }

  if (set.lightmaps != nullptr && props != 0) own = set.lightmaps->dresser;

  const size_t before = size_;
  void* memory = append(sizeof(PropField) + levels * sizeof(PropLevel), Record::kField);
  const auto addAuras = [&](const PropField* made) {
    for (const FieldAura aura : set.effects.auras) {
      if (aura != nullptr) aura(*this, made);
    }
    return result;
  };
  if (memory == nullptr) {
    if (own != nullptr) own->reserve(*this, nullptr);
    for (uint32_t i = 0; i < props; ++i) tellSource(*this, set.props[i], nullptr, nullptr);
    return addAuras(nullptr);
  }
  PropField& field = *new (memory) PropField;
  if (!field.set(set, view, toLight_, reach)) {
    size_ = before;
    return {Error::kBadPlacementSet};
  }
  for (uint32_t i = 0, spare = props; i < props; ++i) {
    const Mesh* mesh = checkProp(set.props[i]) ? set.props[i] : nullptr;
    field.setLevel(i, mesh, view);
    uint32_t index = i;
    for (int depth = 0; mesh != nullptr && coarserProp(mesh, depth) != nullptr; ++depth, index = spare++) {
      const float distance = mesh->coarserError() / view.errorAllowed(detailError_, 1);
      if (view.perspective ? distance >= 0 : distance <= 1)
        field.linkLevels(index, spare, view.perspective ? distance : 0);
      mesh = mesh->coarser();
      field.setLevel(spare, mesh, view);
    }
  }
  field.levelCount = levels;

  if (const Status status = own != nullptr ? own->dressField(*this, field) : Status{}; !status) {
    recordOf(&field).kind = Record::kOther;
    return status;
  }
  for (const PropLevel& level : field) {
    const Status status = tellSource(*this, level.mesh, set.materials, &field);
    if (result) result = status;
  }
  lastField_ = &field;
  return addAuras(&field);
}

}  // namespace midge::detail
