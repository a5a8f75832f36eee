#include "midge/base/tuned.h"

#include "midge/flat/shape_list.h"
#include "midge/render/blended_pass.h"

namespace midge {
namespace detail {
namespace {

/// Shapes in one plane would fight over depth, so a batch is drawn in the blended pass: first its colours in order,
/// and then the depths of what is opaque.
class WorldShapes final : public Drawable {
 public:
  WorldShapes(const ShapeList& list, const View& view, const Transform& place, int32_t depthBias)
      : list_(list),
        clipper_(view),
        origin_(PlaneClipper::pointOf(view, place.translation)),
        axes_{PlaneClipper::directionOf(view, place.linear.x), PlaneClipper::directionOf(view, place.linear.y)},
        depthBias_(depthBias) {
    list_.survey(this + 1, [&](uint32_t triangle, int32_t& top, int32_t& bottom) {
      Extent own;
      for (uint32_t half = 0; half < list_.stride(triangle); ++half) {
        CutPolygon polygon;
        isValid_ = cut(triangle + half, polygon) && isValid_;
        own.add(polygon);
      }
      top = lesser(top, own.top);
      bottom = greater(bottom, own.bottom);
      extent_.add(own);
    });
    const float middle = 0.5F * (floatFromBits(extent_.nearBits) + floatFromBits(extent_.farBits));
    order_ = list_.isTranslucent() ? bitsOf(middle) : UINT32_MAX;
  }

  bool isValid() const { return isValid_; }
  bool reaches(const PixelRect& pixels) const { return !extent_.cutTo(pixels).isEmpty(); }

  void list(Gatherer& gatherer) const override { extent_.list(gatherer, order_, Part::kBlended); }

  void draw(Canvas& canvas, uint32_t /*part*/, const PixelRect& /*pixels*/) const override {
    Mix mix = list_.mixFor(canvas.target());
    mix.fog = fogOf(canvas);
    for (int pass = 0; pass < (mix.blend == Blend::kAdditive ? 1 : 2); ++pass) {
      list_.draw(canvas.target(), [&](uint32_t triangle, Coat coat) {
        if (pass != 0 && coat == Coat::kMark) return;
        mix.coat = pass != 0 ? Coat::kDepth : coat;
        const ShapeList::Corners corners = list_.cornersOf(triangle);
        if (mix.coat == Coat::kDepth && !isSolid(corners, mix.blend)) return;
        const bool isPlain = corners.isFlat && (mix.coat == Coat::kPlain || mix.coat == Coat::kDepth);
        if (isPlain && paintPlainly(corners, mix, canvas.depthRange)) return;
        for (uint32_t half = 0; half < list_.stride(triangle); ++half) paint(triangle + half, mix, canvas.depthRange);
      });
    }
  }

 private:
  MIDGE_INLINE Vector3 pointOf(const ShapeVertex& vertex) const {
    return origin_ + axes_[0] * vertex.position.x + axes_[1] * vertex.position.y;
  }
  MIDGE_NOINLINE bool cut(uint32_t triangle, CutPolygon& polygon) const {
    return clipper_.cut(pointOf(list_.corner(triangle, 0)), pointOf(list_.corner(triangle, 1)),
                        pointOf(list_.corner(triangle, 2)), polygon);
  }
  MIDGE_INLINE bool isSolid(const ShapeList::Corners& corners, Blend blend) const {
    const auto alpha = [&](int i) MIDGE_INLINE_LAMBDA { return list_.alphaOf(*corners.v[i]); };
    return blend == Blend::kOpaque || (alpha(0) & alpha(1) & alpha(2) & alpha(3)) == 255;
  }

  /// The short way, for one colour. False if the polygon is large, has to be cut, or is unevenly fogged.
  MIDGE_NOINLINE bool paintPlainly(const ShapeList::Corners& corners, const Mix& mix, const DepthRange& range) const {
    SmallQuad quad;
    int32_t depths[4];
    int32_t nearest = 0;
    int32_t farthest = kDepthRange;
    for (int i = 0; i < 4; ++i) {
      PlaneCorner corner;
      if (!clipper_.project(pointOf(*corners.v[i]), corner)) return false;
      quad.corners[i] = corner.at;
      depths[i] = depthQ14At(range, corner.distance) >> 14;
      nearest = greater(nearest, depths[i]);
      farthest = lesser(farthest, depths[i]);
    }
    const Haze haze = mix.coat == Coat::kPlain ? hazeAt(mix.fog, nearest) : Haze();
    if (!isSmall(quad.corners) || (mix.coat == Coat::kPlain && hazeAt(mix.fog, farthest).amount != haze.amount))
      return false;
    const SmallQuad given = quad;
    if (!traceQuad(*mix.target, quad)) return true;
    const auto& at = given.corners;
    const ValuePlane depth = biased(
        SmallSetup(at[0], at[2], at[1], at[3]).risingDepth(depths[0], depths[2] - depths[0], depths[3] - depths[1]),
        nearest, farthest, depthBias_);
    if (mix.coat == Coat::kDepth) {
      writeDepths(*mix.target, quad, depth);
    } else {
      fillSpansBehind(*mix.target, quad, Ink(corners.v[0]->color, list_.alphaOf(*corners.v[0]), mix.blend, haze),
                      depth);
    }
    return true;
  }

  MIDGE_NOINLINE void paint(uint32_t triangle, const Mix& mix, const DepthRange& range) const {
    CutPolygon polygon;
    cut(triangle, polygon);
    if (mix.coat == Coat::kMark) {
      for (int last = 2; last < polygon.count; ++last) {
        if (SmallQuad quad; traceFan(*mix.target, polygon, last, quad)) markSpans(*mix.target, quad);
      }
      return;
    }
    CornerValues values[3];
    for (uint32_t i = 0; i < 3; ++i) values[i] = list_.valuesOf(list_.corner(triangle, i));
    mixBehind(mix, polygon, range, {{values[0].values, values[1].values, values[2].values}, depthBias_});
  }

  ShapeList list_;
  PlaneClipper clipper_;
  Vector3 origin_;
  Vector3 axes_[2];
  int32_t depthBias_;
  Extent extent_;
  uint32_t order_;
  bool isValid_ = true;
};

}  // namespace
}  // namespace detail

void drawShapes(Renderer& renderer, const ShapeBatch& batch, const Transform& place, const ShapeLook& look) {
  renderer.extend([&](detail::Submissions& submissions, FrameStats& stats) {
    using detail::ShapeList;
    ++stats.objectsSubmitted;
    const Status status = ShapeList::check(batch, look);
    if (status.error == Error::kBadTexture || batch.numTriangles() == 0) return status;
    const detail::View& view = submissions.view;
    const auto* shapes = submissions.addDrawable<detail::WorldShapes>(
        ShapeList::tableBytes(batch), ShapeList(batch, look, view.frame), view, place,
        detail::within<int32_t>(look.depthBias, -Material::kMaxDepthBias, Material::kMaxDepthBias));
    markBlended(submissions, shapes);
    if (shapes != nullptr && !shapes->isValid()) ++stats.objectsInvalid;
    if (shapes != nullptr && shapes->reaches(view.frame)) ++stats.flatsInView;
    return status;
  });
}

}  // namespace midge
