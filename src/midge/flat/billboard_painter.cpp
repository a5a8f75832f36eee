#include "midge/base/tuned.h"

#include "midge/flat/billboard_painter.h"

#include "midge/math/turn_table.h"

namespace midge::detail {
namespace {

MIDGE_INLINE const SinCosQ14& turnOf(const Billboard& billboard) {
  constexpr int32_t kStepsPerDegreeQ16 = 46603;
  return kTurnTable[static_cast<uint8_t>((billboard.rotation * kStepsPerDegreeQ16 + 0x8000) >> 16)];
}

/// From the middle of a level billboard to the middles of its right and lower sides, in sixteenths of a pixel.
struct Arms {
  int32_t rightX;
  int32_t rightY;
  int32_t downX;
  int32_t downY;

  MIDGE_INLINE Arms(const Billboard& billboard, int32_t halfWidth, int32_t aspectQ16) {
    const SinCosQ14& turn = turnOf(billboard);
    const auto halfHeight = static_cast<int32_t>((wideProduct(halfWidth, aspectQ16) + 0x8000) >> 16);
    const auto times = [](int32_t size, int32_t q14) MIDGE_INLINE_LAMBDA { return (size * q14 + 0x2000) >> 14; };
    rightX = times(halfWidth, turn.cosine);
    rightY = -times(halfWidth, turn.sine);
    downX = times(halfHeight, turn.sine);
    downY = times(halfHeight, turn.cosine);
  }
  MIDGE_INLINE int32_t reachX() const { return magnitude(rightX) + magnitude(downX); }
  MIDGE_INLINE int32_t reachY() const { return magnitude(rightY) + magnitude(downY); }
};

/// For a billboard with perspective. Values 1 and 2 are u and v.
template <Blend kBlend>
struct SlantedShader : FragmentShader {
  static constexpr DepthUse kDepthUse = kBlend == Blend::kOpaque ? DepthUse::kWrite : DepthUse::kTest;
  static constexpr int kValues = 3;
  const Stamp& stamp;
  const Cell& cell;
  uint32_t seed;

