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
    positionBits_ = 10 + exponent;
    for (int axis = 0; axis < 2; ++axis) {
      const Vector3& row = rows_[axis];
      rowsQ30_[axis][0] = toQ30(row.x * powerOfTwo(-exponent));
      rowsQ30_[axis][1] = toQ30(row.y * powerOfTwo(-exponent));
      const bool isNear = exponentAbove(row.z) <= 20 && exponent < 64;
      offsetsQ8_[axis] = isNear ? static_cast<int32_t>(row.z * 256) + 8 : 0;
      if (!isNear) positionBits_ = 158;  // No position fits.
    }
  }

  bool isFinite() const { return midge::isFinite(rows_[0]) && midge::isFinite(rows_[1]); }

  /// Finds whether the batch is only moved, and so little that `shifted` serves all of it.
  bool onlyShifts(const ShapeBatch& batch) const {
    if (rows_[0].x != 1 || rows_[0].y != 0 || rows_[1].x != 0 || rows_[1].y != 1) return false;
    return ShapeList::reachOf(batch) + greater(__builtin_fabsf(rows_[0].z), __builtin_fabsf(rows_[1].z)) < 2047;
  }
  MIDGE_INLINE int16_t shifted(float value, int axis) const {
#if defined(__SOFTFP__) || defined(__riscv_float_abi_soft) || defined(__XTENSA_SOFT_FLOAT__)
    const int32_t valueQ8 = toFixed(value, 8);
#else
    const auto valueQ8 = static_cast<int32_t>(value * 256);
#endif
    return static_cast<int16_t>((valueQ8 + offsetsQ8_[axis]) >> 4);
  }

  /// Sets bits of `trouble` if the result is not to be used.
  MIDGE_INLINE ScreenPoint snapped(Vector2 position, uint32_t& trouble) const {
    const int32_t x = fixed(position.x, trouble);
    const int32_t y = fixed(position.y, trouble);
    return {along(0, x, y, trouble), along(1, x, y, trouble)};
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
    trouble |= wrapping(31 - positionBits_ - exponentAbove(value)) >> 31;
    return toFixed(value, positionBits_);
  }
  MIDGE_INLINE int16_t along(int axis, int32_t x, int32_t y, uint32_t& trouble) const {
    const int32_t at = (highProduct(x, rowsQ30_[axis][0]) + highProduct(y, rowsQ30_[axis][1]) + offsetsQ8_[axis]) >> 4;
    trouble |= wrapping(at + 0x8000) >> 16;
    return static_cast<int16_t>(at);
  }

  int32_t rowsQ30_[2][2];
  int32_t offsetsQ8_[2];
  int32_t positionBits_;
  Vector3 rows_[2];
};

/// Paints one band's triangles.
class Painter {
 public:
  using Corners = ShapeList::Corners;

  Painter(const ShapeList& list, const Placer& placer, const Target& target)
      : list_(list), placer_(placer), target_(target), mix_(list.mixFor(target)) {}

  template <bool kShifts>
  MIDGE_NOINLINE void paint(uint32_t triangle, Coat coat) {
    const Corners corners = list_.cornersOf(triangle);
    SmallQuad quad;
    uint32_t trouble = 0;
    unrolled<4>([&](int i) MIDGE_INLINE_LAMBDA {
      const Vector2 at = corners.v[i]->position;
      quad.corners[i] =
          kShifts ? ScreenPoint{placer_.shifted(at.x, 0), placer_.shifted(at.y, 1)} : placer_.snapped(at, trouble);
    });
    if (MIDGE_UNLIKELY(trouble != 0)) return paintCut(triangle, coat);
    if (!corners.isFlat && coat != Coat::kMark) return paintVarying(triangle, quad.corners, coat);
    if (traceQuad(target_, quad)) fill(quad, *corners.v[0], coat);
  }

