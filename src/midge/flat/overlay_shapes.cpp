// Shapes on the screen. Their corners are placed with integers, as each is placed again in every band that it reaches.
#include "midge/base/tuned.h"

#include "midge/flat/overlay_pass.h"
#include "midge/flat/shape_list.h"
#include "midge/math/trig.h"

namespace midge {
namespace detail {
namespace {

/// Takes a batch's positions to the screen.
class Placer {
 public:
  Placer(const ScreenPlace& place, const PixelRect& frame) {
    const SinCos turn = sinCosDegrees(place.angle);
    rows_[0] = {turn.cosine * place.scale.x, -turn.sine * place.scale.y, place.position.x + frame.left};
    rows_[1] = {turn.sine * place.scale.x, turn.cosine * place.scale.y, place.position.y + frame.top};
    const int32_t exponent =
        within<int32_t>(greater(exponentAbove(place.scale.x), exponentAbove(place.scale.y)), -64, 64);
    // A position is taken to 2^-10 of a pixel or finer, which leaves it a million pixels of range.
    shiftBase_ = 147 - exponent;
    for (int axis = 0; axis < 2; ++axis) {
      const Vector3& row = rows_[axis];
      rowsQ30_[axis][0] = toQ30(row.x * powerOfTwo(-exponent));
      rowsQ30_[axis][1] = toQ30(row.y * powerOfTwo(-exponent));
      const bool isNear = exponentAbove(row.z) <= 20 && exponent < 64;
      offsetsQ8_[axis] = isNear ? static_cast<int32_t>(row.z * 256) + 8 : 0;
      if (!isNear) shiftBase_ = -1;
    }
  }

  bool isFinite() const { return midge::isFinite(rows_[0]) && midge::isFinite(rows_[1]); }

  /// Sets bits of `trouble` if the result is not to be used.
  MIDGE_INLINE ScreenPoint snapped(Vector2 position, uint32_t& trouble) const {
    const int32_t x = fixed(position.x, trouble);
    const int32_t y = fixed(position.y, trouble);
    return {along(0, x, y, trouble), along(1, x, y, trouble)};
  }
  MIDGE_INLINE int32_t snappedY(Vector2 position, uint32_t& trouble) const {
    const int32_t x = fixed(position.x, trouble);
    return along(1, x, fixed(position.y, trouble), trouble);
  }
  /// Of any position, for a PlaneClipper. It agrees with `snapped`, so that no crack opens between the two.
  Vector3 point(Vector2 position) const {
    uint32_t trouble = 0;
    const ScreenPoint at = snapped(position, trouble);
    if (trouble == 0) return Vector3(at.x, at.y, 1);
    const Vector3 extended{position.x, position.y, 1};
    return {dot(rows_[0], extended) * 16, dot(rows_[1], extended) * 16, 1};
  }

 private:
  MIDGE_INLINE int32_t fixed(float value, uint32_t& trouble) const {
    const uint32_t bits = bitsOf(value);
    const int32_t shift = shiftBase_ - asSigned(bits << 1 >> 24);
    trouble |= wrapping(shift) >> 31;
    const int32_t size = asSigned((bits << 8 | 1U << 31) >> 1 >> lesser<uint32_t>(wrapping(shift), 31));
    return asSigned(bits) < 0 ? -size : size;
  }
  MIDGE_INLINE int16_t along(int axis, int32_t x, int32_t y, uint32_t& trouble) const {
    const int32_t at = (highProduct(x, rowsQ30_[axis][0]) + highProduct(y, rowsQ30_[axis][1]) + offsetsQ8_[axis]) >> 4;
    trouble |= wrapping(at + 0x8000) >> 16;
    return static_cast<int16_t>(at);
  }

  int32_t rowsQ30_[2][2];
  int32_t offsetsQ8_[2];
  int32_t shiftBase_;
  Vector3 rows_[2];
};

/// Paints one band's triangles.
class Painter {
 public:
  Painter(const ShapeList& list, const Placer& placer, const Target& target)
      : list_(list), placer_(placer), target_(target), mix_(list.mixFor(target)) {}

  MIDGE_NOINLINE void paint(uint32_t triangle, Coat coat) {
    const bool isQuad = list_.stride(triangle) == 2;
    const ShapeVertex* const v[4] = {&list_.corner(triangle, 0), &list_.corner(triangle, 1), &list_.corner(triangle, 2),
                                     &list_.corner(triangle, isQuad ? 3 : 0)};
    SmallQuad quad;
    uint32_t trouble = 0;
    unrolled<4>([&](int i) MIDGE_INLINE_LAMBDA { quad.corners[i] = placer_.snapped(v[i]->position, trouble); });
    const uint32_t key = keyOf(*v[0]);
    const bool isFlat =
        coat == Coat::kMark || (key == keyOf(*v[1]) && key == keyOf(*v[2]) && key == keyOf(*v[3]) && !mix_.hasTexture);
    if (isFlat && coat != Coat::kMark && (key != inkKey_ || !hasInk_)) setInk(*v[0]);
    if (MIDGE_LIKELY(isFlat && trouble == 0)) {
      if (traceQuad(target_, quad)) fill(quad, coat);
      return;
    }
    for (int last = 2; last <= (isQuad ? 3 : 2); ++last) {
      CutPolygon polygon;
      if (trouble != 0) {
        PlaneClipper().cut(placer_.point(v[0]->position), placer_.point(v[last - 1]->position),
                           placer_.point(v[last]->position), polygon);
      } else {
        for (const int i : {0, last - 1, last}) {
          polygon.corners[polygon.count] = {quad.corners[i].x,
                                            quad.corners[i].y,
                                            1 << 24,
                                            polygon.count == 1 ? kWholeWeight : 0,
                                            polygon.count == 2 ? kWholeWeight : 0,
                                            {},
                                            0};
          ++polygon.count;
        }
      }
      isFlat ? paintFlat(polygon, coat) : paintVarying(polygon, *v[0], *v[last - 1], *v[last], coat);
    }
  }

