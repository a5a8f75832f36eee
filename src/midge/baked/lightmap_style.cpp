// The Style of objects that have baked light.
#define MIDGE_SMALL_CODE
#include "midge/base/tuned.h"

#include "midge/baked/plain_painters.h"
#include "midge/material/material_style.h"

namespace midge::detail {
namespace {

const LightSampler& samplerOf(const Surface& surface) { return *static_cast<const LightSampler*>(surface.knotContext); }

/// Puts baked light in place of the frame's. Highlights stay, but fade where the baked light is the dimmer, as in
/// shade.
void replaceLight(const BakedLight& light, Shine& shine) {
  for (int i = 0; i < 3; ++i) {
    const int32_t baked = light.rgb[i] / ((1 << BakedLight::kFullBits) / Shine::kFull);
    if (shine.highlight[i] != 0 && baked < shine.diffuse[i]) {
      // Half of the light is gone in most shadows.
      shine.highlight[i] = shine.highlight[i] * greater<int32_t>(2 * baked - shine.diffuse[i], 0) / shine.diffuse[i];
    }
    shine.diffuse[i] = baked;
  }
}

void relightCorner(const Surface& surface, uint32_t vertex, Shine& shine) {
  replaceLight(samplerOf(surface).atVertex(*surface.chunk, vertex), shine);
}

// A knot's first two values are its place in the lightmap. Those for highlights follow.
template <bool kGlossy>
void placeOfCorner(Surface& surface, const NamedFace& face, int corner, int32_t* values) {
  for (int i = 0; i < 2; ++i) values[i] = samplerOf(surface).place(surface.chunk->lightmapUV(face.vertices[corner]), i);
  if (kGlossy) kLampKnots.atCorner(surface, face, corner, values + 2);
}

template <bool kGlossy>
void shineAtKnot(const Surface& surface, const int32_t* values, Shine& out) {
  for (int32_t& channel : out.highlight) channel = 0;
  if (kGlossy) kLampKnots.shine(surface, values + 2, out);
  replaceLight(samplerOf(surface).near(values[0], values[1]), out);
}

int32_t partsBetween(const Surface& /*surface*/, const KnotLight::Knot& from, const KnotLight::Knot& to) {
  int32_t change = 0;
  for (int i = 0; i < 3; ++i) change |= magnitude(from.shine.diffuse[i] - to.shine.diffuse[i]);
  return change < Shine::kFull / 8 ? 1 : 4;
}

constexpr KnotLight kMatteKnots = {2, 16, placeOfCorner<false>, shineAtKnot<false>, partsBetween};
constexpr KnotLight kShinyKnots = {8, 4, placeOfCorner<true>, shineAtKnot<true>, nullptr};

uint32_t verticesOf(const Mesh& mesh, uint32_t fromChunk, uint32_t toChunk) {
  uint32_t count = 0;
  for (uint32_t i = fromChunk; i < toChunk; ++i) count += mesh.getChunk(i).vertexCount;
  return count;
}

Status checkFit(const Lightmap& lightmap, const Mesh& mesh) {
  if (!lightmap.isValid()) return {Error::kBadLightmap};
  if (lightmap.width != 0) return {mesh.has(kLightmapUVs) ? Error::kNone : Error::kLightmapWithoutUVs};
  return {lightmap.count == verticesOf(mesh, 0, mesh.numChunks()) ? Error::kNone : Error::kBadLightmap};
}

/// For an instance with light by vertex, the first vertex of each stride of chunks but the first follows it in memory.
class LightmapStyle final : public MaterialStyle {
 public:
  static Status dressInstance(Submissions& submissions, const MeshInstance& instance, Pose& pose) {
    const Lightmap& lightmap = *instance.lightmap();
    const Mesh& mesh = *pose.mesh;
    if (const Status status = checkFit(lightmap, mesh); !status) return status;
    const uint32_t strides = lightmap.width == 0 ? (mesh.numChunks() - 1) / kStride : 0;
    auto* style = submissions.make<LightmapStyle>(strides * sizeof(uint32_t), lightmap, nullptr, chunksOf(submissions));
    if (style == nullptr) {
      reserveShared(submissions);
      return {};
    }
    auto* firsts = reinterpret_cast<uint32_t*>(style + 1);
    for (uint32_t i = 0, sum = 0; i < strides; ++i) firsts[i] = sum += verticesOf(mesh, i * kStride, (i + 1) * kStride);
    return style->dress(submissions, instance, pose);
  }