  MIDGE_INLINE bool fragment(const uint32_t* values, int32_t x, int32_t y, uint32_t& pixel) const {
    return stamp.paint<kBlend>(heldTo(values[1], cell.low[0], cell.high[0]),
                               heldTo(values[2], cell.low[1], cell.high[1]),
                               kBlend == Blend::kOpaque ? 0 : grain(seed).at(x, y) >> 27, pixel);
  }
};

MIDGE_INLINE float distanceOf(const Spot& spot) { return floatFromBits(spot.order | 1U << (kOrderShift - 1)); }

constexpr uint16_t kWhiteTexel = 0xFFFF;

}  // namespace

Status BillboardPainter::check(const BillboardLook& look) {
  if (!(look.aspect >= 1.0F / 64 && look.aspect <= 64)) return {Error::kBadSprite};
  if (look.texture == nullptr) return {};
  if (!look.texture->isValid()) return {Error::kBadTexture};
  const bool fits = look.columns - 1U < look.texture->width && look.rows - 1U < look.texture->height;
  return {fits ? Error::kNone : Error::kBadSprite};
}

BillboardPainter::BillboardPainter(const BillboardLook& look, const View& view)
    : view_(view),
      clipper_(view),
      mostSizeBits_(14),
      aspect_(look.aspect),
      aspectQ16_(static_cast<int32_t>(look.aspect * 65536)),
      subpixelsPerUnit_(view.pixelsPerUnit * 16),
      columns_(look.columns),
      frames_(look.texture != nullptr ? uint32_t{look.columns} * look.rows : UINT32_MAX),
      blend_(look.blend),
      isUpright_(look.facing == Facing::kUpright),
      hasTexture_(look.texture != nullptr) {
  right_ = {subpixelsPerUnit_, 0, 0};
  up_ = {0, -subpixelsPerUnit_, 0};
  if (isUpright_) {
    // From straight above they are edge on, and any direction serves.
    const Vector3 level = normalize(Vector3(-view.ahead.z, 0, view.ahead.x));
    right_ = PlaneClipper::directionOf(view, level != Vector3() ? level : Vector3(1, 0, 0));
    up_ = PlaneClipper::directionOf(view, {0, 1, 0});
    const float unit = 1 / subpixelsPerUnit_;
    // In perspective, no corner is then nearer or farther than its spot by as much as a third.
    mostSizeBits_ = view.perspective ? lesser<int32_t>(-exponentAbove(unit) - 2, 11) : 11;
    for (int side = 0; side < 2; ++side) {
      const Vector3& way = side == 0 ? right_ : up_;
      leans_[side][0] = toFixed(way.x * unit, 14);
      leans_[side][1] = toFixed(way.y * unit, 14);
      leans_[side][2] = view.perspective ? toQ30(way.z * unit) : toFixed(way.z, 14);
    }
  }
  if (!hasTexture_) {
    reader_.texels = &kWhiteTexel;
    return;
  }
  reader_ = TexelReader(*look.texture);
  isMask_ = isBlended() && isMask(*look.texture);
  cellSize_[0] = look.texture->width / look.columns << (reader_.grid.columnShift - 16);
  cellSize_[1] = look.texture->height / look.rows << (reader_.grid.rowShift - 16);
}

BillboardPainter::Outcome BillboardPainter::place(const Billboard& billboard, Spot& spot, Extent& extent) const {
  // Then every corner of a level billboard is inside the guard band, and its products fit 32 bits.
  constexpr int32_t kCenterBits = 14;

  if (billboard.frame >= frames_) return Outcome::kBadFrame;
  if (bitsOf(billboard.size) << 1 == 0 || (billboard.alpha == 0 && isBlended())) return Outcome::kUnseen;
  const Vector3 clip = view_.relativeToClip(billboard.position - view_.eye);
  if (bitsOf(billboard.size) >= bitsOf(0x1p100F) || exponentAbove(clip.z) > 128) return Outcome::kInvalid;
  spot.order = asSigned(bitsOf(clip.z)) > 0 ? bitsOf(clip.z) >> kOrderShift << kOrderShift : 0;
  if (clip.z < view_.nearW || clip.z > view_.farW)
    return isUpright_ ? placeSlanted(billboard, spot, extent) : Outcome::kUnseen;

  const float inverse = 1 / (view_.perspective ? clip.z : view_.flatW);
  const float width = billboard.size * subpixelsPerUnit_ * (view_.perspective ? inverse : 1);
  const float x = clip.x * inverse;
  const float y = clip.y * inverse;
  const int32_t sizeBits = exponentAbove(width) + greater<int32_t>(bitWidth(wrapping(aspectQ16_ - 1)) - 16, 0);
  if (MIDGE_UNLIKELY(sizeBits > mostSizeBits_ || greater(exponentAbove(x), exponentAbove(y)) > kCenterBits - 15))
    return placeSlanted(billboard, spot, extent);

  spot.x = static_cast<int16_t>((toQ30(x) + 0x4000) >> 15);
  spot.y = static_cast<int16_t>((toQ30(y) + 0x4000) >> 15);
  spot.halfWidth = static_cast<uint16_t>((static_cast<int32_t>(width) + 1) >> 1);
  Extent own;
  if (isUpright_) {
    if (spot.halfWidth == 0) return placeSlanted(billboard, spot, extent);
    CutPolygon polygon;
    polygon.count = 4;
    leanCorners(billboard, spot, polygon.corners);
    for (int i = 0; i < 4; ++i) {
      const int32_t bits = asSigned(bitsOf(polygon.corners[i].distance));
      if (bits <= asSigned(bitsOf(view_.nearW)) || bits >= asSigned(bitsOf(view_.farW)))
        return placeSlanted(billboard, spot, extent);
    }
    own.add(polygon);
  } else {
    const Arms arms(billboard, spot.halfWidth, aspectQ16_);
    own = {firstPixel(spot.x - arms.reachX()),
           firstPixel(spot.x + arms.reachX()),
           firstPixel(spot.y - arms.reachY()),
           firstPixel(spot.y + arms.reachY()),
           spot.order,
           spot.order};
  }
  own = own.cutTo(view_.frame);
  if (own.isEmpty()) return Outcome::kUnseen;
  spot.top = static_cast<int16_t>(own.top);
  spot.bottom = static_cast<int16_t>(own.bottom);
  extent.add(own);
  return Outcome::kShown;
}

void BillboardPainter::findCorners(const Billboard& billboard, Vector3 (&corners)[4]) const {
  const SinCosQ14& turn = turnOf(billboard);
  const float cosine = turn.cosine * (0.5F / kOneQ14) * billboard.size;
  const float sine = turn.sine * (0.5F / kOneQ14) * billboard.size;
  const Vector3 right = right_ * cosine + up_ * sine;
  const Vector3 up = (up_ * cosine - right_ * sine) * aspect_;
  const Vector3 middle = PlaneClipper::pointOf(view_, billboard.position) + (isUpright_ ? up : Vector3());
  corners[0] = middle - right + up;
  corners[1] = middle + right + up;
  corners[2] = middle + right - up;
  corners[3] = middle - right - up;
}

MIDGE_NOINLINE void BillboardPainter::leanCorners(const Billboard& billboard, const Spot& spot,
                                                  PlaneCorner* corners) const {
  const Arms arms(billboard, spot.halfWidth, aspectQ16_);
  const float distance = distanceOf(spot);
  for (int i = 0; i < 4; ++i) {
    const int32_t across = i == 1 || i == 2 ? 1 : -1;
    const int32_t down = i < 2 ? -2 : 0;
    const int32_t right = across * arms.rightX + down * arms.downX;
    const int32_t up = -across * arms.rightY - down * arms.downY;
    const auto lean = [&](int axis) MIDGE_INLINE_LAMBDA { return right * leans_[0][axis] + up * leans_[1][axis]; };
    int32_t inverseQ29 = 1 << 29;
    if (view_.perspective) {
      const int32_t ratioQ30 = (1 << 30) + lean(2);
      const int32_t halvings = ratioQ30 >> 30;
      inverseQ29 = roughReciprocalQ59(ratioQ30 >> halvings) >> halvings;
      const Scaled scaled(distance);
      corners[i].distance = floatFromBits(orderKey(highProduct(scaled.mantissa, ratioQ30), -scaled.exponent - 2));
    } else {
      corners[i].distance = distance + static_cast<float>(lean(2)) * 0x1p-14F / subpixelsPerUnit_;
    }
    const auto onScreen = [&](int32_t middle, int axis) MIDGE_INLINE_LAMBDA {
      return static_cast<int16_t>((highProduct(middle * kOneQ14 + lean(axis), inverseQ29) + 0x400) >> 11);
    };
    corners[i].at = {onScreen(spot.x, 0), onScreen(spot.y, 1)};
  }
}

MIDGE_NOINLINE BillboardPainter::Outcome BillboardPainter::placeSlanted(const Billboard& billboard, Spot& spot,
                                                                        Extent& extent) const {
  Vector3 corners[4];
  findCorners(billboard, corners);
  Extent own;
  for (int last = 2; last < 4; ++last) {
    CutPolygon polygon;
    if (!clipper_.cut(corners[0], corners[last - 1], corners[last], polygon)) return Outcome::kInvalid;
    own.add(polygon);
  }
  own = own.cutTo(view_.frame);
  if (own.isEmpty()) return Outcome::kUnseen;
  spot = {spot.order, static_cast<int16_t>(own.top), static_cast<int16_t>(own.bottom), 0, 0, 0, 0};
  extent.add(own);
  return Outcome::kShown;
}

MIDGE_INLINE Cell BillboardPainter::cellOf(uint32_t frame) const {
  const int32_t u = asSigned(frame % columns_) * cellSize_[0];
  const int32_t v = asSigned(frame / columns_) * cellSize_[1];
  // One step in from each side, so that no rounding reaches the next frame.
  return {{u + 1, v + 1}, {u + cellSize_[0] - 1, v + cellSize_[1] - 1}};
}

void BillboardPainter::paint(const Canvas& canvas, const Target& target, const Billboard& billboard,
                             const Spot& spot) const {
  const int32_t depth = canvas.depthRange.depthQ14At(distanceOf(spot)) >> 14;
  // The fog pass is still to come for opaque ones.
  const Haze haze = hazeAt(isBlended() ? fogOf(canvas) : nullptr, depth);
  const uint32_t seed = bitsOf(billboard.position.x) ^ bitsOf(billboard.position.y) >> 3 ^ spot.order >> 7;
  if (MIDGE_UNLIKELY(spot.halfWidth == 0 || isUpright_))
    return paintSlanted(canvas, target, billboard, spot, haze, seed);
  const Arms arms(billboard, spot.halfWidth, aspectQ16_);
  const auto corner = [&](int32_t across, int32_t down) MIDGE_INLINE_LAMBDA {
    return ScreenPoint{static_cast<int16_t>(spot.x + across * arms.rightX + down * arms.downX),
                       static_cast<int16_t>(spot.y + across * arms.rightY + down * arms.downY)};
  };
  const ScreenPoint topLeft = corner(-1, -1);
  const ScreenPoint topRight = corner(1, -1);
  const ScreenPoint bottomLeft = corner(-1, 1);
  SmallQuad quad;
  quad.corners[0] = topLeft;
  quad.corners[1] = bottomLeft;
  quad.corners[2] = corner(1, 1);
  quad.corners[3] = topRight;
  if (!traceQuad(target, quad)) return;

  const uint32_t stored = wrapping(depth + kDepthBias);
  if (!hasTexture_) {
    const Ink ink(billboard.color, billboard.alpha, blend_, haze);
    return isBlended() ? fillSpansBehind(target, quad, ink, {stored << 16, 0, 0})
                       : fillSpansSolid(target, quad, ink, stored);
  }

  const Cell cell = cellOf(billboard.frame);
  const auto stamp = [&](const auto& setup) MIDGE_INLINE_LAMBDA {
    const ValuePlane planes[4] = {{stored << 16, 0, 0},
                                  setup.template fit<16>(cell.low[0], cell.high[0], cell.low[0]),
                                  setup.template fit<16>(cell.low[1], cell.low[1], cell.high[1]),
                                  grain(seed)};
    (isMask_ ? maskSpansAt : stampSpansAt)(target, quad, Stamp(reader_, blend_, billboard.color, billboard.alpha, haze),
                                           planes);
  };
  if (MIDGE_LIKELY((arms.reachX() | arms.reachY()) < kSmallSpan * 8))
    return stamp(SmallSetup(topLeft, topRight, topLeft, bottomLeft));
  stamp(wideSetup(topLeft, topRight, bottomLeft));
}

MIDGE_NOINLINE void BillboardPainter::paintSlanted(const Canvas& canvas, const Target& target,
                                                   const Billboard& billboard, const Spot& spot, const Haze& haze,
                                                   uint32_t seed) const {
  const Cell cell = hasTexture_ ? cellOf(billboard.frame) : Cell{{0, 0}, {0, 0}};
  const Stamp stamp(reader_, blend_, billboard.color, billboard.alpha, haze);
  const int32_t low[2] = {cell.low[0] << 14, cell.low[1] << 14};
  const int32_t high[2] = {cell.high[0] << 14, cell.high[1] << 14};
  const int32_t values[4][2] = {{low[0], low[1]}, {high[0], low[1]}, {high[0], high[1]}, {low[0], high[1]}};
  const auto withShader = [&](const auto& draw) MIDGE_INLINE_LAMBDA {
    if (blend_ == Blend::kOpaque) return draw(SlantedShader<Blend::kOpaque>{{}, stamp, cell, seed});
    if (blend_ == Blend::kAlpha) return draw(SlantedShader<Blend::kAlpha>{{}, stamp, cell, seed});
    draw(SlantedShader<Blend::kAdditive>{{}, stamp, cell, seed});
  };

  PlaneCorner leant[4];
  Vector3 corners[4];
  if (spot.halfWidth == 0) {
    findCorners(billboard, corners);
  } else {
    leanCorners(billboard, spot, leant);
    SmallQuad quad;
    unrolled<4>([&](int i) MIDGE_INLINE_LAMBDA { quad.corners[i] = leant[i].at; });
    const auto depthOf = [&](int i) MIDGE_INLINE_LAMBDA {
      return static_cast<uint16_t>(canvas.depthRange.depthQ14At(leant[i].distance) >> 14);
    };
    const ScreenVertex v[3] = {{leant[0].at.x, leant[0].at.y, depthOf(0), 0, 0},
                               {leant[1].at.x, leant[1].at.y, depthOf(1), 0, 0},
                               {leant[3].at.x, leant[3].at.y, depthOf(3), 0, 0}};
    // Seen nearly edge on, the planes through three corners would stray too far at the fourth.
    if (isSmall(quad.corners) && !(view_.perspective && needsPerspective(v)) &&
        magnitude(doubleArea<int32_t>(v[0], v[1], v[2])) > 16 * spanOf(v)) {
      if (!traceQuad(target, quad)) return;
      const SmallSetup setup(v);
      const ValuePlane planes[3] = {setup.depth(v), setup.fit<14>(cell.low[0], cell.high[0], cell.low[0]),
                                    setup.fit<14>(cell.low[1], cell.low[1], cell.high[1])};
      return withShader([&](const auto& shader) { drawSpans(target, quad, shader, planes); });
    }
  }
  for (int half = 1; half < 3; ++half) {
    CutPolygon polygon;
    if (spot.halfWidth == 0) {
      clipper_.cut(corners[0], corners[half], corners[half + 1], polygon);
    } else {
      for (int i = 0; i < 3; ++i) polygon.corners[i] = leant[i != 0 ? half + i - 1 : 0];
      polygon.takeWhole();
    }
    const Varyings varyings{{values[0], values[half], values[half + 1]}};
    for (int last = 2; last < polygon.count; ++last)
      withShader([&](const auto& shader) { drawFan(target, polygon, last, canvas.depthRange, varyings, shader); });
  }
}

}  // namespace midge::detail