 private:
  MIDGE_INLINE void fill(const PolygonHead& polygon, const ShapeVertex& vertex, Coat coat) {
    if (coat == Coat::kMark) return markSpans(target_, polygon);
    if (ShapeList::keyOf(vertex) != inkKey_) {
      ink_ = Ink(vertex.color, list_.alphaOf(vertex), mix_.blend);
      inkKey_ = ShapeList::keyOf(vertex);
    }
    const Marks marks{&target_};
    fillSpans(target_, polygon, ink_, coat == Coat::kOnce ? &marks : nullptr);
  }

  MIDGE_NOINLINE void paintVarying(uint32_t triangle, const ScreenPoint (&at)[4], Coat coat) {
    const Corners corners = list_.cornersOf(triangle);
    CornerValues values[4];
    uint32_t keys[4];
    unrolled<4>([&](int i) MIDGE_INLINE_LAMBDA {
      values[i] = list_.valuesOf(*corners.v[i]);
      keys[i] = ShapeList::keyOf(*corners.v[i]);
    });
    // A parallelogram whose colour changes along only one side needs no seam.
    const bool isPlanar =
        magnitude(at[0].x + at[2].x - at[1].x - at[3].x) + magnitude(at[0].y + at[2].y - at[1].y - at[3].y) <= 2 &&
        ((keys[0] == keys[3] && keys[1] == keys[2]) || (keys[0] == keys[1] && keys[2] == keys[3])) &&
        !mix_.hasTexture && isSmall(at);
    if (!corners.isQuad || isPlanar) return paintPlanar(at, {values, values + 1, values + 2, values + 3}, coat);
    paintPlanar({at[0], at[1], at[2], at[0]}, {values, values + 1, values + 2, values}, coat);
    paintPlanar({at[0], at[2], at[3], at[0]}, {values, values + 2, values + 3, values}, coat);
  }

  /// A triangle that repeats its first corner, or a small quad.
  MIDGE_NOINLINE void paintPlanar(const ScreenPoint (&at)[4], const CornerValues* const (&corners)[4], Coat coat) {
    SmallQuad quad;
    unrolled<4>([&](int i) MIDGE_INLINE_LAMBDA { quad.corners[i] = at[i]; });
    if (!traceQuad(target_, quad)) return;
    const auto value = [&corners](int corner, int i) MIDGE_INLINE_LAMBDA { return corners[corner]->values[i] >> 14; };
    const bool isPlain = (value(0, 3) & value(1, 3) & value(2, 3) & value(3, 3)) == 0x1'0000 &&
                         mix_.blend != Blend::kAdditive && coat == Coat::kPlain && !mix_.hasTexture;
    const int count = isPlain ? 3 : mix_.hasTexture ? 6 : 4;
    ValuePlane planes[7];
    planes[0] = {};
    if (MIDGE_LIKELY(isSmall(at))) {
      const SmallSetup setup(at[0], at[2], at[1], at[3]);
      for (int i = 0; i < count; ++i)
        planes[i + 1] = setup.rising<14>(value(0, i), value(2, i) - value(0, i), value(3, i) - value(1, i));
    } else {
      const WideSetup setup = wideSetup(at[0], at[1], at[2]);
      for (int i = 0; i < count; ++i) planes[i + 1] = setup.fit<14>(value(0, i), value(1, i), value(2, i));
    }
    mix_.coat = coat;
    isPlain ? shadeSpans(mix_, quad, planes) : mixSpans(mix_, quad, planes);
  }