  static Status dressField(Submissions& submissions, PropField& field) {
    const PlacementSet& set = field.placements();
    for (uint32_t prop = 0; prop < lesser<uint32_t>(set.propCount, 256); ++prop) {
      const Mesh* mesh = field.begin()[prop].mesh;
      if (mesh == nullptr || set.lightmaps[prop].values == nullptr) continue;
      if (const Status status = checkFit(set.lightmaps[prop], *mesh); !status) return status;
      field.keepFinest(prop);
    }
    auto* style = submissions.make<LightmapStyle>(0, Lightmap(), &set, chunksOf(submissions));
    if (style == nullptr) reserveShared(submissions);
    return style != nullptr ? style->dress(submissions, field) : Status{};
  }

  static void reserve(Submissions& submissions, const Mesh* mesh) {
    chunksOf(submissions);
    submissions.make<LightmapStyle>(mesh != nullptr ? mesh->numChunks() / kStride * sizeof(uint32_t) : 0, Lightmap(),
                                    nullptr, nullptr);
    reserveShared(submissions);
  }

  LightmapStyle(const Lightmap& lightmap, const PlacementSet* set, BakedChunk* chunks)
      : lightmap_(lightmap), set_(set), chunks_(chunks) {}

  uint8_t traitsOf(const Pose& pose, const Chunk& chunk, uint32_t part) const override {
    return MaterialStyle::traitsOf(pose, chunk, part) | Part::kCostly;
  }

  void bind(Canvas& canvas, const Pose& pose, uint32_t part, uint32_t chunk) const override {
    const Mesh& mesh = *pose.mesh;
    const Lightmap lightmap = set_ != nullptr ? set_->lightmapOf(part / kMaxPropChunks) : lightmap_;
    const uint32_t subMesh = mesh.getChunk(chunk).subMesh;
    const Material& material = materialOf(mesh, finestOf(part), subMesh);
    const SurfaceLook look = lookOf(pose, mesh.subMesh(subMesh), material);
    if (lightmap.values == nullptr || look.shading == Shading::kUnlit)
      return MaterialStyle::bind(canvas, pose, part, chunk);

    BakedChunk& baked = chunks_[canvas.worker];
    baked.light.set(lightmap, lightmap.width == 0 ? firstVertexOf(mesh, chunk) : 0);
    if (isPlain(material, look) && !look.hasColors && (look.texture == nullptr || !look.texture->cutOut)) {
      canvas.view(mesh, chunk);
      return baked.paintPlainly(canvas.chunks.paint, look, mesh.header());
    }
    Surface& surface = bindSurface(canvas, pose, part, chunk);
    // Without highlights, none of the frame's light need be worked out.
    if (material.shininess() == 0) surface.look.shading = Shading::kUnlit;
    paintWith(surface, canvas);
    surface.dithers = true;
    surface.lampDetail = INT32_MAX;
    surface.knotContext = &baked.light;
    surface.relightCorner = relightCorner;
    surface.knotLight = lightmap.width == 0                       ? nullptr
                        : surface.look.shading == Shading::kUnlit ? &kMatteKnots
                                                                  : &kShinyKnots;
  }

 private:
  static constexpr uint32_t kStride = 32;

  static BakedChunk* chunksOf(Submissions& submissions) {
    void*& chunks = submissions.singles[Submissions::kBakedChunks];
    if (submissions.isFirstUse(Submissions::kBakedChunks)) chunks = submissions.makeForWorkers<BakedChunk>();
    return static_cast<BakedChunk*>(chunks);
  }

  uint32_t firstVertexOf(const Mesh& mesh, uint32_t chunk) const {
    const uint32_t strides = set_ == nullptr ? chunk / kStride : 0;
    return (strides != 0 ? reinterpret_cast<const uint32_t*>(this + 1)[strides - 1] : 0) +
           verticesOf(mesh, strides * kStride, chunk);
  }

  Lightmap lightmap_;
  const PlacementSet* set_;  ///< Null for an instance.
  BakedChunk* chunks_;       ///< One for each worker.
};

}  // namespace

const Dresser kLightmapDresser = {LightmapStyle::dressInstance, LightmapStyle::dressField, LightmapStyle::reserve};

}  // namespace midge::detail
