#include "midge/base/tuned.h"

#include "midge/material/surface.h"

namespace midge::detail {
namespace {

/// A stored UV gains this many bits, so that slopes keep their precision.
constexpr int32_t kUVGain = 13;
constexpr int32_t kMatcapBits = 28;
// The bits that each kind of value loses to fit sixteen.
constexpr int32_t kColorDrop = 7;
constexpr int32_t kLightDrop = 12;
constexpr int32_t kHighlightDrop = 10;

constexpr int32_t stepsOf(int channel) { return channel == 1 ? 63 : 31; }

/// Whether it is too small on the screen for light between its corners to matter.
MIDGE_INLINE bool isTiny(const SmallTriangle& triangle) { return spanOf(triangle.corners) < 4 * 16; }
MIDGE_INLINE bool isTiny(const WideTriangle& /*triangle*/) { return false; }

/// The least whole repeats that wrap as `origin` does, for UVs that span `repeats` from it.
int32_t nearOrigin(int32_t origin, Wrap wrap, int32_t repeats) {
  return wrap == Wrap::kClamp ? within<int32_t>(origin, -repeats, 1) : origin & 1;
}

}  // namespace

constexpr Surface::Roundings Surface::kRoundings = [] {
  Roundings all{};
  for (int i = 0; i < 16; ++i) {
    all.of[0][i] = 16;
    all.of[1][i] = static_cast<uint8_t>(ditherAt(i % 4, i / 4));
  }
  return all;
}();

void Surface::prepare() {
  const Material& own = *material;
  const bool isLit = look.shading != Shading::kUnlit;
  shininess_ = isLit ? own.shininess() : 0;
  const Finish& finish = own.blendedFinish() != nullptr ? *own.blendedFinish() : kOpaqueFinish;
  shader = look.texture == nullptr ? finish.colored : shininess_ != 0 ? finish.texturedWithHighlights : finish.textured;
  depthUse_ = finish.depthUse;
  dithers = own.dithering() || lighting->dithers();
  opacity = own.blend() != Blend::kOpaque ? own.opacity() + (own.opacity() >> 7U) : 256;
  knotLight = shininess_ != 0 ? own.glossyKnots() : nullptr;
  lampDetail = isLit ? lighting->detailOf(lamps, space.exponent()) : INT32_MAX;
  relightCorner = nullptr;
  normalFace_ = UINT32_MAX;
  isLit_[0] = isLit_[1] = 0;
  for (int i = 0; i < 3; ++i) {
    // With a texture 255 becomes 2^12, and without it 2^5 for each step.
    const int32_t color = look.color[i];
    scales_[i] = look.texture != nullptr ? (color * 4112 + 128) >> 8 : (color * stepsOf(i) * 8224 + 0x8000) >> 16;
    highlightScales_[i] = (own.specularColor()[i] * stepsOf(i) * 8224 + 0x8000) >> 16;
  }
  if (look.texture == nullptr) return;
  const MeshHeader& header = pose->mesh->header();
  const int32_t fractionBits = header.uvFractionBits;
  for (int i = 0; i < 2; ++i)
    uvOrigin_[i] = shiftLeft(nearOrigin(header.uvOrigin[i], own.wrap(i), 0x1'0000 >> fractionBits), fractionBits);
  const auto wrap = [&own](int axis) { return own.isMatcap() ? Wrap::kClamp : own.wrap(axis); };
  sampler.set(*look.texture, own.isMatcap() ? kMatcapBits : fractionBits + kUVGain, wrap(0), wrap(1), own.filter(),
              depthUse_ != DepthUse::kWrite);
}

ViewVector Surface::position(uint32_t vertex) const {
  return space.position(*pose, chunk->latticePoint(chunk->positionOf(vertex)));
}

ViewVector Surface::faceNormal(const NamedFace& face) const {
  if (pose->mesh->has(kFaceNormals)) {
    const NormalQ14 n = unpackQ14(chunk->faceNormal(face.number()));
    const ViewVector front = space.normal({{n.xyz[0], n.xyz[1], n.xyz[2]}});
    return face.isBack() ? -front : front;
  }
  const LatticePoint from = chunk->offset(chunk->positionOf(face.vertices[0]));
  LatticePoint edges[2];
  for (int i = 0; i < 2; ++i) edges[i] = chunk->offset(chunk->positionOf(face.vertices[i + 1])) - from;
  shortenEdges(edges[0], edges[1]);
  const LatticePoint across = acrossEdges(edges[0], edges[1]);
  const ViewVector shown = space.normal(unitQ14({{across.x, across.y, across.z}}));
  return (pose->flags & Pose::kMirrored) != 0 ? -shown : shown;
}

ViewVector Surface::normal(const NamedFace& face, int corner) {
  if (!look.hasSmoothNormals) {
    if (normalFace_ != face.numberAndSide) faceNormal_ = faceNormal(face);
    normalFace_ = face.numberAndSide;
    return faceNormal_;
  }
  const uint32_t vertex = face.vertices[corner];
  ViewVector own;
  if (const PlainNormal* plain = chunk->plainNormals(); MIDGE_UNLIKELY(plain != nullptr)) {
    own = unitQ14({{plain[vertex].xyz[0], plain[vertex].xyz[1], plain[vertex].xyz[2]}});
  } else {
    const NormalQ14 n = unpackQ14(chunk->normal(vertex));
    own = {{n.xyz[0], n.xyz[1], n.xyz[2]}};
  }
  const ViewVector front = space.normal(own);
  return face.isBack() ? -front : front;
}

MIDGE_NOINLINE void Surface::lightCorner(const NamedFace& face, int corner, uint16_t (&kept)[6]) {
  const uint32_t vertex = face.vertices[corner];
  Shine shine;
  if (look.shading == Shading::kUnlit) {
    unrolled<3>([&](int i) MIDGE_INLINE_LAMBDA {
      shine.diffuse[i] = asSigned(evenLight.ambient[i]) * (Shine::kFull / 256);
      shine.highlight[i] = 0;
    });
  } else {
    lighting->shine(lamps, normal(face, corner), needsPositions() ? position(vertex) : ViewVector{}, space.exponent(),
                    shininess_, shine);
  }
  if (relightCorner != nullptr) relightCorner(*this, vertex, shine);
  int32_t values[SurfaceValues::kCount];
  unrolled<SurfaceValues::kCount>([&](int i) MIDGE_INLINE_LAMBDA { values[i] = opaque(0); });
  toValues(shine, colorOf(vertex), values);
  unrolled<3>([&](int i) MIDGE_INLINE_LAMBDA {
    kept[i] = static_cast<uint16_t>(look.texture != nullptr ? values[SurfaceValues::kLight + i] >> kLightDrop
                                                            : values[i] >> kColorDrop);
    kept[3 + i] = static_cast<uint16_t>(values[SurfaceValues::kHighlight + i] >> kHighlightDrop);
  });
}

/// For each corner in turn.
MIDGE_INLINE const uint16_t* Surface::lightAt(const NamedFace& face, int corner) {
  const uint32_t vertex = face.vertices[corner];
  uint16_t(*kept)[6] = &lit_[vertex];
  if (look.shading == Shading::kUnlit || (look.hasSmoothNormals && !face.isBack())) {
    if ((isLit_[vertex / 32] >> vertex % 32 & 1U) == 0) lightCorner(face, corner, *kept);
    isLit_[vertex / 32] |= 1U << vertex % 32;
  } else {
    kept = &litOnce_;
    const bool isAsTheLast =
        corner != 0 && !look.hasSmoothNormals && !look.hasColors && !needsPositions() && relightCorner == nullptr;
    if (!isAsTheLast) lightCorner(face, corner, *kept);
  }
  return *kept;
}

MIDGE_NOINLINE bool Surface::hasHighlightAtCorners(const NamedFace& face) {
  for (int corner = 0; corner < 3; ++corner) {
    if (const uint16_t* kept = lightAt(face, corner); (kept[3] | kept[4] | kept[5]) != 0) return true;
  }
  return false;
}

MIDGE_INLINE void Surface::valuesOf(const NamedFace& face, int corner, int32_t* values) {
  const uint16_t* const kept = lightAt(face, corner);
  if (look.texture == nullptr) {
    unrolled<3>([&](int i) MIDGE_INLINE_LAMBDA { values[i] = kept[i] << kColorDrop; });
    return;
  }
  unrolled<3>([&](int i) MIDGE_INLINE_LAMBDA {
    values[SurfaceValues::kLight + i] = kept[i] << kLightDrop;
    values[SurfaceValues::kHighlight + i] = kept[3 + i] << kHighlightDrop;
  });
  uvOf(face, corner, values);
}

void Surface::toValues(const Shine& shine, Color vertexColor, int32_t* values) const {
  unrolled<3>([&](int i) MIDGE_INLINE_LAMBDA {
    int32_t lit = shine.diffuse[i] * scales_[i];
    if (look.hasColors) lit = (lit >> 8) * toQ8(vertexColor[i]);
    const int32_t highlight = shine.highlight[i] * highlightScales_[i];
    if (look.texture == nullptr) {
      values[i] = lesser(lit + highlight, stepsOf(i) << 17);
    } else {
      values[SurfaceValues::kLight + i] = lit;
    }
    values[SurfaceValues::kHighlight + i] = highlight;
  });
}

void Surface::uvOf(const NamedFace& face, int corner, int32_t* values) {
  if (MIDGE_UNLIKELY(material->isMatcap())) {
    const ViewVector n = normal(face, corner);
    for (int i = 0; i < 2; ++i) values[i] = shiftLeft(n.xyz[i] + kOneQ14, kMatcapBits - 15);
  } else {
    const LatticeUV uv = chunk->uv(face.vertices[corner]);
    values[0] = shiftLeft(uv.u + uvOrigin_[0], kUVGain);
    values[1] = shiftLeft(uv.v + uvOrigin_[1], kUVGain);
  }
}

PieceShader Surface::pieceShader() const {
  return {shader->piece, this, shader->count, depthUse_, look.texture != nullptr && sampler.hasLevels()};
}

bool Surface::needsLampKnots(const NamedFace& face) const {
  ViewVector low = position(face.vertices[0]);
  ViewVector high = low;
  for (int corner = 1; corner < 3; ++corner) {
    const ViewVector p = position(face.vertices[corner]);
    unrolled<3>([&](int i) MIDGE_INLINE_LAMBDA {
      low.xyz[i] = lesser(low.xyz[i], p.xyz[i]);
      high.xyz[i] = greater(high.xyz[i], p.xyz[i]);
    });
  }
  return lighting->partsAcross(low, high, lampDetail, space.exponent()) > 1;
}

template <class Triangle>
void Surface::paint(Paint& paint, const Triangle& triangle) {
  Surface& surface = *static_cast<Surface*>(paint.context);
  const NamedFace face(triangle);
  constexpr bool kIsSmall = std::is_same_v<Triangle, SmallTriangle>;
  const KnotLight* light = surface.relightCorner != nullptr && isTiny(triangle) ? nullptr : surface.knotLight;
  if (MIDGE_UNLIKELY(light != nullptr) && light->isDull != nullptr && !surface.hasHighlightAtCorners(face) &&
      light->isDull(surface, face))
    light = nullptr;
  if (light == nullptr && surface.lampDetail != INT32_MAX && !isTiny(triangle) && surface.needsLampKnots(face))
    light = &kLampKnots;
  if (MIDGE_UNLIKELY(light != nullptr)) return drawByKnots(surface, *light, paint.target, asWide(triangle), face);

  int32_t values[3][SurfaceValues::kCount];
  unrolled<3>([&](int corner) MIDGE_INLINE_LAMBDA { surface.valuesOf(face, corner, values[corner]); });
  const Varyings varyings{{values[0], values[1], values[2]}, surface.material->depthBias()};
  if constexpr (kIsSmall) {
    if (surface.look.texture == nullptr ||
        MIDGE_LIKELY(!paint.target.perspective || !needsPerspective(triangle.corners)))
      return surface.shader->small(surface, paint.target, triangle, varyings);
  }
  drawPieces(paint.target, triangle, varyings, surface.pieceShader());
}

const Painters Surface::kPainters = {paint<SmallTriangle>, paint<WideTriangle>};

uint32_t Surface::faceColor(Paint& paint, uint32_t a, uint32_t b, uint32_t c, uint32_t numberAndSide) {
  Surface& surface = *static_cast<Surface*>(paint.context);
  Shine shine;
  surface.lighting->shine(surface.lamps, surface.faceNormal({a, b, c, numberAndSide}), {}, 0, 0, shine);
  int32_t values[SurfaceValues::kCount];
  values[0] = values[1] = values[2] = 0;
  surface.toValues(shine, {}, values);
  const auto rounded = [&values](int i) MIDGE_INLINE_LAMBDA { return wrapping(values[i] + 0x1'0000) >> 17; };
  return ordered(rounded(0) << 11 | rounded(1) << 5 | rounded(2), paint.target.swapShift);
}

}  // namespace midge::detail