 private:
  MIDGE_INLINE static uint32_t keyOf(const ShapeVertex& vertex) {
    uint32_t colorAndAlpha;
    __builtin_memcpy(&colorAndAlpha, __builtin_assume_aligned(&vertex.color, 4), sizeof colorAndAlpha);
    return colorAndAlpha;
  }
  void setInk(const ShapeVertex& vertex) {
    ink_ = Ink::inFront(vertex.color, list_.alphaOf(vertex), mix_.blend);
    inkKey_ = keyOf(vertex);
    hasInk_ = true;
  }
  MIDGE_INLINE void fill(const PolygonHead& polygon, Coat coat) const {
    const Marks marks{&target_};
    coat == Coat::kMark ? markSpans(target_, polygon)
                        : fillSpans(target_, polygon, ink_, coat == Coat::kOnce ? &marks : nullptr);
  }
  MIDGE_COLD void paintFlat(const CutPolygon& polygon, Coat coat) const {
    eachTriangle(target_, polygon, [&](const WideTriangle& triangle, bool /*isTurned*/) {
      trace(target_, triangle);
      fill(triangle, coat);
    });
  }
  void paintVarying(const CutPolygon& polygon, const ShapeVertex& a, const ShapeVertex& b, const ShapeVertex& c,
                    Coat coat) {
    const CornerValues values[3] = {list_.valuesOf(a), list_.valuesOf(b), list_.valuesOf(c)};
    const Varyings varyings{{values[0].values, values[1].values, values[2].values}};
    const bool isOpaque =
        mix_.blend != Blend::kAdditive && (list_.alphaOf(a) & list_.alphaOf(b) & list_.alphaOf(c)) == 255;
    if (isOpaque && coat == Coat::kPlain && !mix_.hasTexture && !mix_.dithers)
      return shadeInFront(target_, polygon, varyings);
    mix_.coat = coat;
    mixInFront(mix_, polygon, varyings);
  }

  const ShapeList& list_;
  const Placer& placer_;
  const Target& target_;
  Mix mix_;
  Ink ink_;
  uint32_t inkKey_ = 0;
  bool hasInk_ = false;
};

class ShapesPass final : public OverlayPass {
 public:
  ShapesPass(const PixelRect& pixels, const ShapeList& list, const Placer& placer)
      : OverlayPass(pixels), list_(list), placer_(placer) {
    const Placer own = placer;
    list_.survey(this + 1, [&](uint32_t triangle, int32_t& top, int32_t& bottom) MIDGE_INLINE_LAMBDA {
      uint32_t trouble = 0;
      int32_t least = INT16_MAX;
      int32_t most = INT16_MIN;
      for (uint32_t i = 0, corners = 2 + list_.stride(triangle); i < corners; ++i) {
        const int32_t y = own.snappedY(list_.corner(triangle, i).position, trouble);
        least = lesser(least, y);
        most = greater(most, y);
      }
      top = trouble != 0 ? INT16_MIN : lesser(top, firstPixel(least));
      bottom = trouble != 0 ? INT16_MAX : greater(bottom, firstPixel(most));
    });
  }

 private:
  void draw(const Target& band) const override {
    Target target = band;
    target.perspective = false;
    Painter painter(list_, placer_, target);
    list_.draw(target, [&painter](uint32_t triangle, Coat coat) MIDGE_INLINE_LAMBDA { painter.paint(triangle, coat); });
  }

  ShapeList list_;
  Placer placer_;
};

}  // namespace
}  // namespace detail

void Overlay::shapes(const ShapeBatch& batch, const ScreenPlace& place, const ShapeLook& look) {
  renderer_.extend([&](detail::Submissions& submissions, FrameStats& /*stats*/) -> Status {
    using detail::ShapeList;
    const detail::PixelRect& frame = submissions.view.frame;
    const Status status = ShapeList::check(batch, look);
    const detail::Placer placer(place, frame);
    if (!placer.isFinite()) return {Error::kNotFinite};
    detail::PixelRect pixels;
    if (status.error == Error::kBadTexture || batch.numTriangles() == 0 ||
        !visiblePixels(kEverywhere, clip_, frame, pixels))
      return status;
    auto* pass = submissions.make<detail::ShapesPass>(ShapeList::tableBytes(batch), pixels,
                                                      ShapeList(batch, look, frame), placer);
    if (pass != nullptr) submissions.link(*pass, detail::BandPass::kOverlay);
    return status;
  });
}

}  // namespace midge