  /// For what leaves the guard band.
  MIDGE_COLD void paintCut(uint32_t triangle, Coat coat) {
    const Corners corners = list_.cornersOf(triangle);
    for (int half = 0; half < (corners.isQuad ? 2 : 1); ++half) {
      const ShapeVertex* const v[3] = {corners.v[0], corners.v[half + 1], corners.v[half + 2]};
      CutPolygon polygon;
      PlaneClipper().cut(placer_.point(v[0]->position), placer_.point(v[1]->position), placer_.point(v[2]->position),
                         polygon);
      const CornerValues whole[3] = {list_.valuesOf(*v[0]), list_.valuesOf(*v[1]), list_.valuesOf(*v[2])};
      const auto valuesAt = [&whole](const PlaneCorner& corner) {
        CornerValues mixed = whole[0];
        for (int i = 0; i < 12; ++i) {
          const int32_t rise = whole[1 + i / 6].values[i % 6] - whole[0].values[i % 6];
          mixed.values[i % 6] += static_cast<int32_t>(wideProduct(rise, corner.weights[i / 6]) / kWholeWeight);
        }
        return mixed;
      };
      for (int last = 2; last < polygon.count; ++last) {
        const PlaneCorner* cut = polygon.corners;
        if (corners.isFlat || coat == Coat::kMark) {
          if (SmallQuad quad; traceFan(target_, polygon, last, quad)) fill(quad, *v[0], coat);
        } else {
          const CornerValues values[3] = {valuesAt(cut[0]), valuesAt(cut[last - 1]), valuesAt(cut[last])};
          paintPlanar({cut[0].at, cut[last - 1].at, cut[last].at, cut[0].at}, {values, values + 1, values + 2, values},
                      coat);
        }
      }
    }
  }

  const ShapeList& list_;
  const Placer& placer_;
  const Target& target_;
  Mix mix_;
  Ink ink_{Color(), 0, mix_.blend};
  uint32_t inkKey_ = 0;
};

template <bool kShifts>
class ShapesPass final : public OverlayPass {
 public:
  ShapesPass(const PixelRect& pixels, const ShapeList& list, const Placer& placer)
      : OverlayPass(pixels), list_(list), placer_(placer) {
    list_.survey(this + 1, [&, placer](uint32_t triangle, int32_t& top, int32_t& bottom) MIDGE_INLINE_LAMBDA {
      uint32_t trouble = 0;
      int32_t least = INT16_MAX;
      int32_t most = INT16_MIN;
      const auto widen = [&](int i) MIDGE_INLINE_LAMBDA {
        const Vector2 at = list.corner(triangle, i).position;
        const int32_t y = kShifts ? placer.shifted(at.y, 1) : placer.snapped(at, trouble).y;
        least = lesser(least, y);
        most = greater(most, y);
      };
      for (int i = 0; i < 3; ++i) widen(i);
      if (list.stride(triangle) == 2) widen(3);
      top = trouble != 0 ? INT16_MIN : lesser(top, firstPixel(least));
      bottom = trouble != 0 ? INT16_MAX : greater(bottom, firstPixel(most));
    });
  }

 private:
  void draw(const Target& target) const override {
    Painter painter(list_, placer_, target);
    list_.draw(target, [&painter](uint32_t triangle, Coat coat)
                           MIDGE_INLINE_LAMBDA { painter.paint<kShifts>(triangle, coat); });
  }

  ShapeList list_;
  Placer placer_;
};

}  // namespace
}  // namespace detail

void Overlay::shapes(const ShapeBatch& batch, const ScreenPlace& place, const ShapeLook& look) {
  renderer_.extend([&](detail::Submissions& submissions, FrameStats& stats) -> Status {
    using detail::ShapeList;
    const detail::PixelRect& frame = submissions.view.frame;
    const Status status = ShapeList::check(batch, look);
    const detail::Placer placer(place, frame);
    if (!placer.isFinite()) return {Error::kNotFinite};
    detail::PixelRect pixels;
    if (status.error == Error::kBadTexture || batch.numTriangles() == 0 ||
        !visiblePixels(kEverywhere, clip_, frame, pixels))
      return status;
    const ShapeList list(batch, look, frame);
    const size_t bytes = ShapeList::tableBytes(batch);
    if (placer.onlyShifts(batch)) {
      detail::addToOverlay<detail::ShapesPass<true>>(submissions, stats, bytes, pixels, list, placer);
    } else {
      detail::addToOverlay<detail::ShapesPass<false>>(submissions, stats, bytes, pixels, list, placer);
    }
    return status;
  });
}

}  // namespace midge
